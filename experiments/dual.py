"""Chen 2013: dual-neighbour clustering against k-means and affinity propagation."""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from sklearn.cluster import AffinityPropagation, KMeans
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.preprocessing import minmax_scale
from threadpoolctl import threadpool_limits

from experiments import data, peers, scoring
from experiments.data import Dataset
from experiments.page import Table, side_by_side
from fastcat import DualNeighbors, metrics
from fastcat.errors import FastcatWarning

_ROWS = 1000  # Affinity propagation is quadratic.
_SETS = "iris", "glass", "wine", "vertebral", "waveform", "german_credit", "credit_approval"


def _shapes() -> dict[str, Dataset]:
    def blobs(k: int) -> tuple[Array, Array]:
        angles = 2 * np.pi * np.arange(k) / k
        centres = 12 * np.column_stack([np.cos(angles), np.sin(angles)])
        return make_blobs(_ROWS, centers=centres, random_state=0)

    drawn = {
        "5 blobs": blobs(5),
        "7 blobs": blobs(7),
        "2 moons": make_moons(_ROWS, noise=0.05, random_state=0),
        "2 rings": make_circles(_ROWS, noise=0.04, factor=0.5, random_state=0),
    }
    kinds = {axis: {"kind": "numeric"} for axis in "xy"}
    return {
        name: Dataset(pd.DataFrame(points, columns=list(kinds)), kinds, classes)
        for name, (points, classes) in drawn.items()
    }


def _usual_mismatches(nominal: Dataset) -> int:
    """The threshold that gives nine rows in ten a possible neighbour. The paper has no rule."""
    if nominal.frame.columns.empty:
        return 0
    codes = nominal.codes()
    mismatches = (codes[:, None] != codes).sum(axis=-1)
    np.fill_diagonal(mismatches, codes.shape[1])
    return int(np.quantile(mismatches.min(axis=1), 0.9, method="higher"))


def _methods(dataset: Dataset) -> dict[str, Callable[[], Array]]:
    nominal = dataset.columns(dataset.names("nominal"))
    X = minmax_scale(dataset.frame[dataset.names("numeric")])
    if dataset.names("nominal"):
        X = np.hstack([X, peers.one_hot(nominal.codes())])
    ours = DualNeighbors(
        max_mismatches=_usual_mismatches(nominal), schema=dataset.schema, random_state=0, n_jobs=1
    )
    # At its defaults it oscillates on some sets, and with more damping alone it stops too early.
    affinity = AffinityPropagation(damping=0.9, convergence_iter=50, max_iter=1000, random_state=0)
    return {
        "DualNeighbors": partial(ours.fit_predict, dataset.frame),
        "KMeans": partial(KMeans(dataset.k, n_init=1, random_state=0).fit_predict, X),
        "AffinityPropagation": partial(affinity.fit_predict, X),
    }


def _measure(fit: Callable[[], Array], dataset: Dataset) -> dict[str, float]:
    # On so few rows, threads would only add noise to the times.
    with warnings.catch_warnings(), threadpool_limits(1):
        warnings.simplefilter("ignore", FastcatWarning)  # Of a giant cluster, as the table shows.
        fit()  # The first call also loads its code.
        started = time.perf_counter()
        labels = fit()
        seconds = time.perf_counter() - started
    return {
        "clusters": labels.max() + 1,
        "purity": metrics.purity(dataset.classes, labels),
        "adm": metrics.mean_center_distance(dataset.frame, labels, schema=dataset.schema),
        "ari": metrics.ari(dataset.classes, labels),
        "ms": 1000 * seconds,
    }


def run() -> Iterator[Table]:
    real = {name: data.uci(name).unordered().complete().at_most(_ROWS) for name in _SETS}
    found = scoring.by_set_and_method(
        [
            {"set": name, "method": method} | _measure(fit, dataset)
            for name, dataset in (_shapes() | real).items()
            for method, fit in _methods(dataset).items()
        ]
    )
    counts, times = (found[index].map("{:.0f}".format) for index in ("clusters", "ms"))
    scores = side_by_side(found["purity"], found["adm"], found["ari"])
    yield Table("dual", counts + " / " + scores + " / " + times)
