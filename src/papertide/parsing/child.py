"""The process that `isolation` starts: it answers each request with a document or a cause."""

import faulthandler
import pickle
import sys
from pathlib import Path

from papertide.parsing.formats import read_source
from papertide.parsing.limits import Limits, UnreadableError
from papertide.records.document import Document


def answer(source: Path | bytes, limits: Limits) -> Document | str:
    # This watchdog is a native thread on every platform, so it needs neither the interpreter's
    # lock nor a parent that is still alive.
    faulthandler.dump_traceback_later(limits.seconds, exit=True)
    try:
        return read_source(source, limits)
    except UnreadableError as error:
        return str(error)
    except RecursionError:
        return "it is nested too deeply"
    except Exception as error:  # One paper must not stop a batch, whatever is wrong with it.
        return f"the parser failed with {error!r:.200}"
    finally:
        faulthandler.cancel_dump_traceback_later()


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
