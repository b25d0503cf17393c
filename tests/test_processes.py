"""Threads, forks, cold and read-only caches, and Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import fastcat
from fastcat_kernels import threads

TABLE = fastcat.datasets.make_survey(150_000).table

SMALL_FIT = """
import fastcat
print(fastcat.Distance("hamming").fit([[1, 2], [2, 2], [2, 1]]).tables_[0].sum())
"""


def fit(seed):
    return fastcat.LatentClass(5, random_state=seed).fit(TABLE).log_likelihood_


def python(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.Popen(
        command,
        env=os.environ | environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_fits_from_many_threads_equal_fits_in_turn():
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(fit, range(6))) == [fit(seed) for seed in range(6)]


@pytest.mark.skipif(sys.platform != "linux", reason="forking is safe only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_children_fit_after_their_parent():
    expected = [fit(0), fit(1)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(fit, [0, 1]).get(timeout=60) == expected


def test_processes_share_a_cold_cache_and_later_ones_compile_nothing(tmp_path):
    racers = [python(SMALL_FIT, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(3)]
    assert [racer.communicate() for racer in racers] == [("2.0\n", "")] * 3
    log, _ = python(SMALL_FIT, NUMBA_CACHE_DIR=str(tmp_path), NUMBA_DEBUG_CACHE="1").communicate()
    assert "data loaded" in log and "data saved" not in log


def test_two_processes_that_save_one_kernel_at_once_keep_their_own_code(tmp_path):
    count = """
import numpy as np
from fastcat_kernels.coding import histogram
{}
counts = np.zeros(4, np.int64)
histogram(np.array([1, 1, 2], np.{}), counts)
print(counts)
"""

    def counted(dtype, setup=""):
        return python(count.format(setup, dtype), NUMBA_CACHE_DIR=str(tmp_path)).communicate()

    # The second found no index, as the first had yet to write it, and the first wrote it last.
    late = "f = histogram._cache._cache_file; f._load_index = dict; f._save_index = len"
    assert counted("int8") == counted("int32", late) == counted("int8") == ("[0 0 2 1]\n", "")


def test_kernels_compile_where_no_folder_is_writable():
    # Permissions do not bind root, so the refusal is put where Numba tests a folder.
    deny = """
import tempfile
def refuse(*args, **kwargs): raise PermissionError
tempfile.TemporaryFile = refuse
"""
    check = "from fastcat_kernels.coding import histogram; print(histogram.stats.cache_path)"
    assert python(deny + SMALL_FIT + check).communicate() == ("2.0\nNone\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_long_fit():
    endless = python("""
import fastcat, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
table = fastcat.datasets.make_survey(300_000).table
fastcat.LatentClass(20, n_init=1, max_iter=2).fit(table)
print(flush=True)
fastcat.LatentClass(200, tol=0, max_iter=10**6).fit(table)
""")
    try:
        endless.stdout.readline()
        time.sleep(1)
        endless.send_signal(signal.SIGINT)
        assert endless.communicate(timeout=30)[1].endswith("KeyboardInterrupt\n")
    finally:
        endless.kill()


def test_the_pool_keeps_order_and_raises_the_first_failure():
    assert threads.run(lambda task: sum(threads.run(abs, [task, -1])), range(50)) == [*range(1, 51)]
    with pytest.raises(ZeroDivisionError):
        threads.run(lambda task: 1 / (task - 7), range(50))
