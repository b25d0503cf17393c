import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcat_kernels import nearest


@pytest.mark.parametrize("n_points", [1, 32, 33, 1100])
@pytest.mark.parametrize("n_columns", [1, 3, 20])
@pytest.mark.parametrize("steps", [6, 2**20], ids=["tied", "untied"])
def test_equals_brute_force(n_points, n_columns, steps):
    random = np.random.default_rng(0)
    points = random.integers(steps, size=(n_columns, n_points)).astype(float)
    queries = random.integers(-2, steps + 2, size=(n_columns, 300)).astype(float)
    rows = random.permutation(300).astype(np.int32)[:200]
    squared = ((queries[:, rows, None] - points[:, None]) ** 2).sum(axis=0)
    found = nearest.find_nearest(nearest.bunch(points), queries, rows)
    assert_array_equal(found, squared.argmin(axis=1))


def test_a_query_too_far_to_measure_takes_the_first_point():
    bunches = nearest.bunch(np.linspace(1, 0, 100)[None].copy())
    found = nearest.find_nearest(bunches, np.array([[1e300, -1e300]]), np.arange(2, dtype=np.int32))
    assert found.tolist() == [0, 0]
