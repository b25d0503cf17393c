"""Jobs that are a whole Python process, from its start to its exit."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.jobs import Task

STATUS = Path("/proc/self/status")

# The kernel's own count of a child's peak includes its parent's, so the child reports it.
_LEAVE_STATUS = f"""import atexit
atexit.register(lambda: open("status", "w").write(open("{STATUS}").read()))
"""

_TWO_FITS = """
import json, time
from numba.core.event import install_recorder
{setup}
def timed():
    started = time.perf_counter()
    {fit}
    return time.perf_counter() - started
with install_recorder("numba:compile") as recorder:
    first = timed()
print(json.dumps([first - timed(), sum(event.is_start for _, event in recorder.buffer)]))
"""


def python(code: str, *arguments: Any, **environment: str) -> str:
    """Run the code, and return what it printed."""
    command = [sys.executable, "-P", "-c", _LEAVE_STATUS * STATUS.exists() + code]
    done = subprocess.run(
        [*command, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def last_peak() -> dict[str, float]:
    """The peak memory of the last process run, its imports and input included."""
    return {"peak MB": megabytes(Path("status").read_text(), "VmHWM")} if STATUS.exists() else {}


def megabytes(status: str, name: str) -> float:
    return int(re.findall(rf"{name}:\s*(\d+) kB", status)[0]) * 1024 / 1e6


def compilation(setup: str, fit: str) -> Task:
    """How much longer the first fit takes on an empty cache, and what the next process compiles."""
    code = _TWO_FITS.format(setup=setup, fit=fit)

    def run(seed: int) -> dict[str, float]:
        with tempfile.TemporaryDirectory() as cache:
            seconds, _ = json.loads(python(code, NUMBA_CACHE_DIR=cache))
            _, compiled = json.loads(python(code, NUMBA_CACHE_DIR=cache))
        return {"seconds": seconds, "compiled again": compiled}

    return Task(run, dict)
