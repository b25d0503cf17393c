"""Samples that depend on the seed and on rows' positions, never on how rows are batched."""

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels.counting import weight_of
from fastcat_kernels.jit import bare_kernel, inline


@inline
def _uniform(seed: int, position: int) -> float:
    """The SplitMix64 generator's output at ``position``, in [0, 1)."""
    bits = np.uint64(seed) + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


def draw(
    seed: int, first_row: int, n_rows: int, weights: Array, rate: float
) -> tuple[Array, Array]:
    """Draw each row ``rate * weight`` times, rounded at random; empty ``weights`` are all 1.

    Returns the rows and their luck. Those with ``luck < rate / 2`` are the draw at half the rate.
    """
    expected = rate * (weights.sum() if len(weights) else n_rows)
    room = int(expected + 8 * expected**0.5 + 64)
    while True:
        rows, luck = np.empty(room, np.intp), np.empty(room)
        drawn = _draw(seed, first_row, n_rows, weights, rate, rows, luck)
        if drawn <= room:
            return rows[:drawn], luck[:drawn]
        room = drawn


@bare_kernel
def _draw(
    seed: int, first_row: int, n_rows: int, weights: Array, rate: float, rows: Array, luck: Array
) -> int:
    drawn = 0
    for row in range(n_rows):
        weight, ticket = weight_of(weights, row), _uniform(seed, first_row + row)
        while ticket < rate * weight:
            if drawn < len(rows):
                rows[drawn], luck[drawn] = row, ticket / weight
            drawn, ticket = drawn + 1, ticket + 1
    return drawn
