"""Results that are a short list of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa


@dataclass(repr=False, eq=False)
class Tabular:
    rows: list[dict[str, Any]]

    @cached_property
    def table(self) -> pa.Table:
        """The rows in Arrow. Built on first use, because that imports pandas if it is there."""
        return pa.Table.from_pylist(self.rows)

    def __repr__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        raise NotImplementedError


def aligned(lines: Sequence[Sequence[str]]) -> str:
    """Cells in columns: the first to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in lines
    )
