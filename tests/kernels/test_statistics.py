"""The kernels behind the distances, against their definitions."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import entr
from scipy.stats import wasserstein_distance

from fastcat_kernels import association, costs, entropy, shares, transport
from tests import naive

STARTS = np.array([0, 4, 6, 13])
COUNTS = np.random.default_rng(0).poisson(1.5, (5, 13)) + np.isin(np.arange(13), STARTS) * 1.0
TABLES = np.split(COUNTS, STARTS[1:-1], axis=1)
SHARES = [table / table.sum(axis=1, keepdims=True) for table in TABLES]
PAIRS = list(combinations(range(5), 2))


def upper(function):
    out = np.zeros((5, 5))
    for a, b in PAIRS:
        out[a, b] = function(a, b)
    return out


def test_transport_distances():
    def moved(a, b):
        scales = [(np.linspace(0, 1, x.shape[1]), x) for x in (SHARES[0], SHARES[2])]
        ordinal = sum(wasserstein_distance(at, at, x[a], x[b]) for at, x in scales)
        return ordinal + 1 - np.minimum(SHARES[1][a], SHARES[1][b]).sum()

    found = transport.transport_distances(np.hstack(SHARES), STARTS, np.array([1, 0, 1], bool), 5)
    assert_allclose(found, upper(moved))


@pytest.mark.parametrize("reach", [1, 2, 5, 19, 41])
def test_transport_distances_of_many_levels_within_reach(reach):
    answers = np.random.default_rng(0).dirichlet(np.ones(11), 41)
    found = transport.transport_distances(answers, np.array([0, 11]), np.array([False]), reach)
    expected = abs(answers[:, None] - answers).sum(axis=-1) / 2
    assert_allclose(found, np.tril(np.triu(expected, 1), reach))


def test_column_shares():
    counts, out, fallback = COUNTS.copy(), np.empty((5, 13)), np.arange(13.0)
    counts[2, 4:6] = 0
    shares.column_shares(counts, STARTS, fallback, out)
    expected = np.hstack(SHARES)
    expected[2, 4:6] = 4, 5
    assert_allclose(out, expected)


def test_expected_distances():
    random, sizes = np.random.default_rng(0), np.array([4, 2, 11, 8, 3])
    blocks = [random.random((5, size)) * (random.random((5, size)) < 0.7) for size in sizes]
    tables = [random.random((size, size)) if size > 2 else np.empty(0) for size in sizes]
    starts, places = (np.cumsum([0, *x]) for x in (sizes, [table.size for table in tables]))
    flat, out = np.concatenate([*map(np.ravel, tables), np.zeros(8)]), np.empty((5, 28 + 8))
    transport.expected_distances(np.hstack(blocks), starts, flat, places, out)
    expected = [x @ table if table.size else 1 - x for x, table in zip(blocks, tables, strict=True)]
    assert_allclose(out[:, :28], np.hstack(expected))


def test_entropies():
    assert_allclose(entropy.entropies(COUNTS, STARTS), [naive.entropy(table) for table in TABLES])
    joint, weights, out = COUNTS / COUNTS.sum(), np.arange(13.0), np.zeros((5, 5))
    entropy.pooled_entropies(joint, weights, 5, out)
    assert_allclose(out, upper(lambda a, b: weights @ entr(joint[a] + joint[b])))


def test_net_concordance():
    out = np.empty(3)
    association.net_concordance(COUNTS, STARTS, 1, np.array([True, True, False]), out)
    first, _, last = (
        [
            np.linalg.det(table[np.ix_(rows, two)])
            for rows in PAIRS
            for two in combinations(range(table.shape[1]), 2)
        ]
        for table in TABLES
    )
    assert_allclose(out, [abs(sum(first)), 0, np.abs(last).sum()])


def test_coupled_overlap():
    def overlap(a, b):
        both = [x[[a, b]][:, x[[a, b]].all(axis=0)] for x in SHARES]
        return sum(x.max(0).sum() / (2 * x.max(0).sum() - x.min(0).sum()) for x in both)

    out = np.zeros((5, 5))
    association.coupled_overlap(np.hstack(SHARES), STARTS, out)
    assert_allclose(out, upper(overlap))


def test_margins():
    out = np.empty(3, np.float32)
    costs.margins(np.array([[4.0, 1, 9], [0, 0, 3], [2, 7, 2]]), out)
    assert out.tolist() == [0.75, 0, 0]
