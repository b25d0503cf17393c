"""The distance of Jia, Cheung and Liu, which reads pairs of columns and so has no level table."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels.jit import bare_kernel, inline


class Couplings(NamedTuple):
    chances: Array  # [level, level]: that two rows both hold this pair of answers.
    agreements: Array  # [column]: the chance that two rows agree on it.
    weights: Array  # [column]: the user's.
    first_partner: Array  # [column + 1]: where its entries start in the next two.
    partners: Array  # The columns that it is read with, itself included.
    strengths: Array


@inline
def _distance(x: Array, mode: Array, couplings: Couplings) -> float:
    chances, agreements, weights, first_partner, partners, strengths = couplings
    total = total_weight = 0.0
    for r in range(len(x)):
        if x[r] < 0:
            continue
        gap = 0.0
        for at in range(first_partner[r], first_partner[r + 1]):
            s = partners[at]
            if x[s] >= 0 and (x[r] != mode[r] or x[s] != mode[s]):
                gap += strengths[at] * (chances[x[r], x[s]] + chances[mode[r], mode[s]])
        weight = weights[r] * (agreements[r] if x[r] != mode[r] else 1 - agreements[r])
        total += weight * gap
        total_weight += weight
    return total / total_weight if total_weight > 0 else 0.0


@bare_kernel
def nearest_modes(
    levels: Array, modes: Array, couplings: Couplings, labels: Array, distances: Array
) -> None:
    """For each row of ``levels[row, column]``, -1 where blank: the nearest mode, and how far."""
    for row in range(len(levels)):
        distances[row] = np.inf
        for cluster in range(len(modes)):
            distance = _distance(levels[row], modes[cluster], couplings)
            if distance < distances[row] * (1 - 1e-12):
                labels[row], distances[row] = cluster, distance
