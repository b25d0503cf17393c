"""Survey files as they come, read into Arrow tables."""

import glob
from collections.abc import Collection, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from fastcat.data.hints import Hints
from fastcat.errors import InputError


def expand(paths) -> list[Path]:
    found = []
    for path in [paths] if isinstance(paths, str | Path) else paths:
        pattern = f"{path}/*" if Path(path).is_dir() else str(path)
        if not (matches := sorted(glob.glob(pattern))):
            raise InputError(f"{path}: no such file")
        found += map(Path, matches)
    return found


def batches(
    path: Path, *, columns: Collection[str] | None = None, verbatim: Collection[str] = ()
) -> Iterator[pa.Table]:
    if path.suffix == ".parquet":
        schema = pyarrow.parquet.read_schema(path)
        text = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
        table = pyarrow.parquet.ParquetFile(path, read_dictionary=text).read()
    else:
        options = pyarrow.csv.ConvertOptions(
            auto_dict_encode=True, column_types=dict.fromkeys(verbatim, pa.string())
        )
        table = pyarrow.csv.read_csv(path, convert_options=options)
        text = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    fields = [Hints(is_text=True).attach(f) if f.name in text else f for f in table.schema]
    table = pa.Table.from_arrays(table.columns, schema=pa.schema(fields))
    yield table.select([name for name in table.column_names if columns is None or name in columns])


def column_names(path: Path) -> list[str]:
    return next(batches(path)).column_names


def read(paths) -> pa.Table:
    tables = [table for path in expand(paths) for table in batches(path)]
    return pa.concat_tables(tables, promote_options="permissive")
