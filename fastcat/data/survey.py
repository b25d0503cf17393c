"""From a source to a coded survey: census, schema, coding, features."""

import dataclasses
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy import ndarray as Array

from fastcat.data.block import Block
from fastcat.data.census import Census
from fastcat.data.declarations import Declaration, SchemaLike, declare, find_column
from fastcat.data.features import Features
from fastcat.data.frames import is_dask
from fastcat.data.inference import infer_column
from fastcat.data.packing import starts_of
from fastcat.data.parts import Parts
from fastcat.data.recodes import find_recodes
from fastcat.data.schema import Column, Schema
from fastcat.data.source import Coding, FrameSource, Source
from fastcat.data.table import CodedTable, stack, weight_scale
from fastcat.errors import InputError
from fastcat_kernels import sampling

MAX_COLUMNS = 20_000


@dataclass(frozen=True)
class Reading:
    """How a method reads columns that the schema leaves open."""

    keeps_numbers: bool = False  # Numeric columns are used as numbers, not by their bins.
    verbatim: bool = False  # Every distinct value is a category.
    drops_recodes: bool = False  # A column that repeats another only describes.
    kinds: Mapping[str, Any] = field(default_factory=dict)


_PLAIN = Reading()


class Survey:
    """Coded rows. One survey can serve many fits, which then share what is learned from it."""

    def __init__(
        self,
        source: Source,
        schema: SchemaLike = None,
        reading: Reading = _PLAIN,
        column_weights: Any = None,
    ) -> None:
        self.source, self.reading = source, reading
        self.schema, census = infer_schema(source, schema, reading, column_weights)
        self.columns, self.n_rows = self.schema.coded, census.n_rows
        numeric = (c.name for c in self.columns if c.kind == "numeric" and c.role == "cluster")
        scale = weight_scale(census.n_rows, census.heaviest)
        coding = Coding(self.columns, tuple(numeric) if reading.keeps_numbers else (), scale)
        self.tables: Parts[CodedTable] = source.code(coding, census)
        self._weigh()
        self.memo: dict[Any, Any] = {}  # Pair tables, distances and samples already made.
        self._parent: Survey | None = None

    @property
    def whole(self) -> "Survey":
        """The survey that this one is a sample of, or itself."""
        return self._parent or self

    @property
    def is_distributed(self) -> bool:
        return self.whole is self and self.source.is_distributed

    @cached_property
    def features(self) -> Features:
        columns, numbers, totals, positions = [], [], [np.empty(0)], [np.empty(0)]
        starts = starts_of([column.n_digits for column in self.columns]).tolist()
        for column, start in zip(self.columns, starts, strict=False):
            counts = self.totals[start : start + len(column.levels)]
            seen = counts.nonzero()[0]
            if column.role == "describe" or column.weight == 0 or len(seen) < 2:
                continue
            if column.kind == "numeric" and self.reading.keeps_numbers:
                numbers.append(column)
                continue
            if len(seen) < len(counts):
                column = replace(column, levels=tuple(column.levels[at] for at in seen))
            columns.append(column)
            totals.append(counts[seen])
            positions.append(seen / (len(counts) - 1))
        if not columns and not numbers:
            raise InputError(_nothing_varies(self.schema, self.n_weighted))
        weighed, placed = np.concatenate(totals), np.concatenate(positions)
        return Features(tuple(columns), weighed, placed, tuple(numbers), self.n_weighted)

    @cached_property
    def blocks(self) -> Parts[Block]:
        return self.tables.apply(Block, self.features, self.unit)

    def draw(self, n_rows: int, seed: int) -> tuple[CodedTable, Array]:
        """About ``n_rows`` rows drawn by weight, which then weigh 1, and each one's place in the
        draw: those below a smaller number are the draw of that size."""
        per_row = 1 / (self.n_weighted * self.unit)
        tables, lucks = zip(*self.tables.gather(_draw, seed, n_rows * per_row), strict=True)
        return stack(list(tables)), np.concatenate(lucks) / per_row

    def sample(self, n_rows: int, seed: int) -> "Survey":
        """A draw, in memory, with this survey's schema, features and learned distances."""
        return self._of_table(self.draw(n_rows, seed)[0])

    def subset(self, rows: Array) -> "Survey":
        """The same for the given rows, with their weights."""
        return self._of_table(self.tables.only().take(rows))

    def by_levels(self) -> "Survey":
        """The same coded rows, with any numbers read by their quantile levels."""
        if not self.features.numbers:
            return self
        view = copy(self)
        view.reading = dataclasses.replace(self.reading, keeps_numbers=False)
        view.memo, view._parent = {}, None  # Its features are its own, so its distances are too.
        del view.features
        vars(view).pop("blocks", None)
        return view

    def _of_table(self, table: CodedTable) -> "Survey":
        part = copy(self)
        part.features, part.tables, part.n_rows = self.features, Parts([table]), table.n_rows
        part._parent = self.whole
        vars(part).pop("blocks", None)
        part._weigh()
        return part

    def _weigh(self) -> None:
        counts = self.tables.total(_count_digits)
        self.n_weighted = int(counts[-1])  # Rows whose weight is not zero.
        self.unit = counts[-2] / self.n_weighted  # The fixed-point weight of an average row.
        self.totals = counts[:-2] / self.unit  # [digit], for all columns in turn.


