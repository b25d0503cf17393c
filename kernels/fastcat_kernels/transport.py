"""Distances between one column's levels, from how each level's rows answer the other columns."""

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels import simd
from fastcat_kernels.jit import bare_kernel
from fastcat_kernels.packing import LANES, padded


def transport_distances(shares: Array, starts: Array, is_ordinal: Array, reach: int) -> Array:
    """The cost of turning ``shares[a]`` into ``shares[b]``, summed over the columns in them.

    Moving mass between two nominal levels costs 1; along an ordinal scale, the part of the scale
    crossed. Only pairs with ``0 < b - a <= reach`` are filled in.
    """
    points = np.zeros((len(shares), padded(shares.shape[1])))
    distances = np.zeros((len(shares), len(shares)))
    _transport(shares, starts, is_ordinal, reach, points, distances)
    return distances


@bare_kernel
def _transport(
    shares: Array, starts: Array, is_ordinal: Array, reach: int, points: Array, distances: Array
) -> None:
    # Both costs are L1 distances: between halved shares, and between scaled cumulative shares.
    n_levels, width = points.shape
    for a in range(n_levels):
        for column in range(len(is_ordinal)):
            first, last, below = starts[column], starts[column + 1] - 1, 0.0
            for level in range(first, last + 1):
                below += shares[a, level]
                if not is_ordinal[column]:
                    points[a, level] = shares[a, level] / 2
                elif level < last:
                    points[a, level] = below / (last - first)
    for b in range(n_levels):
        for a in range(b - reach if b > reach else 0, b):
            total = simd.zeros(points, LANES)
            for at in range(0, width, len(LANES)):
                gap = simd.load(points, a * width + at, LANES) - simd.load(
                    points, b * width + at, LANES
                )
                total += simd.absolute(gap)
            distances[a, b] = simd.total(total)


@bare_kernel
def expected_distances(
    shares: Array, starts: Array, tables: Array, places: Array, out: Array
) -> None:
    """``out[i, a] = sum over b of shares[i, b] * table[b, a]``, within each column.

    A column's table lies flat in ``tables`` from ``places[column]``. Where it has none, unequal
    levels are at distance 1.
    """
    for column in range(len(starts) - 1):
        first, size = starts[column], starts[column + 1] - starts[column]
        has_table = places[column + 1] > places[column]
        for i in range(len(shares)):
            source, target = shares[i, first:], out[i, first:]
            for a in range(size):
                target[a] = 0.0 if has_table else 1.0 - source[a]
            for b in range(size if has_table else 0):
                share, row = source[b], tables[places[column] + b * size :]
                for a in range(size if share else 0):
                    target[a] += share * row[a]
