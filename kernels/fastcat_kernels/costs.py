"""A row's cost in every cluster, which the hard pass and the soft pass share.

The cost is the cluster's offset, plus a table entry per answer, plus a weighted squared difference
per number. One vector holds it for a block of clusters. Prices come in *runs*, so that all the
starts of a fit share one call.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels import simd
from fastcat_kernels.jit import bare_kernel, inline
from fastcat_kernels.packing import Layout, aligned, expand, padded

Lanes = tuple[int, ...]

_TILE_ROWS, _TILE_COSTS = 256, 1 << 12  # The most rows in hand at once, and the most costs.
_FEW_ROWS = 1024  # As many as k-means++ chooses among. Spare lanes cost little on so few.
_GROUPS = 16  # Added to all the rows in hand before the next, so that their tables stay in cache.


class RowArrays(NamedTuple):
    codes: Array  # [group, row]
    numbers: Array  # [column, row], NaN where blank
    weights: Array  # [row], or empty where every row weighs 1
    silent: Array  # [row]: true without any answer


class Prices(NamedTuple):
    table: Array  # [run, cluster, level]
    offsets: Array  # [run, cluster]
    means: Array  # [run, cluster, column]
    precisions: Array  # [run, cluster, column]


class Workspace(NamedTuple):
    """One run's prices with clusters last, padded to ``width`` by clusters that never win."""

    table: Array  # [code * width + cluster]
    bases: Array  # [group]: where its codes start in the table
    offsets: Array  # [cluster]
    bowls: Array  # [(2 * column + 0 for the mean, 1 for the precision) * width + cluster]
    costs: Array  # [place * width + cluster], for the rows in hand


