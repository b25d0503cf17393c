"""Searches of a k-d tree for the rows that pass both thresholds against a query.

A query is a box, so a column is skipped by leaving its bounds open. Each kernel returns the number
of tests it made, each of a box or a vector of rows.
"""

import numpy as np

from fastcat_kernels.jit import kernel
from fastcat_kernels.simd import first_bit, lane
from fastcat_kernels.tree import Boxes, Thresholds, Tree, gap_to_node, gaps_to_rows, passing


@kernel
def find_nearest(
    tree: Tree, limits: Thresholds, boxes: Boxes, queries: np.ndarray, nearest: np.ndarray
) -> int:
    """Note each query's nearest row, or -1. Ties go to fewer mismatches, then the lower row."""
    stack = np.empty(tree.depth + 1, np.int64)
    gaps = np.empty((tree.depth + 1, 2))
    tests = 0
    for query in queries:
        best, best_row = (limits.squared, float(limits.mismatches)), len(tree.ids)
        stack[0], gaps[0], height = 0, 0.0, 1
        while height:
            height -= 1
            node = stack[height]
            if (gaps[height, 0], gaps[height, 1]) > best or gaps[height, 1] > limits.mismatches:
                continue
            child = tree.left[node]
            if child:
                tests += 2
                left = gap_to_node(tree, child, boxes, query)
                right = gap_to_node(tree, child + 1, boxes, query)
                at_left, at_right = (height + 1, height) if left <= right else (height, height + 1)
                stack[at_left], stack[at_right] = child, child + 1
                gaps[at_left, 0], gaps[at_left, 1] = left
                gaps[at_right, 0], gaps[at_right, 1] = right
                height += 2
                continue
            tests += 1
            squared, misses = gaps_to_rows(tree, node, boxes, query)
            found = passing(tree, node, (squared, misses), Thresholds(best[0], limits.mismatches))
            while found:
                offset = first_bit(found)
                found &= found - 1
                distance = (lane(squared, offset), float(lane(misses, offset)))
                row = tree.ids[tree.start[node] + offset]
                if distance < best or (distance == best and row < best_row):
                    best, best_row = distance, row
        nearest[query] = best_row if best_row < len(tree.ids) else -1
    return tests


@kernel
def list_neighbors(
    tree: Tree,
    limits: Thresholds,
    boxes: Boxes,
    queries: np.ndarray,
    cursors: np.ndarray,
    neighbors: np.ndarray,
) -> int:
    """Write each query's neighbours, bar the row of its own number, from its cursor on.

    If ``neighbors`` is empty the cursors still move, which counts them.
    """
    stack = np.empty(tree.depth + 1, np.int64)
    tests = 0
    for query in queries:
        stack[0], height = 0, 1
        while height:
            height -= 1
            node = stack[height]
            tests += 1
            squared, mismatches = gap_to_node(tree, node, boxes, query)
            if squared > limits.squared or mismatches > limits.mismatches:
                continue
            if tree.left[node]:
                stack[height], stack[height + 1] = tree.left[node], tree.left[node] + 1
                height += 2
                continue
            tests += 1
            found = passing(tree, node, gaps_to_rows(tree, node, boxes, query), limits)
            while found:
                row = tree.ids[tree.start[node] + first_bit(found)]
                found &= found - 1
                if row != query:
                    if len(neighbors):
                        neighbors[cursors[query]] = row
                    cursors[query] += 1
    return tests
