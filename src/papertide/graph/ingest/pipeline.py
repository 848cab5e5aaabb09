"""Fetch, parse and store papers. Each source makes `IngestTask`s, and an `IngestRun` does them.

A paper is stored in one transaction with its job, the record from which a stopped run resumes.
"""

import os
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from papertide.core.errors import InputError, NotFoundError, ServiceError, needs_extra
from papertide.core.files import MEGABYTE, read_bytes
from papertide.core.http.service import UnavailableError
from papertide.core.records.document import Document
from papertide.core.records.ingest import IngestJob, IngestResult, Options, State
from papertide.graph.graph_view import GraphHost
from papertide.graph.versions import StoredVersion
from papertide.parsing import parse_bytes, parse_file
from papertide.parsing.limits import LIMITS
from papertide.store.database import Connection
from papertide.store.graph import writing

_Parse = Callable[[Path | bytes, str], Future[Document]]
_Send = Callable[[bytes, str], Future[Document]]

SELF_CONTAINED = (".gz", ".tgz", ".tar", ".zip", ".pdf", ".nxml")

_FAULTS = (InputError, NotFoundError, ServiceError)
"""These fail one paper and let a run go on, unless the error is an `UnavailableError`."""
_MOST_WORKERS = 256
_CONNECT_SECONDS = 10
_QUEUED_PER_WORKER = 8
_QUEUED_BYTES = 200 * MEGABYTE
_STALLED_AFTER = 10 * LIMITS.seconds
_CLUSTER_LOST = "The connection to the Dask scheduler was lost."


@dataclass(frozen=True, slots=True)
class IngestTask:
    """How to fetch one file, and how to store its text."""

    source: str
    """The name of its job."""
    load: Callable[[], Path | bytes | None]
    """Returns None if there turns out to be nothing to read."""
    keep: Callable[[Connection, Document], StoredVersion]
    stamp: str = ""
    """It changes when the file does."""
    fallback: Callable[[], bytes] | None = None
    """Fetches another file of the same paper, for when the first cannot be parsed."""


class _Started(NamedTuple):
    task: IngestTask
    future: Future[Document]
    size: int
    """The bytes that wait in memory for a parser."""


class IngestRun:
    """Does tasks, and counts them in `result`. `open_run` makes one."""

    def __init__(self, home: GraphHost, options: Options, parse: _Parse, workers: int) -> None:
        self.home = home
        self.options = options
        self.result = IngestResult()
        self.added_versions: list[str] = []
        self._parse, self._workers = parse, workers

    def perform(self, task: IngestTask) -> None:
        """Fetch, parse and store one file. A failure is raised, and names its cause."""
        if started := self._start(task):
            self._finish(task, started.future)

    def perform_all(self, tasks: Iterable[IngestTask]) -> None:
        """Parse side by side, but store in the order given, so that timing changes nothing.

        A failure is reported and the rest go on. An `UnavailableError` ends the run, once what was
        already fetched is stored.
        """
        queue: deque[_Started] = deque()
        outage = None
        try:
            for task in tasks:
                with self.attempting(task.source):
                    if started := self._start(task):
                        queue.append(started)
                while queue and (self._is_full(queue) or queue[0].future.done()):
                    oldest, future, _ = queue.popleft()
                    with self.attempting(oldest.source):
                        self._finish(oldest, future)
        except UnavailableError as error:
            outage = error
        for task, future, _ in queue:
            with self.attempting(task.source):
                self._finish(replace(task, fallback=None) if outage else task, future)
        if outage:
            raise outage

    @contextmanager
    def attempting(self, source: str, *, reraise: bool = False) -> Iterator[None]:
        """Report and record why this source failed. An outage is raised, and leaves its job."""
        try:
            yield
        except UnavailableError:
            raise
        except _FAULTS as error:
            self.report(str(error))
            record_jobs(self.home, "failed", [source], str(error))
            if reraise:
                raise

    def report(self, problem: str) -> None:
        self.result.fail(problem, self.home.progress)

    def give_up(self, source: str, problem: str) -> None:
        """Report a source that is gone, and list it no longer among the failures."""
        self.report(problem)
        with self.home.database.writing() as connection:
            writing.forget_failure(connection, source)

    def record_known(self, versions: Mapping[str, str]) -> None:
        """Record that these sources are in the graph already, as these versions."""
        jobs = [IngestJob(name, "done", "", id, self.home.now()) for name, id in versions.items()]
        with self.home.database.writing() as connection:
            writing.put_jobs(connection, *jobs)
        self.result.known += len(jobs)

    def _is_full(self, queue: Collection[_Started]) -> bool:
        room = _QUEUED_PER_WORKER * self._workers
        return len(queue) >= room or sum(started.size for started in queue) >= _QUEUED_BYTES

    def _start(self, task: IngestTask) -> _Started | None:
        if (file := task.load()) is not None:
            size = len(file) if isinstance(file, bytes) else 0
            return _Started(task, self._parse(file, task.source), size)
        record_jobs(self.home, "done", [task.source])
        return None

    def _finish(self, task: IngestTask, future: Future[Document]) -> None:
        document = self._document(task, future)
        with self.home.database.writing() as connection:
            stored = task.keep(connection, document)
            job = IngestJob(task.source, "done", task.stamp, stored.version_id, self.home.now())
            writing.put_jobs(connection, job)
        self.result.count(is_new=stored.is_new)
        if stored.is_new:
            self.added_versions.append(stored.version_id)

    def _document(self, task: IngestTask, future: Future[Document]) -> Document:
        """The parsed file, or else the task's fallback."""
        if not wait([future], _STALLED_AFTER).done:
            raise UnavailableError(f"No parser took up {task.source}. Has the cluster any workers?")
        if future.cancelled():
            raise UnavailableError(_CLUSTER_LOST)
        if (error := future.exception()) is None:
            return future.result()
        if not isinstance(error, InputError):
            cause = f"its worker failed with {error!r:.200}"
            error = InputError(f"Cannot parse {task.source}: {cause}.")
        if task.fallback is None:
            raise error
        try:
            future = self._parse(task.fallback(), f"the PDF of {task.source}")
        except _FAULTS as second:
            raise InputError(f"{error} {second}") from second
        return self._document(replace(task, fallback=None), future)


