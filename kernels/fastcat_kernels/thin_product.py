"""A large float32 matrix times a few vectors. BLAS spends longer repacking it than multiplying."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels import simd, threads
from fastcat_kernels.jit import bare_kernel, inline
from fastcat_kernels.packing import aligned

LANES = (0,) * 16


def thin_product(matrix: Array, vectors: Array) -> Array:
    """``vectors @ matrix.T`` on all cores, for a square matrix."""
    size, width = len(matrix), len(LANES)
    n_strips = -(-len(vectors) // width)
    strips, products = aligned(2 * n_strips * size * width, np.float32).reshape(2, -1, size, width)
    filled = np.zeros((n_strips * width, size), np.float32)
    filled[: len(vectors)] = vectors
    strips[:] = filled.reshape(n_strips, width, size).swapaxes(1, 2)
    spans = threads.spans(size, 256, most=2 * threads.available())
    threads.run(lambda span: _multiply(matrix, strips, span, products), spans)
    return products.swapaxes(1, 2).reshape(-1, size)[: len(vectors)]


@bare_kernel
def _multiply(matrix: Array, strips: Array, span: tuple[int, int], products: Array) -> None:
    """Four rows are summed side by side, which hides the latency of each addition."""
    size, width, (start, stop) = len(matrix), len(LANES), span
    for strip in range(len(strips)):
        for first in range(start, stop, 4):
            h, i = _row_at(first, 0, stop), _row_at(first, 1, stop)
            j, k = _row_at(first, 2, stop), _row_at(first, 3, stop)
            a = b = c = d = simd.zeros(strips, LANES)
            for column in range(size):
                entries = simd.load(strips, (strip * size + column) * width, LANES)
                a += entries * matrix[h, column]
                b += entries * matrix[i, column]
                c += entries * matrix[j, column]
                d += entries * matrix[k, column]
            simd.store(products, (strip * size + np.intp(h)) * width, a)
            simd.store(products, (strip * size + np.intp(i)) * width, b)
            simd.store(products, (strip * size + np.intp(j)) * width, c)
            simd.store(products, (strip * size + np.intp(k)) * width, d)


@inline
def _row_at(first: int, place: int, stop: int) -> Any:
    """The last row stands in for those past the end."""
    return np.uintp(first + place if first + place < stop else stop - 1)
