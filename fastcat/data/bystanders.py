"""Recognises columns that are not questions: identifiers, times, free text and survey weights."""

import re
from collections.abc import Collection

import numpy as np
from numpy import ndarray as Array

from fastcat.data.labels import Label

_ENOUGH_TO_TELL = 20  # Fewer distinct values may well be all different by chance.
_ID_NAME = re.compile(
    r"(^|[\W_])(id|uuid|serial|respondent|index|row|seqn|unnamed: 0)$|^id[\W_]|(case|resp|user)id$",
    re.IGNORECASE,
)
_CAMEL_ID_NAME = re.compile(r"[a-z](ID|Id)$")
_WEIGHT_NAME = re.compile(
    r"((survey|sampl(e|ing)|design|final|person|household|hh|case|post|pop|raked?|resp\w*|[apw])"
    r"[\W_]?)?(weights?|gewicht)([\W_]?(\d+|final|var))?"
    r"|(\w*_)?(wt|wgt|wght)(_\w*|\d+)?|wt(ss|svy|mec|int|fa)\w*|_?(\w*(wgt|wght)|(final|llcp|per|hh)wt)",
    re.IGNORECASE,
)
_CLOCK = r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?\s*([ap]\.?m\.?)?\s*(z|[a-z]{3,4})?\s*([+-][\d:]+)?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+(\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}}"
)
_TIME = re.compile(rf"([a-z]+,? )?({_DATE})([t, ]+{_CLOCK})?|\d\d?:\d\d:\d\d", re.IGNORECASE)

WEIGHT_NOTE = "looks like a survey weight: to use it as one, pass it as --weight"


def text_reason(name: str, texts: Collection[Label], n_filled: int) -> str:
    """Why a column with these distinct texts is not a question, or ""."""
    if texts and all(_TIME.fullmatch(str(text).strip()) for text in texts):
        return "a date or time"
    if len(texts) < _ENOUGH_TO_TELL:
        return ""
    variety = len(texts) / n_filled
    words = sum(len(str(text).split()) for text in texts) / len(texts)
    if words >= 3 and variety > 0.5:
        return "free text"
    if variety > 0.9 or (variety > 0.2 and _is_id_name(name)):
        return "an identifier" if words < 1.5 else "free text"
    return ""


def number_reason(name: str, sample: Array) -> str:
    """Why a named column with this sample of numbers, in row order, is not a question, or ""."""
    numbers = sample[~np.isnan(sample)]
    if len(numbers) and is_weight_name(name) and numbers.min() >= 0:
        low, high = np.quantile(numbers, [0.05, 0.95])
        is_body_weight = (
            name.lower() in ("weight", "gewicht") and low >= 20 and high <= 4 * low < 999
        )
        return "" if is_body_weight else WEIGHT_NOTE
    if len(numbers) < _ENOUGH_TO_TELL or (numbers % 1).any():
        return ""
    distinct = np.unique(numbers)
    if (
        len(distinct) > 0.2 * len(numbers)
        and len(distinct) >= _ENOUGH_TO_TELL
        and _is_id_name(name)
    ):
        return "an identifier"
    steps = np.diff(numbers)
    counts_rows = (steps > 0).all() and steps.std() < 2 * steps.mean() and len(numbers) >= 200
    if len(distinct) == len(numbers) and (np.ptp(distinct) < len(distinct) or counts_rows):
        return "an identifier"
    return ""


def is_weight_name(name: str) -> bool:
    return bool(_WEIGHT_NAME.fullmatch(name.strip()))


def _is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name) or _CAMEL_ID_NAME.search(name))
