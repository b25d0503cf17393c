"""The one loop: pass over the rows, update the costs, and stop."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy import ndarray as Array

from fastcat import progress
from fastcat.engine.passes import Rows
from fastcat.engine.pool import Pool
from fastcat.engine.rule import Rule
from fastcat.engine.state import Costs, Run, Tally

_PATIENCE = 15  # Iterations at its present pace within which a run must be able to take the lead.


@dataclass(frozen=True)
class Descent:
    pool: Pool  # Supplies rows for clusters that lose all theirs.
    max_iter: int
    tol: float  # The relative change of the objective at which to stop.
    stage: str = "Fitting"
    to_beat: float | None = None  # If given, runs race: against this objective, and each other.

    def run(self, rule: Rule, rows: Rows, costs: Costs) -> list[Run]:
        """Iterate every run until its objective settles, its clusters repeat or it has lost."""
        runs: dict[int, Run] = {}
        whole: dict[int, tuple[Costs, Tally, int, int]] = {}  # Each run's last state with no gap.
        active, lead = np.arange(len(costs)), self.to_beat if rule.has_objective else None
        objectives, prints = np.full((2, 1, len(costs)), np.nan)
        for iteration in range(1, self.max_iter + 1):
            progress.report(f"{self.stage}, iteration {iteration}")
            tally, objective = rule.measure(rows, costs)
            fingerprint, is_whole = _fingerprint(tally), tally.is_whole
            is_settled = is_whole & (abs(objectives[-1] - objective) < self.tol * abs(objective))
            has_converged = is_settled | (prints == fingerprint).any(axis=0)
            ends = has_converged | (iteration == self.max_iter)
            if lead is not None and iteration > 3:
                lead = objective.min(initial=lead, where=is_whole)
                pace = abs(objectives[-2] - objective) / 2
                ends |= is_whole & (objective - _PATIENCE * pace > lead)
            objectives = np.concatenate([objectives, objective[None]])
            prints = np.concatenate([prints, fingerprint[None]])
            for at, run in enumerate(active.tolist()):
                if is_whole[at] or run not in whole:
                    whole[run] = costs, tally, at, iteration
                if ends[at]:
                    kept_costs, kept_tally, place, length = whole.pop(run)
                    history, one = objectives[1 : length + 1, at].tolist(), slice(place, place + 1)
                    runs[run] = Run(
                        kept_costs[one], kept_tally[one], history, bool(has_converged[at])
                    )
            if ends.all():
                break
            if ends.any():
                active, costs, tally = active[~ends], costs[~ends], tally[~ends]
                objectives, prints = objectives[:, ~ends], prints[:, ~ends]
            if not is_whole.all():
                tally = self.pool.refill(tally, costs, rule.smoother)
            costs = rule.improve(rows, costs, tally)
        return [runs[run] for run in sorted(runs)]


def _fingerprint(tally: Tally) -> Array:
    """One number per run that is the same again only if the tally is."""
    sums = np.concatenate([tally.counts, tally.sizes[..., None], tally.moments[..., 1]], axis=-1)
    return np.einsum("ri,i->r", sums.reshape(len(sums), -1), _irregular(sums[0].size))


@lru_cache(maxsize=8)
def _irregular(length: int) -> Array:
    return np.random.default_rng(0).uniform(1, 2, length)
