"""Papers from arXiv: by id, by dates and categories, or whatever is new."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from papertide.core.errors import NotFoundError
from papertide.core.records.document import Document
from papertide.core.records.graph import Version
from papertide.core.records.ids import arxiv_reference
from papertide.core.records.ingest import IngestJob
from papertide.graph import fulltext
from papertide.graph.ingest.pipeline import ONE_ITEMS_FAULTS, IngestRun, IngestTask
from papertide.graph.revisions import redate
from papertide.graph.versions import StoredVersion, keep_version, start_of
from papertide.sources.arxiv.fulltext import ArxivFullText, Harvest, History
from papertide.sources.arxiv.schedule import DAY
from papertide.sources.downloads import DownloadCache
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import bookkeeping, queries


class ArxivIngest:
    """An id without a version means the latest, or with `all_versions` every one."""

    def __init__(self, run: IngestRun) -> None:
        self._run, self._home = run, run.home
        cache = DownloadCache.in_home(run.home.path, run.home.settings)
        self._arxiv = ArxivFullText(run.home.http, cache)

    def by_id(self, ids: Sequence[str], listed: Mapping[str, History] | None = None) -> None:
        with self._home.database.reading() as connection:
            earlier = bookkeeping.get_jobs(connection, ids)
            stored = fulltext.with_text(connection, [id for id in ids if _parts(id)[1]])
        self._run.record_known({id: id for id in stored})
        # Asking arXiv for a newer version takes seconds, so a resumed run skips what it did.
        if not listed and any(job.state == "waiting" for job in earlier.values()):
            done = {source for source, job in earlier.items() if job.state == "done"} - stored
            self._run.tally.known += len(done)
            stored |= done
        wanted = [id for id in dict.fromkeys(ids) if id not in stored]
        self._run.record("waiting", wanted)
        tracked = self._home.progress.track(wanted, "Ingesting from arXiv", len(wanted))
        self._run.perform(task for id in tracked for task in self._tasks(id, listed or {}))

    def announced(self, categories: Sequence[str], first: dt.date, last: dt.date) -> None:
        # The listing is finished first: its page tokens would expire during the downloads.
        listed, _ = self._read(self._arxiv.announced(categories, first, last))
        self.by_id(list(listed), listed)

    def catch_up(self, category: str, start: dt.date) -> None:
        """New papers since the crawl of this category began, and new versions of stored ones."""
        name = crawl_job(category)
        with self._home.database.reading() as connection:
            job = bookkeeping.get_jobs(connection, [name]).get(name)
        began, reached = map(dt.date.fromisoformat, job.detail.split()) if job else (start, start)
        # A record can arrive a day late.
        changed, answered = self._read(self._arxiv.changed_since([category], reached - DAY))
        now = self._home.now()
        with self._home.database.writing() as connection:
            held = queries.holders(connection, Version, "paper_id", changed)
            listed = {
                id: history
                for id, history in changed.items()
                if id in held or (history.paper.date or began) >= began
            }
            cursor = IngestJob(name, "cursor", f"{began} {answered or reached}", None, now)
            bookkeeping.put_jobs(
                connection, cursor, *(IngestJob(id, "waiting", "", None, now) for id in listed)
            )
        self.by_id(list(listed), listed)

    def _read(self, pages: Iterable[Harvest]) -> tuple[dict[str, History], dt.date | None]:
        listed: dict[str, History] = {}
        answered = None
        for page in self._home.progress.track(pages, "Listing arXiv's papers, in pages"):
            listed |= {history.paper.id: history for history in page.histories}
            answered = answered or page.answered
            for problem in page.problems:
                self._run.report(problem)
        return listed, answered

    def _tasks(self, source: str, listed: Mapping[str, History]) -> Iterator[IngestTask]:
        paper_id, asked = _parts(source)
        try:
            history = listed.get(paper_id) or self._arxiv.history(paper_id)
            latest = len(history.submitted)
            if asked and asked > latest:
                raise NotFoundError(f"arXiv has no version {asked} of {paper_id}.")
        except ONE_ITEMS_FAULTS as error:
            self._run.fail(source, error)
            return
        stored = self._update(history)
        last = asked or latest
        first = 1 if self._run.options.get("all_versions") and not asked else last
        for number in range(first, last + 1):
            name = source if number == last else f"{paper_id}v{number}"
            if number in stored:
                self._run.record_known({name: f"{paper_id}v{number}"})
            else:
                yield IngestTask(
                    name,
                    partial(self._arxiv.download, paper_id, number),
                    partial(self._keep, history, number),
                    fallback=partial(self._arxiv.pdf, paper_id, number),
                )

    def _update(self, history: History) -> set[int]:
        """Store the metadata, and date the versions that came as files. Returns their numbers."""
        numbers = {f"{history.paper.id}v{n + 1}": n + 1 for n in range(len(history.submitted))}
        with self._home.database.writing() as connection:
            papers.put(connection, [history.paper])
            stored = fulltext.with_text(connection, list(numbers))
            for id in stored:
                redate(connection, id, _time(history, numbers[id]))
        return {numbers[id] for id in stored}

    def _keep(
        self, history: History, number: int, store: Connection, document: Document
    ) -> StoredVersion:
        now, time = self._home.now(), _time(history, number)
        return keep_version(store, history.paper, document, now, number=number, time=time)


def crawl_job(category: str) -> str:
    return f"crawl:{category}"


def _time(history: History, number: int) -> dt.datetime:
    sent, announced = history.submitted[number - 1], history.paper.date
    return max(sent, start_of(announced)) if announced else sent


def _parts(id: str) -> tuple[str, int | None]:
    return arxiv_reference(id) or (id, None)
