"""Every route to the eigenvectors against the dense definition."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from fastcat import NaturalSpectral
from fastcat.methods.spectral import spectrum
from fastcat.methods.spectral.neighborhoods import find_neighborhoods
from tests.methods.spectral import naive
from tests.methods.spectral.naive import EXAMPLE


@pytest.fixture(params=["tables", "passes"])
def route(request, monkeypatch):
    monkeypatch.setattr(spectrum, "_TABLE_LEVELS", 10**4 if request.param == "tables" else 0)


def assert_matches(model, frame, matrix):
    values = naive.spectrum(matrix, len(model.eigenvalues_))[0]
    embedding = naive.spectrum(matrix, model.n_clusters)[1]
    assert_allclose(1 - model.eigenvalues_, 1 - values, rtol=1e-5, atol=1e-9)
    ours = model.embed(frame)
    assert_allclose(ours @ ours.T, embedding @ embedding.T, atol=2e-3)


def test_worked_example(route):
    model = NaturalSpectral(2, random_state=0).fit(EXAMPLE)
    assert model.n_neighbors_ == 2
    assert model.balance_ == pytest.approx(0.522247, abs=1e-6)
    first = [0.758942, 0.760105, 0.999224, 0.757888, 0.679307, 0.486987, 0.809781, 0.482136]
    assert_allclose(abs(model.embed(EXAMPLE)[:, 0]), first, atol=1e-6)
    assert len(set(model.labels_[:4])) == len(set(model.labels_[4:])) == 1
    new = pd.DataFrame({"age": [30], "c1": ["b"], "c2": ["x"]})
    assert_allclose(abs(model.embed(new)), [[0.997211, 0.074630]], atol=1e-6)
    assert model.predict(new) == model.labels_[0] != model.labels_[4]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (["age", "c1", "c2"], [0, 0.796163, 0.882654, 0.955292]),
        (["c1", "c2"], [0, 0.202963, 0.508634]),
        (["age"], [0, 0.001229, 0.729163]),
    ],
)
def test_worked_eigenvalues(route, columns, expected):
    model = NaturalSpectral(2, n_components=len(expected), random_state=0).fit(EXAMPLE[columns])
    assert_allclose(model.eigenvalues_[: len(expected)], expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "shape",
    [
        (12, 2, 3),
        (200, 1, 4),
        (300, 3, 5),
        (300, 0, 8),
        (150, 2, 0),
        (600, 3, 0),  # Too many anchors for a whole decomposition.
        (200, 4, 1, 2),  # Most eigenvalues come from the numbers, and are tiny.
        (60, 2, 150),  # Far more levels than rows.
        (400, 1, 2, 300),
    ],
    ids=str,
)
def test_equals_the_dense_definition(route, shape, seed):
    frame, schema, numbers, codes = naive.mixed(seed, *shape, blanks=0.1)
    model = NaturalSpectral(6, schema=schema, random_state=seed).fit(frame)
    assert_matches(model, frame, naive.similarity(numbers, codes))


def test_a_matrix_too_large_to_factor(monkeypatch):
    monkeypatch.setattr(spectrum, "_FACTORED_SIZE", 0)
    frame, schema, numbers, codes = naive.mixed(0, 450, 4, 0)
    model = NaturalSpectral(3, schema=schema, random_state=0).fit(frame)
    assert_matches(model, frame, naive.similarity(numbers, codes))


def test_weights_are_copies_of_rows(route):
    frame, schema, numbers, codes = naive.mixed(0, 150, 2, 4, blanks=0.1)
    copies = np.random.default_rng(0).integers(4, size=150)
    rows = np.arange(150).repeat(copies)
    model = NaturalSpectral(4, schema=schema, random_state=0).fit(frame, sample_weight=copies / 7)
    assert_matches(model, frame.iloc[rows], naive.similarity(numbers[rows], codes[rows]))
    assert (model.labels_ >= 0).all()


def test_column_weights_are_copies_of_columns():
    frame, schema, numbers, codes = naive.mixed(1, 150, 2, 3)
    model = NaturalSpectral(4, schema=schema, column_weights=[2, 1, 0, 3, 1], random_state=0)
    matrix = naive.similarity(numbers[:, [0, 0, 1]], codes[:, [1, 1, 1, 2]])
    assert_matches(model.fit(frame), frame, matrix)


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (40, 1), (300, 2), (500, 6), (90, 40)])
@pytest.mark.parametrize("steps", [12, 10**6], ids=["tied", "untied"])
def test_neighborhoods(shape, steps):
    points = np.unique(np.random.default_rng(1).integers(steps, size=shape) / steps, axis=0)
    found = find_neighborhoods(points.T.copy())
    n_neighbors, scales, kernel = naive.neighborhoods(points)
    assert found.n_neighbors == n_neighbors
    assert_allclose(found.scales, scales, rtol=1e-6)
    assert_allclose(found.similarity, kernel, atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_eigengap(seed):
    frame, schema, numbers, codes = naive.mixed(seed, 200, 1, 12)
    gaps = np.diff(naive.spectrum(naive.similarity(numbers, codes), 11)[0])
    model = NaturalSpectral(None, schema=schema, random_state=0).fit(frame)
    assert model.n_clusters_ == model.n_components_ == 2 + gaps[1:].argmax()
    model.set_params(n_clusters=5, n_components="eigengap").fit(frame)
    assert (model.n_clusters_, model.n_components_) == (5, 5 + gaps[4:].argmax())
