"""Yuan and Yang 2020: their k-modes against Huang's and Cao's, in purity and in time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from experiments import data, scoring
from experiments.data import Dataset
from experiments.page import Table
from fastcat import KModes, RoughKModes

_RUNS = 100
_METHODS = {
    "Huang": KModes(),
    "Ng": RoughKModes(variant="ng"),
    "Cao": RoughKModes(variant="cao"),
    "Yuan and Yang": RoughKModes(),
}
_PUBLISHED = {
    "solar_flare": "0.74",
    "primary_tumor, 5 classes": "0.66",
    "car, 2 balanced classes": "about 0.70",
    "car, 4 balanced classes": "0.79",
    "nursery": "over 2% above both",
    "soybean_small": "between the two",
}


def _largest_classes(dataset: Dataset, k: int) -> Dataset:
    largest = np.argsort(-np.bincount(dataset.classes), kind="stable")[:k]
    return dataset.rows(np.isin(dataset.classes, largest))


def _balanced(dataset: Dataset) -> Dataset:
    by_class = pd.Series(dataset.classes).groupby(dataset.classes)
    return dataset.rows(np.sort(by_class.sample(by_class.size().min(), random_state=0).index))


def run() -> Iterator[Table]:
    car = data.uci("car")
    sets = (
        data.uci("solar_flare"),
        _largest_classes(data.uci("primary_tumor"), 5).blank_as_level(),
        _balanced(_largest_classes(car, 2)),
        _balanced(car),
        data.uci("nursery"),
        data.uci("soybean_small"),
    )
    named = dict(zip(_PUBLISHED, sets, strict=True))
    purity = scoring.compare(named, _METHODS, _RUNS, **scoring.SINGLE_START)["purity"]
    yield Table("rough", purity.assign(**{"published for Yuan and Yang": pd.Series(_PUBLISHED)}))


def time() -> Iterator[Table]:
    nursery = data.uci("nursery")
    by_rows = [(n_rows, 5) for n_rows in (2000, 4000, 8000, 12_960)]
    by_k = [(12_960, k) for k in (2, 10, 20, 40)]
    milliseconds = []
    for n_rows, k in by_rows + by_k:
        sets = {f"{n_rows:,} rows, k = {k}": nursery.at_most(n_rows)}
        found = scoring.compare(sets, _METHODS, 20, n_clusters=k, **scoring.SINGLE_START)
        milliseconds.append(1000 * found["seconds"])
    yield Table("rough-time", pd.concat(milliseconds), digits=1)
