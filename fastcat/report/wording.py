"""How questions, answers and figures are put to a reader."""

import math
import re
from collections.abc import Sequence

from fastcat.data.schema import Column
from fastcat.report.profiles import Profiles

NO_FIGURE = "\N{EN DASH}"
# Terminal controls, line breaks, marks that reverse what follows, and what UTF-8 cannot hold.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def plain(text: str, limit: int = 200) -> str:
    """One line of at most ``limit`` characters, none of them a control character.

    The middle is cut, because the items of a grid differ only in how they end.
    """
    text = _CONTROLS.sub(" ", text).strip()
    if len(text) <= limit:
        return text
    item, last_words = text.rpartition(" - ")[2], text[-(limit // 3) :].split(" ", 1)[-1]
    tail = f"- {item}" if len(item) < limit * 2 // 3 else last_words
    head = text[: limit - len(tail) - 4].rsplit(" ", 1)[0]
    return f"{head}... {tail}"


def quoted(name: str) -> str:
    """Set off from the sentence around it, if it is more than a word."""
    name = plain(name, 80)
    return f'"{name}"' if " " in name else name


def question_of(column: Column) -> str:
    return column.question or column.name


def title_of(profiles: Profiles, segment: int) -> str:
    return plain(profiles.names[segment], 60) or f"Segment {segment}"


def run_of(column: Column, start: int, stop: int) -> str:
    """The levels from ``start`` up to ``stop``, which are not all of them."""
    answers = column.answers
    first, last = answers[start], answers[stop - 1]
    is_bottom, is_top = start == 0, stop == len(answers)
    if column.kind == "numeric":
        low, high = first.partition(" to ")[0], last.rpartition(" to ")[2]
        if low == high:
            return low
        if is_top or is_bottom:
            return f"{low} or above" if is_top else f"{high} or below"
        return f"{low} to {high}"
    if stop - start == 1:
        return first
    if is_top and _is_band(first, last):
        return f"{first} or above"
    if is_bottom and _is_band(last, first):
        return f"{last} or below"
    if re.search(" (or|to) ", f"{first}|{last}"):
        first, last = f'"{first}"', f'"{last}"'
    return f"{first} {'or' if stop - start == 2 else 'to'} {last}"


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if math.isnan(share):
        return NO_FIGURE
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(texts: Sequence[str], most: int = 4) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    shown = [plain(text, 90) for text in texts[:most]]
    if len(texts) > most:
        shown.append(f"{len(texts) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _is_band(inner: str, outer: str) -> bool:
    """Whether these are amounts such as "65-69" and "80+", rather than words or rating points."""
    is_point = outer.lstrip("-").isdigit()
    return not is_point and all(re.search(r"\d", answer) for answer in (inner, outer))
