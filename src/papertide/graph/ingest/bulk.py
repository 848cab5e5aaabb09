"""Ingesting many papers: the sources that a user names, a range of days, a venue, or a crawl."""

import datetime as dt
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from papertide.core.categories import known_category
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.records.ingest import IngestResult, Options
from papertide.core.records.paper import arxiv_reference, forum_id
from papertide.core.text import tidy
from papertide.graph.graph_view import GraphHost
from papertide.graph.ingest.arxiv import ArxivIngest, crawl_job
from papertide.graph.ingest.local import ingest_files, is_member
from papertide.graph.ingest.openreview import OpenReviewIngest, venue_job
from papertide.graph.ingest.pipeline import IngestRun, open_run
from papertide.graph.ingest.scholar import ask_scholar
from papertide.graph.linking import link_pending
from papertide.store.graph import writing

_SOONEST_RETRY = dt.timedelta(minutes=30)


def ingest(home: GraphHost, sources: Sequence[str | Path], options: Options) -> IngestResult:
    with _running(home, options) as run:
        _ingest_sources(run, sources)
    return run.result


def ingest_announced(
    home: GraphHost, categories: Sequence[str], first: dt.date, last: dt.date, options: Options
) -> IngestResult:
    with _running(home, options) as run:
        ArxivIngest(run).announced(categories, first, last)
    return run.result


def ingest_venue(home: GraphHost, venue: str, options: Options) -> IngestResult:
    with _running(home, options) as run:
        OpenReviewIngest(run).venue(venue)
    return run.result


def crawl(
    home: GraphHost,
    categories: Sequence[str],
    venues: Sequence[str],
    start: dt.date | None,
    every: dt.timedelta | None,
    options: Options,
) -> Iterator[IngestResult]:
    """Yield the result of each round. The store records how far each listing has been read."""
    codes = [known_category(category) for category in categories]
    names = [*map(crawl_job, codes), *map(venue_job, venues)]
    if not names:
        raise InputError("Name an arXiv category or an OpenReview venue to crawl.")
    if home.settings.offline:
        raise ServiceError("Nothing can be crawled: Papertide is set to offline.")
    pause = _until_due(home, names, every) if every else dt.timedelta()
    while True:
        if pause > dt.timedelta():
            home.progress.notice(f"The next round is at {home.now() + pause:%Y-%m-%d %H:%M}.")
            time.sleep(pause.total_seconds())
        result = _round(home, codes, venues, start or home.now().date(), options)
        yield result
        if every is None:
            return
        pause = min(every, _SOONEST_RETRY) if result.stopped else every


def _until_due(home: GraphHost, names: Sequence[str], every: dt.timedelta) -> dt.timedelta:
    with home.database.reading() as connection:
        cursors = writing.get_jobs(connection, names)
    if len(cursors) < len(set(names)) or _waiting(home):
        return dt.timedelta()
    return min(job.time for job in cursors.values()) + every - home.now()


def _round(
    home: GraphHost, codes: Sequence[str], venues: Sequence[str], start: dt.date, options: Options
) -> IngestResult:
    with _running(home, options) as run:
        with _until_outage(run):
            _ingest_sources(run, _waiting(home))
            for code in codes:
                ArxivIngest(run).catch_up(code, start)
        for venue in venues:
            with _until_outage(run):
                OpenReviewIngest(run).venue(venue)
    return run.result


def _waiting(home: GraphHost) -> list[str]:
    """The sources that a stopped run left undone."""
    with home.database.reading() as connection:
        return [job.source for job in writing.jobs_in_state(connection, "waiting")]


def _ingest_sources(run: IngestRun, sources: Sequence[str | Path]) -> None:
    paths, arxiv_ids, forum_ids = [], [], []
    for source in sources:
        text = tidy(str(source))
        path = Path(source).expanduser() if str(source).startswith("~/") else source
        if isinstance(source, Path) or os.path.lexists(path) or is_member(Path(path)):
            paths.append(Path(path))
        elif Path(text).is_absolute():  # It may hold an id, which is not to be downloaded.
            run.give_up(str(source), f"There is no file or folder {text[:200]}.")
        elif forum := forum_id(text):
            forum_ids.append(forum)
        elif reference := arxiv_reference(text):
            paper_id, number = reference
            arxiv_ids.append(f"{paper_id}v{number}" if number else paper_id)
        else:
            run.report(f"{text[:200]!r} is no file, folder, arXiv id or OpenReview link.")
    ingest_files(run, paths)
    if arxiv_ids:
        with _until_outage(run):
            ArxivIngest(run).by_id(arxiv_ids)
    if forum_ids:
        with _until_outage(run):
            OpenReviewIngest(run).by_id(list(dict.fromkeys(forum_ids)))


@contextmanager
def _running(home: GraphHost, options: Options) -> Iterator[IngestRun]:
    """A run, after which what it added is linked to what was stored."""
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"There is no option {min(unknown)!r}.")
    with open_run(home, options) as run, _until_outage(run):
        yield run
    link_pending(home.database, home.progress)
    if run.added_versions and not options.get("skip_scholar"):
        ask_scholar(home, run.added_versions)
        link_pending(home.database, home.progress)


@contextmanager
def _until_outage(run: IngestRun) -> Iterator[None]:
    """A service that fails ends its own part of the run, and the result says why."""
    try:
        yield
    except (ServiceError, NotFoundError) as error:
        run.result.stopped = f"{run.result.stopped} {error}".strip()
