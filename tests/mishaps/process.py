"""The real command in a process of its own, with a mishap at one step of its work.

A step is an SQL statement or a commit, so a point is the same on a busy machine as on an idle one.
Processes are forked from one that has done the imports, which cost more than these small jobs.
"""

import datetime as dt
import io
import multiprocessing
import os
import resource
import signal
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import Engine, event

from papertide.app import library
from papertide.frontends.cli import main

NOW = dt.datetime(2026, 3, 4, 7, 17, tzinfo=dt.UTC)


def kill(_connection):
    signal.raise_signal(signal.SIGKILL)


def interrupt(_connection):
    signal.raise_signal(signal.SIGINT)


def tear_write(_connection):
    """The system ends the process in the middle of the next page that it adds to SQLite's log."""
    log = Path(os.environ["PAPERTIDE_HOME"], "papertide.db-wal")
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _limit_files(log.stat().st_size + 6_000)


def fill_disk(_connection):
    """From now on no file of this process takes a single byte."""
    _limit_files(0)


def lose_server(connection):
    """PostgreSQL ends this session, as it does when it restarts."""
    import psycopg

    session = connection.connection.driver_connection
    if isinstance(session, psycopg.Connection):
        with psycopg.connect(os.environ["PAPERTIDE_STORE_URL"]) as other:
            other.execute("SELECT pg_terminate_backend(%s, 5000)", [session.info.backend_pid])


def _limit_files(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@dataclass(frozen=True)
class Ended:
    status: int
    """Negative for a signal."""
    out: str = ""
    err: str = ""
    steps: int = 0


class Command:
    def __init__(self, environment, arguments, mishap=None, step=0):
        self._answers, theirs = _forks().Pipe(duplex=False)
        work = (theirs, environment, list(map(str, arguments)), mishap, step)
        self._process = _forks().Process(target=_perform, args=work)
        self._process.start()
        theirs.close()

    def wait(self):
        with self._answers:
            try:
                return self._answers.recv()
            except EOFError:
                self._process.join()
                return Ended(self._process.exitcode)
            finally:
                self._process.join()


@cache
def _forks():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["mishaps.warm"])
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path)):
        forkserver.ensure_running()
    return context


def _perform(answers, environment, arguments, mishap, step):
    for name in [name for name in os.environ if name.startswith("PAPERTIDE_")]:
        del os.environ[name]
    os.environ.update(environment)
    assert "huggingface_hub" not in sys.modules, "it would keep the real hub's address and cache"
    signal.signal(signal.SIGINT, signal.default_int_handler)
    home = library.Home
    library.Home = lambda path, settings, progress, _: home(path, settings, progress, lambda: NOW)
    steps = 0

    def count(connection, *_):
        nonlocal steps
        steps += 1
        if steps == step:
            mishap(connection)

    for name in ("before_cursor_execute", "commit"):
        event.listen(Engine, name, count)
    sys.argv = ["papertide", *arguments]
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            main()
        except SystemExit as ended:
            status = ended.code or 0
        except BaseException:
            status = 1
            traceback.print_exc()
    answers.send(Ended(status, out.getvalue(), err.getvalue(), steps))
