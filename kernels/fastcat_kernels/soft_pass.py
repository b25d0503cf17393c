"""Shares each row among the clusters in proportion to ``2 ** -cost``, and counts the shares.

Working from each row's least cost, nothing underflows however wide the data.
"""

import math

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels import simd
from fastcat_kernels.costs import (
    ROWS,
    Lanes,
    Prices,
    RowArrays,
    Workspace,
    cheapest,
    load_run,
    row_at,
    sum_costs,
    width_of,
    workspace,
)
from fastcat_kernels.counting import weight_of
from fastcat_kernels.jit import bare_kernel, inline
from fastcat_kernels.packing import Layout, aligned, fold

_FLUSH = 8192  # Rows after which float32 counts are moved to float64.
_LN2 = math.log(2)


def soft_pass(
    rows: RowArrays, layout: Layout, prices: Prices, span: tuple[int, int], certainty: Array
) -> tuple[Array, Array]:
    """``counts[run, cluster, level]``, whose last level is the size, and for each run the weighted
    sum over rows of ``ln(sum(2 ** -cost))``.

    Unless it is empty, ``certainty[row]`` receives the row's largest share.
    """
    n_runs, n_clusters, n_levels = prices.table.shape
    counts, evidence = np.zeros((n_runs, n_clusters, n_levels + 1)), np.zeros(n_runs)
    work, lanes = workspace(layout, prices, np.float32)
    shares = aligned(len(work.table), np.float32)
    _soft_pass(rows, layout, prices, span, certainty, counts, evidence, shares, work, lanes)
    return counts, evidence


@bare_kernel
def _soft_pass(
    rows: RowArrays,
    layout: Layout,
    prices: Prices,
    span: tuple[int, int],
    certainty: Array,
    counts: Array,
    evidence: Array,
    shares: Array,
    work: Workspace,
    lanes: Lanes,
) -> None:
    for run in range(len(counts)):
        load_run(layout, prices, run, work)
        for start in range(span[0], span[1], _FLUSH):
            for entry in range(len(shares)):
                shares[entry] = 0
            stop = start + _FLUSH if start + _FLUSH < span[1] else span[1]
            evidence[run] += _count_shares(rows, start, stop, certainty, shares, work, lanes)
            width = len(work.offsets)
            for group in range(len(rows.codes)):
                fold(layout, group, shares[work.bases[group] :], width, counts[run])
            for cluster in range(counts.shape[1]):
                counts[run, cluster, -1] += shares[cluster]


@inline
def _count_shares(
    rows: RowArrays,
    start: int,
    stop: int,
    certainty: Array,
    shares: Array,
    work: Workspace,
    lanes: Lanes,
) -> float:
    width, evidence, product = width_of(work, lanes), 0.0, 1.0
    for first in range(start, stop, ROWS):
        sum_costs(rows, first, stop, lanes, work)
        for place in range(ROWS):
            row = row_at(first, place, stop)
            counted = first + place < stop and not rows.silent[row]
            weight = weight_of(rows.weights, row) if counted else 0
            least, total = _share_out(work.costs, place * width, width, weight, lanes)
            if len(certainty):
                certainty[row] = 1 / total
            evidence -= weight * _LN2 * least
            if weight == 1:  # One logarithm then serves many rows.
                product *= total
            else:
                evidence += weight * math.log(total)
        if product > 1e250:
            evidence, product = evidence + math.log(product), 1.0
        for block in range(0, width, len(lanes)):
            for group in range(len(rows.codes)):
                base = work.bases[group] + block
                for place in range(ROWS):
                    at = base + rows.codes[group, row_at(first, place, stop)] * width
                    share = simd.load(work.costs, place * width + block, lanes)
                    simd.store(shares, at, simd.load(shares, at, lanes) + share)
    return evidence + math.log(product)


@inline
def _share_out(costs: Array, at: int, width: int, weight: int, lanes: Lanes) -> tuple:
    """Turn a row's costs into shares of ``weight``.

    Returns the least cost, and the sum of ``2 ** (least - cost)``.
    """
    least, sums = cheapest(costs, at, width, lanes), simd.zeros(costs, lanes)
    for block in range(0, width, len(lanes)):
        odds = simd.halved(simd.minimum(simd.load(costs, at + block, lanes) - least, 60))
        simd.store(costs, at + block, odds)
        sums += odds
    total = simd.total(sums)
    for block in range(0, width, len(lanes)):
        odds = simd.load(costs, at + block, lanes)
        simd.store(costs, at + block, odds * (np.float32(weight) / total))
    return least, total
