"""A comparison method that is a rule on the engine."""

import warnings
from dataclasses import KW_ONLY
from typing import Any

from numpy import ndarray as Array

from fastcat.baselines.base import Baseline
from fastcat.data.block import Block
from fastcat.data.survey import Survey
from fastcat.engine import passes
from fastcat.engine.rule import Rule
from fastcat.engine.search import Search
from fastcat.engine.state import Costs
from fastcat.errors import ConvergenceWarning
from fastcat.methods.centred import Centred
from fastcat.methods.estimator import parameters


@parameters
class CentredBaseline(Baseline):
    """A subclass gives ``_rule``. Starts are random rows by default, as in the papers."""

    _: KW_ONLY
    init: Any = "random"
    n_init: int = 10
    max_iter: int = 100
    tol: float = 1e-6

    def _rule(self, survey: Survey) -> Rule:
        raise NotImplementedError

    def _label(self, block: Block, rule: Any, costs: Costs) -> Array:
        return passes.label(block, passes.to_prices(costs, block.features))

    def _check_parameters(self) -> None:
        self._settings()._check_parameters()

    def _fit(self, survey: Survey) -> Array:
        is_named = isinstance(self.init, str)
        init = self.init.lower() if is_named else self._settings()._given_seeds(survey)
        search = Search(self.n_clusters, init, self.n_init, self.max_iter, self.tol)
        rule = self._rule(survey)
        run = search.run(rule, survey, self._random())
        self.epoch_costs_, self.cost_ = run.history, run.history[-1]
        self.n_iter_, self.converged_ = len(run.history), run.converged
        if not run.converged:
            message = f"{type(self).__name__} did not converge in max_iter={self.max_iter}."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self._label(survey.blocks.only(), rule, run.costs)

    def _settings(self) -> Centred:
        """The search's parameters mean what they do for any centre-based method."""
        names = ("init", "n_init", "max_iter", "tol")
        return Centred(self.n_clusters, **{name: getattr(self, name) for name in names})
