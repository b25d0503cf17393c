"""Writes a batch of cells into a coded table, matching columns by name and answers by label."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy import ndarray as Array

from fastcat.data import scales
from fastcat.data.cells import MAX_LEVELS, Cells, read_only
from fastcat.data.frames import Batch, columns_in_parallel
from fastcat.data.labels import Label, as_number, match_key
from fastcat.data.numbers import to_numbers
from fastcat.data.schema import NOT_TICKED, Column
from fastcat.data.table import CodedTable
from fastcat.errors import InputError
from fastcat_kernels import coding, packing, threads

Unseen = Counter[tuple[str, Label]]  # Cells skipped, by column and answer.

_LARGEST_NUMBER = 1e100  # Squares and their sums must stay finite.


def encode(batch: Batch, table: CodedTable, start: int = 0, weight_scale: float = 1.0) -> Unseen:
    """Fill the table's rows from ``start``. Answers that its columns lack are coded as blanks."""
    rows = slice(start, start + batch.n_rows)
    number_at = {name: at for at, name in enumerate(table.number_names)}

    def encode_group(group: int) -> Unseen:
        unseen = Unseen()
        for position in table.packing.groups[group]:
            column = table.columns[position]
            cells = batch.cells[column.source]
            if column.kind == "numeric":
                numbers = _checked_numbers(column, cells, unseen)
                indices, digits = _bin(column, cells, numbers)
                if column.name in number_at:
                    table.numbers[number_at[column.name], rows] = numbers
            else:
                indices, digits = _match(column, cells, unseen)
            values = (digits * table.packing.places[position][1]).astype(table.codes.dtype)
            packing.add_digits(table.codes[group, rows], read_only(indices), values)
        return unseen

    if batch.weights is not None:
        fixed = table.weights[rows]
        np.add(batch.weights * weight_scale, 0.5, out=fixed, casting="unsafe")
        np.maximum(fixed, batch.weights > 0, out=fixed)
    with columns_in_parallel(batch.n_rows):
        return sum(filter(None, threads.run(encode_group, range(len(table.codes)))), Unseen())


def _match(column: Column, cells: Cells, unseen: Unseen) -> tuple[Array, Array]:
    """The cells' indices, and the digit for each index from -1 on."""
    cells = _usable(column, cells.with_labels())
    assert cells.indices is not None
    blank = column.n_digits - 1
    empty = column.levels.index(NOT_TICKED) if column.tick_box else blank
    digits, find = np.full(len(cells.labels) + 1, empty), _digit_finder(column)
    for index, label, count in cells.present:
        digit = find(label)
        if digit is None and not _is_bare_na(label, cells):
            unseen[column.name, label] += count
            digit = blank
        digits[index + 1] = empty if digit is None else digit
    return cells.indices, digits


@lru_cache(maxsize=256)
def _digit_finder(column: Column) -> Callable[[Label], int | None]:
    answers = list(enumerate(column.levels + column.missing))[
        len(column.levels) * bool(column.choice) :
    ]
    exact = {label: digit for digit, label in answers}
    loose: dict[Label, int] = {}

    def find(label: Label) -> int | None:
        if label in exact:
            return exact[label]
        if not loose:
            loose.update({match_key(answer): digit for digit, answer in reversed(answers)})
        digit = loose.get(match_key(label))
        if digit is None and (choice := column.choice):
            ticked = scales.options_in(str(label), choice.separator, choice.options)
            return int(choice.option in ticked) if ticked else None
        return digit

    return find


def _checked_numbers(column: Column, cells: Cells, unseen: Unseen) -> Array:
    if _usable(column, cells).indices is not None:
        known = set(map(match_key, column.missing + column.ranks))
        for _, label, count in cells.present:
            is_number = not column.ranks and as_number(label) is not None
            if not (is_number or match_key(label) in known or _is_bare_na(label, cells)):
                unseen[column.name, label] += count
    numbers = read_only(to_numbers(cells, column.missing, column.ranks))
    largest = max(np.fmax.reduce(numbers, initial=0), -np.fmin.reduce(numbers, initial=0))
    if largest > _LARGEST_NUMBER:
        raise InputError(f"Column {column.name!r} holds an infinite or huge number ({largest}).")
    return numbers


def _bin(column: Column, cells: Cells, numbers: Array) -> tuple[Array, Array]:
    edges = np.ravel(column.bins)
    indices = np.empty(len(numbers), np.int8)
    coding.bin_numbers(numbers, edges[1:-1:2] / 2 + edges[2::2] / 2, indices)
    for digit, code in enumerate(column.missing, len(column.levels)):
        if cells.indices is None:
            indices[cells.numbers == as_number(code)] = digit
        else:
            spellings = [at for at, x, _ in cells.present if match_key(x) == match_key(code)]
            indices[np.isin(cells.indices, spellings)] = digit
    return indices, np.arange(-1, column.n_digits) % column.n_digits


def _usable(column: Column, cells: Cells) -> Cells:
    if cells.indices is None and cells.numbers is None:
        found = "dates or times" if cells.form == "time" else f"over {MAX_LEVELS:,} different texts"
        raise InputError(f"Column {column.source!r} should be {column.kind}, but holds {found}.")
    return cells


def _is_bare_na(label: Label, cells: Cells) -> bool:
    return label == "NA" and cells.hints.is_text
