"""Rows as points on the unit sphere of the eigenvectors."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from fastcat.data.table import NO_WEIGHTS
from fastcat.methods.spectral.indicators import Indicators
from fastcat.methods.spectral.k_means import Points, nearest_centres
from fastcat_kernels import sampling

_ROWS_PER_CENTRE = 4000  # Centres from so many add about 1 in 4,000 to the inertia of all rows.
_SAMPLE_ROWS = 30_000, 100_000
_SAMPLE_CELLS = 20_000_000


def embed(indicators: Indicators, vectors: Array) -> Array:
    """``[component, row]``."""
    coordinates = np.empty((len(vectors), indicators.block.n_rows))
    indicators.directions(vectors, lambda rows, some: np.copyto(coordinates[:, rows], some))
    return coordinates


def label(indicators: Indicators, vectors: Array, centres: Array) -> Array:
    """Each row's nearest centre, without holding the whole embedding."""
    labels = np.empty(indicators.block.n_rows, np.int32)
    indicators.directions(
        vectors, lambda rows, some: np.copyto(labels[rows], nearest_centres(some, centres))
    )
    labels[indicators.block.rows.silent] = -1
    return labels


def k_means_points(indicators: Indicators, vectors: Array, k: int, random: Generator) -> Points:
    """The rows that have answers and weight, or a sample of them drawn by weight."""
    block = indicators.block
    size = min(np.clip(_ROWS_PER_CENTRE * k, *_SAMPLE_ROWS), _SAMPLE_CELLS // len(vectors))
    weights, rows = block.rows.weights, np.flatnonzero(block.row_weights())
    weights = weights[rows] if len(weights) else NO_WEIGHTS
    if len(rows) <= size:
        return Points(embed(indicators.take(rows), vectors), weights)
    rate = size / (weights.sum() if len(weights) else len(rows))
    drawn = rows[sampling.draw(int(random.integers(2**63)), 0, len(rows), weights, rate)[0]]
    coordinates = embed(indicators.take(drawn), vectors)
    if len(np.unique(coordinates.sum(axis=0).round(9))) < 2 * k:
        # Nearly all rows are alike, and the few others may have been missed.
        rare = rows[np.unique(block.patterns()[rows], return_index=True)[1][: 2 * k]]
        coordinates = np.hstack([coordinates, embed(indicators.take(rare), vectors)])
    return Points(coordinates)
