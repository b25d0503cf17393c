"""Entropies of count tables, in nats."""

import math

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels.jit import bare_kernel, inline


@inline
def _surprise(share: float) -> float:
    return -share * math.log(share) if share > 0 else 0.0


def entropies(counts: Array, starts: Array) -> Array:
    """The entropy of each table ``counts[:, starts[s] : starts[s + 1]]``, or 0 if it is empty."""
    out = np.zeros(len(starts) - 1)
    _entropies(np.ascontiguousarray(np.atleast_2d(counts)), starts, out)
    return out


@bare_kernel
def _entropies(counts: Array, starts: Array, out: Array) -> None:
    for column in range(len(out)):
        total = 0.0
        for row in range(len(counts)):
            for level in range(starts[column], starts[column + 1]):
                total += counts[row, level]
        for row in range(len(counts)):
            for level in range(starts[column], starts[column + 1]):
                out[column] += _surprise(counts[row, level] / total)


@bare_kernel
def pooled_entropies(joint: Array, weights: Array, reach: int, out: Array) -> None:
    """``out[a, b] += sum of weights * h(joint[a] + joint[b])`` for ``0 < b - a <= reach``."""
    for b in range(len(joint)):
        for a in range(b - reach if b > reach else 0, b):
            for level in range(len(weights)):
                out[a, b] += weights[level] * _surprise(joint[a, level] + joint[b, level])
