"""The profiles as files for a spreadsheet."""

import csv
import re
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fastcat import atomic
from fastcat.errors import InputError
from fastcat.report.profiles import Line, Profiles, digits_of
from fastcat.report.wording import question_of

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20].|[\t\r]", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-](\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*", re.ASCII)
_SHEET_ROWS = 1_048_576
_HEAD_ROWS = 4  # Of the crosstab: names and three sizes.
_HEAD = {"bold": True, "text_wrap": True, "font_color": "white", "bg_color": "#1D3445"}


def as_text(cell: str) -> str:
    """With an apostrophe before it, if a spreadsheet would run this cell of a CSV as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def write_profiles_csv(profiles: Profiles, path: str | PathLike[str]) -> None:
    """The tidy table, in UTF-8."""
    safe = cache(as_text)
    with (
        atomic.staging() as stage,
        stage(Path(path)).open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(Line._fields)
        writer.writerows(
            (
                *(line.cluster, safe(line.segment), safe(line.column), safe(line.answer)),
                *(line.status, line.role, f"{line.weight:.10g}"),
                *(f"{line.share:.6g}", f"{line.overall:.6g}", f"{line.lift:.6g}"),
            )
            for line in profiles.lines()
        )


def write_profiles_excel(profiles: Profiles, path: str | PathLike[str]) -> None:
    """A workbook with a crosstab to read and the tidy table to pivot."""
    try:
        from xlsxwriter import Workbook
    except ModuleNotFoundError as error:
        raise InputError(
            f"{path}: writing it needs the package xlsxwriter, part of fastcat's extra 'files'"
        ) from error
    n_lines = len(profiles.sizes) * np.count_nonzero(profiles.counts.any(axis=0))
    if n_lines + _HEAD_ROWS > _SHEET_ROWS:
        raise InputError(
            f"{path}: the profiles have {n_lines:,} lines, more than a sheet holds: write CSV."
        )
    options = {"constant_memory": True}
    with (
        atomic.staging() as stage,
        stage(Path(path)).open("wb") as file,
        Workbook(file, options) as book,
    ):
        _write_crosstab(book, profiles)
        _write_tidy(book, profiles)


def _write_crosstab(book: Any, profiles: Profiles) -> None:
    sheet, last = _add_sheet(book, "Crosstab"), len(profiles.sizes) + 2
    share, count = (book.add_format({"num_format": form}) for form in ("0%", "#,##0"))
    first_share = book.add_format({"num_format": "0%", "top": 1})
    first_text = book.add_format({"top": 1})
    sheet.set_column(0, 1, 36)
    sheet.set_column(2, last, 13)
    sheet.freeze_panes(1, 3)
    sheet.write_row(0, 0, ["Question", "Answer", "Total", *profiles.titles], book.add_format(_HEAD))
    sizes = [
        ("Share", 1, profiles.shares, share),
        ("Respondents", profiles.rows.sum(), profiles.rows, count),
        ("Effective n", profiles.effective_of(), profiles.effective, count),
    ]
    for row, (name, total, values, form) in enumerate(sizes, 1):
        sheet.write_row(row, 0, ["Size", name, total, *values.tolist()], form)

    row, totals = _HEAD_ROWS, profiles.counts.sum(axis=0)
    shares = np.array([profiles.shares_of(counts) for counts in (totals, *profiles.counts)])
    for column, start in zip(profiles.columns, profiles.starts.tolist(), strict=False):
        first = row
        for digit, (answer, status) in enumerate(digits_of(column), start):
            if totals[digit]:
                texts = [question_of(column), answer + " (off the scale)" * (status == "off-scale")]
                sheet.write_row(row, 0, texts, first_text if row == first else None)
                sheet.write_row(row, 2, shares[:, digit], first_share if row == first else share)
                row += 1
    for sign, colour in ((1, "#BFDCEC"), (-1, "#F8D9C0")):
        rule = f"={sign}*(D{_HEAD_ROWS + 1}-$C{_HEAD_ROWS + 1})>=0.1"
        shade = book.add_format({"bg_color": colour})
        sheet.conditional_format(
            _HEAD_ROWS, 3, row - 1, last, {"type": "formula", "criteria": rule, "format": shade}
        )


def _write_tidy(book: Any, profiles: Profiles) -> None:
    sheet, row = _add_sheet(book, "Tidy"), 0
    sheet.set_column(1, 3, 28)
    sheet.set_column(6, 9, 12, book.add_format({"num_format": "#,##0.000"}))
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, Line._fields, book.add_format(_HEAD))
    for row, line in enumerate(profiles.lines(), 1):
        sheet.write_row(row, 0, line)
    sheet.autofilter(0, 0, row, len(Line._fields) - 1)


def _add_sheet(book: Any, name: str) -> Any:
    sheet = book.add_worksheet(name)
    # Left to itself, ``write`` makes formulas and links of the texts that look like them.
    sheet.add_write_handler(str, type(sheet).write_string)
    return sheet
