import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import fastcat


def shares_now(output):
    return [float(share) for share in re.findall(r"% +([\d.]+)%", output)]


def test_shuffled_columns_and_a_new_one_give_the_same_labels(run, fitted, survey):
    wave = survey.select(survey.column_names[::-1]).append_column("new", [[1] * 600])
    pq.write_table(wave, "wave.parquet")
    result = run("predict", "out/model.json", "wave.parquet", "-o", "new/wave.csv")
    assert Path("new/wave.csv").read_text() == (fitted / "labels.csv").read_text()
    assert not result.stderr


def test_unseen_answers_are_counted(run, fitted, survey):
    at = survey.column_names.index("region")
    pq.write_table(survey.set_column(at, "region", [["Bath"] * 600]), "wave.parquet")
    assert "region: 'Bath' (600)" in run("predict", "out", "wave.parquet", "-o", "a.csv").stderr


def test_shares_use_the_fits_weight_column_if_it_is_there(run, fitted, survey):
    in_first = pa.array(fastcat.load("out/model.json").predict(survey) == 0)
    plain = survey.drop_columns("weight")
    pq.write_table(plain.append_column("weight", pc.if_else(in_first, 1.0, 0.0)), "same.parquet")
    pq.write_table(plain.append_column("w", pc.if_else(in_first, 0.0, 2.0)), "other.parquet")
    assert shares_now(run("predict", "out", "same.parquet", "-o", "a.csv").stdout) == [100, 0, 0]
    other = ("predict", "out", "other.parquet", "-o", "a.csv")
    assert shares_now(run(*other, "--weight", "w").stdout)[0] == 0
    unweighted = run(*other).stdout
    assert shares_now(unweighted)[0] == pytest.approx(in_first.true_count / 6, abs=0.06)
    assert "pass --weight" in unweighted


def test_what_cannot_be_scored_is_refused(refused, fitted, survey):
    pq.write_table(survey.drop_columns("hobby"), "short.parquet")
    pq.write_table(pa.table({name: ["?!"] for name in survey.column_names[:-1]}), "codes.parquet")
    assert "'hobby'" in refused("predict", "out", "short.parquet", "-o", "a.csv")
    assert "No row has answers" in refused("predict", "out", "codes.parquet", "-o", "a.csv")
    assert ".parquet" in refused("predict", "out", "survey.csv", "-o", "a.json")
    assert "model" in refused("predict", "survey.csv", "survey.csv", "-o", "a.csv")
    assert not Path("a.csv").exists()


@pytest.mark.parametrize("name", ["labels.csv", "profiles.csv"])
def test_the_runs_own_results_are_not_overwritten(refused, fitted, name):
    before = (fitted / name).read_bytes()
    assert "change -o" in refused("predict", "out", "survey.csv", "-o", f"out/{name}")
    assert (fitted / name).read_bytes() == before


def test_a_blank_column_and_an_absent_id_are_named(run, fitted, survey):
    wave = survey.drop_columns(["id", "region"]).append_column("region", pa.nulls(600))
    pq.write_table(wave, "wave.parquet")
    warnings = run("predict", "out", "wave.parquet", "-o", "a.csv").stderr
    assert "blank in every row: 'region'." in warnings
    assert "lacks 'id'" in warnings


def test_a_header_alone_is_refused(refused, fitted, survey):
    Path("wave.csv").write_text(",".join(survey.column_names) + "\n")
    assert "no rows" in refused("predict", "out", "wave.csv", "-o", "a.csv")
    assert not Path("a.csv").exists()


def test_a_new_option_is_counted_once_even_beside_known_ones(run):
    cells = ["Post", "Post|Twitter", "Email|Post", "Twitter", "Email"]
    pq.write_table(pa.table({"media": cells * 20}), "old.parquet")
    pq.write_table(pa.table({"media": ["Post|X", "X", "Email"]}), "new.parquet")
    run("cluster", "old.parquet", "-k", 2, "-o", "out")
    lines = run("predict", "out", "new.parquet", "-o", "a.csv").stderr.splitlines()
    assert lines[1:] == ["  media: 'X' (2)"]
