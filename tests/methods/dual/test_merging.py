import numpy as np
import pytest

from fastcat.errors import InputError
from fastcat.methods.dual.merging import merge
from fastcat.methods.dual.points import Points, thresholds
from tests.methods.dual import naive


@pytest.mark.parametrize("ordered", [0, 2])
@pytest.mark.parametrize("seed", range(10))
def test_merging_equals_rescanning_every_pair(ordered, seed):
    rng = np.random.default_rng(seed)
    values, codes = rng.random((ordered, 90)), rng.integers(4, size=(5, 90), dtype=np.uint16)
    labels, weights = np.arange(90) % 30, rng.integers(1, 4, 90).astype(float)
    found = merge(Points(values, codes), labels, weights, thresholds(0.25, 2))[labels]
    assert 1 < len(set(found)) < 30
    np.testing.assert_array_equal(found, naive.merge(values, codes, labels, weights, 0.25, 2))


def test_too_many_clusters_are_refused():
    points = Points(np.zeros((1, 5001)), np.zeros((0, 5001), np.uint16))
    with pytest.raises(InputError, match=r"at most 5,000 clusters.*min_size"):
        merge(points, np.arange(5001), np.ones(5001), thresholds(1, 0))
