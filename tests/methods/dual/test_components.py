import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from fastcat.errors import InputError
from fastcat.methods.dual import components as module
from fastcat.methods.dual.budget import Budget
from fastcat.methods.dual.components import components
from fastcat.methods.dual.points import Points
from fastcat_kernels import threads
from tests.methods.dual import naive


def numeric(values):
    return Points(np.ascontiguousarray(values), np.zeros((0, values.shape[1]), np.uint16))


@pytest.mark.parametrize("first_seed", range(0, 300, 100))
def test_components_equal_brute_force_under_any_blocking(first_seed, monkeypatch):
    monkeypatch.setattr(module, "_LOCAL_ROWS", 100)  # So that small cases need both sweeps.
    choose_blocks, divided = module.choose_blocks, 0
    for seed in range(first_seed, first_seed + 100):
        values, codes, eps, t = naive.random_case(seed)
        points = Points(values, codes).where((codes == 0).sum(axis=0) <= t)
        expected = naive.components(naive.adjacency(points.values, points.codes, eps, t))
        divided += 1 < expected.max() + 1 < len(points)
        counts = [count for count in (t + 1, t + 2) if count <= len(codes)]
        dealt = [[list(range(b, len(codes), count)) for b in range(count)] for count in counts]
        for choose in [choose_blocks, *(lambda *_, fixed=fixed: fixed for fixed in [[], *dealt])]:
            monkeypatch.setattr(module, "choose_blocks", choose)
            found = components(points, eps, t, Budget(np.inf))
            np.testing.assert_array_equal(found, expected, f"seed {seed}")
    assert divided > 50


@pytest.mark.parametrize(("columns", "eps"), [(1, 1e-4), (2, 0.02), (2, 0.08), (5, 0.45)])
@pytest.mark.parametrize("n_jobs", [1, -1])
def test_many_rows_equal_scipy(columns, eps, n_jobs):
    rows = np.random.default_rng(columns).standard_normal((40_000, columns))
    pairs = cKDTree(rows).query_pairs(eps, output_type="ndarray")
    graph = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(rows), len(rows)))
    with threads.limit(n_jobs):
        found = components(numeric(rows.T), eps, 0, Budget(np.inf))
    np.testing.assert_array_equal(found, connected_components(graph, directed=False)[1])


@pytest.mark.parametrize("eps", [0.3, 3.0])
def test_work_does_not_grow_with_the_edges(eps):
    points, budget = numeric(np.random.default_rng(0).standard_normal((2, 100_000))), Budget(np.inf)
    components(points, eps, 0, budget)
    assert 0 < budget.spent < 2 * len(points)


def test_quadratic_work_is_refused_after_a_small_part_of_it():
    points = numeric(np.random.default_rng(0).standard_normal((20, 20_000)))
    whole = Budget(np.inf)
    components(points, 2.5, 0, whole)
    components(points, 2.5, 0, Budget(1.5 * whole.spent))
    short = Budget(whole.spent / 2)
    with pytest.raises(InputError, match="max_work"):
        components(points, 2.5, 0, short)
    assert short.spent < whole.spent / 4
