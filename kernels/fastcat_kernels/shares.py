"""From counts to shares. NumPy takes several slow passes over such short stretches."""

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels.jit import bare_kernel


@bare_kernel
def column_shares(counts: Array, starts: Array, fallback: Array, out: Array) -> None:
    """Divide ``counts[i, level]`` by its column's sum, or take ``fallback[level]`` if that is 0."""
    for i in range(len(counts)):
        for column in range(len(starts) - 1):
            first, stop, total = np.uintp(starts[column]), np.uintp(starts[column + 1]), 0.0
            for level in range(first, stop):
                total += counts[i, level]
            for level in range(first, stop):
                out[i, level] = counts[i, level] / total if total > 0 else fallback[level]
