"""How the command speaks: results on stdout; progress, warnings and one last error on stderr."""

import signal
import sys
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

import typer

from fastcat import progress
from fastcat.errors import FastcatWarning, InputError
from fastcat.text import printable


def say(*paragraphs: str) -> None:
    typer.echo(printable("\n\n".join(filter(None, paragraphs))))


def note(line: str) -> None:
    print(printable(line), file=sys.stderr)


def progress_bar() -> Any:
    return progress.bar(sys.stderr.isatty())


def plainly(job: Callable[..., None]) -> Callable[..., None]:
    """Give a job's warnings and expected failures as single lines, with no traceback."""

    @wraps(job)
    def run(**options: Any) -> None:
        shown = set()

        def show(message: Warning | str, *_: Any, **__: Any) -> None:
            if str(message) not in shown:
                shown.add(str(message))
                note(f"Warning: {message}")

        # Being told to stop unwinds like Ctrl-C, so that no draft is left behind.
        earlier_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with warnings.catch_warnings(action="always", category=FastcatWarning):
                warnings.showwarning = show
                job(**options)
        except InputError as error:
            _fail(f"Error: {error}")
        except BrokenPipeError:
            raise  # As after "| head": typer ends quietly.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            _fail(f"Error: {place}{error.strerror or error}")
        except MemoryError:
            _fail("Error: Out of memory. Use fewer columns, rows or segments.")
        except KeyboardInterrupt:
            _fail("Interrupted.", 130)
        finally:
            signal.signal(signal.SIGTERM, earlier_handler)

    return run


def _fail(message: str, status: int = 1) -> NoReturn:
    note(message)
    raise typer.Exit(status) from None
