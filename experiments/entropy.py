"""Zhao and Liang 2016: entropy-weighted clustering against its four baselines."""

from collections.abc import Iterator

import pandas as pd

from experiments import data, scoring
from experiments.page import Table, side_by_side, with_mean
from fastcat import OCIL, EntropyWeighted, KPrototypes
from fastcat.baselines import KCenters, WeightedKPrototypes

_SETS = (
    *("segment", "waveform", "waveform_noise", "iris", "wine"),
    *("chess", "vote", "mushroom", "soybean_small", "zoo"),
    *("german_credit", "credit_approval", "heart_cleveland", "dermatology", "flags"),
)
_BASELINES = {
    "k-prototypes": KPrototypes(gamma=1.5, scale="minmax", metric="hamming"),
    "K-Centers": KCenters(),
    "weighted k-prototypes": WeightedKPrototypes(),
    "OCIL": OCIL(),
}
_METHODS = _BASELINES | {
    "EntropyWeighted": EntropyWeighted(),
    "... without weights": EntropyWeighted(weighting="none"),
}
_INDICES = {"purity": "purity", "nmi": "NMI", "ari": "ARI", "cum": "CUM"}

# Liang, Zhao, Li, Cao and Dang, Pattern Recognition 45(6), 2012.
_PUBLISHED_CUM = {
    "k-prototypes": {"car": 0.1140, "vote": 1.4478},
    "K-Centers": {"car": 0.1047, "vote": 0.9923, "australian_credit": 0.1525},
}


def _compare(names: tuple[str, ...] | pd.Index, methods: dict) -> pd.DataFrame:
    sets = {name: data.uci(name).unordered().blank_as_level() for name in names}
    return scoring.compare(sets, methods, scoring.RUNS, **scoring.SINGLE_START)


def run() -> Iterator[Table]:
    found = _compare(_SETS, _METHODS)
    yield Table("entropy", side_by_side(*(with_mean(found[index]) for index in ("ari", "cum"))))

    means, wins = {}, {}
    for index, title in _INDICES.items():
        scores = found[index].round(3)
        means[f"Mean {title}"] = found[index].mean().map("{:.3f}".format)
        beaten = scores.lt(scores["EntropyWeighted"], axis=0).sum().drop("EntropyWeighted")
        wins[f"Sets where EntropyWeighted has higher {title}"] = beaten.astype(str)
    yield Table("entropy-summary", pd.DataFrame(means | wins, list(_METHODS)).T)

    theirs = pd.DataFrame(_PUBLISHED_CUM)
    ours = _compare(theirs.index, {name: _BASELINES[name] for name in theirs})["cum"]
    yield Table("entropy-published", side_by_side(ours, theirs))
