import numpy as np
import pytest
from scipy.sparse import csr_array

from fastcat.errors import InputError
from fastcat.methods.dual import search
from fastcat.methods.dual.budget import Budget
from fastcat.methods.dual.points import Points
from fastcat.methods.dual.search import Index
from fastcat_kernels.traversal import label_reachable
from tests.methods.dual import naive


def indexed_case(seed):
    values, codes, eps, t = naive.random_case(seed, most_rows=400)
    return Index(Points(values, codes).where((codes == 0).sum(axis=0) <= t), eps, t), eps, t


def test_graph_and_its_traversals_equal_brute_force():
    for seed in range(80):
        index, eps, t = indexed_case(seed)
        expected = naive.adjacency(index.points.values, index.points.codes, eps, t)
        starts, neighbors = index.graph(Budget(np.inf))
        graph = csr_array((np.ones(len(neighbors)), neighbors, starts), shape=expected.shape)
        np.testing.assert_array_equal(graph.toarray(), expected, f"seed {seed}")
        for depth_first in (False, True):
            labels = label_reachable(starts, neighbors, depth_first)
            np.testing.assert_array_equal(labels, naive.components(expected), f"seed {seed}")


def test_nearest_equals_brute_force_with_blanks_and_ties():
    for seed in range(80):
        index, eps, t = indexed_case(seed)
        rng, points = np.random.default_rng(seed), index.points
        values = points.values[:, :60] + rng.choice([0, 0.05, np.nan], points.values[:, :60].shape)
        codes = rng.permuted(points.codes[:, :60], axis=1)
        codes[rng.random(codes.shape) < 0.2] = 0
        expected = [
            naive.nearest(points.values, points.codes, *row, eps, t)
            for row in zip(values.T, codes.T, strict=True)
        ]
        found = index.nearest(Points(values, np.ascontiguousarray(codes)), Budget(np.inf))
        np.testing.assert_array_equal(found, expected, f"seed {seed}")


def test_too_many_edges_are_refused(monkeypatch):
    index = Index(Points(np.zeros((1, 100)), np.zeros((0, 100), np.uint16)), 1.0, 0)
    monkeypatch.setattr(search, "MOST_EDGES", 4950)
    assert len(index.graph(Budget(np.inf))[1]) == 2 * 4950
    monkeypatch.setattr(search, "MOST_EDGES", 4949)
    with pytest.raises(InputError, match="4,949 edges"):
        index.graph(Budget(np.inf))