def record_jobs(home: GraphHost, state: State, sources: Iterable[str], detail: str = "") -> None:
    now = home.now()
    with home.database.writing() as connection:
        writing.put_jobs(
            connection, *(IngestJob(source, state, detail, None, now) for source in sources)
        )


@contextmanager
def open_run(home: GraphHost, options: Options) -> Iterator[IngestRun]:
    """A run that parses in processes on this machine, or on a Dask cluster."""
    workers = options.get("workers")
    if workers is not None and not 1 <= workers <= _MOST_WORKERS:
        raise InputError(f"The number of workers must be from 1 to {_MOST_WORKERS}.")
    workers = workers or _cores()
    with ExitStack() as stack:
        # Each thread only waits for a parser process of its own, which can be timed out alone.
        local = ThreadPoolExecutor(workers)
        stack.callback(local.shutdown, cancel_futures=True)
        remote: _Send | None = None
        if cluster := options.get("cluster"):
            remote, workers = stack.enter_context(_cluster(cluster))

        def parse(source: Path | bytes, name: str) -> Future[Document]:
            if isinstance(source, bytes):
                return remote(source, name) if remote else local.submit(parse_bytes, source, name)
            # A cluster need not share this disk, and loose TeX reads the files around it.
            if remote and source.name.lower().endswith(SELF_CONTAINED) and source.is_file():
                return parse(read_bytes(source, LIMITS.size), name)
            return local.submit(parse_file, source)

        yield IngestRun(home, options, parse, workers)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[_Send, int]]:
    """How to have the cluster parse a file, and how many it can parse at once."""
    with needs_extra("dask", "Parsing on a cluster"):
        from distributed.client import Client, ClosedClientError
        from distributed.utils import silence_logging_cmgr
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServiceError(f"No Dask scheduler answers at {address}: {error}") from error
    executor: Executor = client.get_executor(pure=False)

    def send(data: bytes, name: str) -> Future[Document]:
        try:
            return executor.submit(parse_bytes, data, name)
        except ClosedClientError as error:
            raise UnavailableError(_CLUSTER_LOST) from error

    # Dask logs a traceback for a lost scheduler, which the run reports itself.
    with silence_logging_cmgr("critical"), client, warnings.catch_warnings():
        # A file travels within its task, which is what lets another worker redo it.
        warnings.filterwarnings("ignore", "Sending large graph")
        yield send, max(sum(client.nthreads().values()), 1)


def _cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
