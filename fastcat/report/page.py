"""The report: one self-contained HTML page."""

from collections.abc import Mapping
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from fastcat import atomic
from fastcat.data.schema import Schema
from fastcat.report.profiles import Profiles
from fastcat.report.summary import summarize


class Report:
    """Shows inline in a notebook, and saves as one file that works offline."""

    def __init__(
        self,
        profiles: Profiles,
        schema: Schema,
        facts: Mapping[str, str],
        comparison: Mapping[str, Any] | None = None,
    ) -> None:
        self._profiles, self._schema = profiles, schema
        self._facts, self._comparison = facts, comparison

    @cached_property
    def html(self) -> str:
        return (
            f'<!doctype html><meta charset="utf-8"><pre>{escape(summarize(self._profiles))}</pre>'
        )

    def save(self, path: str | PathLike[str]) -> None:
        with atomic.staging() as stage:
            stage(Path(path)).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        """In a frame of its own, so that neither its styles nor the notebook's cross over."""
        style = "width:100%;height:720px;border:1px solid #d9dee3"
        return f'<iframe title="Segments" style="{style}" srcdoc="{escape(self.html)}"></iframe>'
