"""Starting and ending the process take longer than most fits, so both are trimmed."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def short_lived() -> Iterator[None]:
    # Idle BLAS threads spin, and take cores from the imports and the kernels.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many lasting objects, which the collector would visit again and again.
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.freeze()


def load_kernels_directly() -> None:
    """Before it opens a cached kernel, Numba imports all that it can compile, and SciPy too.

    Machine code needs only Numba's runtime; the compiler imports the rest itself if it has to run.
    """
    from numba.core.caching import Cache
    from numba.core.runtime import rtsys

    def load_overload(cache: Any, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)

    if hasattr(Cache, "_load_overload") and hasattr(Cache, "_guard_against_spurious_io_errors"):
        Cache.load_overload = load_overload


def limit_readers(jobs: int | None) -> None:
    """Arrow has threads of its own."""
    import pyarrow as pa

    if jobs:
        pa.set_cpu_count(min(jobs, pa.cpu_count()))
