"""Escapes from a local optimum: dissolve one cluster, and split another in two."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from fastcat.engine import per_row
from fastcat.engine.pool import Pool
from fastcat.engine.prices import to_prices
from fastcat.engine.rule import Rule
from fastcat.engine.starts import distances_to
from fastcat.engine.state import Costs


def split_and_merge(pool: Pool, rule: Rule, costs: Costs, n_runs: int, random: Generator) -> Costs:
    """New runs near the given one. The clusters that would be missed least go most often."""
    k = costs.table.shape[1]
    labels, seconds, regrets = _two_cheapest(pool, costs)
    sizes = np.bincount(labels, pool.weights, k)
    loss_rank = np.bincount(labels, pool.weights * regrets, k).argsort().argsort()
    dissolved = (np.log(1.0 + loss_rank) - random.gumbel(size=(n_runs, k))).argmin(axis=1)
    partitions, poles = np.empty((n_runs, len(labels)), np.int32), np.empty((n_runs, 2), np.intp)
    for run, gone in enumerate(dissolved):
        partitions[run] = np.where(labels == gone, seconds, labels)
        chances = np.where(np.arange(k) == gone, 0, sizes + 1e-9)
        members = partitions[run] == random.choice(k, p=chances / chances.sum())
        chances = pool.weights * members + 1e-300
        poles[run] = random.choice(len(labels), 2, replace=False, p=chances / chances.sum())
    distances = distances_to(pool, rule, poles.ravel()).reshape(n_runs, 2, -1)
    in_split = partitions == np.take_along_axis(partitions, poles[:, :1], axis=1)
    partitions = np.where(
        in_split & (distances[:, 1] < distances[:, 0]), dissolved[:, None], partitions
    )
    return rule.restart(pool.tally(partitions, k, rule.smoother))


def _two_cheapest(pool: Pool, costs: Costs) -> tuple[Array, Array, Array]:
    """Each row's cheapest cluster, its next cheapest, and how much more that costs."""
    firsts, seconds = np.empty((2, pool.block.n_rows), np.intp)
    regrets = np.empty(pool.block.n_rows)

    def rank(some: Array, rows: slice) -> None:
        each = np.arange(len(some))
        firsts[rows] = some.argmin(axis=1)
        least, some[each, firsts[rows]] = some[each, firsts[rows]], np.inf
        seconds[rows] = some.argmin(axis=1)
        regrets[rows] = some[each, seconds[rows]] - least

    per_row.reduce_costs(pool.block, to_prices(costs, pool.features), rank)
    return firsts, seconds, regrets
