"""Survey files as they come, read into Arrow tables whose fields carry ``Hints``."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pyarrow as pa

from fastcat.data.files.paths import Paths, expand, format_of
from fastcat.data.files.tables import concatenate
from fastcat.errors import InputError

__all__ = ["batches", "column_names", "expand", "read"]


def read(
    paths: Paths, *, columns: Collection[str] | None = None, verbatim: Collection[str] = ()
) -> pa.Table:
    """Read survey files into one Arrow table, with their labels and missing codes.

    Parameters
    ----------
    paths : path or sequence of paths
        Files, folders or globs: CSV, Parquet, Excel, SPSS or Stata. Columns are matched by name;
        one that a file lacks is blank for that file's rows.
    columns : collection of str, optional
        The columns to read; all by default.
    verbatim : collection of str
        Columns to keep as written, such as identifiers with leading zeros.
    """
    table = concatenate(
        [t for path in expand(paths) for t in batches(path, columns=columns, verbatim=verbatim)]
    )
    for name in [*(columns or ()), *verbatim]:
        if name not in table.schema.names:
            raise InputError(f"there is no column {name!r} to read")
    return table


def batches(
    path: Path, *, columns: Collection[str] | None = None, verbatim: Collection[str] = ()
) -> Iterator[pa.Table]:
    """A file's rows in order, in one or more tables of up to about a million rows.

    The tables have the same names, but a column's type and dictionary may differ between them.
    Names that the file lacks are passed over, and the rows do not depend on ``columns``.
    """
    with _reader(path) as reader:
        yield from reader.batches(path, columns, verbatim)


def column_names(path: Path) -> list[str]:
    """The names that ``batches`` gives a file's columns."""
    with _reader(path) as reader:
        return reader.column_names(path)


@contextmanager
def _reader(path: Path) -> Iterator[ModuleType]:
    """The module for a file's format, imported late. Faults in its use name the file."""
    try:
        yield import_module(f"{__name__}.{format_of(path)}")
    except ModuleNotFoundError as error:
        raise InputError(
            f"{path}: reading it needs the package {error.name}, part of fastcat's extra 'files'"
        ) from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
