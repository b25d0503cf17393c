"""The table that compares numbers of segments, as text for the terminal and for the page."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastcat.report.wording import NO_FIGURE

_COLUMNS = {  # Each one's heading and format, after k and the objective.
    "explained": ("explained", ".3f"),
    "silhouette": ("silhouette", ".3f"),
    "cum": ("CUM", ".3f"),
    "stability": ("stability", ".2f"),
    "smallest_share": ("smallest", ".1%"),
}


def figures(
    rows: Sequence[Mapping[str, Any]], objective_name: str
) -> tuple[list[str], dict[int, list[str]]]:
    """The headings, and the figures of each k."""
    is_large = any(abs(row["objective"] or 0) >= 1000 for row in rows)
    columns = {"objective": (objective_name, ",.0f" if is_large else "#.4g")} | _COLUMNS

    def figure(value: float | None, form: str) -> str:
        return NO_FIGURE if value is None else format(value, form)

    return [heading for heading, _ in columns.values()], {
        row["k"]: [figure(row[key], form) for key, (_, form) in columns.items()] for row in rows
    }
