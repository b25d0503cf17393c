import numpy as np
import pytest
from scipy.stats import entropy

from fastcat import InputError, metrics
from fastcat.baselines import JDMKModes
from fastcat.baselines.jdm import learn_couplings
from fastcat_kernels.jdm import nearest_modes

WORKED = np.array([list(map(int, c)) for c in ("00001222", "01123343", "00101212", "00001101")]).T


def distances_to(X, row, beta):
    survey = JDMKModes().code(X)
    levels = np.ascontiguousarray(survey.blocks.only().levels())
    labels, distances = np.empty(len(X), np.int32), np.empty(len(X))
    nearest_modes(
        levels, levels[[row]].astype(int), learn_couplings(survey, beta), labels, distances
    )
    return distances


def naive_distances(X, y):
    columns = range(X.shape[1])
    strengths, chances = np.eye(len(columns)), {}
    for r, s in np.ndindex(strengths.shape):
        pairs = X[:, [r, s]][~np.isnan(X[:, [r, s]]).any(axis=1)].astype(int)
        counts = np.zeros((3, 3))
        np.add.at(counts, tuple(pairs.T), 1)
        chances[r, s] = counts * (counts - 1) / (len(pairs) * (len(pairs) - 1))
        joint = entropy(counts.ravel())
        strengths[r, s] = (entropy(counts.sum(0)) + entropy(counts.sum(1)) - joint) / joint
    for x in X:
        answered = [r for r in columns if not np.isnan(x[r])]
        gaps, weights = [], []
        for r in answered:
            read = [s for s in answered if strengths[r, s] > strengths.mean()]
            gaps.append(
                sum(
                    strengths[r, s] * chances[r, s][int(z[r]), int(z[s])]
                    for s in read
                    for z in (x, y)
                    if (x[r], x[s]) != (y[r], y[s])
                )
            )
            agreement = chances[r, r].trace()
            weights.append(agreement if x[r] != y[r] else 1 - agreement)
        yield np.average(gaps, weights=weights)


@pytest.mark.parametrize(
    ("beta", "expected"),
    [(None, [0.002421, 0.313853, 0.158055]), (0.4, [0.013424, 0.344264, 0.175213])],
)
def test_worked_distances(beta, expected):
    found = [*distances_to(WORKED, 0, beta)[[1, 5]], distances_to(WORKED, 4, beta)[6]]
    assert found == pytest.approx(expected, abs=1e-6)


def test_worked_agreements_and_strengths():
    couplings = learn_couplings(JDMKModes().code(WORKED), 0)
    assert couplings.agreements == pytest.approx([0.321429, 0.142857, 0.25, 0.464286], abs=1e-6)
    expected = [0.424511, 0.376352, 0.348613, 0.351606, 0.442762, 0.320141]
    upper = couplings.strengths.reshape(4, 4)[np.triu_indices(4, 1)]
    assert upper == pytest.approx(expected, abs=1e-6)


def test_worked_fit():
    labels = JDMKModes(2, init=WORKED[[0, 5]]).fit_predict(WORKED)
    assert metrics.accuracy([0, 0, 0, 0, 1, 1, 0, 1], labels) == 1


@pytest.mark.parametrize("seed", range(3))
def test_distances_with_blanks_and_coupled_columns(seed):
    random = np.random.default_rng(seed)
    X = random.integers(3, size=(80, 7)).astype(float)
    X[:, 1:3] = np.where(random.random((80, 2)) < 0.9, X[:, :1], X[:, 1:3])
    X[1:][random.random((79, 7)) < 0.1] = np.nan
    np.testing.assert_allclose(distances_to(X, 0, None), list(naive_distances(X, X[0])))


def test_too_many_levels_are_refused():
    X = np.arange(6000).reshape(-1, 2) % 6000
    with pytest.raises(InputError, match="JDM's limit"):
        JDMKModes(2, schema={0: "nominal", 1: "nominal"}).fit(X)
