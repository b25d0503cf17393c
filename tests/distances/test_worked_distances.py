import numpy as np
import pytest
from numpy.testing import assert_allclose

import fastcat
from tests.worked import CATEGORICAL, KINDS, numbers

# Upper triangles of columns A to D, then the distances of rows (0, 1), (0, 5) and (4, 6).
EXPECTED = {
    "hamming": ("1 1 1", "1 " * 10, "1 1 1", "1", "1 4 3"),
    "rank": (".5 1 .5", ".25 .5 .75 1 .25 .5 .75 .25 .5 .25", "1 1 1", "1", ".25 3.75 1.75"),
    "newdm": (
        ".649544 1.023523 .373980",
        ".185443 .370885 1.133260 1.648378 .185443 .947818 1.462936 .762375 1.277493 .515118",
        ".590289 .918227 .634014",
        ".699036",
        ".185443 1.914072 .945441",
    ),
    "ebdm": (
        ".143255 .230131 .148271",
        ".149962 .214232 .305175 .369445 .149962 .240906 .305175 .155213 .219483 .155213",
        ".192991 .187419 .187419",
        ".168166",
        ".149962 .457710 .272682",
    ),
    "udm": (
        ".529108 1.012511 .483403",
        ".334679 .669358 1.188084 1.643195 .334679 .853405 1.308516 .518726 .973837 .455110",
        ".582731 .563046 .566053",
        ".712783",
        ".334679 1.806046 .974096",
    ),
    "adm": (
        ".916667 .805556 .444444",
        ".166667 0 1 .666667 .166667 .888889 .5 1 .666667 .666667",
        ".555556 1 .666667",
        ".822222",
        ".166667 1.823450 1.148053",
    ),
    "dilca": (
        ".716860 .897527 .513701",
        ".143178 0 .713715 .186339 .143178 .755572 .283235 .713715 .186339 .655913",
        ".673575 .579351 .625463",
        "1",
        ".143178 1.628064 1.301580",
    ),
    "cms": (
        ".189861 .138531 .141130",
        ".138341 .147654 .25 .177382 .138341 .174603 .152968 .25 .177382 .157171",
        ".115566 .25 .133674",
        ".135190",
        ".138341 .773721 .433491",
    ),
}


@pytest.mark.parametrize("metric", EXPECTED)
def test_tables_and_row_distances(metric):
    distance = fastcat.Distance(metric, schema=KINDS).fit(CATEGORICAL)
    *triangles, between_rows = map(numbers, EXPECTED[metric])
    for table, triangle in zip(distance.tables_.values(), triangles, strict=True):
        assert_allclose(table[np.triu_indices(len(table), 1)], triangle, atol=1e-6)
    assert_allclose(distance.pairwise(CATEGORICAL)[[0, 0, 4], [1, 5, 6]], between_rows, atol=1e-6)


def test_entropy_weights():
    weights = fastcat.Distance(schema=KINDS).fit(CATEGORICAL).weights_
    assert_allclose(list(weights.values()), numbers(".236198 .247257 .262351 .254195"), atol=1e-6)


def test_udm_can_break_the_triangle_inequality():
    rows = np.repeat([[0, 0, 0], [0, 1, 1], [1, 0, 0], [2, 0, 0]], [899, 1, 50, 50], axis=0)
    table = fastcat.Distance("udm", schema=dict.fromkeys(range(3), "nominal")).fit(rows).tables_[0]
    assert_allclose([table[1, 2], table[0, 1] + table[0, 2]], [0.270991, 0.236951], atol=1e-6)
