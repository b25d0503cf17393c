import pyarrow.csv
import pytest
from typer.testing import CliRunner

from fastcat.cli.app import app
from fastcat.datasets import make_survey


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in an empty folder, and checks its status."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def refused(run):
    """The one line with which the command gives up."""

    def message(*arguments):
        (line,) = run(*arguments, status=1).stderr.splitlines()
        return line

    return message


@pytest.fixture(scope="session")
def simulated():
    return make_survey(600, 3, blanks=0.02, weights=True)


@pytest.fixture
def survey(simulated, tmp_path):
    """The table that is saved as survey.csv, with ids 0000, 0001, ..."""
    table = simulated.table.add_column(0, "id", [[f"{row:04}" for row in range(600)]])
    pyarrow.csv.write_csv(table, tmp_path / "survey.csv")
    return table


@pytest.fixture
def fitted(run, survey, tmp_path):
    run("cluster", "survey.csv", "-k", 3, "--id", "id", "--weight", "weight", "-o", "out")
    return tmp_path / "out"
