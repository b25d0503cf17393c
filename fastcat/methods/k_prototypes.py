"""k-prototypes (Huang 1998): means for numbers, modes for categories."""

from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np
from numpy import ndarray as Array

from fastcat.data.declarations import find_column
from fastcat.data.reading import Reading
from fastcat.data.source import Source
from fastcat.data.survey import Survey
from fastcat.distances.learning import Metric, learn, size_fault
from fastcat.distances.tables import LevelTables
from fastcat.engine import ranges
from fastcat.engine.rule import Rule
from fastcat.methods.centroids import WithCentroids
from fastcat.methods.estimator import parameters
from fastcat.methods.k_modes import ModeRule


@parameters
class KPrototypes(WithCentroids):
    """Squared Euclidean distance plus ``gamma`` times the mismatches, with kmodes' names.

    ``scale`` is "standard", "minmax", None for the numbers as they are, or "auto": standard unless
    ``gamma`` is given. By default gamma makes a categorical column count as much as a standardised
    number; on any other scale it is kmodes' default, half the numbers' mean standard deviation.
    Without a ``metric``, a mismatch costs NewDM's distance, unsquared. It costs Huang's 1 in a call
    that sets ``gamma``, ``scale`` or ``categorical``, and with more levels than NewDM takes.
    """

    _: KW_ONLY
    gamma: float | None = None
    scale: str | None = "auto"
    metric: Metric | None = None
    init: Any = "Cao"
    max_iter: int = 100

    _categorical = None  # Set only during a fit.

    def fit(
        self, X: Any, y: Any = None, sample_weight: Any = None, categorical: Any = None
    ) -> Self:
        """``categorical`` lists columns by name or position; all the others are then numeric."""
        self._categorical = categorical
        try:
            return super().fit(X, y, sample_weight)
        finally:
            del self._categorical

    def predict(self, X: Any, categorical: Any = None) -> Array:
        """The columns keep the kinds that they had in the fit, whatever ``categorical`` says."""
        return super().predict(X)

    def reading(self, source: Source) -> Reading:
        if self._categorical is None:
            return Reading(keeps_numbers=True)
        nominal = [
            find_column(key, source.names, "categorical")
            for key in np.array(self._categorical, object, ndmin=1)
        ]
        kinds = dict.fromkeys(source.names, "numeric") | dict.fromkeys(nominal, "nominal")
        return Reading(keeps_numbers=True, verbatim=True, kinds=kinds)

    def check_parameters(self) -> None:
        super().check_parameters()
        self._require_choice("scale", "auto", "standard", "minmax", None)
        if self.gamma is not None:
            self._require_number("gamma", 0)

    def _rule(self, survey: Survey) -> Rule:
        features, tables = survey.features, self._tables(survey)
        scale = self.scale
        if scale == "auto":
            scale = "standard" if self.gamma is None else None
        units = ranges.units(survey, scale)
        if self.gamma is not None:
            self.gamma_ = self.gamma
        elif not (features.numbers and features.columns):
            self.gamma_ = 1.0
        elif scale == "standard":  # The average column then varies by 1, as each number does.
            spreads = np.minimum.reduceat(tables.expected(features.overall), features.starts[:-1])
            self.gamma_ = float(1 / spreads.mean())
        else:
            self.gamma_ = float((ranges.deviations(survey) / units).mean() / 2)
        return ModeRule(tables.times(self.gamma_), units)

    def _tables(self, survey: Survey) -> LevelTables:
        is_free = self.gamma is None and self.scale == "auto" and self._categorical is None
        if self.metric is None and is_free and not size_fault(survey.features, "newdm"):
            return learn(survey, "newdm")  # Squared, one far answer would outweigh all the others.
        return learn(survey, "hamming" if self.metric is None else self.metric).raised()

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"gamma": float(self.gamma_)}

    def _restore(self, state: dict[str, Array]) -> None:
        super()._restore(state)
        self.gamma_ = float(state["gamma"])
