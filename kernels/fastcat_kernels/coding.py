"""From a column's cells to small indices, with -1 for a blank."""

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels import simd
from fastcat_kernels.jit import bare_kernel

SMALL_NUMBERS = range(-16, 111)  # Ratings with their usual missing codes fit in one int8.
_LOW, _HIGH = SMALL_NUMBERS[0], SMALL_NUMBERS[-1]
_SWEEP = (0,) * 64
_TILE = 512  # Rows that stay in cache while a row-major matrix is turned over.


@bare_kernel
def index_small_numbers(matrix: Array, start: int, stop: int, indices: Array, fits: Array) -> None:
    """``indices[column, row]``: the place of ``matrix[row, column]`` in ``SMALL_NUMBERS``.

    Clears ``fits[column]``, and gives the column up, on any other number.
    """
    for first in range(start, stop, _TILE):
        for column in range(len(fits)):
            if not fits[column]:
                continue
            cells = matrix[first : min(first + _TILE, stop), column]
            found, valid = indices[column, first:], True
            for row in range(len(cells)):
                value = cells[row]
                blank = value != value
                small = np.int32(value if (value >= _LOW) & (value <= _HIGH) else 0)
                valid &= blank | (small == value)
                found[row] = -1 if blank else small - _LOW
            if not valid:
                fits[column] = False


@bare_kernel
def renumber(indices: Array, validity: Array, offset: int, numbers: Array, out: Array) -> None:
    """``out = numbers[indices]``, or -1 where Arrow's validity bitmap, if any, says null."""
    last = np.uintp(len(numbers) - 1)
    for row in range(len(out)):
        # The index of a null is arbitrary.
        out[row] = numbers[min(np.uintp(indices[row]), last)]
    for byte in range(offset // 8, min(len(validity), (offset + len(out) + 7) // 8)):
        if validity[byte] != 255:
            for row in range(max(8 * byte - offset, 0), min(8 * byte + 8 - offset, len(out))):
                out[row] |= (validity[byte] >> ((row + offset) & 7) & 1) - 1


@bare_kernel
def histogram(indices: Array, counts: Array) -> None:
    """Add to ``counts[index + 1]``."""
    for first in range(0, len(indices), 4 * _TILE):
        tile = indices[first : first + 4 * _TILE]
        low = high = tile[0]
        for row in range(len(tile)):
            low, high = (
                (tile[row] if tile[row] < low else low),
                (tile[row] if tile[row] > high else high),
            )
        if len(tile) < 4 * _TILE or high - low > 32:
            for row in range(len(tile)):
                counts[np.uintp(tile[row] + 1)] += 1
            continue
        for index in range(low, high + 1):  # With few values, a vector sweep for each is quicker.
            found = 0
            for at in range(0, 4 * _TILE, len(_SWEEP)):
                found += simd.count_bits(simd.integers_equal_to(simd.load(tile, at, _SWEEP), index))
            counts[index + 1] += found


@bare_kernel
def bin_numbers(numbers: Array, cuts: Array, indices: Array) -> None:
    """The number of cuts below each number."""
    for first in range(0, len(numbers), _TILE):
        cells, found = numbers[first : first + _TILE], indices[first:]
        for row in range(len(cells)):
            found[row] = -1 if np.isnan(cells[row]) else 0
        for cut in cuts:
            for row in range(len(cells)):
                found[row] += cells[row] > cut
