"""A job is one tool on one data set. The side-by-side runs and asv both measure jobs."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from benchmarks.data import Data, Sample

SMALL = 1000


class Task(NamedTuple):
    """``run(seed)`` is timed. ``describe`` then turns what it returned into named findings.

    The finding "labels" is scored; "seconds" and "peak MB" replace what was measured from outside.
    """

    run: Callable[[int], Any]
    describe: Callable[[Any], dict[str, Any]] = lambda labels: {"labels": labels}


@dataclass(frozen=True)
class Job:
    tool: Callable[..., Task]  # Takes a sample and the options, and prepares its input untimed.
    data: Data
    options: dict[str, Any] = field(default_factory=dict)
    warm_up_rows: int = sys.maxsize
    environment: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        options = (f"{name}={value}" for name, value in self.options.items())
        return " ".join([self.tool.__name__.replace("_", "-"), *options])

    def at_most(self, rows: int) -> Self:
        return replace(self, data=replace(self.data, rows=min(rows, self.data.rows)))

    def prepare(self) -> tuple[Sample, Task]:
        """Leaves modules imported and kernels compiled, unless the job has no rows to warm on."""
        if 0 < self.warm_up_rows < self.data.rows:
            self.at_most(self.warm_up_rows).prepare()
        sample = self.data.make()
        task = self.tool(sample, **self.options)
        if self.warm_up_rows >= self.data.rows:
            task.run(0)
        return sample, task


def job(tool: Callable[..., Task], data: Data, **options: Any) -> Job:
    return Job(tool, data, options)


def peer(tool: Callable[..., Task], data: Data, **options: Any) -> Job:
    """Peers can take minutes, so they warm up on a few rows."""
    return Job(tool, data, options, warm_up_rows=SMALL)


def cold(tool: Callable[..., Task], data: Data, **options: Any) -> Job:
    return Job(tool, data, options, warm_up_rows=0)
