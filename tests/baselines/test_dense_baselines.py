from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from fastcat.baselines import DensityPeaks, IJMSpectral
from fastcat.errors import InputError
from tests.methods.spectral import naive
from tests.methods.spectral.naive import EXAMPLE

SHAPES = [(150, 2, 5), (450, 3, 4), (150, 0, 12), (150, 3, 0)]
each_method = pytest.mark.parametrize(
    "method", [IJMSpectral, DensityPeaks, partial(DensityPeaks, variant="dpc-m")]
)


def test_worked_examples():
    halves = np.arange(8) // 4
    model = IJMSpectral(2, random_state=0).fit(EXAMPLE)
    assert_allclose(model.eigenvalues_, [0, 0.526090], atol=1e-6)
    assert adjusted_rand_score(model.labels_, halves) == 1

    model = DensityPeaks(2).fit(EXAMPLE)
    densities = [0.997624, 0.997624, 0.761759, 0.986288, 0.627887, 0.967675, 0.719708, 0.967675]
    separations = [1.464739, 0.048771, 0.521656, 0.117503, 0.682199, 1.464739, 0.573507, 0.181269]
    assert_allclose([model.densities_, model.separations_], [densities, separations], atol=1e-6)
    assert model.center_indices_.tolist() == [0, 5]
    assert_array_equal(model.labels_, halves)
    model = DensityPeaks(2, variant="dpc-m").fit(EXAMPLE)
    assert_allclose(model.densities_[:4], [0.367899, 0.370893, 0, 0.003033], atol=1e-6)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_ijm_equals_its_definition(shape):
    frame, schema, numbers, codes = naive.mixed(0, *shape, blanks=0.05)
    model = IJMSpectral(3, sigma=1.5, schema=schema, random_state=0).fit(frame)
    values, embedding = naive.spectrum(naive.ijm_similarity(numbers, codes, 1.5), 3)
    assert_allclose(model.eigenvalues_, values, atol=1e-8)
    inertia = sum(
        ((part - part.mean(axis=0)) ** 2).sum()
        for part in (embedding[model.labels_ == label] for label in range(3))
    )
    assert inertia < 1.01 * KMeans(3, n_init=10, random_state=0).fit(embedding).inertia_


@pytest.mark.parametrize("shape", [*SHAPES, (100, 0, 2)], ids=str)
@pytest.mark.parametrize("percent", [None, 1.5, 20])
def test_density_peaks_equals_its_definition(shape, percent):
    frame, schema, numbers, codes = naive.mixed(0, *shape, blanks=0.05)
    options = {"variant": "dpc-m", "percent": percent} if percent else {}
    model = DensityPeaks(3, schema=schema, **options).fit(frame)
    densities, separations, labels = naive.density_peaks(numbers, codes, 3, percent)
    assert_allclose(model.densities_, densities, rtol=1e-6)
    assert_allclose(model.separations_, separations, atol=1e-9)
    assert adjusted_rand_score(model.labels_, labels) == 1


@pytest.mark.parametrize("variant", ["amdpc", "dpc-m"])
def test_density_peaks_counts_clear_clusters(variant):
    blob = np.random.default_rng(0).normal(size=(60, 2))
    points = np.vstack([blob, blob + 40])
    labels = DensityPeaks(None, variant=variant).fit_predict(points)
    assert adjusted_rand_score(labels, np.arange(120) // 60) == 1


@each_method
def test_weightless_rows_are_labelled_but_not_fitted(method):
    frame, schema, *_ = naive.mixed(0, 100, 2, 6)
    frame.iloc[0] = None
    model = method(3, schema=schema, random_state=0)
    alone = model.fit_predict(frame)
    rows = np.r_[40:70, 0:100]
    labels = model.fit_predict(frame.iloc[rows], sample_weight=np.r_[np.zeros(30), np.full(100, 3)])
    assert alone[0] == -1
    assert_array_equal(labels, alone[rows])


@each_method
def test_refusals(method):
    with pytest.raises(InputError, match="10,001 rows are past max_rows=10,000"):
        method(2).fit(np.arange(10_001.0)[:, None] / 7)
    with pytest.raises(InputError, match="fewer than 3"):
        method(3).fit(EXAMPLE[["c1"]])
