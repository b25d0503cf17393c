"""A whole fit: many starts on a sample, the best few on a larger one, and the best on all rows."""

from dataclasses import dataclass, replace

from numpy.random import Generator

from fastcat import progress
from fastcat.data.survey import Survey
from fastcat.engine import samples
from fastcat.engine.descent import Descent
from fastcat.engine.moves import split_and_merge
from fastcat.engine.passes import Rows
from fastcat.engine.rule import Rule
from fastcat.engine.starts import STARTS, too_few_rows
from fastcat.engine.state import Costs, Run, Tally
from fastcat.errors import InputError

MAX_CLUSTERS = 10_000
MAX_CELLS = 50_000_000  # Clusters times levels: 400 MB a table.

_FINALISTS = 3
_MOVE_ROUNDS = 4
_ROUGH = 30  # How much looser the tolerance is while runs are only being compared.
_BATCH_CELLS = 2_000_000  # Runs advance together only while their tables stay this small.


@dataclass(frozen=True)
class Search:
    n_clusters: int
    init: str | Tally
    n_init: int
    max_iter: int
    tol: float

    def run(self, rule: Rule, survey: Survey, random: Generator) -> Run:
        self._check_size(survey)
        n_starts = self.n_init if isinstance(self.init, str) else 1
        pool, rungs = samples.ladder(survey, self.n_clusters, n_starts, int(random.integers(2**63)))
        exact = Descent(pool, self.max_iter, self.tol)
        everything = rungs[-1] if rungs else pool.rows
        if isinstance(self.init, Tally):
            best = self._from_seeds(rule, exact, everything, self.init)[0]
        elif n_starts == 1 and not rungs:
            best = self._start(rule, exact, random)[0]
        else:
            rough = replace(exact, tol=self.tol * _ROUGH, stage="Trying starts")
            progress.report(rough.stage, 0.3)
            runs = self._start(rule, rough, random)
            if n_starts > 1 and self.n_clusters > 1 and rule.has_objective:
                runs = self._explore(rule, rough, runs, random)
            progress.report(exact.stage, 0.6)
            for rows in rungs[:-1]:
                runs = self._converge(rule, exact, rows, _costs_of(runs[:_FINALISTS]))
            # Without a middle rung the data is small enough to be the judge itself.
            finalists = runs[: 1 if len(rungs) > 1 else _FINALISTS]
            best = self._converge(rule, exact, everything, _costs_of(finalists))[0]
        best = rule.finish(exact, everything, best)
        if not best.tally.sizes.all():
            raise too_few_rows(self.n_clusters)
        return best

    def _start(self, rule: Rule, descent: Descent, random: Generator) -> list[Run]:
        pool, runs = descent.pool, []
        choose = STARTS[str(self.init)]
        warm_ups = rule.warm_ups(pool.block)
        for turn, warm_up in enumerate(warm_ups[: self.n_init]):
            n_runs = len(range(turn, self.n_init, len(warm_ups)))
            rows = choose(pool, warm_up, self.n_clusters, n_runs, random)
            for batch in self._batches(rule, n_runs):
                runs += self._from_seeds(rule, descent, pool.rows, pool.seeds(rows[batch]), warm_up)
        return _ranked(rule, runs)

    def _from_seeds(
        self, rule: Rule, descent: Descent, rows: Rows, seeds: Tally, warm_up: Rule | None = None
    ) -> list[Run]:
        warm_up = warm_up or rule.warm_ups(descent.pool.block)[0]
        if warm_up is rule:
            return rule.converge(descent, rows, rule.first_costs(seeds))
        brief = replace(descent, tol=max(descent.tol, 1e-3), max_iter=100)
        warmed = warm_up.converge(brief, rows, warm_up.first_costs(seeds))
        return rule.converge(descent, rows, rule.restart(Tally.join([run.tally for run in warmed])))

    def _explore(
        self, rule: Rule, descent: Descent, runs: list[Run], random: Generator
    ) -> list[Run]:
        """Try moves around the best run for as long as they help."""
        n_moves = self._batches(rule, self.n_init)[0].stop
        for _ in range(_MOVE_ROUNDS):
            before = rule.badness(runs[0])
            moved = split_and_merge(descent.pool, rule, runs[0].costs, n_moves, random)
            runs = _ranked(rule, runs + rule.converge(descent, descent.pool.rows, moved))[
                :_FINALISTS
            ]
            if before - rule.badness(runs[0]) <= descent.tol * abs(before):
                break
        return runs

    def _converge(self, rule: Rule, descent: Descent, rows: Rows, costs: Costs) -> list[Run]:
        batches = self._batches(rule, len(costs))
        return _ranked(
            rule, [run for at in batches for run in rule.converge(descent, rows, costs[at])]
        )

    def _batches(self, rule: Rule, n_runs: int) -> list[slice]:
        cells = self.n_clusters * (
            rule.features.n_levels + (rule.smoother.kernels[..., 0].size if rule.smoother else 1)
        )
        size = max(1, _BATCH_CELLS // cells)
        return [slice(start, min(start + size, n_runs)) for start in range(0, n_runs, size)]

    def _check_size(self, survey: Survey) -> None:
        k, n_levels = self.n_clusters, survey.features.n_levels
        if k > survey.n_weighted:
            raise InputError(f"Cannot make n_clusters={k} from n_samples={survey.n_weighted} rows.")
        if k > MAX_CLUSTERS or k * n_levels > MAX_CELLS:
            raise InputError(
                f"{k:,} clusters over {n_levels:,} levels are past the limit of {MAX_CLUSTERS:,} "
                f"clusters and {MAX_CELLS:,} clusters x levels: ask for fewer, or group answers."
            )


def _costs_of(runs: list[Run]) -> Costs:
    return Costs.join([run.costs for run in runs])


def _ranked(rule: Rule, runs: list[Run]) -> list[Run]:
    """Best first, with one of each set of runs that ended alike."""
    keys = [(not run.tally.sizes.all(), float(f"{rule.badness(run):.9g}")) for run in runs]
    firsts = dict(zip(reversed(keys), reversed(runs), strict=True))
    return [firsts[key] for key in sorted(firsts)]
