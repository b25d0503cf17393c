"""One pass over the rows, for all runs at once, on all cores and all partitions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array

from fastcat.data.block import Block
from fastcat.data.features import Features
from fastcat.data.parts import Parts
from fastcat.engine.state import Costs, Smoother, Tally
from fastcat_kernels import costs as cost_kernels
from fastcat_kernels import counting, threads
from fastcat_kernels.costs import Prices
from fastcat_kernels.hard_pass import hard_pass
from fastcat_kernels.soft_pass import soft_pass

Task = tuple[slice, tuple[int, int]]  # Some runs, over some rows.

_TASK_WORK = 400_000  # Vector look-ups that are worth handing to another thread.
_NO_CERTAINTY = np.empty(0, np.float32)


class _LastPass(NamedTuple):
    prices: Prices
    labels: Array  # [run, row]
    counts: dict[tuple[int, int], Array]  # Of each span of rows.


@dataclass
class Rows:
    """The survey, or a sample of it."""

    blocks: Parts[Block]
    features: Features
    unit: float
    totals: Array  # [level]

    @classmethod
    def of(cls, block: Block) -> "Rows":
        totals = tally_labels(block, np.zeros((1, block.n_rows), np.int32), 1).counts[0, 0]
        return cls(Parts([block]), block.features, block.unit, totals / block.unit)

    def assign(self, costs: Costs, smoother: Smoother | None = None) -> tuple[Tally, Array]:
        """Give each row to its cheapest cluster. Returns the tally and each run's total cost."""
        tally = self.blocks.total(_assign, to_prices(costs, self.features), smoother) / self.unit
        return tally, costs.total(tally, self.features)

    def share(self, costs: Costs) -> tuple[Tally, Array]:
        """Share each row out, for costs in bits. Returns the tally and the log-likelihoods."""
        costs = costs.weighted(self.features)
        prices = _shifted(costs)._replace(offsets=np.ascontiguousarray(costs.offsets))
        results = self.blocks.gather(_share, prices)
        counts, evidence = (
            np.sum(arrays, axis=0) / self.unit for arrays in zip(*results, strict=True)
        )
        tally = _as_tally(counts)
        removed = np.einsum("rl,l->r", costs.table[:, 0] - prices.table[:, 0], self.totals)
        return tally, evidence - np.log(2) * removed


def to_prices(costs: Costs, features: Features) -> Prices:
    return _shifted(costs.weighted(features))


def unshifted(costs: Costs, features: Features) -> Prices:
    costs = costs.weighted(features)
    return _contiguous(costs.table, costs.offsets, costs.means, costs.precisions)


def label(block: Block, prices: Prices) -> Array:
    """Each row's cheapest cluster in the first run."""
    last = block.memo.pop("last pass", None)
    if last and all(map(np.array_equal, last.prices, prices)):
        return last.labels[0]
    labels = np.empty((1, block.n_rows), np.int32)

    def work(task: Task) -> None:
        start, stop = task[1]
        hard_pass(block.rows, block.layout, prices, start, labels[:, start:stop])

    threads.run(work, _tasks(block, 1, prices.table.shape[1]))
    return labels[0]


def row_costs(block: Block, costs: Costs) -> Array:
    """``[row, cluster]``, in the first run."""
    out, prices = np.empty((block.n_rows, costs.table.shape[1])), unshifted(costs, block.features)

    def work(task: Task) -> None:
        cost_kernels.row_costs(block.rows, block.layout, prices, task[1][0], out[slice(*task[1])])

    threads.run(work, _tasks(block, 1, out.shape[1]))
    return out


