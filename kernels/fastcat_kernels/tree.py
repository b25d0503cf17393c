"""A k-d tree over ordered and nominal columns, whose leaves are one vector wide.

Ordered values are float64 and nominal codes uint16, both of shape (columns, rows). Either may have
no columns. Code BLANK matches nothing, not even itself.
"""

from typing import Any, NamedTuple

import numpy as np

from fastcat_kernels import threads
from fastcat_kernels.jit import bare_kernel, inline, kernel
from fastcat_kernels.simd import clamp, differs, floats_at_most, integers_at_most, load, zeros

BLANK = 0
WIDTH = 32
LANES = (0,) * WIDTH
_SAMPLE = 8  # Rows that choose a node's split.


class Thresholds(NamedTuple):
    """Two rows are neighbours if they pass both."""

    squared: float  # On the sum of squared differences, added in column order.
    mismatches: int


class Boxes(NamedTuple):
    """Inclusive bounds, each of shape (boxes, columns)."""

    low: np.ndarray
    high: np.ndarray
    low_code: np.ndarray
    high_code: np.ndarray


class Tree(NamedTuple):
    """Rows in tree order, followed by one vector of padding. Node 0 is the root."""

    values: np.ndarray
    codes: np.ndarray
    ids: np.ndarray  # The caller's number for the row at each position.
    start: np.ndarray  # A node holds positions start to stop.
    stop: np.ndarray
    left: np.ndarray  # The right child follows the left. 0 for a leaf.
    boxes: Boxes
    depth: int

    def cover(self, most: int) -> np.ndarray:
        """The largest nodes of at most ``most`` rows, or leaves, in the order of their rows."""
        large = self.stop - self.start > max(most, WIDTH)
        nodes = np.r_[0, self.left[large], self.left[large] + 1]
        nodes = nodes[~large[nodes]]
        return nodes[np.argsort(self.start[nodes])]


