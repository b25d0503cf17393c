from itertools import combinations, permutations

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sklearn

from fastcat import InputError, metrics

INDICES = [metrics.accuracy, metrics.purity, metrics.ari, metrics.nmi]


def noisy(seed, n=60):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=n)
    return y, np.where(random.random(n) < 0.6, y, random.integers(4, size=n)), random


@pytest.mark.parametrize("seed", range(5))
def test_accuracy_is_the_best_of_all_matchings(seed):
    y, labels, _ = noisy(seed)
    best = max(np.mean(np.array(names)[labels] == y) for names in permutations(range(4)))
    assert metrics.accuracy(y, labels) == pytest.approx(best)


def test_purity_lets_clusters_share_a_class():
    y, labels = list("aaaabb"), [0, 0, 1, 1, 1, 2]
    assert metrics.purity(y, labels) == pytest.approx(5 / 6)
    assert metrics.accuracy(y, labels) == pytest.approx(3 / 6)


CORNERS = [
    ([0, 0], [0, 0]),
    ([0, 1], [1, 0]),
    ([0, 0, 0], [0, 1, 2]),
    ([0, 1, 1], [0] * 3),
    ([0], [0]),
]


@pytest.mark.parametrize(("y", "labels"), [noisy(0)[:2], noisy(1)[:2], *CORNERS])
@pytest.mark.parametrize("weight", [None, 0.3])
def test_equal_weights_give_scikit_learns_values(y, labels, weight):
    expected = sklearn.adjusted_rand_score(y, labels)
    assert metrics.ari(y, labels, sample_weight=weight) == pytest.approx(expected)
    for mean in ("arithmetic", "geometric", "min", "max"):
        expected = sklearn.normalized_mutual_info_score(y, labels, average_method=mean)
        found = metrics.nmi(y, labels, sample_weight=weight, average_method=mean)
        assert found == pytest.approx(expected)


@pytest.mark.parametrize("index", [metrics.accuracy, metrics.purity, metrics.nmi])
def test_a_whole_weight_repeats_the_row(index):
    y, labels, random = noisy(2)
    weights = random.integers(4, size=len(y))
    repeated = index(y.repeat(weights), labels.repeat(weights))
    assert index(y, labels, sample_weight=weights) == pytest.approx(repeated)


def test_weighted_ari_counts_pairs_by_the_product_of_their_weights():
    y, labels, random = noisy(3)
    weights = random.lognormal(size=len(y))
    i, j = np.array(list(combinations(range(len(y)), 2))).T
    same_class, same_cluster = y[i] == y[j], labels[i] == labels[j]
    a, b, both = (
        np.average(same, weights=weights[i] * weights[j])
        for same in (same_class, same_cluster, same_class & same_cluster)
    )
    expected = (both - a * b) / ((a + b) / 2 - a * b)
    assert metrics.ari(y, labels, sample_weight=1e200 * weights) == pytest.approx(expected)


@pytest.mark.parametrize("index", INDICES)
@pytest.mark.parametrize("holder", [list, pd.Series, pd.Categorical, pl.Series, pa.array])
def test_labels_of_any_type_without_blanks_and_cluster_minus_one(index, holder):
    y, labels, _ = noisy(4)
    words = [*np.array(["no", "yes", "maybe"])[y].tolist(), None, "yes"]
    assert index(holder(words), holder([*labels.tolist(), 0, -1])) == pytest.approx(
        index(y, labels)
    )


def test_a_class_may_be_called_minus_one():
    assert metrics.accuracy([-1, -1, 1, 1], [0, 0, 0, 0]) == 0.5


def test_thousands_of_distinct_labels():
    rows = np.arange(5000)
    assert metrics.purity(rows % 2, rows * 1000) == 1
    assert metrics.accuracy(rows % 2, rows * 1000) == 2 / 5000


@pytest.mark.parametrize(
    ("y", "labels", "weights", "message"),
    [
        ([0, 1], [0], None, "y has 2 rows, but labels has 1"),
        ([[0, 1]], [0], None, "one label per row"),
        ([0, 1], [-1, -1], None, "none can be scored"),
        ([], [], None, "none can be scored"),
        ([0, 1], [0, 1], [1, -1], "negative in row 2"),
        (np.arange(9000), np.arange(9000), None, "past the limit"),
    ],
)
def test_refusals(y, labels, weights, message):
    with pytest.raises(InputError, match=message):
        metrics.accuracy(y, labels, sample_weight=weights)
