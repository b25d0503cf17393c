"""The one place that says how kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from uuid import uuid4

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: it breaks isnan and reorders sums. Without the GIL, threads share out the rows.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function, **options: bool) -> Function:
    """Compile a function that Python calls, on first use, and cache it on disk."""
    # Numba's cache watches only the kernel's own file, so the name carries the others.
    function.__qualname__ += f"_{_digest_of_sources()}"
    try:
        compiled = numba.njit(cache=True, **_OPTIONS, **options)(function)
    except RuntimeError:  # No cache folder is writable.
        return cast(Function, numba.njit(**_OPTIONS, **options)(function))
    # Numba numbers a kernel's files without a lock, so two processes that save different
    # signatures at once can leave one with the other's code, for good.
    with suppress(AttributeError):
        files = compiled._cache._cache_file
        files._data_name = lambda _: files._data_name_pattern.format(number=uuid4().time_low)
    return cast(Function, compiled)


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, so that neither it nor its helpers count references.

    Those counts are atomic, and cost more than the arithmetic wherever a helper runs once a row.
    """
    return kernel(function, _nrt=False)


def inline(function: Function) -> Function:
    """Compile a helper that only kernels call, into the body of each caller."""
    compile_ = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compile_(function))


@cache
def _digest_of_sources() -> str:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:8]
