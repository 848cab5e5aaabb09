"""The `papertide` command. Commands import what is heavy only when they run."""

import io
import os
import sys

from papertide.cli.output import warn
from papertide.errors import PapertideError


def main() -> None:
    # The matrices here are small: more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    from papertide.cli.app import app

    try:
        app(prog_name="papertide")
    except (PapertideError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(1)
