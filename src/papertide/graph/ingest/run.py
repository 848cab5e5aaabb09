"""Fetch, parse and keep many papers, each in one transaction with the record of how it went."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from pathlib import Path

from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.http.client import UnavailableError
from papertide.core.records.document import Document
from papertide.core.records.ingest import IngestJob, IngestResult, Options, State
from papertide.graph.home import GraphHost
from papertide.graph.ingest.parsers import Parsers
from papertide.graph.versions import Kept
from papertide.parsing.limits import LIMITS
from papertide.store.database import Connection
from papertide.store.graph import jobs

ONE_ITEMS_FAULTS = (InputError, NotFoundError, ServiceError)
_QUEUED_PER_WORKER = 8
_STALLED_AFTER = 10 * LIMITS.seconds


@dataclass(frozen=True, slots=True)
class Task:
    source: str
    load: Callable[[], Path | bytes | None]
    """None if there turns out to be nothing to read."""
    keep: Callable[[Connection, Document], Kept]
    stamp: str = ""
    fallback: Callable[[], bytes] | None = None
    """Another file of the same paper, for when the first cannot be parsed."""


class Run:
    def __init__(self, home: GraphHost, parsers: Parsers, options: Options) -> None:
        self.home = home
        self.options = options
        self.tally = IngestResult()
        self.added: list[str] = []
        self._parsers = parsers

    def perform(self, tasks: Iterable[Task]) -> None:
        """Papers are kept in the order given, so the graph does not depend on timing.

        An `UnavailableError` ends the run, once what was already fetched is kept.
        """
        queue: deque[tuple[Task, Future[Document]]] = deque()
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
            jobs.put(
                connection, *(IngestJob(source, state, detail, None, now) for source in sources)
            )

    def record_known(self, versions: Mapping[str, str]) -> None:
        """These sources are in the graph already, as these versions."""
        now = self.home.now()
        with self.home.database.writing() as connection:
            jobs.put(
                connection, *(IngestJob(name, "done", "", id, now) for name, id in versions.items())
            )
        self.tally.known += len(versions)

    def _start(self, task: Task) -> Future[Document] | None:
        try:
            if (source := task.load()) is not None:
                return self._parsers.submit(source, task.source)
            self.record("done", [task.source])
        except ONE_ITEMS_FAULTS as error:
            self.fail(task.source, error)
        return None

    def _finish(self, task: Task, future: Future[Document]) -> None:
        if not wait([future], _STALLED_AFTER).done:
            raise UnavailableError(f"No parser took up {task.source}. Has the cluster any workers?")
        if error := future.exception():
            self._recover(task, error)
            return
        with self.home.database.writing() as connection:
            kept = task.keep(connection, future.result())
            job = IngestJob(task.source, "done", task.stamp, kept.version_id, self.home.now())
            jobs.put(connection, job)
        self.tally.count(is_new=kept.is_new)
        if kept.is_new:
            self.added.append(kept.version_id)

    def _recover(self, task: Task, error: BaseException) -> None:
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
