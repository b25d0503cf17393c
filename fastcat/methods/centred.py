"""The estimator around a rule: any method whose clusters are centres."""

import warnings
from dataclasses import KW_ONLY, replace
from typing import Any, ClassVar

import numpy as np
from numpy import ndarray as Array

from fastcat.data.block import Block
from fastcat.data.frames import Batch
from fastcat.data.parts import Parts
from fastcat.data.source import Source
from fastcat.data.survey import Survey, as_source
from fastcat.engine import passes
from fastcat.engine.passes import Rows
from fastcat.engine.pool import Pool
from fastcat.engine.rule import Rule
from fastcat.engine.search import Search
from fastcat.engine.starts import STARTS
from fastcat.engine.state import Costs, Run, Tally
from fastcat.errors import ConvergenceWarning, InputError
from fastcat.methods.base import Clusterer
from fastcat.methods.estimator import parameters
from fastcat.methods.model_file import expect_shape
from fastcat.methods.scoring import Scorer, describe_unseen
from fastcat_kernels.costs import Prices, margins


@parameters
class Centred(Clusterer):
    """A subclass gives ``_rule``."""

    n_clusters: int = 8
    _: KW_ONLY
    init: Any = "k-means++"
    n_init: int = 10
    max_iter: int = 300
    tol: float = 1e-6

    confidence_name: ClassVar[str] = "margin"

    def transform(self, X: Any) -> Array:
        """Each row's cost in every cluster, ``[row, cluster]``."""
        return self._map_rows(X, self._detached()._row_costs)

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Array:
        return self.fit(X, **options).transform(X)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the total cost of these rows, with weights rescaled to mean 1."""
        with self._running():
            return -self._total(self._source(X, sample_weight))

    @property
    def cost_(self) -> float:
        """The total cost of the fitted rows, with weights rescaled to mean 1."""
        return self.epoch_costs_[-1]

    @property
    def n_iter_(self) -> int:
        """Iterations on all the rows, after the starts on samples."""
        return len(self.epoch_costs_)

    def _rule(self, survey: Survey) -> Rule:
        raise NotImplementedError

    def _check_parameters(self) -> None:
        for name in ("n_clusters", "n_init", "max_iter"):
            self._require_number(name, 1, whole=True)
        self._require_number("tol", 0)
        if isinstance(self.init, str) and self.init.lower() not in STARTS:
            raise InputError(
                f"init must be rows, or one of {', '.join(STARTS)}; not {self.init!r}."
            )

    def _fit(self, survey: Survey) -> tuple[Parts[Array], int]:
        init = self.init.lower() if isinstance(self.init, str) else self._given_seeds(survey)
        search = Search(self.n_clusters, init, self.n_init, self.max_iter, self.tol)
        rule = self._rule(survey)
        self._keep(search.run(rule, survey, self._random()), rule, survey)
        if not self.converged_:
            message = (
                f"{type(self).__name__} stopped at max_iter={self.max_iter} before converging."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return survey.blocks.apply(passes.label, self._prices()), self.n_clusters

    def _keep(self, run: Run, rule: Any, survey: Survey) -> None:
        self._costs, self.epoch_costs_, self.converged_ = run.costs, run.history, run.converged

    def _given_seeds(self, survey: Survey) -> Tally:
        source = as_source(self.init)
        if not (source.has_names and survey.source.has_names):
            used = [name for name, column in survey.schema.items() if column.kind != "ignore"]
            if len(source.names) not in (len(used), len(survey.schema)):
                raise InputError(
                    f"init has {len(source.names)} columns, the data {len(survey.schema)}."
                )
            source.rename(used if len(source.names) == len(used) else list(survey.schema))
        scorer = Scorer(survey.features, Pool, source.names)
        pool = scorer(next(source.batches(scorer.coding.sources)))
        if scorer.unseen:
            raise InputError(
                f"init has answers that the data lacks. {describe_unseen(scorer.unseen)[0]}"
            )
        if pool.block.n_rows != self.n_clusters:
            raise InputError(
                f"init has {pool.block.n_rows} rows, but n_clusters={self.n_clusters}."
            )
        return pool.seeds(np.arange(self.n_clusters)[None])

    def _prices(self) -> Prices:
        return passes.to_prices(self._costs, self._features)

    def _label(self, block: Block) -> Array:
        return passes.label(block, self._prices())

    def _row_costs(self, block: Block) -> Array:
        return passes.row_costs(block, self._costs[:, self._order])

    def _confidence(self, block: Block) -> Array:
        out = np.empty(block.n_rows, np.float32)
        passes.reduce_costs(block, self._prices(), lambda costs, rows: margins(costs, out[rows]))
        return out

    def _objective(self, rows: Rows) -> float:
        return rows.assign(self._costs)[1][0]

    def _total(self, source: Source) -> float:
        scorer = self._scorer(source, Rows.of)

        def totals(batch: Batch) -> Array:
            weights = np.ones(1) if batch.weights is None else batch.weights
            scale = 2.0 ** (62 - batch.n_rows.bit_length()) / (weights.max(initial=0) or 1)
            scorer.coding = replace(scorer.coding, weight_scale=scale)
            counts = (
                [batch.n_rows] * 2
                if batch.weights is None
                else [weights.sum(), (weights > 0).sum()]
            )
            return np.array([[self._objective(scorer(batch)), *counts]])

        objective, weight, n_rows = np.asarray(source.map_rows(totals, scorer.coding.sources)).sum(
            0
        )
        scorer.warn()
        return float(objective * n_rows / (weight or 1))

    def _facts(self) -> dict[str, str]:
        ending = "converged" if self.converged_ else "stopped before converging"
        return super()._facts() | {"Iterations on all rows": f"{self.n_iter_}, {ending}"}

    def _state(self) -> dict[str, Any]:
        costs = {name: array[0] for name, array in vars(self._costs).items()}
        return costs | {"history": self.epoch_costs_, "converged": self.converged_}

    def _restore(self, state: dict[str, Array]) -> None:
        k, levels, p = len(self._order), self._features.n_levels, len(self._features.numbers)
        weights = len(self._features.names) if state["weights"].size else 0
        shapes = {"table": [levels], "offsets": [], "means": [p], "precisions": [p]}
        shapes |= {"centres": [levels], "weights": [weights]}
        arrays = (expect_shape(state[name], k, *shape) for name, shape in shapes.items())
        self._costs = Costs(*(array[None].astype(float) for array in arrays))
        self.epoch_costs_, self.converged_ = state["history"].tolist(), bool(state["converged"])
