"""Where LatentClass trails k-means, is its search at fault, or its model?

Plain EM, written apart from fastcat's, climbs from three partitions. If the known classes lead to
a less likely optimum than LatentClass found, a better search would not come closer to them.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy.special import logsumexp, softmax

from experiments import peers, quality
from experiments.data import Dataset
from experiments.page import Table
from fastcat import LatentClass
from fastcat.metrics import ari

# Where some peer leads, and then the set where the choice among starts matters most.
_SETS = (
    "dermatology",
    "vote",
    "student_turkiye",
    "hayes_roth",
    "car",
    "nursery",
    "acute_inflammations",
)
_ITERATIONS = 300
_SMOOTHING = 0.5


def climb(answers: Array, labels: Array) -> tuple[float, Array]:
    """The log-likelihood and the labels that EM reaches, from complete one-hot rows."""
    shares = peers.one_hot(np.unique(labels, return_inverse=True)[1][:, None])
    for _ in range(_ITERATIONS):
        sizes = shares.sum(axis=0)
        counts = shares.T @ answers + _SMOOTHING * answers.mean(axis=0)
        joint = answers @ np.log(counts.T / (sizes + _SMOOTHING)) + np.log(sizes / len(answers))
        shares = softmax(joint, axis=1)
    return float(logsumexp(joint, axis=1).sum()), joint.argmax(axis=1)


def _diagnose(dataset: Dataset) -> dict[str, object]:
    ours = list(quality.fits(LatentClass, dataset, dataset.k))
    theirs = list(quality.peer_fits(peers.k_means, dataset, dataset.k))
    scores = [[ari(dataset.classes, labels) for labels in runs] for runs in (ours, theirs)]
    answers = peers.one_hot(dataset.codes())
    found, from_k_means = (
        np.mean([climb(answers, labels)[0] for labels in runs]) for runs in (ours, theirs)
    )
    from_classes, labels = climb(answers, dataset.classes)
    return {
        "ARI, LatentClass": np.mean(scores[0]),
        "ARI, KMeans": np.mean(scores[1]),
        "ARI, EM from the classes": ari(dataset.classes, labels),
        "Log-likelihood, LatentClass": f"{found:,.1f}",
        "EM from KMeans": f"{from_k_means - found:+z.1f}",
        "EM from the classes": f"{from_classes - found:+z.1f}",
        "One class": f"{climb(answers, np.zeros(len(answers)))[0] - found:+z.1f}",
    }


def run() -> Iterator[Table]:
    sets = quality.categorical_sets()
    rows = {name: _diagnose(sets[name]) for name in _SETS}
    yield Table("optima", pd.DataFrame.from_dict(rows, orient="index"))
