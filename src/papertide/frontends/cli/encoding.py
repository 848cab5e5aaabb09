"""Arguments, file names and output in UTF-8, where the system's own choice would lose letters."""

import io
import os
import sys
from pathlib import Path


def prefer_utf8() -> None:
    if sys.getfilesystemencoding() == "ascii" and _is_this_process():
        # Python fixes the encoding of file names as it starts, so it has to start again.
        command = [sys.executable, *sys.orig_argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe or a file in its code page, which has no Greek.
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")


def _is_this_process() -> bool:
    """False where another program calls `main`, or where Python's options would undo a restart."""
    program = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    is_script = len(program) == 1 and Path(program[0]).name == "papertide"
    return is_script or program in (["-m", "papertide"], ["-P", "-m", "papertide"])
