"""Parsing runs in a child process, which is what makes the time limit certain.

Neither PDFium nor a regular expression can be interrupted from Python, and PDFium may crash and
is not thread-safe. The child is a plain subprocess, because a pool's daemonic worker may not
start a `multiprocessing` one, and it is kept for the next paper, because starting it costs more
than parsing.
"""

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.records.document import Document
from papertide.parsing.limits import Limits


class _Child:
    def __init__(self) -> None:
        # -P: the working directory may be a paper's folder, and must not supply modules.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "papertide.parsing.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )

    def ask(self, source: Path | bytes | Document, limits: Limits) -> Document | str:
        assert self.process.stdin and self.process.stdout
        pickle.dump((source, limits), self.process.stdin)
        self.process.stdin.flush()
        answer: Document | str = pickle.load(self.process.stdout)
        return answer

    def stop(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


# By process id, so that a forked worker never talks to its parent's children.
_idle: defaultdict[int, list[_Child]] = defaultdict(list)


def read_isolated(source: Path | bytes | Document, name: str, limits: Limits) -> Document:
    child = _take_child()
    started = time.monotonic()
    try:
        answer = child.ask(source, limits)
    except (EOFError, OSError, pickle.UnpicklingError):
        child.stop()
        late = time.monotonic() - started >= limits.seconds
        answer = f"it took over the limit of {limits.seconds:g} s" if late else "the parser crashed"
    except BaseException:
        child.stop()
        raise
    else:
        _idle[os.getpid()].append(child)
    if isinstance(answer, str):
        raise InputError(f"Cannot parse {name}: {answer}.")
    return answer


def _take_child() -> _Child:
    with suppress(IndexError):
        while (child := _idle[os.getpid()].pop()).process.poll() is not None:
            child.stop()
        return child
    return _Child()


@atexit.register
def stop_children() -> None:
    for child in _idle.pop(os.getpid(), []):
        child.stop()
