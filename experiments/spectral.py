"""Chen, Wang and Su 2025: natural-neighbour spectral clustering on five mixed sets."""

from collections.abc import Iterator

import pandas as pd

from experiments import data, scoring
from experiments.page import Table, side_by_side, with_mean
from fastcat import KPrototypes, NaturalSpectral
from fastcat.baselines.density_peaks import DensityPeaks
from fastcat.baselines.ijm_spectral import IJMSpectral

_SETS = "acute_inflammations", "heart_statlog", "heart_cleveland", "credit_approval", "adult"
_ROWS = 3000

# These hardly depend on the seed, and three of them compare all pairs of rows.
_STEADY_RUNS = 3
_STEADY = {
    "NaturalSpectral": NaturalSpectral(),
    "IJM-SC": IJMSpectral(),
    "DPC_M": DensityPeaks(variant="dpc-m"),
    "AMDPC": DensityPeaks(),
}
_K_PROTOTYPES = {
    "k-prototypes, min-max": KPrototypes(scale="minmax", metric="hamming"),
    "k-prototypes, unscaled": KPrototypes(scale=None, metric="hamming"),
}


def run() -> Iterator[Table]:
    sets = {name: data.uci(name).unordered().complete().at_most(_ROWS) for name in _SETS}
    found = (
        scoring.compare(sets, _STEADY, _STEADY_RUNS),
        scoring.compare(sets, _K_PROTOTYPES, scoring.RUNS, **scoring.SINGLE_START),
    )
    indices = (
        with_mean(pd.concat([each[index] for each in found], axis=1))
        for index in ("accuracy", "ari", "nmi")
    )
    yield Table("spectral", side_by_side(*indices))
