"""Finds columns that only repeat another: copies, regroupings, bands of a number, and dummies."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from numpy import ndarray as Array

from fastcat.data.cells import Cells
from fastcat.data.census import Census
from fastcat.data.labels import match_key
from fastcat.data.numbers import to_numbers
from fastcat.data.schema import Column

_ROWS = 4096
_SCREEN = 96  # Rows that rule out nearly every pair.
_EVIDENCE = 20  # Exceptions that chance would have brought, where none was seen.
_FEWEST_KEPT = 3  # With fewer columns left, the repeats are all the structure there is.


def find_recodes(
    columns: Sequence[Column], census: Census, candidates: Collection[str]
) -> dict[str, str]:
    """For each candidate that is a function of another column, the name of that column."""
    if len(columns) <= _FEWEST_KEPT:
        return {}
    values = np.array([_values(column, census) for column in columns])
    values[np.isnan(values)] = np.inf  # A blank is a value like any other here.
    is_open = np.array(
        [column.name in candidates and column.kind != "numeric" for column in columns]
    )
    found: dict[str, str] = {}
    for at, column in enumerate(columns):
        if column.name in found:
            continue
        order = np.argsort(values[at, :_SCREEN], kind="stable")
        screened = values[:, order]
        is_repeat = screened[at, 1:] == screened[at, :-1]
        changes = screened[:, 1:] != screened[:, :-1]
        survives = ~(changes & is_repeat).any(axis=1) & is_open
        if column.kind == "numeric":
            survives &= changes.sum(axis=1) <= [other.n_digits for other in columns]
        for other in np.flatnonzero(survives):
            if other != at and _determines(values[at], values[other], column.kind == "numeric"):
                found[columns[other].name], is_open[other] = column.name, False
    return found if len(columns) - len(found) >= _FEWEST_KEPT else {}


def _values(column: Column, census: Census) -> Array:
    def head(cells: Cells, convert: object) -> Array:
        return convert(cells.take(slice(_ROWS)))  # type: ignore[operator]

    keys: dict[object, int] = {}

    def identities(cells: Cells) -> Array:
        cells = cells.with_labels()
        table = np.full(len(cells.labels) + 1, np.nan)
        for index, label, _ in cells.present:
            table[index] = keys.setdefault(match_key(label), len(keys))
        return table[cells.indices]

    is_number = column.kind == "numeric" and not column.ranks
    convert = partial(head, convert=to_numbers if is_number else identities)
    return census.sampled(column.name, convert)[:_ROWS]


def _determines(source: Array, target: Array, by_bands: bool) -> bool:
    answers, counts = np.unique(target, return_counts=True)
    order = np.argsort(source, kind="stable")
    is_repeat = source[order][1:] == source[order][:-1]
    changes = target[order][1:] != target[order][:-1]
    if (changes & is_repeat).any() or (by_bands and changes.sum() > len(answers)):
        return False
    # Only answers are evidence: two columns that are blank together share just a skip pattern.
    answered = counts[np.isfinite(answers)]
    disagreement = 1 - ((answered / max(answered.sum(), 1)) ** 2).sum()
    trials = np.isfinite(target[order][1:]) & (True if by_bands else is_repeat)
    return bool(trials.sum() * disagreement >= _EVIDENCE)
