"""Connected components by union-find, in memory that does not depend on the number of edges."""

from math import comb, inf

import numpy as np

from fastcat.methods.dual.blocking import choose_blocks, groupings
from fastcat.methods.dual.budget import Budget
from fastcat.methods.dual.points import Points, thresholds
from fastcat_kernels import tree as kd
from fastcat_kernels.components import connect
from fastcat_kernels.disjoint_sets import flatten, number_by_first_row

_LOCAL_ROWS = 2048
_GROUP_SPACING = 1e150  # As a coordinate, the group keeps other groups out of reach.


def components(points: Points, eps: float, max_mismatches: int, budget: Budget) -> np.ndarray:
    """The component of each placeable point, numbered by first row."""
    if eps == inf:
        points, eps = Points(points.values[:0], points.codes), 0.0
    if max_mismatches >= len(points.codes):
        points = Points(points.values, points.codes[:0])
    points, expand = points.without_repeats()
    blocks = choose_blocks(points, max_mismatches)
    passes = comb(len(blocks), max_mismatches) if blocks else 1
    limits = thresholds(eps, max_mismatches)
    sets = np.arange(len(points), dtype=np.int32)

    def join(tree: kd.Tree, parent: np.ndarray, pass_: int) -> np.ndarray:
        parent = np.r_[parent, np.zeros(kd.WIDTH, np.int32)]
        whole = np.zeros(len(tree.left), bool)
        for sweep, tasks in enumerate(_sweeps(tree)):
            budget.run(
                lambda batch: points.test_cost * connect(tree, limits, batch, parent, whole),
                tasks,
                stage=2 * pass_ + sweep,
                stages=2 * passes,
                repeats=passes - pass_ - 1,
            )
        flatten(parent)
        return parent[: -kd.WIDTH]

    if not blocks:
        tree = kd.build(points.values, points.codes, eps)
        sets[tree.ids] = join(tree, sets, 0)
        return number_by_first_row(sets)[expand]

    for pass_, (rows, groups) in enumerate(groupings(points.codes, blocks, max_mismatches)):
        unsettled = _in_divided_group(groups, sets[rows])
        if unsettled.any():
            rows = rows[unsettled]
            part = points.take(rows)
            values = np.vstack([groups[unsettled] * _GROUP_SPACING, part.values])
            tree = kd.build(values, part.codes, eps)
            known = sets[rows[tree.ids]]
            renamed = np.arange(len(sets), dtype=np.int32)
            renamed[known] = known[join(tree, _first_alike(known, len(sets)), pass_)]
            sets = renamed[sets]
    return number_by_first_row(sets)[expand]


def _sweeps(tree: kd.Tree) -> tuple[np.ndarray, np.ndarray]:
    """Tasks for ``connect``: small nodes within themselves, then against all earlier rows.

    The first sweep is linear and finds most unions. That prunes the second, which alone can be
    quadratic, and makes its early tasks a fair forecast.
    """
    local = tree.cover(_LOCAL_ROWS)
    pieces = tree.cover(_LOCAL_ROWS // max(1, len(tree.values) + len(tree.codes)))
    borders = tree.start[local]
    before = borders[np.searchsorted(borders, tree.start[pieces], "right") - 1]
    return np.c_[local, local, tree.stop[local]], np.c_[pieces, np.zeros_like(pieces), before]


def _in_divided_group(groups: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """Which rows, given in order of group, are in a group that holds several sets."""
    divided = np.zeros(groups[-1] + 1, bool)
    divided[groups[1:][(groups[1:] == groups[:-1]) & (sets[1:] != sets[:-1])]] = True
    return divided[groups]


def _first_alike(sets: np.ndarray, names: int) -> np.ndarray:
    """For each position, the first that holds the same set."""
    first = np.full(names, len(sets), np.int32)
    np.minimum.at(first, sets, np.arange(len(sets), dtype=np.int32))
    return first[sets]
