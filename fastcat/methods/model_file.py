"""The model file: JSON with a format version, never a pickle. docs/reference.md has its layout."""

import hashlib
import json
import math
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from numpy import ndarray as Array

from fastcat.data.schema import Column
from fastcat.errors import InputError

VERSION = 1


class Stored(msgspec.Struct, forbid_unknown_fields=True):
    """An array. JSON has no NaN, so null stands for it."""

    dtype: Literal["bool", "int8", "uint8", "uint16", "int32", "int64", "float32", "float64"]
    shape: tuple[int, ...]
    values: list[bool | int | float | None]

    @classmethod
    def of(cls, value: Any) -> "Stored":
        array = np.asarray(value)
        return cls(array.dtype.name, array.shape, array.ravel().tolist())  # type: ignore[arg-type]

    def array(self) -> Array:
        return np.array(self.values, self.dtype).reshape(self.shape)


class Model(msgspec.Struct, forbid_unknown_fields=True):
    method: str
    params: dict[str, Any]
    schema: tuple[Column, ...]
    has_names: bool
    columns: tuple[Column, ...]  # Those of the features.
    numbers: tuple[Column, ...]
    arrays: dict[str, dict[str, Stored]]  # By part of the model, then by name.
    comparison: dict[str, Any] | None = None  # The comparison of k that chose this model.


class _Envelope(msgspec.Struct):
    format: Literal["fastcat-model"]
    version: int
    names: tuple[str, ...] = ()  # Outside the checksum, so that they can be edited by hand.
    checksum: str = ""
    model: Any = None


def dumps(model: Model, names: tuple[str, ...]) -> bytes:
    content = msgspec.json.decode(msgspec.json.encode(model))
    return msgspec.json.encode(
        _Envelope("fastcat-model", VERSION, names, _checksum(content), content)
    )


def read(path: str | PathLike[str]) -> tuple[Model, tuple[str, ...]]:
    try:
        envelope = msgspec.json.decode(Path(path).read_bytes(), type=_Envelope)
        if envelope.version != VERSION:
            raise InputError(
                f"{path} has format version {envelope.version}, and this fastcat reads up to "
                f"{VERSION}: upgrade it."
            )
        if envelope.checksum != _checksum(envelope.model):
            raise InputError(f"{path} was changed or damaged after it was saved: fit it again.")
        return msgspec.convert(envelope.model, Model), envelope.names
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is not a whole fastcat model file: {error}") from None


def plain(value: Any) -> Any:
    """A parameter as JSON can hold it. Functions and generators, which it cannot, become None."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and math.isinf(value):
        return {"$float": str(value)}
    if isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return {"$pairs": [[plain(key), plain(item)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return plain(np.asarray(value, object).tolist()) if hasattr(value, "__array__") else None


def restored(value: Any) -> Any:
    if isinstance(value, dict):
        if "$float" in value:
            return float(value["$float"])
        return {key: restored(item) for key, item in value["$pairs"]}
    return [restored(item) for item in value] if isinstance(value, list) else value


def expect_shape(array: Array, *shape: int) -> Array:
    """Kernels do not check bounds, so whatever they index by is checked on load."""
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"an array has shape {array.shape} or gaps, where {shape} was expected")
    return array


def _checksum(content: Any) -> str:
    """Of the values, so that indenting the file or sorting its keys does no harm."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
