"""Models that released versions saved must open, whole, for ever. Never regenerate these files.

Each folder has one model per method, and simulated rows with the labels that each gave them.
"""

from pathlib import Path

import pytest

import fastcat

MODELS = sorted((Path(__file__).parent / "models").glob("*/*.json"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_model_still_scores_and_reports(path):
    model, rows = fastcat.load(path), fastcat.read(path.with_name("rows.csv"))
    assert model.predict(rows).tolist() == rows[path.stem].to_pylist()
    assert model.profiles_["segment"][0].as_py() == "Largest"
    assert "Largest" in model.report().html
