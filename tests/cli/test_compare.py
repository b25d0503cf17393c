import pyarrow.parquet as pq
import pytest

COMPARE = ("compare", "in.parquet", "--seeds", 2)


@pytest.fixture(autouse=True)
def labelled(simulated, tmp_path):
    table = simulated.table.append_column("truth", [simulated.segments])
    pq.write_table(table, tmp_path / "in.parquet")


def test_methods_are_scored_without_seeing_the_labels(run):
    def accuracies(*options):
        output = run(*COMPARE, "--label", "truth", "--method", "latent-class,k-modes", *options)
        rows = [line.split() for line in output.stdout.splitlines()]
        return [float(row[2]) for row in rows if row[:1] in (["latent-class"], ["k-modes"])]

    latent_class, k_modes = accuracies("--weight", "weight")
    assert latent_class > 0.9
    assert k_modes > 0.85  # From 0.88 to 0.91 on these rows, by the seed.
    assert max(accuracies("--columns", "area,housing", "--set", "n_init=1")) < 0.85


def test_bad_options_are_refused(refused):
    assert "--label" in refused(*COMPARE, "--label", "class")
    assert "no method 'best'" in refused(*COMPARE, "--label", "truth", "--method", "best")
    assert "n_init" in refused(*COMPARE, "--label", "truth", "--set", "n_init=0")
