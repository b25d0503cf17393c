import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fastcat
from fastcat.distances import pairs
from fastcat.distances.learning import METRICS, pair_tables
from tests.naive import crosstab, newdm_tables, random_answers

KINDS = {0: "ordinal", 1: "nominal", 2: "ordinal", 3: "nominal", 4: "nominal"}
SIZES = [5, 3, 7, 2, 11]


@pytest.mark.parametrize("strip_cells", [1 << 21, 200])
@pytest.mark.parametrize(
    ("n_rows", "sizes", "weighted"),
    [
        (70, SIZES, False),
        (9001, SIZES * 3, False),
        (9001, SIZES * 3, True),
        (4000, [3, 300, 5], False),
    ],
)
def test_pair_tables_equal_crosstabs(monkeypatch, strip_cells, n_rows, sizes, weighted):
    monkeypatch.setattr(pairs, "_STRIP_CELLS", strip_cells)
    answers = random_answers(n_rows, sizes, blanks=0.1)
    weights = np.random.default_rng(1).uniform(0.1, 3, n_rows) if weighted else np.ones(n_rows)
    nominal = dict.fromkeys(range(len(sizes)), "nominal")
    survey = fastcat.Distance(schema=nominal).code(answers, weights if weighted else None)
    strips = dict(pair_tables(survey).counts())
    assert len(strips) == len(sizes)
    for r, strip in strips.items():
        expected = [crosstab(answers[:, r], other, weights / weights.mean()) for other in answers.T]
        assert_allclose(strip, np.hstack(expected), atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_newdm_equals_its_definition_with_blanks_and_weights(seed):
    answers = random_answers(300, SIZES, blanks=0.2, seed=seed)
    weights = np.random.default_rng(seed).uniform(0.5, 2, 300)
    found = fastcat.Distance(schema=KINDS).fit(answers, sample_weight=weights).tables_
    expected = newdm_tables(answers, [kind == "ordinal" for kind in KINDS.values()], weights)
    for table, reference in zip(found.values(), expected, strict=True):
        assert_allclose(table, reference, atol=1e-9)


def test_a_users_function_can_rebuild_newdm():
    def transport(counts, is_ordinal):
        shares = counts / counts.sum(axis=1, keepdims=True)
        points = shares.cumsum(axis=1)[:, :-1] / (shares.shape[1] - 1) if is_ordinal else shares / 2
        return abs(points[:, None] - points).sum(axis=-1)

    answers = random_answers(400, SIZES)
    own, builtin = (fastcat.Distance(m, schema=KINDS).fit(answers) for m in (transport, "newdm"))
    assert_allclose(own.pairwise(answers[:20]), builtin.pairwise(answers[:20]), atol=1e-9)
    with pytest.raises(fastcat.InputError, match="must return a"):
        fastcat.Distance(lambda counts, _: counts.sum(), schema=KINDS).fit(answers)


@pytest.mark.parametrize("metric", METRICS)
def test_tables_are_distances_that_follow_their_levels(metric):
    answers = random_answers(500, SIZES)
    tables = fastcat.Distance(metric, schema=KINDS).fit(answers).tables_
    mirrored = fastcat.Distance(metric, schema=KINDS).fit(20 - answers).tables_
    for table, mirror in zip(tables.values(), mirrored.values(), strict=True):
        assert (table >= 0).all() and not table.diagonal().any()
        assert_allclose(table, table.T)
        assert_allclose(mirror[::-1, ::-1], table, atol=1e-9)
        if metric not in ("cms", "udm"):
            assert (table <= (table[:, :, None] + table).min(axis=1) + 1e-12).all()


@pytest.mark.parametrize("metric", ["newdm", "ebdm", "adm", "dilca"])
def test_whole_weights_equal_repeated_rows(metric):
    answers = random_answers(120, SIZES, blanks=0.1)
    weights = np.random.default_rng(0).integers(0, 4, 120)
    weighted = fastcat.Distance(metric, schema=KINDS).fit(answers, sample_weight=weights)
    repeated = fastcat.Distance(metric, schema=KINDS).fit(answers.repeat(weights, axis=0))
    assert_allclose(weighted.pairwise(answers), repeated.pairwise(answers), atol=1e-7)


def test_pairwise_scales_up_over_blanks():
    distance = fastcat.Distance("hamming").fit([["a", "x"], ["b", "y"]])
    found = distance.pairwise([["a", None], [None, "y"]], [["b", "y"], ["a", None]])
    assert_allclose(found, [[2, 0], [0, np.nan]])


@pytest.mark.parametrize("metric", ["adm", "dilca"])
def test_a_full_factorial_has_no_context(metric):
    with pytest.raises(fastcat.InputError, match="all answers are alike"):
        fastcat.Distance(metric).fit(list(itertools.product("abc", "xy", "pq")))


def test_too_many_levels_are_refused_by_name():
    frame = pd.DataFrame({"town": np.arange(9000) % 3000, "q": np.arange(9000) % 2})
    with pytest.raises(fastcat.InputError, match="'town' has 3,000 levels"):
        fastcat.Distance(schema={"town": "nominal"}).fit(frame)
