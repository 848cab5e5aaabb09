"""Fetch, parse and store papers: `perform` does one, and an `IngestRun` does many at once.

A paper is stored in one transaction with its job, the record from which a stopped run resumes.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from papertide.core.errors import InputError, NotFoundError, ServiceError, needs_extra
from papertide.core.files import read_bytes
from papertide.core.http.service import UnavailableError
from papertide.core.records.document import Document
from papertide.core.records.ingest import IngestJob, IngestResult, Options, State
from papertide.graph.graph_view import GraphHost
from papertide.graph.versions import StoredVersion
from papertide.parsing import parse_bytes, parse_file
from papertide.parsing.limits import LIMITS
from papertide.store.database import Connection
from papertide.store.graph import writing

ONE_ITEMS_FAULTS = (InputError, NotFoundError, ServiceError)
"""These fail one paper and let a run go on, unless the error is an `UnavailableError`."""
SELF_CONTAINED = (".gz", ".tgz", ".tar", ".zip", ".pdf")

_MOST_WORKERS = 256
_CONNECT_SECONDS = 10
_QUEUED_PER_WORKER = 8
_STALLED_AFTER = 10 * LIMITS.seconds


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


@dataclass(frozen=True, slots=True)
class Parsers:
    """Where a run parses: in processes on this machine, or on a Dask cluster."""

    submit: Callable[[Path | bytes, str], Future[Document]]
    width: int
    """How many papers can be parsed at once."""


def perform(home: GraphHost, task: IngestTask) -> None:
    """Fetch, parse and store one file. Raises one of `ONE_ITEMS_FAULTS`, which names the cause."""
    if (file := task.load()) is None:
        record_jobs(home, "done", [task.source])
    else:
        _store(home, task, _parse_or_fall_back(task, file, task.source))


class IngestRun:
    """Many tasks, parsed side by side. A failure is counted in `result`, and the run goes on."""

    def __init__(self, home: GraphHost, parsers: Parsers, options: Options) -> None:
        self.home = home
        self.options = options
        self.result = IngestResult()
        self.added_versions: list[str] = []
        self._parsers = parsers

    def perform(self, tasks: Iterable[IngestTask]) -> None:
        """Papers are stored in the order given, so the graph does not depend on timing.

        An `UnavailableError` ends the run, once what was already fetched is stored.
        """
        queue: deque[tuple[IngestTask, Future[Document]]] = deque()
        room = _QUEUED_PER_WORKER * self._parsers.width
        outage = None
        try:
            for task in tasks:
                if future := self._start(task):
                    queue.append((task, future))
                while queue and (len(queue) >= room or queue[0][1].done()):
                    self._finish(*queue.popleft())
        except UnavailableError as error:
            outage = error
        for task, future in queue:
            self._finish(replace(task, fallback=None) if outage else task, future)
        if outage:
            raise outage

    def fail(self, source: str, error: Exception) -> None:
        if isinstance(error, UnavailableError):
            raise error
        self.report(str(error))
        record_jobs(self.home, "failed", [source], str(error))

    def report(self, problem: str) -> None:
        self.result.fail(problem, self.home.progress)

    def _start(self, task: IngestTask) -> Future[Document] | None:
        try:
            if (file := task.load()) is not None:
                return self._parsers.submit(file, task.source)
            record_jobs(self.home, "done", [task.source])
        except ONE_ITEMS_FAULTS as error:
            self.fail(task.source, error)
        return None

    def _finish(self, task: IngestTask, future: Future[Document]) -> None:
        if not wait([future], _STALLED_AFTER).done:
            raise UnavailableError(f"No parser took up {task.source}. Has the cluster any workers?")
        if error := future.exception():
            self._fall_back(task, error)
            return
        stored = _store(self.home, task, future.result())
        self.result.count(is_new=stored.is_new)
        if stored.is_new:
            self.added_versions.append(stored.version_id)

    def _fall_back(self, task: IngestTask, error: BaseException) -> None:
        try:
            future = self._parsers.submit(*_fallback_file(task, error))
        except InputError as failure:
            self.fail(task.source, failure)
        else:
            self._finish(replace(task, fallback=None), future)


def record_jobs(home: GraphHost, state: State, sources: Iterable[str], detail: str = "") -> None:
    now = home.now()
    with home.database.writing() as connection:
        writing.put_jobs(
            connection, *(IngestJob(source, state, detail, None, now) for source in sources)
        )


def record_known(home: GraphHost, versions: Mapping[str, str]) -> None:
    """Record that these sources are in the graph already, as these versions."""
    now = home.now()
    with home.database.writing() as connection:
        writing.put_jobs(
            connection, *(IngestJob(name, "done", "", id, now) for name, id in versions.items())
        )


@contextmanager
def recording_failure(home: GraphHost, source: str) -> Iterator[None]:
    """Show and record why this source failed, and raise. An outage leaves its job as it is."""
    try:
        yield
    except ONE_ITEMS_FAULTS as error:
        if not isinstance(error, UnavailableError):
            home.progress.notice(str(error))
            record_jobs(home, "failed", [source], str(error))
        raise


def _store(home: GraphHost, task: IngestTask, document: Document) -> StoredVersion:
    with home.database.writing() as connection:
        stored = task.keep(connection, document)
        job = IngestJob(task.source, "done", task.stamp, stored.version_id, home.now())
        writing.put_jobs(connection, job)
    return stored


def _parse_or_fall_back(task: IngestTask, file: Path | bytes, name: str) -> Document:
    try:
        return parse_bytes(file, name) if isinstance(file, bytes) else parse_file(file)
    except Exception as error:  # Also a parser process that could not be started.
        return _parse_or_fall_back(replace(task, fallback=None), *_fallback_file(task, error))


def _fallback_file(task: IngestTask, error: BaseException) -> tuple[bytes, str]:
    """The file to parse after `error`, and its name. Without one, an `InputError` says why."""
    if not isinstance(error, InputError):
        error = InputError(f"Cannot parse {task.source}: its worker failed with {error!r:.200}.")
    if task.fallback is None:
        raise error
    try:
        return task.fallback(), f"the PDF of {task.source}"
    except ONE_ITEMS_FAULTS as second:
        raise InputError(f"{error} {second}") from second


@contextmanager
def open_parsers(workers: int | None = None, cluster: str | None = None) -> Iterator[Parsers]:
    if workers is not None and not 1 <= workers <= _MOST_WORKERS:
        raise InputError(f"The number of workers must be from 1 to {_MOST_WORKERS}.")
    width = workers or _cores()
    with ExitStack() as stack:
        # Each thread only waits for a parser process of its own, which can be timed out alone.
        local = ThreadPoolExecutor(width)
        stack.callback(local.shutdown, cancel_futures=True)
        remote: Executor | None = None
        if cluster:
            remote, width = stack.enter_context(_cluster(cluster))

        def submit(source: Path | bytes, name: str) -> Future[Document]:
            if isinstance(source, bytes):
                return (remote or local).submit(parse_bytes, source, name)
            # A cluster need not share this disk, and loose TeX reads the files around it.
            if remote and source.name.lower().endswith(SELF_CONTAINED) and source.is_file():
                return submit(read_bytes(source, LIMITS.size), name)
            return local.submit(parse_file, source)

        yield Parsers(submit, width)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    with needs_extra("dask", "Parsing on a cluster"):
        from distributed import Client
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServiceError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        threads = sum(client.nthreads().values())
        yield client.get_executor(pure=False), max(threads, 1)


def _cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
