"""Outputs appear by rename, so that a failed or interrupted run leaves earlier ones whole."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staging() -> Iterator[Callable[[Path], Path]]:
    """Gives a function from a file's path to where it should be written for now.

    The files take their places only once the block has written them all.
    """
    drafts: dict[Path, Path] = {}

    def stage(path: Path) -> Path:
        drafts[path] = path.with_name(f".{path.stem}.{os.urandom(4).hex()}{path.suffix}")
        return drafts[path]

    try:
        yield stage
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
