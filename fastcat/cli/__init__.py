"""The ``fastcat`` command.

Each job imports what it needs when it runs, so that ``--help`` and a mistyped option are instant.
"""

import gc
import os

import typer

from fastcat.cli import cluster, demo, name, predict, schema
from fastcat.cli.console import plainly

app = typer.Typer(
    help="Find segments in survey data: nominal, ordinal and numeric, with blanks and weights.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for job in (cluster.cluster, predict.predict, schema.schema, name.name, demo.demo):
    app.command(no_args_is_help=job is not demo.demo)(plainly(job))


def main() -> None:
    # Idle BLAS threads spin, and take cores from the imports and the kernels.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make some 300,000 lasting objects, which the collector would visit again and again.
    gc.set_threshold(1_000_000)
    try:
        app(prog_name="fastcat")
    finally:
        gc.freeze()
