"""Papers from arXiv: one by its id, or many by ids, by dates and categories, or as they appear."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from papertide.core.errors import NotFoundError
from papertide.core.records.document import Document
from papertide.core.records.graph import Version
from papertide.core.records.ingest import IngestJob
from papertide.core.records.paper import arxiv_reference
from papertide.graph import versions
from papertide.graph.graph_view import GraphHost
from papertide.graph.ingest.pipeline import (
    ONE_ITEMS_FAULTS,
    IngestRun,
    IngestTask,
    perform,
    record_jobs,
    record_known,
    recording_failure,
)
from papertide.graph.linking import link_pending
from papertide.graph.revisions import redate
from papertide.graph.versions import StoredVersion, keep_version, start_of
from papertide.sources.arxiv.fetching import ArxivFullText, Harvest, History
from papertide.sources.arxiv.replies import DAY
from papertide.sources.downloads import DownloadCache
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import queries, writing

_PROGRESS = "Ingesting from arXiv"


def ingest_paper(home: GraphHost, name: str) -> None:
    """Fetch, parse and store one paper, in the version that its id names or else the latest.

    Raises an `InputError`, `NotFoundError` or `ServiceError` that names the cause.
    """
    if _with_stored_text(home, [name]):
        record_known(home, {name: name})
        return
    record_jobs(home, "waiting", [name])
    arxiv, (paper_id, asked) = _client(home), _id_and_version(name)
    with recording_failure(home, name):
        history = arxiv.history(paper_id)
        number = _wanted_version(history, asked)
        if number in _store_metadata(home, history):
            record_known(home, {name: f"{paper_id}v{number}"})
        else:
            task = _task(home, arxiv, name, history, number)
            for tracked in home.progress.track([task], _PROGRESS, 1):
                perform(home, tracked)
    link_pending(home.database, home.progress)


class ArxivIngest:
    """Many papers. An id without a version means the latest, or with `all_versions` every one."""

    def __init__(self, run: IngestRun) -> None:
        self._run, self._home, self._arxiv = run, run.home, _client(run.home)

    def by_id(self, ids: Sequence[str], listed: Mapping[str, History] | None = None) -> None:
        """`listed` has the histories that a listing gave, which need not be asked for again."""
        with self._home.database.reading() as connection:
            earlier = writing.get_jobs(connection, ids)
        known = _with_stored_text(self._home, ids)
        record_known(self._home, {id: id for id in known})
        # Asking arXiv for a newer version takes seconds, so a resumed run skips what it did.
        if not listed and any(job.state == "waiting" for job in earlier.values()):
            known |= {source for source, job in earlier.items() if job.state == "done"}
        self._run.result.known += len(known)
        wanted = [id for id in dict.fromkeys(ids) if id not in known]
        record_jobs(self._home, "waiting", wanted)
        tracked = self._home.progress.track(wanted, _PROGRESS, len(wanted))
        self._run.perform(task for id in tracked for task in self._tasks(id, listed or {}))

    def announced(self, categories: Sequence[str], first: dt.date, last: dt.date) -> None:
        # The listing is finished first: its page tokens would expire during the downloads.
        listed, _ = self._listing(self._arxiv.announced(categories, first, last))
        self.by_id(list(listed), listed)

    def catch_up(self, category: str, start: dt.date) -> None:
        """New papers since the crawl of this category began, and new versions of stored ones."""
        name = crawl_job(category)
        with self._home.database.reading() as connection:
            job = writing.get_jobs(connection, [name]).get(name)
        began, reached = map(dt.date.fromisoformat, job.detail.split()) if job else (start, start)
        # A record can arrive a day late.
        changed, answered = self._listing(self._arxiv.changed_since([category], reached - DAY))
        now = self._home.now()
        with self._home.database.writing() as connection:
            stored = queries.holders(connection, Version, "paper_id", changed)
            listed = {
                id: history
                for id, history in changed.items()
                if id in stored or (history.paper.date or began) >= began
            }
            cursor = IngestJob(name, "cursor", f"{began} {answered or reached}", None, now)
            writing.put_jobs(
                connection, cursor, *(IngestJob(id, "waiting", "", None, now) for id in listed)
            )
        self.by_id(list(listed), listed)

    def _listing(self, pages: Iterable[Harvest]) -> tuple[dict[str, History], dt.date | None]:
        """The papers on these pages, and the day on which arXiv answered."""
        listed: dict[str, History] = {}
        answered = None
        for page in self._home.progress.track(pages, "Listing arXiv's papers, in pages"):
            listed |= {history.paper.id: history for history in page.histories}
            answered = answered or page.answered
            for problem in page.problems:
                self._run.report(problem)
        return listed, answered

    def _tasks(self, source: str, listed: Mapping[str, History]) -> Iterator[IngestTask]:
        paper_id, asked = _id_and_version(source)
        try:
            history = listed.get(paper_id) or self._arxiv.history(paper_id)
            last = _wanted_version(history, asked)
        except ONE_ITEMS_FAULTS as error:
            self._run.fail(source, error)
            return
        stored = _store_metadata(self._home, history)
        first = 1 if self._run.options.get("all_versions") and not asked else last
        for number in range(first, last + 1):
            name = source if number == last else f"{paper_id}v{number}"
            if number in stored:
                record_known(self._home, {name: f"{paper_id}v{number}"})
                self._run.result.count(is_new=False)
            else:
                yield _task(self._home, self._arxiv, name, history, number)


def crawl_job(category: str) -> str:
    """The name of the job that records how far a category has been crawled."""
    return f"crawl:{category}"


def _client(home: GraphHost) -> ArxivFullText:
    return ArxivFullText(home.http, DownloadCache.in_home(home.path, home.settings))


def _with_stored_text(home: GraphHost, ids: Iterable[str]) -> set[str]:
    """Those ids that name a version whose text is stored. arXiv never changes a version."""
    with home.database.reading() as connection:
        return versions.ids_with_text(connection, [id for id in ids if _id_and_version(id)[1]])


def _wanted_version(history: History, asked: int | None) -> int:
    latest = len(history.submitted)
    if asked and asked > latest:
        raise NotFoundError(f"arXiv has no version {asked} of {history.paper.id}.")
    return asked or latest


def _store_metadata(home: GraphHost, history: History) -> set[int]:
    """Store the paper, and give its stored texts arXiv's dates. Returns their version numbers."""
    count = len(history.submitted)
    numbers = {f"{history.paper.id}v{number}": number for number in range(1, count + 1)}
    with home.database.writing() as connection:
        papers.put(connection, [history.paper])
        stored = versions.ids_with_text(connection, list(numbers))
        for id in stored:
            redate(connection, id, _public_since(history, numbers[id]))
    return {numbers[id] for id in stored}


def _task(
    home: GraphHost, arxiv: ArxivFullText, name: str, history: History, number: int
) -> IngestTask:
    def keep(connection: Connection, document: Document) -> StoredVersion:
        now, time = home.now(), _public_since(history, number)
        return keep_version(connection, history.paper, document, now, number=number, time=time)

    download = partial(arxiv.download, history.paper.id, number)
    return IngestTask(name, download, keep, fallback=partial(arxiv.pdf, history.paper.id, number))


def _public_since(history: History, number: int) -> dt.datetime:
    sent, announced = history.submitted[number - 1], history.paper.date
    return max(sent, start_of(announced)) if announced else sent


def _id_and_version(name: str) -> tuple[str, int | None]:
    return arxiv_reference(name) or (name, None)
