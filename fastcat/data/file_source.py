"""Files as a source of rows, read batch by batch."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from fastcat import progress
from fastcat.data import files
from fastcat.data.census import Census
from fastcat.data.declarations import find_column
from fastcat.data.files.paths import Paths, format_of
from fastcat.data.frames import Batch, Frame
from fastcat.data.parts import Parts
from fastcat.data.source import Coding, Source, weights_in
from fastcat.data.table import CodedTable
from fastcat.errors import InputError

THE_WEIGHT, THE_ID, AS_ASKED = "the weight", "the id", "left out as asked"
KEPT_BYTES = 400_000_000  # Input whose cells take more than this is read a second time.
_LABEL_BYTES = 80


class Origin(NamedTuple):
    """Where a batch of rows came from."""

    path: Path
    n_rows: int
    ids: pa.ChunkedArray | None


class FileSource(Source):
    """Files, folders or globs, which any estimator takes as ``X``. Only the coded rows are held.

    ``weight`` and ``id`` name columns that are never features. ``columns`` and ``exclude`` take
    names, names joined by commas, or patterns such as ``q1_*``.
    """

    def __init__(
        self,
        paths: Paths,
        *,
        weight: str | None = None,
        id: str | None = None,
        columns: Collection[str] | None = None,
        exclude: Collection[str] = (),
    ) -> None:
        self.paths = files.expand(paths)
        self._names_in = {path: files.column_names(path) for path in self.paths}
        self.names = list(dict.fromkeys(n for names in self._names_in.values() for n in names))
        self.weight = None if weight is None else find_column(weight, self.names, "--weight")
        self.id = None if id is None else find_column(id, self.names, "--id")
        chosen = self._matching(columns, "--columns") if columns else set(self.names)
        chosen -= self._matching(exclude, "--exclude")
        self.reserved = {name: AS_ASKED for name in self.names if name not in chosen}
        self.reserved |= {n: why for n, why in [(self.id, THE_ID), (self.weight, THE_WEIGHT)] if n}
        self._is_counting = False
        self._kept: list[Batch] | None = None
        self._origins: list[Origin] | None = None

    @cached_property
    def is_parquet(self) -> bool:
        return all(format_of(path) == "parquet" for path in self.paths)

    def all_have(self, name: str) -> bool:
        return all(name in names for names in self._names_in.values())

    def census(self, names: Sequence[str], as_categories: Collection[str]) -> Census:
        self._is_counting, self._kept = True, None
        try:
            return super().census(names, as_categories)
        finally:
            self._is_counting = False

    def code(self, coding: Coding, census: Census) -> Parts[CodedTable]:
        progress.report("Coding", 0.1)
        try:
            return super().code(coding, census)
        finally:
            self._kept = None

    def batches(self, names: Sequence[str]) -> Iterator[Batch]:
        if self._kept and self._kept[0].cells.keys() >= set(names):
            return (replace(b, cells={name: b.cells[name] for name in names}) for b in self._kept)
        if self._is_counting:
            return self._keeping(names)
        return (batch for batch, _ in self.read(names, with_ids=False))

    def read(self, names: Sequence[str], with_ids: bool = True) -> Iterator[tuple[Batch, Origin]]:
        """One pass over the files, which holds nothing but the batch in hand."""
        id_names = [self.id] if self.id and with_ids else []
        cell_names = list(dict.fromkeys([*names, *filter(None, [self.weight])]))
        self._require([*cell_names, *id_names])
        for path in self.paths:
            first_row = 0
            for table in files.batches(path, columns={*cell_names, *id_names}, verbatim=id_names):
                cells, weights = Frame(table).cells(cell_names), None
                if self.weight:
                    try:
                        weights = weights_in(cells[self.weight], self.weight, first_row)
                    except InputError as error:
                        raise InputError(f"{path}: {error}") from None
                batch = Batch({name: cells[name] for name in names}, table.num_rows, weights)
                origin = Origin(path, batch.n_rows, self._ids(table) if id_names else None)
                first_row += batch.n_rows
                del table
                yield batch, origin

    def origins(self) -> Iterator[Origin]:
        """Of all the rows, in order."""
        if self._origins is None:
            return (origin for _, origin in self.read([]))
        return iter(self._origins)

    def _keeping(self, names: Sequence[str]) -> Iterator[Batch]:
        """Keeps the cells and the ids for their next use, each for as long as they fit."""
        kept, origins, cell_bytes, id_bytes = [], [], 0, 0
        for batch, origin in self.read(names):
            cell_bytes += _size_of(batch)
            id_bytes += 0 if origin.ids is None else origin.ids.get_total_buffer_size()
            kept.append(batch)
            origins.append(origin)
            if cell_bytes + id_bytes > KEPT_BYTES:
                kept.clear()
            if id_bytes > KEPT_BYTES:
                origins.clear()
            yield batch
        self._kept, self._origins = kept or None, origins or None

    def _ids(self, table: pa.Table) -> pa.ChunkedArray:
        """In one type throughout: that of the Parquet files if they agree, or else text."""
        ids = table.column(self.id)
        try:
            return ids if ids.type == self._id_type else ids.cast(self._id_type)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            raise InputError(f"The id column {self.id!r} holds {ids.type}, not ids.") from None

    @cached_property
    def _id_type(self) -> pa.DataType:
        if self.is_parquet:
            from pyarrow.parquet import read_schema

            fields = [f for path in self.paths for f in read_schema(path) if f.name == self.id]
            kinds = {field.type for field in fields}
            if len(fields) == len(self.paths) and len(kinds) == 1:
                kind = kinds.pop()
                return kind.value_type if pa.types.is_dictionary(kind) else kind
        return pa.string()

    def _require(self, names: Sequence[str]) -> None:
        for path, present in self._names_in.items():
            if absent := sorted(set(names) - set(present)):
                listed = ", ".join(map(repr, absent[:10])) + ", ..." * (len(absent) > 10)
                way_out = " To do without, use --exclude." * self._is_counting
                raise InputError(f"{path} lacks columns that are needed: {listed}.{way_out}")

    def _matching(self, given: Collection[str], option: str) -> set[str]:
        found = set()
        for text in [given] if isinstance(given, str) else given:
            for pattern in [text] if text in self.names else map(str.strip, text.split(",")):
                is_name = pattern in self.names
                matches = [] if is_name else [n for n in self.names if fnmatchcase(n, pattern)]
                found.update(matches or [find_column(pattern, self.names, option)])
        return found


def _size_of(batch: Batch) -> int:
    columns = batch.cells.values()
    arrays = [batch.weights, *(c.indices for c in columns), *(c.numbers for c in columns)]
    n_labels = sum(len(cells.labels) for cells in columns)
    return sum(array.nbytes for array in arrays if array is not None) + _LABEL_BYTES * n_labels
