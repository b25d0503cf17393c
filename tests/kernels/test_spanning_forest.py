import numpy as np
import pytest

from fastcat_kernels.spanning_forest import spanning_forest
from tests.methods.dual import naive


@pytest.mark.parametrize("t", [0, 1, 3])
def test_forest_equals_kruskal(t):
    rng = np.random.default_rng(t)
    values, codes = rng.random((2, 80)), rng.integers(4, size=(3, 80), dtype=np.uint16)
    pairs = np.argwhere(np.triu(naive.adjacency(values, codes, np.inf, t)))
    lengths = np.linalg.norm(values[:, pairs[:, 0]] - values[:, pairs[:, 1]], axis=0)
    trees, expected = np.arange(80), []
    for edge in np.argsort(lengths):
        first, second = (trees == trees[end] for end in pairs[edge])
        if not (first & second).any():
            expected.append([lengths[edge], *sorted([first.sum(), second.sum()])])
            trees[second] = trees[first][0]
    found, sizes = spanning_forest(values, codes, t)
    np.testing.assert_allclose(np.c_[found, np.sort(sizes)], expected)
