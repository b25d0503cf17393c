"""Results that are a short list of rows."""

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
