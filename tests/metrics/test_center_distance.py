import numpy as np
import pandas as pd
import pytest

from fastcat.errors import InputError
from fastcat.metrics.center_distance import mean_center_distance

ROWS = pd.DataFrame(
    {"x": [0, 1, 1, 4, 5, 5, 10, 0], "y": [0, 0, 2, 2, 2, 3, 10, 1], "c": list("aabbbbbc")}
)
KINDS = {"x": "numeric", "y": "numeric", "c": "nominal"}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([0, 1, 2, 3, 3, 4, 5, 6], 0.012500),
        ([0, 0, 0, 1, 1, 1, 2, 3], 0.062808),
        ([0, 0, 0, 9, 9, 9, -1, -1], 0.083744),
        ([0, 0, 0, 0, 0, 0, -1, -1], 0.227102),
    ],
)
def test_worked_example(labels, expected):
    assert mean_center_distance(ROWS, labels, schema=KINDS) == pytest.approx(expected, abs=1e-6)


def test_whole_weights_equal_repeated_rows():
    labels, weights = np.arange(8) // 3, np.array([1, 2, 3, 1, 1, 4, 0, 2])
    repeated = ROWS.loc[ROWS.index.repeat(weights)], labels.repeat(weights)
    found = mean_center_distance(ROWS, labels, schema=KINDS, sample_weight=weights)
    assert found == pytest.approx(mean_center_distance(*repeated, schema=KINDS))


def test_blanks_are_skipped():
    X = np.array([[0.5, 0.5], [6.5, 8.5], [np.nan, 4.5], [np.nan, np.nan]])
    assert mean_center_distance(X, [0, 0, 0, 0], scale=None) == pytest.approx(10 / 3)


def test_nothing_to_measure_gives_nan():
    assert np.isnan(mean_center_distance(ROWS[["c"]], [0] * 8))
    assert np.isnan(mean_center_distance(ROWS, [-1] * 8, schema=KINDS))


def test_labels_must_match_the_rows():
    with pytest.raises(InputError, match="each of 8 rows"):
        mean_center_distance(ROWS, [0, 1])
