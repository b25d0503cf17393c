"""Connected components of the neighbour graph, found in a k-d tree without listing its edges.

A pair of rows is passed over only when a box rules the edge
out or the two are connected already, so the result is exact. Sets only grow, so what one thread
reads of another's work can be out of date but never wrong.
"""

from typing import Any

import numpy as np

from fastcat_kernels.disjoint_sets import find, unite
from fastcat_kernels.jit import bare_kernel, inline
from fastcat_kernels.simd import count_bits, differs, first_bit, integers_equal_to, load, zeros
from fastcat_kernels.tree import (
    BLANK,
    LANES,
    Thresholds,
    Tree,
    gap_to_node,
    gaps_to_rows,
    load_leaf,
    passing,
    size,
)


def connect(
    tree: Tree, limits: Thresholds, tasks: np.ndarray, parent: np.ndarray, whole: np.ndarray
) -> int:
    """Unite neighbours, and return the number of tests made, each of a box or a vector of rows.

    A task is (node, other node, stop): the first node meets the second's rows before that position.
    ``parent`` is by position and padded like the tree. ``whole`` marks the nodes known to lie in
    one set.
    """
    stack = np.empty((2 * tree.depth + 1, 2), np.int64)
    return _connect(tree, limits, tasks, parent, whole, stack)


@bare_kernel
def _connect(
    tree: Tree,
    limits: Thresholds,
    tasks: np.ndarray,
    parent: np.ndarray,
    whole: np.ndarray,
    stack: np.ndarray,
) -> int:
    tests = 0
    for task in range(len(tasks)):
        stack[0, 0], stack[0, 1], height = tasks[task, 0], tasks[task, 1], 1
        while height:
            height -= 1
            node, other = stack[height, 0], stack[height, 1]
            if tree.start[other] >= tasks[task, 2]:
                continue
            tests += 1
            squared, mismatches = gap_to_node(tree, node, tree.boxes, other)
            if squared > limits.squared or mismatches > limits.mismatches:
                continue
            if (
                _is_whole(tree, node, parent, whole) & _is_whole(tree, other, parent, whole)
            ) and find(parent, tree.start[node]) == find(parent, tree.start[other]):
                continue
            child, other_child = tree.left[node], tree.left[other]
            if node == other and _is_clique(tree, node, limits):
                for row in range(tree.start[node] + 1, tree.stop[node]):
                    unite(parent, tree.start[node], row)
                whole[node] = True
            elif not child and not other_child:
                tests += _connect_leaves(tree, limits, node, other, parent)
            elif node == other:  # The halves meet last, when one edge may settle it.
                height = _push(stack, height, child + 1, child)
                height = _push(stack, height, child + 1, child + 1)
                height = _push(stack, height, child, child)
            elif size(tree, node) > size(tree, other):
                _hand_down(whole, node, child)
                height = _push(stack, height, child + 1, other)
                height = _push(stack, height, child, other)
            else:
                _hand_down(whole, other, other_child)
                height = _push(stack, height, node, other_child)
                height = _push(stack, height, node, other_child + 1)
    return tests


@inline
def _push(stack: np.ndarray, height: int, node: int, other: int) -> int:
    stack[height, 0], stack[height, 1] = node, other
    return height + 1


@inline
def _hand_down(whole: np.ndarray, node: int, child: int) -> None:
    if whole[node] and not (whole[child] and whole[child + 1]):
        whole[child] = whole[child + 1] = True


@inline
def _is_clique(tree: Tree, node: int, limits: Thresholds) -> bool:
    """Whether a node's box is so small that all its rows are neighbours."""
    boxes, squared, mismatches = tree.boxes, 0.0, 0
    for column in range(len(tree.values)):
        width = boxes.high[node, column] - boxes.low[node, column]
        squared += width * width
    for column in range(len(tree.codes)):
        low = boxes.low_code[node, column]
        mismatches += (low == BLANK) | (low != boxes.high_code[node, column])
    return squared <= limits.squared and mismatches <= limits.mismatches


@inline
def _is_whole(tree: Tree, node: int, parent: np.ndarray, whole: np.ndarray) -> bool:
    """Whether a node is known to lie in one set, after a look at its rows or children."""
    if whole[node]:
        return True
    start, child = tree.start[node], tree.left[node]
    if child:
        if not (whole[child] and whole[child + 1]):
            return False
        if find(parent, start) != find(parent, tree.start[child + 1]):
            return False
    else:
        root = find(parent, start)
        doubtful = _outside(parent, start, (1 << size(tree, node)) - 1, root)
        while doubtful:
            if find(parent, start + first_bit(doubtful)) != root:
                return False
            doubtful &= doubtful - 1
    whole[node] = True
    return True


@inline
def _outside(parent: np.ndarray, start: int, rows: int, root: Any) -> int:
    """The mask ``rows`` less those seen at a glance to be in the set of ``root``."""
    return rows & ~integers_equal_to(load(parent, start, LANES), root)


@inline
def _connect_leaves(
    tree: Tree, limits: Thresholds, leaf: int, other: int, parent: np.ndarray
) -> int:
    rows = passing(tree, leaf, gaps_to_rows(tree, leaf, tree.boxes, other), limits)
    if not rows:
        return 1
    others = passing(tree, other, gaps_to_rows(tree, other, tree.boxes, leaf), limits)
    if count_bits(others) < count_bits(rows):
        leaf, other, rows, others = other, leaf, others, rows
    start, other_start, tests = tree.start[leaf], tree.start[other], 2
    while rows:
        row = start + first_bit(rows)
        rows &= rows - 1
        root = find(parent, row)
        strangers = _outside(parent, other_start, others, root)
        if strangers:
            tests += 1
            found = strangers & passing(tree, other, _distances(tree, row, other_start), limits)
            while found:
                mate = other_start + first_bit(found)
                found = _outside(parent, other_start, found, np.int64(parent[mate])) & (found - 1)
                root = unite(parent, root, mate)
        else:
            rows = _outside(parent, start, rows, root)
    return tests


@inline
def _distances(tree: Tree, row: int, start: int) -> tuple[Any, Any]:
    """Squared distances and mismatches from one row to the vector of rows at ``start``."""
    squared, mismatches = zeros(tree.values, LANES), zeros(tree.codes, LANES)
    for column in range(len(tree.values)):
        gaps = load_leaf(tree.values, column, start) - tree.values[column, row]
        squared += gaps * gaps
    for column in range(len(tree.codes)):
        code = tree.codes[column, row]
        if code == BLANK:
            mismatches += 1
        else:
            mismatches += differs(load_leaf(tree.codes, column, start), code)
    return squared, mismatches
