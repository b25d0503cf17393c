"""Numbers as people write them: 3,5 and 1.234,5 and $1,200."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

import pyarrow as pa

_UNIT = "[$€£%]"
_GAP = "[ \u00a0\u202f'\u2019]"
_OTHER_MARK = {".": ",", ",": "."}
# Written for both Python's and Arrow's regular expressions.
_PATTERNS = {
    mark: (
        rf"^[-+]?(?:{_UNIT} ?-?)?"
        rf"(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:(?:[{other}]|{_GAP})[0-9]{{3}})+)(?:[{mark}][0-9]+)?"
        rf"|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?(?:{_GAP}?{_UNIT})?$"
    )
    for mark, other in _OTHER_MARK.items()
}
_with_point = re.compile(_PATTERNS["."]).match
_with_comma = re.compile(_PATTERNS[","]).match
_is_code_list = re.compile(r"[1-9]\d?(?:,[1-9]\d?)+").fullmatch


def is_number(cell: str) -> bool:
    return bool(_with_point(cell) or _with_comma(cell))


def is_ambiguous(cell: str) -> bool:
    """Whether the value depends on the decimal mark, as that of 1.234 does."""
    return ("." in cell or "," in cell) and bool(_with_point(cell) and _with_comma(cell))


def holds_numbers(labels: Collection[str]) -> bool:
    """Whether distinct cells are numbers, words such as "DK" aside: not ranges, not code lists."""
    numbers = [label for label in labels if is_number(label)]
    with_digits = sum(any(map(str.isdigit, label)) for label in labels)
    return 2 * len(numbers) > with_digits and not _lists_codes(labels)


def column_mark(labels: Collection[str]) -> str | None:
    """The decimal mark that most of a numeric column's telling cells have, if any do."""
    lead = sum(bool(_with_point(label)) - bool(_with_comma(label)) for label in labels)
    return None if not lead else "." if lead > 0 else ","


def file_mark(rows: Sequence[Sequence[str]]) -> str | None:
    """The decimal mark on which all numeric columns agree, if any has one."""
    marks = set()
    for cells in zip_longest(*rows, fillvalue=""):
        labels = set(cells)
        if re.search(r"[.,]\d", " ".join(labels)) and holds_numbers(labels):
            marks.add(column_mark(labels))
    marks.discard(None)
    return marks.pop() if len(marks) == 1 else None


def respell(cells: pa.Array, mark: str) -> pa.Array:
    """Numbers in their plain spelling, 1234.5; other cells as they are."""
    import pyarrow.compute as pc  # Slow to import, and reading Parquet does without.

    plain = cells
    for each in (_OTHER_MARK[mark], mark):  # The column's own mark has the last word.
        fits = pc.match_substring_regex(cells, _PATTERNS[each])
        bare = pc.replace_substring_regex(cells, rf"[^-0-9eE{each}]", "")
        plain = pc.if_else(fits, pc.replace_substring(bare, ",", "."), plain)
    return plain


def _lists_codes(labels: Collection[str]) -> bool:
    """Whether commas part the codes of ticked options, as in 1,3 beside 1 and 3."""
    lists = [[int(code) for code in label.split(",")] for label in labels if _is_code_list(label)]
    if not lists or len(lists) < sum("," in label for label in labels):
        return False
    if any(len(codes) > 2 for codes in lists):
        return True
    # Halves always end in 5, and tenths do not always exceed the whole number before them.
    return len({last for _, last in lists}) > 1 and all(
        first < last and str(last) in labels for first, last in lists
    )
