"""The main job, as someone runs it who has installed fastcat and nothing else."""

import csv
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

ROOT = Path(__file__).resolve().parents[1]
ROWS = 600


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


def write_two_camps(path):
    """Even rows are keen and odd rows are not. Everyone strays on one question."""
    camps = [("Agree", "Strongly agree"), ("Disagree", "Strongly disagree")]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(f"q{at}" for at in range(7))
        for row in range(ROWS):
            answers = [camps[row % 2][row >> (at + 1) & 1] for at in range(7)]
            answers[row % 7] = "Neutral" if row % 3 else ""
            writer.writerow(answers)


def labels_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row["cluster"] for row in csv.DictReader(file)]


@pytest.mark.parametrize("package", [wheel, git_url])
def test_a_bare_install_runs_the_main_job(package, tmp_path):
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    python, fastcat = tmp_path / "env/bin/python", tmp_path / "env/bin/fastcat"
    run(python, "-m", "pip", "install", package(tmp_path), cwd=tmp_path)

    installed = run(python, "-m", "pip", "list", cwd=tmp_path).split()
    assert "numba" in installed
    assert not {"pandas", "polars", "dask"} & set(installed)
    home = run(python, "-c", "import fastcat; print(fastcat.__file__)", cwd=tmp_path)
    assert Path(home.strip()).is_relative_to(tmp_path)

    write_two_camps(tmp_path / "survey.csv")
    run(fastcat, "cluster", "survey.csv", "-k", "2", "-o", "out", cwd=tmp_path)
    run(fastcat, "predict", "out/model.json", "survey.csv", "-o", "next.csv", cwd=tmp_path)

    labels = labels_in(tmp_path / "out/labels.csv")
    assert Counter(labels) == {"0": ROWS // 2, "1": ROWS // 2}
    assert labels == labels[:2] * (ROWS // 2)
    assert labels_in(tmp_path / "next.csv") == labels
    assert "Strongly agree" in (tmp_path / "out/report.html").read_text(encoding="utf-8")

    run(fastcat, "demo", "--rows", "2000", "-o", "demo", cwd=tmp_path)
    assert (tmp_path / "demo/labels.parquet").is_file()
