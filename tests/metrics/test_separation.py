import numpy as np
import pytest
from sklearn.metrics import silhouette_score

import fastcat
from fastcat import InputError
from fastcat.metrics import category_utility, silhouette

MIXED = {
    "x1": [0, 1, 2, 4, 5, 6, 9, 10],
    "x2": [2, 0, 3, 9, 10, 7, 4, 5],
    "c1": list("aabbbccc"),
    "c2": list("xxxyyyxy"),
}
NUMERIC = {"x1": "numeric", "x2": "numeric"}


def answers(seed, n=150, k=4):
    random = np.random.default_rng(seed)
    labels = random.integers(k, size=n)
    noise = random.integers(5, size=(n, 6))
    return np.where(random.random((n, 6)) < 0.5, labels[:, None] % 5, noise), labels, random


@pytest.mark.parametrize("k", [2, 4, 19])
def test_hamming_silhouette_is_scikit_learns(k):
    X, labels, _ = answers(k, k=k)
    labels[0] = k  # A row alone scores 0.
    assert silhouette(X, labels) == pytest.approx(silhouette_score(X, labels, metric="hamming"))


@pytest.mark.parametrize(("metric", "power"), [("rank", 1), ("cms", 1), ("newdm", 2), ("udm", 2)])
def test_silhouette_under_a_table_is_that_of_all_pairs(metric, power):
    X, labels, _ = answers(1)
    distances = fastcat.Distance(metric).fit(X).pairwise(X) ** power
    expected = silhouette_score(distances, labels, metric="precomputed")
    assert silhouette(X, labels, metric=metric) == pytest.approx(expected)


def test_silhouette_with_weights_blanks_and_rows_left_out():
    X, labels, random = answers(2)
    X = np.where(random.random(X.shape) < 0.1, np.nan, X)
    weights, column_weights = random.lognormal(size=len(X)), random.uniform(1, 3, 6)
    labels[:5], weights[5:9], X[9] = -1, 0, np.nan
    counted = (labels >= 0) * weights * ~np.isnan(X).all(axis=1)
    widths = np.zeros(len(X))
    for row in np.flatnonzero(counted):
        means = np.zeros(4)
        for cluster, column in np.ndindex(4, 6):
            members = counted * (labels == cluster) * ~np.isnan(X[:, column])
            if not np.isnan(X[row, column]):
                mismatches = np.average(X[:, column] != X[row, column], weights=members)
                means[cluster] += column_weights[column] * mismatches
        size = counted[labels == labels[row]].sum()
        inside = means[labels[row]] * size / (size - counted[row])
        nearest = np.delete(means, labels[row]).min()
        widths[row] = (nearest - inside) / max(inside, nearest)
    found = silhouette(X, labels, sample_weight=weights, column_weights=column_weights)
    assert found == pytest.approx(np.average(widths, weights=counted))


def test_silhouette_over_several_stretches_of_rows():
    X, labels, _ = answers(3, n=40_000)
    shares = np.array([np.eye(5)[X[labels == c]].mean(axis=0) for c in range(4)])
    means = (1 - shares[:, np.arange(6), X]).sum(axis=2).T
    sizes, is_own = np.bincount(labels)[labels], labels[:, None] == np.arange(4)
    inside, nearest = means[is_own] * sizes / (sizes - 1), np.where(is_own, 99, means).min(axis=1)
    expected = np.mean((nearest - inside) / np.maximum(inside, nearest))
    assert silhouette(X, np.array(list("abcd"))[labels]) == pytest.approx(expected)


def test_silhouette_reads_numbers_as_levels_however_they_were_coded():
    labels, survey = [0, 0, 0, 1, 1, 2, 2, 2], fastcat.KPrototypes(schema=NUMERIC).code(MIXED)
    assert silhouette(survey, labels, "rank") == silhouette(MIXED, labels, "rank", schema=NUMERIC)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("00011122", 0.149974),
        ("00011222", 0.169418),
        ("00112222", 0.133411),
        ("00111222", 0.163550),
        ("00122222", 0.134495),
        ("00000000", 0),
    ],
)
def test_category_utility_of_the_worked_example(labels, expected):
    found = category_utility(MIXED, list(labels), schema=NUMERIC)
    assert found == pytest.approx(expected, abs=1e-6)


def test_category_utility_of_each_kind_of_column_and_each_scale():
    labels, numbers = list("00011122"), {name: np.array(MIXED[name]) for name in NUMERIC}
    categories = {name: MIXED[name] for name in ("c1", "c2")}
    assert category_utility(categories, labels) == pytest.approx(0.232639, abs=1e-6)
    raw = category_utility(numbers, labels, schema=NUMERIC, scale=None)
    assert raw == pytest.approx(6.7309, abs=1e-4)
    standard = {name: x / x.std() for name, x in numbers.items()}
    expected = category_utility(standard, labels, schema=NUMERIC, scale=None)
    found = category_utility(numbers, labels, schema=NUMERIC, scale="standard")
    assert found == pytest.approx(expected)


def test_category_utility_repeats_weighted_rows_and_leaves_out_minus_one():
    X, labels, random = answers(4)
    weights = random.integers(4, size=len(X))
    labels[:10] = -1
    times = weights * (labels >= 0)
    expected = category_utility(X.repeat(times, axis=0), labels.repeat(times))
    assert category_utility(X, labels, sample_weight=weights) == pytest.approx(expected)


def test_refusals():
    X, labels, _ = answers(5, n=10_001)
    for wrong, message in [
        (labels[1:], "labels has 10,000 rows"),
        (labels * 0, "at least two clusters"),
        (labels * 0 - 1, "none can be scored"),
        (np.arange(len(X)), "past the limit"),
    ]:
        with pytest.raises(InputError, match=message):
            silhouette(X, wrong)
    with pytest.raises(InputError, match="scale must be"):
        category_utility(X, labels, scale="log")


@pytest.mark.parametrize("index", [silhouette, category_utility])
@pytest.mark.parametrize("option", [{"sample_weight": np.ones(150)}, {"schema": {0: "ignore"}}])
def test_coded_rows_take_no_other_weights_or_schema(index, option):
    X, labels, _ = answers(0)
    survey = fastcat.KModes().code(X)
    assert index(survey, labels) == pytest.approx(index(X, labels))
    with pytest.raises(InputError, match="coded already"):
        index(survey, labels, **option)
