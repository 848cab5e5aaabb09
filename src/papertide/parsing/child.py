"""The process that `isolation` starts: it answers each request with a document or a cause."""

import faulthandler
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from papertide.core.files import MEGABYTE
from papertide.core.records.document import Document
from papertide.parsing.formats import read_source
from papertide.parsing.limits import Limits, UnreadableError


def answer(source: Path | bytes, limits: Limits) -> Document | str:
    # This watchdog is a native thread on every platform, so it needs neither the interpreter's
    # lock nor a parent that is still alive.
    faulthandler.dump_traceback_later(limits.seconds, exit=True)
    try:
        with _memory_cap(limits.memory):
            return read_source(source, limits)
    except UnreadableError as error:
        return str(error)
    except MemoryError:
        return f"it needs over the limit of {limits.memory / MEGABYTE:g} MB of memory"
    except RecursionError:
        return "it is nested too deeply"
    except Exception as error:  # One paper must not stop a batch, whatever is wrong with it.
        return f"the parser failed with {error!r:.200}"
    finally:
        faulthandler.cancel_dump_traceback_later()


@contextmanager
def _memory_cap(size: int) -> Iterator[None]:
    """A small PDF can inflate to any size inside PDFium, where no other limit reaches."""
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    cap = size if soft == resource.RLIM_INFINITY else min(size, soft)
    resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def serve() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # A library that prints must not corrupt an answer.
    while True:
        try:
            source, limits = pickle.load(requests)
        except EOFError:
            return
        pickle.dump(answer(source, limits), answers)
        answers.flush()


if __name__ == "__main__":
    serve()
