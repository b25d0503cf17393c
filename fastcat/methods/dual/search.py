"""Searches for the neighbours of given rows: the nearest one, or all of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastcat.errors import InputError
from fastcat.methods.dual.budget import Budget
from fastcat.methods.dual.points import Points, thresholds
from fastcat_kernels import tree as kd
from fastcat_kernels.tree_search import find_nearest, list_neighbors

MOST_EDGES = 50_000_000


@dataclass
class Index:
    """One placeable point or more, ready for searching."""

    points: Points
    eps: float
    max_mismatches: int

    @cached_property
    def rows(self) -> np.ndarray:
        """The points that can be nearest: a repeat always loses the tie."""
        repeats = self.points.repeats()
        return repeats[0] if repeats else np.arange(len(self.points), dtype=np.int32)

    @cached_property
    def _tree(self) -> kd.Tree:
        distinct = self.points.take(self.rows)
        return kd.build(distinct.values, distinct.codes, self.eps)

    @property
    def _limits(self) -> kd.Thresholds:
        return thresholds(self.eps, min(self.max_mismatches, len(self.points.codes)))

    def nearest(self, queries: Points, budget: Budget) -> np.ndarray:
        """Each query's nearest neighbour among the points, or -1."""
        queries, expand = queries.without_repeats()
        boxes, cost = queries.queries(self.max_mismatches), queries.test_cost
        tree, nearest = self._tree, np.full(len(queries), -1, np.int32)
        budget.run(
            lambda batch: cost * find_nearest(tree, self._limits, boxes, batch, nearest),
            np.flatnonzero(queries.answered()),
        )
        return np.where(nearest >= 0, self.rows[nearest], -1)[expand]

    def graph(self, budget: Budget) -> tuple[np.ndarray, np.ndarray]:
        """The row starts and column indices of the symmetric CSR graph among the points."""
        tree = kd.build(self.points.values, self.points.codes, self.eps)
        boxes, rows = self.points.queries(self.max_mismatches), np.arange(len(self.points))
        starts, neighbors = np.zeros(len(rows) + 1, np.int64), np.empty(0, np.int32)
        cursors, counted = starts[1:], []

        def visit(batch: np.ndarray) -> float:
            tests = list_neighbors(tree, self._limits, boxes, batch, cursors, neighbors)
            return self.points.test_cost * tests

        def count(batch: np.ndarray) -> float:
            work = visit(batch)
            counted.append(cursors[batch].sum())
            if sum(counted) > 2 * MOST_EDGES:
                raise InputError(
                    f"The neighbour graph has more than {MOST_EDGES:,} edges, too many to list. "
                    'Lower eps or max_mismatches; algorithm="union-find" clusters without the list.'
                )
            return work

        budget.run(count, rows, stage=0, stages=2, repeats=1)
        starts = np.cumsum(starts)
        cursors, neighbors = starts[:-1].copy(), np.empty(starts[-1], np.int32)
        budget.run(visit, rows, stage=1, stages=2)
        return starts, neighbors
