"""The `papertide` command. `commands.py` lists the commands, and `terminal` prints their results.

Commands reach the rest through lazy packages, as `app.library`, so that `--help` loads none of it.
"""

import io
import os
import sys

from papertide.core.errors import InputError, PapertideError
from papertide.frontends.cli.commands import cli
from papertide.frontends.cli.output import warn


def main() -> None:
    # The matrices here are small: more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _write_utf8()
    try:
        if sys.getfilesystemencoding() == "ascii" and not "".join(sys.argv[1:]).isascii():
            raise InputError("This locale can read only ASCII arguments. Set PYTHONUTF8=1.")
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


def _write_utf8() -> None:
    """Windows would write a pipe or a file in its code page, which has no Greek."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")


def _flush() -> None:
    """Left until Python exits, output that cannot be written would end in a traceback."""
    try:
        print(end="", flush=True)  # Unlike `sys.stdout.flush`, this works with no console too.
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # As after `| head`, whose user has seen enough.
            sys.exit(1)
        raise PapertideError(f"Cannot write the output: {error.strerror}.") from error
