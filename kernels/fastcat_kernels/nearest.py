"""Finds the nearest of a few thousand fixed points, in any number of dimensions.

The points lie in compact bunches, one vector wide. A query measures the boxes of all the bunches at
once and opens those that could hold a nearer point. With so few points that beats walking a tree,
and where boxes stop helping it costs no more than brute force.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels import simd
from fastcat_kernels.jit import bare_kernel, inline
from fastcat_kernels.packing import aligned, padded
from fastcat_kernels.simd import clamp

WIDTH = 32
LANES = (0,) * WIDTH


class Bunches(NamedTuple):
    """Lanes and bunches that only fill up a vector are infinitely far away."""

    values: Array  # [bunch, column, lane]
    ids: Array  # [bunch, lane], rising along the lanes
    low: Array  # [column, bunch]
    high: Array


def bunch(points: Array) -> Bunches:
    """Index ``points[column, point]``."""
    groups = _split(points, np.arange(points.shape[1]))
    n_bunches = padded(len(groups), LANES)
    values = aligned(n_bunches * len(points) * WIDTH, np.float64).reshape(n_bunches, -1, WIDTH)
    values[:] = np.inf
    ids = np.zeros((n_bunches, WIDTH), np.int32)
    low, high = np.full((2, len(points), n_bunches), np.inf)
    for at, group in enumerate(groups):
        members = points[:, group]
        values[at, :, : len(group)], ids[at, : len(group)] = members, group
        low[:, at], high[:, at] = members.min(axis=1), members.max(axis=1)
    return Bunches(values, ids, low, high)


def _split(points: Array, ids: Array) -> list[Array]:
    if len(ids) <= WIDTH:
        return [np.sort(ids)]
    members = points[:, ids]
    ids = ids[np.argsort(members[members.var(axis=1).argmax()])]
    half = padded(len(ids) // 2, LANES)
    return _split(points, ids[:half]) + _split(points, ids[half:])


def find_nearest(bunches: Bunches, queries: Array, rows: Array) -> Array:
    """The nearest point to each of ``queries[:, rows]``, or the first of those that tie."""
    nearest = np.empty(len(rows), np.int32)
    _find_nearest(
        bunches, queries, rows, nearest, np.empty(len(queries)), np.empty(len(bunches.ids))
    )
    return nearest


@bare_kernel
def _find_nearest(
    bunches: Bunches, queries: Array, rows: Array, nearest: Array, query: Array, gaps: Array
) -> None:
    for at in range(len(rows)):
        for column in range(len(query)):
            query[column] = queries[column, rows[at]]
        home = _measure_boxes(bunches, query, gaps)
        least, point = _nearest_in(bunches, home, query)
        gaps[home] = np.inf
        for first in range(0, len(gaps), WIDTH):
            promising = simd.floats_at_most(simd.load(gaps, first, LANES), least)
            while promising:
                squared, other = _nearest_in(bunches, first + simd.first_bit(promising), query)
                is_nearer = (squared < least) | ((squared == least) & (other < point))
                least, point = min(squared, least), other if is_nearer else point
                promising &= promising - 1
        nearest[at] = point


@inline
def _measure_boxes(bunches: Bunches, query: Array, gaps: Array) -> int:
    """Set the squared distance to each bunch's box, and return the closest."""
    least, closest = np.inf, 0
    for first in range(0, len(gaps), WIDTH):
        squared = simd.zeros(gaps, LANES)
        for column in range(len(query)):
            low = simd.load(bunches.low, column * len(gaps) + first, LANES)
            high = simd.load(bunches.high, column * len(gaps) + first, LANES)
            step = clamp(simd.zeros(gaps, LANES), low - query[column], high - query[column])
            squared += step * step
        simd.store(gaps, first, squared)
        gap = simd.lowest(squared)
        found = first + simd.first_bit(simd.floats_at_most(squared, gap))
        least, closest = min(gap, least), found if gap < least else closest
    return closest


@inline
def _nearest_in(bunches: Bunches, at: int, query: Array) -> tuple[float, int]:
    squared = simd.zeros(query, LANES)
    for column in range(len(query)):
        step = simd.load(bunches.values, (at * len(query) + column) * WIDTH, LANES) - query[column]
        squared += step * step
    least = simd.lowest(squared)
    return least, bunches.ids[at, simd.first_bit(simd.floats_at_most(squared, least)) % WIDTH]
