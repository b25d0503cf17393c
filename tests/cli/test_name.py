import zipfile
from pathlib import Path

import pyreadstat
import pytest

import fastcat

NAMES = ["Young, thrifty", "Segment 1", "Café goers"]


@pytest.mark.parametrize("form", ["csv", "parquet", "sav"])
def test_names_reach_every_output(run, survey, form):
    run(*f"cluster survey.csv -k 3 --id id --excel --labels-format {form} -o out".split())
    labels = Path(f"out/labels.{form}")
    before = fastcat.read(labels, verbatim=["id", "cluster"])
    run("name", "out", f"0={NAMES[0]}")
    run("name", "out", f"2={NAMES[2]}")
    run("predict", "out", "survey.csv", "-o", f"wave.{form}")
    for path in (labels, Path(f"wave.{form}")):
        after = fastcat.read(path, verbatim=["id", "cluster"])
        assert after.select(before.column_names).to_pydict() == before.to_pydict()
        if form == "sav":
            meta = pyreadstat.read_sav(path, metadataonly=True)[1]
            assert [meta.variable_value_labels["cluster"][at] for at in range(3)] == NAMES
        else:
            expected = [NAMES[int(label)] for label in after["cluster"].to_pylist()]
            assert after["segment"].to_pylist() == expected
    assert fastcat.load("out/model.json").names_ == NAMES
    for name in ("profiles.csv", "report.html"):
        assert NAMES[2] in Path("out", name).read_text("utf-8")
    with zipfile.ZipFile("out/profiles.xlsx") as book:
        assert any(NAMES[2].encode() in book.read(part) for part in book.namelist())


def test_a_name_stays_text_and_can_be_taken_away(run, fitted):
    before = (fitted / "labels.csv").read_text()
    run("name", "out", "0==1+1")
    assert ",0,'=1+1," in (fitted / "labels.csv").read_text()
    run("name", "out", "0=")
    assert (fitted / "labels.csv").read_text() == before


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("3=A", "no segment 3"),
        ("0=Young smokers", "quotes"),
        ("0=A 1=A", "same"),
        ("0=A 0=B", "twice"),
    ],
)
def test_bad_names_are_refused(refused, fitted, names, cause):
    assert cause in refused("name", "out", *names.split())


def test_labels_that_were_edited_out_of_shape_are_left_alone(refused, fitted):
    (fitted / "labels.csv").write_text("id;cluster\n1;0\n")
    assert "labels.csv is not as fastcat wrote it" in refused("name", "out", "0=A")
    assert not any(fastcat.load("out/model.json").profiles.names)
