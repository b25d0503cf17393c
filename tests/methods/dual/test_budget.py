import numpy as np
import pytest

from fastcat.errors import InputError
from fastcat.methods.dual.budget import Budget


def test_every_task_runs_once_in_calls_that_stay_short():
    batches = []
    Budget(np.inf).run(lambda batch: batches.append(batch) or 1e4 * len(batch), np.arange(50_000))
    assert sorted(np.concatenate(batches)) == list(range(50_000))
    assert max(map(len, batches)) == 200


def test_runs_still_to_come_count_towards_the_forecast():
    Budget(1000).run(len, np.arange(900))
    with pytest.raises(InputError, match=r"about 1.8e\+03 units"):
        Budget(1000).run(len, np.arange(900), repeats=1)
