from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, which are not ours to commit."""
    if not SHARED.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def scheduler():
    """The address of a real scheduler on loopback, with two worker processes."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # Its health pages remain.
    ) as cluster:
        yield cluster.scheduler_address
