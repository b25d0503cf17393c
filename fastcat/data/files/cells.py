"""From the cells below a header to named columns of numbers or text, with blanks as nulls."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from fastcat.data.files import arrays, numbers, zeros
from fastcat.data.files.header import Field, Header
from fastcat.data.files.tables import TEXT, table_of
from fastcat.errors import FastcatWarning, InputError

MAX_LABELS = 1024  # Text with more distinct cells in one piece stays plain.
_SAMPLE_CELLS = 128

_ERRORS = ("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!")
_BLANKS = frozenset(["", *_ERRORS])
_NUMERIC_BLANKS = _BLANKS | {"NA", "NaN", "nan", "NULL", "null", ".", r"\N"}
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_INTEGER = re.compile(r"-?[0-9]+")


@dataclass
class Tidier:
    """Tidies the consecutive parts of one file, remembering the decimal marks it has seen."""

    path: Path
    header: Header
    file_mark: str | None
    columns: Collection[str] | None
    verbatim: Collection[str]
    _marks: dict[str, str] = field(default_factory=dict)

    def tidy(self, parts: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """Each part waits for the next one with rows: only the file's last row can be totals."""
        held: list[pa.Array] = []
        for part in parts:
            cells = without_empty_rows([column.combine_chunks() for column in part.columns])
            if held and len(held[0]):
                if not len(cells[0]):
                    continue
                yield self._table(held)
            held = cells
        if _ends_in_totals(held):
            self._warn("a row of totals is left out")
            held = [_encoded_anew(column[:-1]) for column in held]
        yield self._table(held)

    def _table(self, cells: list[pa.Array]) -> pa.Table:
        for position in set(range(len(cells))) - {c.position for c in self.header.columns}:
            if _blanks(cells[position]).false_count:
                self._warn(f"column {position + 1} is left out: it has no name and starts empty")
        fields, typed = [], []
        for column in self.header.columns:
            if self.columns is None or column.name in self.columns:
                typed.append(self._typed(cells[column.position], column))
                hints = column.hints
                if _is_text(typed[-1]):
                    hints = msgspec.structs.replace(hints, is_text=True, na_is_blank=True)
                fields.append(hints.attach(pa.field(column.name, typed[-1].type)))
        return table_of(fields, typed, len(cells[0]))

    def _typed(self, cells: pa.Array, column: Field) -> pa.Array:
        if column.name in self.verbatim or not _is_text(cells):
            return cells
        if cells.type != TEXT:
            sample = cells.drop_null()[:MAX_LABELS].unique()[:_SAMPLE_CELLS]
            return self._tidied(cells, sample.to_pylist(), column.name)
        labels = cells.dictionary
        tidied = self._tidied(labels, labels.to_pylist(), column.name)
        if tidied is labels:
            return cells
        return (tidied.dictionary_encode() if _is_text(tidied) else tidied).take(cells.indices)

    def _tidied(self, cells: pa.Array, sample: list[str], name: str) -> pa.Array:
        """Text as numbers if it all is; ``cells`` itself if the sample shows nothing to do."""
        labels = {label.strip() for label in sample}
        is_numeric = numbers.holds_numbers(labels)
        if not is_numeric and labels == set(sample) - _BLANKS:
            return cells
        cells = pc.utf8_trim_whitespace(cells)
        blanks = _NUMERIC_BLANKS if is_numeric else _BLANKS
        if not labels.isdisjoint(blanks) or len(sample) < len(cells):
            is_blank = pc.is_in(cells, arrays.strings(list(blanks)))
            cells = pc.if_else(is_blank, arrays.null(cells.type), cells)
        if not is_numeric or zeros.count_in_cells(cells):
            return cells
        labels -= blanks
        are_whole = all(_INTEGER.fullmatch(label) for label in labels if numbers.is_number(label))
        if are_whole and (whole := _cast(cells, pa.int64())) is not None:
            return whole
        if not are_whole or len(sample) < len(cells):
            mark = self._decimal_mark(labels, name)
            with_points = pc.replace_substring(cells, ",", ".") if mark == "," else cells
            is_grouped = mark == "," and pc.match_substring(cells, ".").true_count
            if not is_grouped and (plain := _cast(with_points, pa.float64())) is not None:
                return plain
            cells = numbers.respell(cells, mark)
        return next((c for kind in (pa.int64(), pa.float64()) if (c := _cast(cells, kind))), cells)

    def _decimal_mark(self, labels: set[str], name: str) -> str:
        if mark := numbers.column_mark(labels):
            self._marks[name] = mark
        elsewhere = set(self._marks.values())
        mark = self._marks.get(name) or self.file_mark
        if mark or len(elsewhere) == 1:
            return mark or elsewhere.pop()
        doubtful = sorted(filter(numbers.is_ambiguous, labels))
        if not doubtful:
            return "."
        if len(doubtful) < sum(map(numbers.is_number, labels)):
            raise InputError(
                f"column {name!r} has {doubtful[0]}, and nothing in the file shows whether that "
                "marks decimals or thousands; save the numbers without thousands separators "
                "and with other than three decimals"
            )
        # Either reading gives the same numbers but for a factor of 1,000.
        return "," if "," in doubtful[0] else "."

    def _warn(self, message: str) -> None:
        warnings.warn(f"{self.path}: {message}", FastcatWarning, stacklevel=2)


def _is_text(cells: pa.Array) -> bool:
    return cells.type in (TEXT, pa.string())


def _cast(cells: pa.Array, kind: pa.DataType) -> pa.Array | None:
    try:
        cells[:_SAMPLE_CELLS].cast(kind)  # Arrow goes on after a failure, and slowly.
        return cells.cast(kind)
    except pa.ArrowInvalid:
        return None


def _encoded_anew(cells: pa.Array) -> pa.Array:
    return cells.dictionary_decode().dictionary_encode() if cells.type == TEXT else cells


def _blanks(cells: pa.Array) -> pa.Array:
    if cells.type == TEXT:
        return pc.or_kleene(cells.is_null(), _blanks(cells.dictionary).take(cells.indices))
    if _is_text(cells):
        return pc.or_kleene(cells.is_null(), pc.utf8_is_space(cells))
    return cells.is_null()


def without_empty_rows(columns: list[pa.Array]) -> list[pa.Array]:
    empty = None
    for cells in columns:
        empty = _blanks(cells) if empty is None else pc.and_(empty, _blanks(cells))
        if not empty.true_count:
            return columns
    filled = pc.invert(empty)
    return [cells.filter(filled) for cells in columns]


def _ends_in_totals(columns: list[pa.Array]) -> bool:
    """Whether the last row says "Total" and holds only numbers, some the sum of their column."""
    if len(columns[0]) < 3 or not _is_text(columns[0]):
        return False
    if not _TOTAL.fullmatch((columns[0][-1].as_py() or "").strip()):
        return False
    rest = [cells for cells in columns[1:] if cells[-1].is_valid]
    if any(_is_text(cells) and not numbers.is_number(cells[-1].as_py()) for cells in rest):
        return False
    for cells in rest:
        if not pa.types.is_temporal(cells.type) and (values := _cast(cells, pa.float64())):
            # At least the sum: earlier parts of the file count towards it too.
            above = pc.sum(values[:-1], min_count=0).as_py()
            if above > 0 and values[-1].as_py() >= 0.999 * above:
                return True
    return False
