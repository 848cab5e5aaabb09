"""Fetch, parse and store papers, each in one transaction with the record of how it went."""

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
from papertide.store.graph import bookkeeping

MOST_WORKERS = 256
_CONNECT_SECONDS = 10
SELF_CONTAINED = (".gz", ".tgz", ".tar", ".zip", ".pdf")


@dataclass(frozen=True, slots=True)
class Parsers:
    submit: Callable[[Path | bytes, str], Future[Document]]
    width: int
    """How many papers can be parsed at once."""


@contextmanager
def open_parsers(workers: int | None = None, cluster: str | None = None) -> Iterator[Parsers]:
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"The number of workers must be from 1 to {MOST_WORKERS}.")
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


ONE_ITEMS_FAULTS = (InputError, NotFoundError, ServiceError)
_QUEUED_PER_WORKER = 8
_STALLED_AFTER = 10 * LIMITS.seconds


@dataclass(frozen=True, slots=True)
class IngestTask:
    source: str
    load: Callable[[], Path | bytes | None]
    """None if there turns out to be nothing to read."""
    keep: Callable[[Connection, Document], StoredVersion]
    stamp: str = ""
    fallback: Callable[[], bytes] | None = None
    """Another file of the same paper, for when the first cannot be parsed."""


class IngestRun:
    def __init__(self, home: GraphHost, parsers: Parsers, options: Options) -> None:
        self.home = home
        self.options = options
        self.tally = IngestResult()
        self.added: list[str] = []
        self._parsers = parsers

    def perform(self, tasks: Iterable[IngestTask]) -> None:
        """Papers are kept in the order given, so the graph does not depend on timing.

        An `UnavailableError` ends the run, once what was already fetched is kept.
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
        while queue:
            task, future = queue.popleft()
            self._finish(replace(task, fallback=None) if outage else task, future)
        if outage:
            raise outage

    def fail(self, source: str, error: Exception) -> None:
        if isinstance(error, UnavailableError):
            raise error
        self.report(str(error))
        self.record("failed", [source], str(error))

    def report(self, problem: str) -> None:
        self.tally.fail(problem, self.home.progress)

    def record(self, state: State, sources: Iterable[str], detail: str = "") -> None:
        now = self.home.now()
        with self.home.database.writing() as connection:
            bookkeeping.put_jobs(
                connection, *(IngestJob(source, state, detail, None, now) for source in sources)
            )

    def record_known(self, versions: Mapping[str, str]) -> None:
        """These sources are in the graph already, as these versions."""
        now = self.home.now()
        with self.home.database.writing() as connection:
            bookkeeping.put_jobs(
                connection, *(IngestJob(name, "done", "", id, now) for name, id in versions.items())
            )
        self.tally.known += len(versions)

    def _start(self, task: IngestTask) -> Future[Document] | None:
        try:
            if (source := task.load()) is not None:
                return self._parsers.submit(source, task.source)
            self.record("done", [task.source])
        except ONE_ITEMS_FAULTS as error:
            self.fail(task.source, error)
        return None

    def _finish(self, task: IngestTask, future: Future[Document]) -> None:
        if not wait([future], _STALLED_AFTER).done:
            raise UnavailableError(f"No parser took up {task.source}. Has the cluster any workers?")
        if error := future.exception():
            self._recover(task, error)
            return
        with self.home.database.writing() as connection:
            kept = task.keep(connection, future.result())
            job = IngestJob(task.source, "done", task.stamp, kept.version_id, self.home.now())
            bookkeeping.put_jobs(connection, job)
        self.tally.count(is_new=kept.is_new)
        if kept.is_new:
            self.added.append(kept.version_id)

    def _recover(self, task: IngestTask, error: BaseException) -> None:
        if not isinstance(error, InputError):
            error = InputError(
                f"Cannot parse {task.source}: its worker failed with {error!r:.200}."
            )
        if task.fallback:
            try:
                future = self._parsers.submit(task.fallback(), f"the PDF of {task.source}")
            except ONE_ITEMS_FAULTS as second:
                error = InputError(f"{error} {second}")
            else:
                self._finish(replace(task, fallback=None), future)
                return
        self.fail(task.source, error)
