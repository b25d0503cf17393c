"""Each segment's size and answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy import ndarray as Array

from fastcat.data.packing import starts_of
from fastcat.data.parts import Parts
from fastcat.data.schema import Column
from fastcat.data.survey import Survey
from fastcat.data.table import CodedTable

BLANK = "(blank)"


class Line(NamedTuple):
    """One row of the tidy table. A share is of those who answered on the scale; for an off-scale
    answer or a blank, it is of the whole segment."""

    cluster: int
    segment: str
    column: str
    answer: str
    status: str  # "answer", "off-scale" or "blank"
    role: str
    weight: float
    share: float
    overall: float
    lift: float


@dataclass(frozen=True, eq=False)
class Profiles:
    columns: tuple[Column, ...]
    counts: Array  # [cluster, digit], for all columns in turn, in weights of mean 1.
    sizes: Array  # [cluster], in the same weights.
    rows: Array  # [cluster]: respondents, unweighted.
    effective: Array  # [cluster]: Kish's effective sample size.
    n_rows: int  # With those that have no label.
    names: tuple[str, ...]  # "" where the user gave none.

    @classmethod
    def count(cls, survey: Survey, labels: Parts[Array], n_clusters: int) -> "Profiles":
        """Of the clusters below ``n_clusters``."""
        parts = survey.tables.gather(_count, labels, n_clusters, survey.unit)
        counts, rows, squares = (sum(arrays) for arrays in zip(*parts, strict=True))
        counts = counts / survey.unit
        sizes = counts[:, -1]
        effective = np.divide(sizes**2, squares, out=np.zeros(n_clusters), where=squares > 0)
        names = ("",) * n_clusters
        return cls(
            survey.columns, counts[:, :-1], sizes, rows, effective.round(6), survey.n_rows, names
        )

    @property
    def titles(self) -> list[str]:
        return [name or f"Segment {cluster}" for cluster, name in enumerate(self.names)]

    @property
    def shares(self) -> Array:
        return self.sizes / self.sizes.sum()

    def by_column(self) -> Iterator[tuple[Column, Array]]:
        """Each column with its ``counts[cluster, digit]``."""
        starts = starts_of([column.n_digits for column in self.columns])
        return zip(self.columns, np.split(self.counts, starts[1:-1], axis=1), strict=False)

    def lines(self) -> Iterator[Line]:
        titles, tables = self.titles, []
        for column, counts in self.by_column():
            answers = [*column.answers, *map(str, column.missing), BLANK]
            statuses = (
                ["answer"] * len(column.levels) + ["off-scale"] * len(column.missing) + ["blank"]
            )
            share, overall = (
                answer_shares(column, counts),
                answer_shares(column, counts.sum(axis=0)),
            )
            lift = np.divide(share, overall, out=np.zeros_like(share), where=overall > 0)
            figures = np.stack(np.broadcast_arrays(counts, share, overall, lift), axis=-1)
            tables.append((column, answers, statuses, np.flatnonzero(overall), figures))
        for cluster, title in enumerate(titles):
            for column, answers, statuses, given, figures in tables:
                for digit in given:
                    place = (
                        cluster,
                        title,
                        column.name,
                        answers[digit],
                        statuses[digit],
                        column.role,
                    )
                    yield Line(*place, *figures[cluster, digit].tolist())

    def table(self) -> pa.Table:
        lines = list(self.lines())
        return pa.table(
            {name: [line[at] for line in lines] for at, name in enumerate(Line._fields)}
        )


def answer_shares(column: Column, counts: Array) -> Array:
    """Along the last axis, as ``Line`` defines them."""
    on_scale = np.arange(column.n_digits) < len(column.levels)
    answered = counts[..., on_scale].sum(axis=-1, keepdims=True)
    base = np.where(on_scale, answered, counts.sum(axis=-1, keepdims=True))
    return np.divide(counts, base, out=np.zeros_like(counts), where=base > 0)


def _count(table: CodedTable, labels: Array, n_clusters: int, unit: float) -> tuple[Array, ...]:
    if labels.max(initial=0) >= n_clusters:
        labels = np.where(labels < n_clusters, labels, np.int32(-1))
    counts = table.count(labels, n_clusters)
    if not len(table.weights):
        return counts, counts[:, -1], counts[:, -1].astype(float)
    rows, squares = np.zeros(n_clusters + 1, np.int64), np.zeros(n_clusters + 1)
    for start in range(0, table.n_rows, 1 << 16):
        bins, weights = (
            labels[start : start + (1 << 16)] + 1,
            table.weights[start : start + (1 << 16)],
        )
        rows += np.bincount(bins, minlength=n_clusters + 1)
        squares += np.bincount(bins, (weights / unit) ** 2, n_clusters + 1)
    return counts, rows[1:], squares[1:]
