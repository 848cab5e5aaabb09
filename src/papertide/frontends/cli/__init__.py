"""The `papertide` command. `commands.py` lists the commands, and `terminal` prints their results.

Commands reach the rest through lazy packages, as `app.library`, so that `--help` loads none of it.
"""

import os
import sys

from papertide.core.errors import PapertideError
from papertide.frontends.cli.commands import cli
from papertide.frontends.cli.encoding import prefer_utf8
from papertide.frontends.cli.output import warn


def main() -> None:
    # The matrices here are small: more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prefer_utf8()
    try:
        try:
            cli(prog_name="papertide")
        finally:
            _flush()
    except (PapertideError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        warn("Error: There is not enough memory for this.")
        sys.exit(1)


def _flush() -> None:
    """Left until Python exits, output that cannot be written would end in a traceback."""
    try:
        print(end="", flush=True)  # Unlike `sys.stdout.flush`, this works with no console too.
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # As after `| head`, whose user has seen enough.
            sys.exit(1)
        raise PapertideError(f"Cannot write the output: {error.strerror}.") from error
