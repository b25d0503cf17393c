"""Distances between one column's levels, from how each level's rows answer the other columns."""

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels import simd
from fastcat_kernels.jit import bare_kernel, inline
from fastcat_kernels.packing import LANES, aligned, padded

_FOUR = (0,) * 4
_TILE = 16  # Levels that stay in cache while all the others pass by.


def transport_distances(shares: Array, starts: Array, is_ordinal: Array, reach: int) -> Array:
    """The cost of turning ``shares[a]`` into ``shares[b]``, summed over the columns in them.

    Moving mass between two nominal levels costs 1; along an ordinal scale, the part of the scale
    crossed. Only pairs with ``0 < b - a <= reach`` are filled in.
    """
    height, width = padded(len(shares), _FOUR), padded(shares.shape[1])
    points = aligned(height * width, np.float64).reshape(height, width)
    points.fill(0)
    distances = np.zeros((len(shares), len(shares)))
    _transport(shares, starts, is_ordinal, reach, points, distances)
    return distances


@bare_kernel
def _transport(
    shares: Array, starts: Array, is_ordinal: Array, reach: int, points: Array, distances: Array
) -> None:
    # Both costs are L1 distances: between halved shares, and between scaled cumulative shares.
    n_levels = len(shares)
    for a in range(n_levels):
        for column in range(len(is_ordinal)):
            first, stop = np.uintp(starts[column]), np.uintp(starts[column + 1])
            if is_ordinal[column]:
                below, step = 0.0, 1 / (starts[column + 1] - starts[column] - 1)
                for level in range(first, stop - np.uintp(1)):
                    below += shares[a, level]
                    points[a, level] = below * step
            else:
                for level in range(first, stop):
                    points[a, level] = shares[a, level] / 2
    for top in range(0, n_levels, _TILE):
        bottom = top + _TILE if top + _TILE < n_levels else n_levels
        for a in range((top - reach) // 4 * 4 if top > reach else 0, bottom, 4):
            for b in range(top if top > a else a + 1, bottom):
                if b - a - 3 <= reach:
                    sums = _four_distances(points, a, b)
                    for place in range(4):
                        if 0 < b - a - place <= reach:
                            distances[a + place, b] = sums[place]


@inline
def _four_distances(points: Array, a: int, b: int) -> tuple[float, float, float, float]:
    """From the four points at ``a`` to point ``b``, which is then read only once."""
    width = points.shape[1]
    h = i = j = k = simd.zeros(points, LANES)
    for at in range(a * width, (a + 1) * width, len(LANES)):
        other = simd.load(points, at + (b - a) * width, LANES)
        h += simd.absolute(simd.load(points, at, LANES) - other)
        i += simd.absolute(simd.load(points, at + width, LANES) - other)
        j += simd.absolute(simd.load(points, at + 2 * width, LANES) - other)
        k += simd.absolute(simd.load(points, at + 3 * width, LANES) - other)
    return simd.total(h), simd.total(i), simd.total(j), simd.total(k)


@bare_kernel
def expected_distances(
    shares: Array, starts: Array, tables: Array, places: Array, out: Array
) -> None:
    """``out[i, a] = sum over b of shares[i, b] * table[b, a]``, within each column.

    A column's table lies flat in ``tables`` from ``places[column]``. Where it has none, unequal
    levels are at distance 1. A short column's vector overruns into the next column, which is
    written later; so ``tables`` and each row of ``out`` must end with a vector to spare.
    """
    for column in range(len(starts) - 1):
        first, size = starts[column], starts[column + 1] - starts[column]
        table = tables[places[column] : places[column + 1]]
        for i in range(len(shares)):
            source, target = shares[i, first:], out[i, first:]
            if len(table) and size <= len(LANES):
                total = simd.zeros(out, LANES)
                for b in range(size):
                    total += simd.load(table, b * size, LANES) * source[b]
                simd.store(target, 0, total)
                continue
            for a in range(size):
                target[a] = 0.0 if len(table) else 1.0 - source[a]
            for b in range(size if len(table) else 0):
                share, row = source[b], table[b * size :]
                for a in range(size if share else 0):
                    target[a] += share * row[a]