def workspace(
    layout: Layout, prices: Prices, dtype: Any, is_wide: bool = False
) -> tuple[Workspace, Lanes]:
    """Only two vector widths are ever compiled; more clusters take several blocks."""
    _, n_clusters, n_numbers = prices.means.shape
    lanes = (0,) * (16 if is_wide or n_clusters > 8 else 8)
    width = padded(n_clusters, lanes)
    table, bowls = aligned(layout.first_code[-1] * width, dtype), np.zeros(2 * n_numbers * width)
    return Workspace(
        table,
        layout.first_code * width,
        np.empty(width, dtype),
        bowls,
        aligned(min(max(_TILE_COSTS // width // 4 * 4, 4), _TILE_ROWS) * width, dtype),
    ), lanes


@inline
def load_run(layout: Layout, prices: Prices, run: int, work: Workspace) -> None:
    expand(layout, prices.table[run], work.table, work.offsets)
    width, (_, n_clusters, n_numbers) = len(work.offsets), prices.means.shape
    for cluster in range(width):
        work.offsets[cluster] = prices.offsets[run, cluster] if cluster < n_clusters else np.inf
        for column in range(n_numbers if cluster < n_clusters else 0):
            at = 2 * column * width + cluster
            work.bowls[at] = prices.means[run, cluster, column]
            work.bowls[at + width] = prices.precisions[run, cluster, column]


@inline
def width_of(work: Workspace, lanes: Lanes) -> int:
    """Narrow vectors never take a second block, and saying so lets the compiler drop its loops."""
    return len(lanes) if len(lanes) == 8 else len(work.offsets)


@inline
def tile_of(work: Workspace) -> int:
    """How many rows are in hand at once."""
    return len(work.costs) // len(work.offsets)


@inline
def sum_costs(rows: RowArrays, first: int, stop: int, lanes: Lanes, work: Workspace) -> int:
    """Fill ``work.costs`` for a tile of rows from ``first``, and return how many there were."""
    n_rows = tile_of(work) if first + tile_of(work) < stop else stop - first
    width = width_of(work, lanes)
    for low in range(0, len(rows.codes) or 1, _GROUPS):
        for place in range(0, n_rows, 4):
            for block in range(0, width, len(lanes)):
                _add_to_four(rows, first + place, stop, low, block, place * width, lanes, work)
    return n_rows


@inline
def _add_to_four(
    rows: RowArrays,
    first: int,
    stop: int,
    low: int,
    block: int,
    top: int,
    lanes: Lanes,
    work: Workspace,
) -> None:
    """Add the groups from ``low``, and after the last of them the numbers.

    Four rows side by side hide the latency of each addition.
    """
    table, bases, offsets, bowls, costs = work
    codes, numbers, width, at = rows.codes, rows.numbers, width_of(work, lanes), top + block
    h, i = row_at(first, 0, stop), row_at(first, 1, stop)
    j, k = row_at(first, 2, stop), row_at(first, 3, stop)
    a = b = c = d = simd.load(offsets, block, lanes)
    if low:
        a, b = simd.load(costs, at, lanes), simd.load(costs, at + width, lanes)
        c, d = simd.load(costs, at + 2 * width, lanes), simd.load(costs, at + 3 * width, lanes)
    is_last = low + _GROUPS >= len(codes)
    for group in range(np.uintp(low), np.uintp(len(codes) if is_last else low + _GROUPS)):
        base = bases[group] + block
        a += simd.load(table, base + codes[group, h] * width, lanes)
        b += simd.load(table, base + codes[group, i] * width, lanes)
        c += simd.load(table, base + codes[group, j] * width, lanes)
        d += simd.load(table, base + codes[group, k] * width, lanes)
    for column in range(len(numbers) if is_last else 0):
        means = simd.load(bowls, 2 * column * width + block, lanes)
        precisions = simd.load(bowls, (2 * column + 1) * width + block, lanes)
        a = _add_square(a, numbers[column, h], means, precisions)
        b = _add_square(b, numbers[column, i], means, precisions)
        c = _add_square(c, numbers[column, j], means, precisions)
        d = _add_square(d, numbers[column, k], means, precisions)
    simd.store(costs, at, a)
    simd.store(costs, at + width, b)
    simd.store(costs, at + 2 * width, c)
    simd.store(costs, at + 3 * width, d)


@inline
def row_at(first: int, place: int, stop: int) -> Any:
    """The last row stands in for those past the end."""
    return np.uintp(first + place if first + place < stop else stop - 1)


@inline
def _add_square(total: Any, number: float, means: Any, precisions: Any) -> Any:
    gap = means - number  # In float64, where large numbers still differ.
    return total + simd.rounded_like(gap * gap * precisions, total) if number == number else total


@inline
def cheapest(costs: Array, at: int, width: int, lanes: Lanes) -> float:
    least = simd.load(costs, at, lanes)
    for block in range(len(lanes), width, len(lanes)):
        least = simd.minimum(least, simd.load(costs, at + block, lanes))
    return simd.lowest(least)


def row_costs(rows: RowArrays, layout: Layout, prices: Prices, start: int, out: Array) -> None:
    """Set ``out[row - start, cluster]`` to the costs of the first run, in float64."""
    is_wide = len(out) <= _FEW_ROWS  # Choosing starts then compiles only one width.
    _row_costs(rows, layout, prices, start, out, *workspace(layout, prices, np.float64, is_wide))


@bare_kernel
def _row_costs(
    rows: RowArrays,
    layout: Layout,
    prices: Prices,
    start: int,
    out: Array,
    work: Workspace,
    lanes: Lanes,
) -> None:
    load_run(layout, prices, 0, work)
    for top in range(0, len(out), tile_of(work)):
        for place in range(sum_costs(rows, start + top, start + len(out), lanes, work)):
            costs, row = work.costs[place * len(work.offsets) :], out[top + place]
            for cluster in range(len(row)):
                row[cluster] = costs[cluster]


@bare_kernel
def margins(costs: Array, out: Array) -> None:
    """For costs that are not negative, ``1 - least / next least`` in each row."""
    for row in range(len(costs)):
        least = second = np.inf
        for cluster in range(costs.shape[1]):
            cost = costs[row, cluster]
            second = min(second, max(least, cost))
            least = min(least, cost)
        out[row] = 1 - least / second if second > 0 else 0.0
