import numpy as np
import pyarrow as pa
import pytest

from fastcat import InputError, baselines, metrics
from fastcat.baselines.k_centers import KCentersRule
from fastcat.baselines.weighted_k_prototypes import SignificanceRule
from fastcat.datasets import make_survey
from fastcat.errors import ConvergenceWarning
from fastcat.metrics.separation import Partition

MIXED = pa.table(
    {
        "x1": [0, 1, 2, 4, 5, 6, 9, 10],
        "x2": [2, 0, 3, 9, 10, 7, 4, 5],
        "c1": list("aabbbccc"),
        "c2": list("xxxyyyxy"),
    }
)
NUMERIC = {"x1": "numeric", "x2": "numeric"}
ALL = [baselines.KCenters, baselines.WeightedKPrototypes, baselines.JDMKModes]


def tally_of(labels):
    survey = baselines.KCenters(schema=NUMERIC).code(MIXED)
    return survey, Partition.of(survey, list(labels)).tally


@pytest.mark.parametrize(
    ("method", "starts", "costs", "labels"),
    [
        (baselines.KCenters, [0, 3, 5], [1.5, 0.543333], "00011222"),
        (baselines.KCenters, [1, 2, 7], [2.67, 1.22125, 0.953], "00122222"),
        (baselines.WeightedKPrototypes, [0, 3, 5], [2.5, 0.33041], "00011222"),
        (
            baselines.WeightedKPrototypes,
            [1, 2, 7],
            [4.17, 0.585736, 0.262296, 0.139256],
            "00011122",
        ),
    ],
)
def test_worked_example(method, starts, costs, labels):
    model = method(3, init=MIXED.take(starts), schema=NUMERIC).fit(MIXED)
    assert model.epoch_costs_ == pytest.approx(costs, abs=1e-6)
    assert metrics.accuracy(list(labels), model.labels_) == 1


def test_worked_k_centers_gaps():
    survey, tally = tally_of("00011222")
    gaps = KCentersRule(survey, 0.5).gaps(survey.features.shares(tally.counts))[0]
    expected = [[0, 0, 2, 0, 1], [1, 0, 1, 1, 0], [1, 1, 0, 2 / 3, 1 / 3]]
    np.testing.assert_allclose(gaps, expected)


def test_worked_column_weights():
    survey, tally = tally_of("00011222")
    weights = SignificanceRule(survey, 8).costs(tally).weights[0, 0]
    assert weights == pytest.approx([0.205069, 0.205069, 0.292253, 0.297610], abs=1e-6)


def test_columns_without_spread_get_no_weight_unless_all_are_like_it():
    for other, expected in [("xxyy", [0.5, 0.5]), ("xyyy", [0, 1])]:
        survey = baselines.KCenters().code({"a": list("aabb"), "b": list(other)})
        costs = SignificanceRule(survey, 8).costs(Partition.of(survey, [0, 0, 1, 1]).tally)
        assert costs.weights[0, 0].tolist() == expected


@pytest.mark.parametrize("method", ALL)
def test_common_rules(method):
    table, segments, _ = make_survey(600, 3, blanks=0.05, numbers=2)
    nobody = pa.table({field.name: pa.nulls(1, field.type) for field in table.schema})
    table = pa.concat_tables([table, nobody.cast(table.schema)])
    weights = np.r_[np.array([1, 3, 9])[segments], 1]
    labels = method(3, random_state=0).fit_predict(table, sample_weight=weights)
    assert labels.dtype == np.int32
    assert labels[-1] == -1
    assert (np.diff(np.bincount(labels[:-1], weights[:-1])) <= 0).all()
    assert metrics.ari(segments, labels[:-1]) > 0.1  # Far above chance, for weak methods.
    again = method(3, random_state=0, n_jobs=1).fit_predict(table, sample_weight=2 * weights)
    np.testing.assert_array_equal(labels, again)


@pytest.mark.parametrize("method", ALL)
def test_stopping_early_warns(method):
    with pytest.warns(ConvergenceWarning, match=method.__name__):
        model = method(3, max_iter=1, n_init=1, random_state=0).fit(MIXED)
    assert not model.converged_


@pytest.mark.parametrize(
    "model",
    [
        baselines.KCenters(2, gamma=-1),
        baselines.WeightedKPrototypes(2, exponent=1),
        baselines.JDMKModes(2, beta="high"),
        baselines.KCenters(2, init="best"),
        baselines.KCenters(9),
    ],
    ids=repr,
)
def test_bad_parameters(model):
    with pytest.raises(InputError):
        model.fit(MIXED)
