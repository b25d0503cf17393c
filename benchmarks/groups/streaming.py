"""The command on a hundred million rows of Parquet, against itself on ten million."""

from collections.abc import Callable, Iterator

from benchmarks import large
from benchmarks.cases import Case, Quality
from benchmarks.data import MILLION, Repeated
from benchmarks.jobs import Job


def cases() -> Iterator[Case]:
    yield Case("cluster", *_at_both_sizes(large.cluster_files), 1 / 12, most_mb=3000)
    flat = Quality("peak MB", lambda ours, tenths: ours <= 1.2 * tenths)
    yield Case("predict", *_at_both_sizes(large.predict_files), 1 / 12, flat)


def _at_both_sizes(tool: Callable) -> list[Job]:
    return [Job(tool, Repeated(n * MILLION), warm_up_rows=MILLION) for n in (100, 10)]
