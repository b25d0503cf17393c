import numpy as np
import pytest
from numpy.testing import assert_allclose

from fastcat.errors import InputError
from fastcat.methods.spectral import lanczos


def solve(values, count):
    random = np.random.default_rng(0)
    start = random.normal(size=(lanczos.block_size(count), len(values)))
    return lanczos.largest_eigenpairs(lambda vectors: vectors * values, start, count)


@pytest.mark.parametrize(
    "values",
    [np.linspace(-2, 1, 1500), np.r_[np.ones(4), np.linspace(0, 0.5, 200)], np.array([1, 0.5, 0])],
    ids=["needs restarts", "repeated", "fewer than asked for"],
)
def test_finds_the_largest(values):
    found, vectors, images = solve(values, 5)
    assert_allclose(found, np.sort(values)[::-1][:5], atol=1e-9)
    assert_allclose(vectors @ vectors.T, np.eye(len(found)), atol=1e-9)
    assert_allclose(images, found[:, None] * vectors, atol=1e-6)


def test_never_returns_unsettled_vectors(monkeypatch):
    monkeypatch.setattr(lanczos, "_MAX_STEPS", 3)
    with pytest.raises(InputError, match="did not settle"):
        solve(np.linspace(0, 1, 500), 5)
