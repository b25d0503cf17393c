"""Silhouettes from each row's mean distance to every cluster."""

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels.counting import weight_of
from fastcat_kernels.jit import bare_kernel


@bare_kernel
def weighted_widths(
    distances: Array, labels: Array, weights: Array, sizes: Array, out: Array
) -> None:
    """Each row's silhouette times its weight; 0 for label -1 and for a row alone in its cluster.

    ``distances[row, cluster]`` are means over all members, so the row's own cluster still holds
    the row itself, at distance 0.
    """
    for row in range(len(labels)):
        own, weight = labels[row], weight_of(weights, row)
        out[row] = 0.0
        if own < 0 or sizes[own] <= weight:
            continue
        inside = distances[row, own] * sizes[own] / (sizes[own] - weight)
        nearest = np.inf
        for cluster in range(len(sizes)):
            if cluster != own and sizes[cluster] > 0:
                nearest = min(nearest, distances[row, cluster])
        if max(inside, nearest) > 0:
            out[row] = weight * (nearest - inside) / max(inside, nearest)