def reduce_costs(block: Block, prices: Prices, reduce: Callable[[Array, slice], None]) -> None:
    """Call ``reduce(costs[row, cluster], rows)`` on stretches of rows that fit in cache."""
    n_clusters = prices.table.shape[1]
    step = max(2048, 65536 // n_clusters)

    def work(task: Task) -> None:
        out = np.empty((step, n_clusters))
        for start in range(*task[1], step):
            rows = slice(start, min(start + step, task[1][1]))
            cost_kernels.row_costs(
                block.rows, block.layout, prices, start, out[: rows.stop - start]
            )
            reduce(out[: rows.stop - start], rows)

    threads.run(work, _tasks(block, 1, n_clusters))


def own_costs(block: Block, costs: Costs, labels: Array) -> Array:
    """Each row's cost in the cluster that it is labelled with."""
    own = np.empty(block.n_rows)

    def pick(some: Array, rows: slice) -> None:
        own[rows] = some[np.arange(len(some)), labels[rows]]

    reduce_costs(block, unshifted(costs, block.features), pick)
    return own


def certainties(block: Block, prices: Prices) -> Array:
    """Each row's largest share in a soft pass."""
    out, tasks = np.empty(block.n_rows, np.float32), _tasks(block, 1, prices.table.shape[1])
    threads.run(lambda task: soft_pass(block.rows, block.layout, prices, task[1], out), tasks)
    return out


def tally_labels(
    block: Block, labels: Array, n_clusters: int, smoother: Smoother | None = None
) -> Tally:
    """The fixed-point tally of given ``labels[run, row]``."""

    def work(task: Task) -> Tally:
        runs, (start, stop) = task
        some = np.ascontiguousarray(labels[runs, start:stop], np.int32)
        counts = np.zeros((len(some), n_clusters, block.features.n_levels + 1), np.int64)
        for run, own in enumerate(some):
            counting.count_labels(
                block.rows.codes, block.layout, block.rows.weights, start, own, counts[run]
            )
        return _with_numbers(counts, block, start, some, positions, smoother)

    positions, tasks = _positions(block, smoother), _tasks(block, len(labels), 1)
    return _merge(tasks, threads.run(work, tasks), Tally.join)


def _assign(block: Block, prices: Prices, smoother: Smoother | None) -> Tally:
    n_runs, n_clusters, n_levels = prices.table.shape
    tasks, positions = _tasks(block, n_runs, n_clusters), _positions(block, smoother)
    # Any labels with their own counts will do as a base, whichever run left them.
    last = block.memo.pop("last pass", None)
    if last and last.prices.table.shape[1] == n_clusters and len(last.labels) >= n_runs:
        _, old, counts = last
    else:
        old = np.full((n_runs, block.n_rows), -1, np.int32)
        counts = {span: np.zeros((n_runs, n_clusters, n_levels + 1), np.int64) for _, span in tasks}

    def work(task: Task) -> Tally:
        runs, (start, stop) = task
        new = np.empty((runs.stop - runs.start, stop - start), np.int32)
        own = counts[start, stop][runs]
        hard_pass(block.rows, block.layout, _select(prices, runs), start, new)
        counting.count_moves(
            block.rows.codes, block.layout, block.rows.weights, start, old[runs], new, own
        )
        return _with_numbers(own, block, start, new, positions, smoother)

    tally = _merge(tasks, threads.run(work, tasks), Tally.join)
    block.memo["last pass"] = _LastPass(prices, old, counts)
    return tally


def _share(block: Block, prices: Prices) -> tuple[Array, Array]:
    def work(task: Task) -> tuple[Array, Array]:
        return soft_pass(block.rows, block.layout, _select(prices, task[0]), task[1], _NO_CERTAINTY)

    tasks = _tasks(block, len(prices.table), 2 * prices.table.shape[1])
    counts, evidence = zip(*threads.run(work, tasks), strict=True)
    return _merge(tasks, counts, np.concatenate), _merge(tasks, evidence, np.concatenate)


def _tasks(block: Block, n_runs: int, n_clusters: int) -> list[Task]:
    """Rows are cut by the data alone, so float sums do not depend on the number of threads."""
    cells = n_clusters * block.features.n_levels
    most = max(2, min(64 if block.n_rows < 1 << 25 else 512, (1 << 22) // max(cells, 1)))
    row_work = (len(block.rows.codes) + len(block.rows.numbers) + 4) * (1 + n_clusters // 16)
    spans = threads.spans(block.n_rows, max(4096, 2 * _TASK_WORK // row_work), most)
    least_runs = _TASK_WORK // (2 * max(block.n_rows, 256) * row_work) + 1
    groups = threads.spans(n_runs, least_runs, max(1, threads.available() // len(spans)))
    return [(slice(*runs), span) for runs in groups for span in spans]


def _merge(tasks: list[Task], results: Sequence[Any], join: Callable[[list[Any]], Any]) -> Any:
    """Add up the results over rows, in order, and join them over runs."""
    sums: dict[int, Any] = {}
    for (runs, _), result in zip(tasks, results, strict=True):
        sums[runs.start] = sums[runs.start] + result if runs.start in sums else result
    return join(list(sums.values())) if len(sums) > 1 else sums[0]


def _as_tally(counts: Array) -> Tally:
    nothing = np.empty((*counts.shape[:2], 0, 3))
    return Tally(counts[..., :-1], counts[..., -1], nothing, nothing)


def _with_numbers(
    counts: Array,
    block: Block,
    start: int,
    labels: Array,
    positions: Array,
    smoother: Smoother | None,
) -> Tally:
    tally, (_, numbers, weights, _) = _as_tally(counts), block.rows
    if len(numbers):
        tally.moments = np.zeros((*counts.shape[:2], len(numbers), 3))
        counting.sum_moments(numbers, block.features.origins, weights, start, labels, tally.moments)
    if smoother:
        masses = np.zeros((*counts.shape[:2], *smoother.kernels.shape[:2]))
        counting.sum_masses(positions, weights, start, labels, masses)
        tally.densities = (masses.swapaxes(1, 2) @ smoother.kernels).swapaxes(1, 2)
    return tally


def _positions(block: Block, smoother: Smoother | None) -> Array:
    """Each number's place among its nodes, with a fraction if it lies between two."""
    if not smoother:
        return np.empty((0, 0), np.float32)
    if "positions" not in block.memo:
        positions = np.empty(block.rows.numbers.shape, np.float32)
        work = zip(block.rows.numbers, smoother.nodes, positions, strict=True)
        threads.run(lambda arrays: counting.place_among(*arrays), work)
        block.memo["positions"] = positions
    return block.memo["positions"]


def _shifted(costs: Costs) -> Prices:
    """What all clusters charge alike decides nothing, and would only use up float32's digits."""
    table = costs.table - costs.table.min(axis=1, keepdims=True)
    offsets = costs.offsets - costs.offsets.min(axis=1, keepdims=True)
    return _contiguous(table, offsets, costs.means, costs.precisions)


def _contiguous(*arrays: Array) -> Prices:
    return Prices(*map(np.ascontiguousarray, arrays))


def _select(prices: Prices, runs: slice) -> Prices:
    return Prices(*(array[runs] for array in prices))