def as_source(data: Any, weights: Any = None) -> Source:
    if is_dask(data) and hasattr(data, "map_partitions") and hasattr(data, "divisions"):
        from fastcat.data.distributed.frame import DaskSource

        return DaskSource(data, weights)
    if not isinstance(data, Source):
        return FrameSource(data, weights)
    if weights is not None:
        raise InputError("This source brings its own weights: name their column when you open it.")
    return data


def infer_schema(
    source: Source, schema: SchemaLike, reading: Reading, column_weights: Any = None
) -> tuple[Schema, Census]:
    if not source.names:  # In the words that scikit-learn's checks expect.
        raise InputError(
            "The data has 0 feature(s) (shape=(0, 0)) while a minimum of 1 is required."
        )
    if len(source.names) > MAX_COLUMNS:
        raise InputError(
            f"The data has {len(source.names):,} columns, past the limit of {MAX_COLUMNS:,}: "
            "choose the ones to use."
        )
    declared = _declarations(source.names, schema, reading, column_weights)
    left_out = {name: "left out as asked" for name in declared if declared[name].kind == "ignore"}
    left_out |= source.reserved
    names = [name for name in source.names if name not in left_out]
    categorical = {"nominal", "ordinal", *([None] if reading.verbatim else [])}
    census = source.census(names, {name for name in names if declared[name].kind in categorical})
    census.check()
    columns = [
        Column(name, "ignore", note=left_out[name])
        if name in left_out
        else infer_column(
            name, census, declared[name], is_named=source.has_names, verbatim=reading.verbatim
        )
        for name in source.names
    ]
    if reading.drops_recodes:
        undecided = {name for name in names if declared[name].role is None}
        columns = _with_recodes_describing(columns, census, undecided)
    return _without_clashes(Schema(columns)), census


def _with_recodes_describing(
    columns: list[Column], census: Census, undecided: set[str]
) -> list[Column]:
    single = (column for column in columns if column.kind not in ("ignore", "multiple"))
    fitted = [column for column in single if column.role == "cluster" and column.weight]
    sources = find_recodes(fitted, census, undecided)
    notes = {name: f"repeats {source!r}, so only describes" for name, source in sources.items()}
    return [
        replace(c, role="describe", note=notes[c.name]) if c.name in notes else c for c in columns
    ]


def _without_clashes(schema: Schema) -> Schema:
    for item in schema.coded:
        if item.choice and item.name in schema and schema[item.name].kind != "ignore":
            raise InputError(
                f"Column {item.name!r} is also an option of {item.source!r}: leave one of them out."
            )
    return schema


def _declarations(
    names: Sequence[str], schema: SchemaLike, reading: Reading, column_weights: Any
) -> dict[str, Declaration]:
    declared = dict.fromkeys(names, Declaration()) | declare(schema, names)
    for name, kind in reading.kinds.items():
        declared[name] = replace(declared[name], kind=declared[name].kind or kind)
    if column_weights is None:
        return declared
    if not hasattr(column_weights, "items"):
        if np.shape(column_weights) != (len(names),):
            raise InputError(f"column_weights needs one weight for each of {len(names)} columns.")
        column_weights = dict(zip(names, column_weights, strict=True))
    for key, weight in column_weights.items():
        name = find_column(key, names, "column_weights")
        if not (isinstance(weight, int | float | np.number) and 0 <= weight <= 1e12):
            raise InputError(f"The weight of column {name!r} must be 0 or more, not {weight!r}.")
        declared[name] = replace(declared[name], weight=float(weight))
    return declared


def _draw(table: CodedTable, seed: int, rate: float) -> tuple[CodedTable, Array]:
    rows, luck = sampling.draw(seed, table.first_row, table.n_rows, table.weights, rate)
    return table.take(rows).unweighted(), luck


def _count_digits(table: CodedTable) -> Array:
    """The total of each digit, then of all weights, then the number of rows that have weight."""
    n_weighted = np.count_nonzero(table.weights) if len(table.weights) else table.n_rows
    return np.append(table.count(), n_weighted)


def _nothing_varies(schema: Schema, n_rows: int) -> str:
    left_out = [f"{c.name!r} ({c.note})" for c in schema.values() if c.kind == "ignore"]
    message = f"No column is left to cluster on: none has two answers in {n_rows} sample(s)."
    if left_out:
        message += f" Left out: {', '.join(left_out[:8])}. A schema can bring one back."
    return message
