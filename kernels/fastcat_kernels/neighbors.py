"""Natural neighbours among a few thousand points, on their matrix of squared distances.

Each kernel works on a stretch of the matrix's rows, the first of which is point ``start``.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels.jit import bare_kernel, kernel

NEVER = 255  # The round of a point that no round reaches.
_COLUMNS = 16  # So many stay in cache while all the rows of a stretch read them.


class Lists(NamedTuple):
    """Point ``a`` has ``members[starts[a] : starts[a + 1]]``."""

    starts: Array
    members: Array


@bare_kernel
def squared_distances(points: Array, start: int, squared: Array) -> None:
    """From differences of ``points[column, point]``, so that equal distances come out equal."""
    for row in range(len(squared)):
        for other in range(squared.shape[1]):
            squared[row, other] = 0.0
    for first in range(0, len(points), _COLUMNS):
        for row in range(len(squared)):
            for column in range(first, min(first + _COLUMNS, len(points))):
                own = points[column, start + row]
                for other in range(squared.shape[1]):
                    step = points[column, other] - own
                    squared[row, other] += step * step


@bare_kernel
def joining_rounds(squared: Array, reaches: Array, start: int, rounds: Array) -> None:
    """The first round, from 1, in which ``reaches[row, round - 1]`` takes in each other point."""
    n_rounds = reaches.shape[1]
    for row in range(len(squared)):
        farthest = reaches[row, n_rounds - 1]
        for other in range(squared.shape[1]):
            rounds[row, other] = 1 if squared[row, other] <= farthest else NEVER
        for other in range(squared.shape[1]):
            if rounds[row, other] != NEVER:
                missed = 0
                for at in range(n_rounds):
                    missed += reaches[row, at] < squared[row, other]
                rounds[row, other] += missed
        rounds[row, start + row] = NEVER


@kernel
def share_neighbors(
    chosen: Lists, choosers: Lists, start: int, squared: Array, radii: Array
) -> None:
    """Divide each squared distance by 1 plus the number of neighbours that its two ends share.

    A point's radius is its mean distance to its neighbours and to those that share one with it.
    """
    shared, met = np.zeros(squared.shape[1], np.int64), np.empty(squared.shape[1], np.int64)
    for row in range(len(squared)):
        point, n_met = start + row, 0
        neighbors = chosen.members[chosen.starts[point] : chosen.starts[point + 1]]
        for neighbor in neighbors:
            shared[neighbor], met[n_met] = 1, neighbor
            n_met += 1
        for neighbor in neighbors:
            for other in choosers.members[
                choosers.starts[neighbor] : choosers.starts[neighbor + 1]
            ]:
                if other == point:
                    continue
                if not shared[other]:
                    shared[other], met[n_met] = 1, other
                    n_met += 1
                shared[other] += 1
        total = 0.0
        for other in met[:n_met]:
            total += math.sqrt(squared[row, other])
            squared[row, other] /= shared[other]
            shared[other] = 0
        radii[row] = total / n_met


@bare_kernel
def to_exponents(inverse_scales: Array, start: int, floor: float, squared: Array) -> None:
    """Replace each entry by minus itself over the scales of its two ends, or by ``floor``."""
    for row in range(len(squared)):
        own = -inverse_scales[start + row]
        for other in range(squared.shape[1]):
            exponent = squared[row, other] * (own * inverse_scales[other])
            squared[row, other] = exponent if exponent > floor else floor
