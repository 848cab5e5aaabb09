"""Papers from arXiv: one by its id, or many by ids, by dates and categories, or as they appear."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from papertide.core.errors import NotFoundError, ServiceError
from papertide.core.records.document import Document
from papertide.core.records.graph import Version
from papertide.core.records.ingest import IngestJob
from papertide.core.records.paper import Paper, arxiv_reference
from papertide.graph.dates import start_of
from papertide.graph.graph_view import GraphHost
from papertide.graph.ingest.pipeline import IngestRun, IngestTask, open_run, record_jobs
from papertide.graph.linking import link_pending
from papertide.graph.revisions import redate
from papertide.graph.versions import StoredVersion, ids_with_text, keep_version
from papertide.sources.arxiv.fetching import ArxivFullText, Harvest, History
from papertide.sources.arxiv.replies import DAY
from papertide.sources.downloads import DownloadCache
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import queries, writing


def ingest_paper(home: GraphHost, name: str) -> None:
    """Fetch, parse and store one paper, in the version that its id names or else the latest.

    A person waits for it, so where a service or a file fails, another stands in.
    Raises an `InputError`, `NotFoundError` or `ServiceError` that names the cause.
    """
    with open_run(home, {"workers": 1}) as run, run.attempting(name, reraise=True):
        arxiv = ArxivIngest(run)
        for wanted in arxiv.enqueue([name]):
            if task := arxiv.task_by_any_way(wanted):
                run.perform(task)
    link_pending(home.database, home.progress)


class ArxivIngest:
    """An id without a version means the latest, or with `all_versions` every one."""

    def __init__(self, run: IngestRun) -> None:
        self._run, self._home = run, run.home
        self._refresh = run.options.get("refresh", False)
        cache = DownloadCache.in_home(run.home.path, run.home.settings)
        self._arxiv = ArxivFullText(run.home.http, cache)

    def by_id(self, ids: Sequence[str], listed: Mapping[str, History] | None = None) -> None:
        """`listed` has the histories that a listing gave, which need not be asked for again."""

        def tasks() -> Iterator[IngestTask]:
            for name in self.enqueue(ids, may_resume=not listed):
                with self._run.attempting(name):
                    yield from self.tasks(name, (listed or {}).get(name))

        self._run.perform_all(tasks())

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

    def enqueue(self, ids: Sequence[str], *, may_resume: bool = False) -> Iterable[str]:
        """Those of the ids that arXiv has to be asked about, which are recorded as waiting."""
        with self._home.database.reading() as connection:
            earlier = writing.get_jobs(connection, ids)
            # arXiv never changes a version, so an id that names one needs no second request.
            known = ids_with_text(connection, [id for id in ids if _id_and_version(id)[1]])
        known = set() if self._refresh else known
        self._run.record_known({id: id for id in known})
        # Asking arXiv for a newer version takes seconds, so a resumed run skips what it did.
        if may_resume and any(job.state == "waiting" for job in earlier.values()):
            done = {source for source, job in earlier.items() if job.state == "done"} - known
            self._run.result.known += len(done)
            known |= done
        wanted = [id for id in dict.fromkeys(ids) if id not in known]
        record_jobs(self._home, "waiting", wanted)
        return self._home.progress.track(wanted, "Ingesting from arXiv", len(wanted))

    def tasks(self, source: str, history: History | None = None) -> Iterator[IngestTask]:
        """Store the paper's metadata, and give a task for each wanted version that has no text."""
        paper_id, asked = _id_and_version(source)
        history = history or self._arxiv.history(paper_id)
        last = _version_wanted(history, asked)
        stored = self._store_metadata(history)
        first = 1 if self._run.options.get("all_versions") and not asked else last
        for number in range(first, last + 1):
            name = source if number == last else f"{paper_id}v{number}"
            if number in stored and not self._refresh:
                self._run.record_known({name: f"{paper_id}v{number}"})
            else:
                download = partial(self._arxiv.download, paper_id, number)
                pdf = partial(self._arxiv.pdf, paper_id, number)
                yield IngestTask(name, download, partial(self._keep, history, number), fallback=pdf)

    def task_by_any_way(self, source: str) -> IngestTask | None:
        """For one version, unless the graph has its LaTeX, which nothing would improve on."""
        paper_id, asked = _id_and_version(source)
        history = self._history_by_any_way(paper_id)
        number = _version_wanted(history, asked)
        if history.paper.title:
            self._store_metadata(history)
        with self._home.database.reading() as connection:
            version = queries.get(connection, Version, f"{paper_id}v{number}")
            has_text = version and ids_with_text(connection, [version.id])
        if version and has_text and version.format != "pdf":
            self._run.record_known({source: version.id})
            return None
        pdf = partial(self._arxiv.pdf_by_any_way, paper_id, number)

        def download() -> bytes:
            try:
                return self._arxiv.download(paper_id, number)
            except ServiceError as error:
                data = pdf()
                self._home.progress.notice(f"{error} Reading the PDF, which could be fetched.")
                return data

        return IngestTask(source, download, partial(self._keep, history, number), fallback=pdf)

    def _history_by_any_way(self, paper_id: str) -> History:
        try:
            return self._arxiv.history(paper_id)
        except ServiceError as error:
            cause = str(error)
        try:
            paper, way = self._arxiv.latest_version(paper_id), "The query API stood in for it."
        except ServiceError:
            with self._home.database.reading() as connection:
                stored = papers.get(connection, [paper_id])
            # Its own text will describe an unknown one, until arXiv's record outranks that.
            paper = stored.get(paper_id) or Paper(paper_id, "", source="library")
            way = f"{paper_id} may have a newer version than is known."
        self._home.progress.notice(f"{cause} {way}")
        return History(paper, submitted=())

    def _store_metadata(self, history: History) -> set[int]:
        """Store the paper, and give its stored texts arXiv's dates. Returns their numbers."""
        count = len(history.submitted)
        numbers = {f"{history.paper.id}v{number}": number for number in range(1, count + 1)}
        with self._home.database.writing() as connection:
            papers.put(connection, [history.paper])
            stored = ids_with_text(connection, list(numbers))
            for id in stored:
                redate(connection, id, _public_since(history, numbers[id]))
        return {numbers[id] for id in stored}

    def _keep(
        self, history: History, number: int, connection: Connection, document: Document
    ) -> StoredVersion:
        now, time = self._home.now(), _public_since(history, number) if history.submitted else None
        paper = history.paper if history.paper.title else _described_by(document, history.paper)
        return keep_version(
            connection, paper, document, now, number=number, time=time, refresh=self._refresh
        )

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


def crawl_job(category: str) -> str:
    """The name of the job that records how far a category has been crawled."""
    return f"crawl:{category}"


def _described_by(document: Document, paper: Paper) -> Paper:
    title, authors = document.title or paper.id, tuple(one.name for one in document.authors)
    return replace(paper, title=title, abstract=document.abstract, authors=authors)


def _version_wanted(history: History, asked: int | None) -> int:
    if asked and history.submitted and asked > history.latest:
        raise NotFoundError(f"arXiv has no version {asked} of {history.paper.id}.")
    return asked or history.latest


def _public_since(history: History, number: int) -> dt.datetime:
    sent, announced = history.submitted[number - 1], history.paper.date
    return max(sent, start_of(announced)) if announced else sent


def _id_and_version(name: str) -> tuple[str, int | None]:
    return arxiv_reference(name) or (name, None)
