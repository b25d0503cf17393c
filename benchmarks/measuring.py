"""The time, memory and quality of a job."""

import contextlib
import ctypes
import gc
import os
import statistics
import tempfile
import time
import warnings
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
import pyarrow as pa

import fastcat
from benchmarks.data import Sample
from benchmarks.jobs import SMALL, Job, Task
from benchmarks.processes import STATUS, megabytes

Figures = dict[str, float]

SEEDS = 5
PATIENCE_SECONDS = 12  # After this long, no further seed is begun.
STEADY_SECONDS = 0.5  # A quicker job gets more seeds, until it has run this long.


def time_and_quality(job: Job) -> Figures:
    """Medians over seeds."""
    sample, task = job.prepare()
    times, figures, spent = [], [], 0.0
    while spent < STEADY_SECONDS or (len(times) < SEEDS and spent < PATIENCE_SECONDS):
        started = time.perf_counter()
        result = task.run(len(times))
        elapsed = time.perf_counter() - started
        findings = task.describe(result)
        times.append(findings.get("seconds", elapsed))
        spent += elapsed
        if len(figures) < SEEDS:
            figures.append(quality(sample, findings))
    medians = {name: statistics.median(run[name] for run in figures) for name in figures[0]}
    if "partition" in medians:  # The first seed's: slower jobs get fewer seeds.
        medians["partition"] = figures[0]["partition"]
    return medians | {"seconds": statistics.median(times), "runs": len(times)}


def quality(sample: Sample, findings: dict[str, Any]) -> Figures:
    figures = {name: float(value) for name, value in findings.items() if name != "labels"}
    if (labels := findings.get("labels")) is None:
        return figures
    # Numbered by first appearance, equal partitions have equal checksums.
    figures["partition"] = zlib.crc32(pd.factorize(labels)[0].tobytes())
    if sample.truth is None:
        return figures | {"CUM": fastcat.metrics.category_utility(sample.table, labels)}
    figures["ARI"] = fastcat.metrics.ari(sample.truth, labels)
    if sample.best_labels is not None:
        best = fastcat.metrics.ari(sample.truth, sample.best_labels)
        figures["ARI short of best"] = best - figures["ARI"]
    return figures


def peak_memory(job: Job) -> float:
    """The most resident MB that one run adds to its input. Only Linux can say."""
    if not STATUS.exists():
        return np.nan
    # A full-size warm-up would leave the allocators holding the memory that is to be measured.
    return _peak_of(replace(job, warm_up_rows=min(SMALL, job.warm_up_rows)).prepare()[1])


def _peak_of(task: Task) -> float:
    gc.collect()
    pa.default_memory_pool().release_unused()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the high-water mark.
    before = megabytes(STATUS.read_text(), "VmRSS")
    result = task.run(0)
    added = megabytes(STATUS.read_text(), "VmHWM") - before
    return task.describe(result).get("peak MB", added)


def apart(measure: Callable[[Job], Any], job: Job) -> Any:
    """Measure in a new process, where no other tool's threads, memory or settings linger."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, job.environment),
        ProcessPoolExecutor(1, get_context("spawn")) as process,
    ):
        return process.submit(_quietly_in, folder, measure, job).result()


def _quietly_in(folder: str, measure: Callable[[Job], Any], job: Job) -> Any:
    with contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
        return measure(job)