def build(values: np.ndarray, codes: np.ndarray, reach: float) -> Tree:
    """Index one row or more. Nominal columns are split once a node is narrower than ``reach``."""
    values, codes = _padded(values), _padded(codes)
    ids = np.arange(values.shape[1] - WIDTH, dtype=np.int32)

    def split(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        rows = np.cumsum(stop - start)
        shares = threads.spans(int(rows[-1]), least=1 << 15, most=2 * threads.available())
        groups = [slice(*ends) for ends in np.searchsorted(rows, shares, "right")]
        return np.concatenate(
            threads.run(lambda g: _split(values, codes, ids, reach, start[g], stop[g]), groups)
        )

    levels = [(np.array([0]), np.array([len(ids)]))]
    while (large := levels[-1][1] - levels[-1][0] > WIDTH).any():
        start, stop = (ends[large] for ends in levels[-1])
        middle = split(start, stop)
        levels.append((np.c_[start, middle].ravel(), np.c_[middle, stop].ravel()))

    start, stop = map(np.concatenate, zip(*levels, strict=True))
    inner = stop - start > WIDTH
    left = inner * (2 * np.cumsum(inner) - 1)
    boxes = Boxes(*_bounds(values, start, stop, left), *_bounds(codes, start, stop, left))
    return Tree(values, codes, ids, start, stop, left, boxes, len(levels))


def _padded(table: np.ndarray) -> np.ndarray:
    padded = np.zeros((len(table), table.shape[1] + WIDTH), table.dtype)
    padded[:, :-WIDTH] = table
    return padded


@kernel
def _split(
    values: np.ndarray,
    codes: np.ndarray,
    ids: np.ndarray,
    reach: float,
    starts: np.ndarray,
    stops: np.ndarray,
) -> np.ndarray:
    """Reorder the rows of each node into two children; return where each second child begins."""
    middles = (starts + stops) // 2  # For nodes whose rows look alike.
    strays = np.empty(len(ids) + 1, np.uint32)
    for node in range(len(starts)):
        start, stop = starts[node], stops[node]
        column, width, midpoint = _widest(values, start, stop)
        nominal, mean_code = _most_even(codes, start, stop) if width <= reach else (-1, 0)
        if nominal >= 0:
            below, swaps = _find_strays(codes[nominal, start:stop], mean_code, strays)
        elif width > 0:
            below, swaps = _find_strays(values[column, start:stop], midpoint, strays)
        else:
            continue
        if 0 < below < stop - start:  # Rounding can put the midpoint on an end.
            middles[node] = start + below
        _swap(ids[start:stop], strays, swaps)
        for column in range(len(values)):
            _swap(values[column, start:stop], strays, swaps)
        for column in range(len(codes)):
            _swap(codes[column, start:stop], strays, swaps)
    return middles


@inline
def _sampled(start: int, stop: int, draw: int) -> int:
    return start + (stop - 1 - start) * draw // (_SAMPLE - 1)


@inline
def _widest(values: np.ndarray, start: int, stop: int) -> tuple[int, float, float]:
    """The ordered column that a sample spreads over most, with its width and midpoint."""
    best = (-1, 0.0, 0.0)
    for column in range(len(values)):
        low, high = np.inf, -np.inf
        for draw in range(_SAMPLE):
            value = values[column, _sampled(start, stop, draw)]
            low, high = min(low, value), max(high, value)
        if high - low > best[1]:
            best = (column, high - low, low / 2 + high / 2)
    return best


@inline
def _most_even(codes: np.ndarray, start: int, stop: int) -> tuple[int, int]:
    """The nominal column whose mean code cuts a sample most evenly, or -1, with that code."""
    best, best_side = (-1, 0), 0
    for column in range(len(codes)):
        total = below = 0
        for draw in range(_SAMPLE):
            total += codes[column, _sampled(start, stop, draw)]
        for draw in range(_SAMPLE):
            below += codes[column, _sampled(start, stop, draw)] <= total // _SAMPLE
        if min(below, _SAMPLE - below) > best_side:
            best, best_side = (column, total // _SAMPLE), min(below, _SAMPLE - below)
    return best


@inline
def _find_strays(keys: np.ndarray, pivot: float, strays: np.ndarray) -> tuple[int, int]:
    """Count the keys up to the pivot and the swaps that bring them first, without branching."""
    below = found = 0
    for row in range(len(keys)):
        below += keys[row] <= pivot
    for row in range(len(keys)):
        strays[np.uint64(found)] = row
        found += (keys[row] <= pivot) != (row < below)
    return below, found // 2


@inline
def _swap(items: np.ndarray, strays: np.ndarray, swaps: int) -> None:
    for swap in range(swaps):
        first, second = strays[swap], strays[np.uint64(swaps + swap)]
        items[first], items[second] = items[second], items[first]


def _bounds(table: np.ndarray, start: np.ndarray, stop: np.ndarray, left: np.ndarray) -> np.ndarray:
    lows, highs = bounds = np.empty((2, len(table), len(start)), table.dtype)
    threads.run(lambda c: _bound(table[c], start, stop, left, lows[c], highs[c]), range(len(table)))
    return np.ascontiguousarray(bounds.transpose(0, 2, 1))


@bare_kernel
def _bound(
    column: np.ndarray,
    start: np.ndarray,
    stop: np.ndarray,
    left: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
) -> None:
    for node in range(len(start) - 1, -1, -1):
        child = left[node]
        if child:
            low, high = min(lows[child], lows[child + 1]), max(highs[child], highs[child + 1])
        else:
            low = high = column[start[node]]
            for row in range(np.uint64(start[node]), np.uint64(stop[node])):
                low = column[row] if column[row] < low else low
                high = column[row] if column[row] > high else high
        lows[node], highs[node] = low, high


@inline
def size(tree: Tree, node: int) -> int:
    return tree.stop[node] - tree.start[node]


@inline
def load_leaf(table: np.ndarray, column: int, start: int) -> Any:
    return load(table, column * table.shape[1] + start, LANES)


@inline
def gap_to_node(tree: Tree, node: int, boxes: Boxes, box: int) -> tuple[float, int]:
    """The least squared distance and fewest mismatches between a node and a box."""
    nodes, squared, mismatches = tree.boxes, 0.0, 0
    for column in range(len(tree.values)):
        above = nodes.low[node, column] - boxes.high[box, column]
        below = boxes.low[box, column] - nodes.high[node, column]
        gap = max(above, below, 0.0)
        squared += gap * gap
    for column in range(len(tree.codes)):
        above = nodes.low_code[node, column] > boxes.high_code[box, column]
        below = boxes.low_code[box, column] > nodes.high_code[node, column]
        mismatches += above | below
    return squared, mismatches


@inline
def gaps_to_rows(tree: Tree, leaf: int, boxes: Boxes, box: int) -> tuple[Any, Any]:
    """The same between each row of a leaf and a box, as two vectors."""
    squared, mismatches = zeros(tree.values, LANES), zeros(tree.codes, LANES)
    for column in range(len(tree.values)):
        values = load_leaf(tree.values, column, tree.start[leaf])
        gaps = values - clamp(values, boxes.low[box, column], boxes.high[box, column])
        squared += gaps * gaps
    for column in range(len(tree.codes)):
        codes = load_leaf(tree.codes, column, tree.start[leaf])
        closest = clamp(codes, boxes.low_code[box, column], boxes.high_code[box, column])
        mismatches += differs(codes, closest)
    return squared, mismatches


@inline
def passing(tree: Tree, leaf: int, gaps: tuple[Any, Any], limits: Thresholds) -> int:
    """The mask of a leaf's rows whose gaps pass both thresholds."""
    rows = (1 << size(tree, leaf)) - 1
    return (
        rows
        & floats_at_most(gaps[0], limits.squared)
        & integers_at_most(gaps[1], limits.mismatches)
    )
