"""The one place that says how kernels are compiled and cached."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: it breaks isnan and reorders sums. Without the GIL, threads share out the rows.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function, **options: bool) -> Function:
    """Compile a function that Python calls, on first use, and cache it on disk."""
    # Numba's cache watches only the kernel's own file, so the name carries the others.
    function.__qualname__ += f"_{_digest_of_imports(function.__module__)}"
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS, **options)(function))
    except RuntimeError:  # No cache folder is writable.
        return cast(Function, numba.njit(**_OPTIONS, **options)(function))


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
def _digest_of_imports(module_name: str) -> str:
    """A digest of the kernel modules that this one imports, directly or not."""
    digest = hashlib.sha256()
    homes = {
        value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))
        for value in vars(sys.modules[module_name]).values()
    }
    for home in sorted(homes - {module_name}):
        if home.startswith(f"{__package__}."):
            digest.update(Path(str(sys.modules[home].__file__)).read_bytes())
            digest.update(_digest_of_imports(home).encode())
    return digest.hexdigest()[:8]
