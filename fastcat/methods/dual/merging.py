"""Merges clusters whose means and modes are themselves neighbours, closest pair first."""

import heapq

import numpy as np

from fastcat.errors import InputError
from fastcat.methods.dual.points import Points
from fastcat_kernels.tree import BLANK, Thresholds

MOST_CLUSTERS = 5000
_MOST_COUNTS = 50_000_000


class _Centers:
    """Each cluster's means and modes, with the totals that let two be pooled."""

    def __init__(self, points: Points, labels: np.ndarray, weights: np.ndarray) -> None:
        self.sizes = np.bincount(labels, weights)
        clusters, levels = len(self.sizes), points.codes.max(axis=1).astype(int) + 1
        if clusters > MOST_CLUSTERS or clusters * levels.sum() > _MOST_COUNTS:
            most = min(MOST_CLUSTERS, _MOST_COUNTS // max(levels.sum(), 1))
            raise InputError(
                f"Merging takes at most {most:,} clusters, and there are {clusters:,}; "
                "raise min_size or eps."
            )
        sums = [np.bincount(labels, weights * column) for column in points.values]
        self.means = np.reshape(sums, (-1, clusters)) / self.sizes
        self.counts = [
            np.bincount(
                labels * width + column, weights * (column != BLANK), clusters * width
            ).reshape(clusters, width)
            for column, width in zip(points.codes, levels, strict=True)
        ]
        self.modes = np.reshape([counts.argmax(axis=1) for counts in self.counts], (-1, clusters))

    def distances(self, cluster: int) -> tuple[np.ndarray, np.ndarray]:
        means, modes = self.means[:, [cluster]], self.modes[:, [cluster]]
        mismatches = (self.modes != modes) | (modes == BLANK)
        return np.square(self.means - means).sum(axis=0), mismatches.sum(axis=0)

    def pool(self, kept: int, gone: int) -> None:
        self.sizes[kept] += self.sizes[gone]
        share = self.sizes[gone] / self.sizes[kept]
        self.means[:, kept] += share * (self.means[:, gone] - self.means[:, kept])
        for modes, counts in zip(self.modes, self.counts, strict=True):
            counts[kept] += counts[gone]
            modes[kept] = counts[kept].argmax()


def merge(
    points: Points, labels: np.ndarray, weights: np.ndarray, limits: Thresholds
) -> np.ndarray:
    """For each of the clusters 0, 1, 2..., the lowest that it ends up merged with."""
    centers = _Centers(points, labels, weights)
    clusters = np.arange(len(centers.sizes))
    owner, version = clusters.copy(), np.zeros_like(clusters)
    offers: list[tuple[float, int, int, int, int, int, int]] = []

    def offer_closest(cluster: int) -> None:
        squared, mismatches = centers.distances(cluster)
        close = (squared <= limits.squared) & (mismatches <= limits.mismatches)
        others = np.flatnonzero(close & (owner == clusters) & (clusters != cluster))
        if len(others):
            others = others[squared[others] == squared[others].min()]
            other = int(others[mismatches[others].argmin()])
            rank = (squared[other], mismatches[other], min(cluster, other), max(cluster, other))
            heapq.heappush(offers, (*rank, cluster, version[cluster], version[other]))

    # A cluster makes a new offer whenever it changes, so the best pair is always in the heap or
    # behind an offer whose other side has changed since.
    for cluster in range(len(clusters)):
        offer_closest(cluster)
    while offers:
        _, _, kept, gone, cluster, own_version, other_version = heapq.heappop(offers)
        if version[cluster] != own_version:
            continue
        if version[kept + gone - cluster] == other_version:
            centers.pool(kept, gone)
            owner[owner == gone] = cluster = kept
            version[[kept, gone]] += 1
        offer_closest(cluster)
    return owner
