"""Papers coming into the store: from files, from services, and by id."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from papertide import app, sources
from papertide.app import subscriptions
from papertide.app.home import Home
from papertide.app.inbox import horizon
from papertide.app.preprints import join_versions
from papertide.app.subscriptions import Failures
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.records.paper import Batch, FetchFailure, Paper, arxiv_id, doi, normal_id
from papertide.core.records.profile import Profile
from papertide.core.text import tidy
from papertide.store import catalogue, papers

_PROBLEMS_KEPT = 1_000


@dataclass(slots=True)
class ImportResult:
    """What an import brought."""

    added: int = 0
    known: int = 0
    """Papers that were there already, and later versions of older ones."""
    problems: list[str] = field(default_factory=list)


def import_listings(home: Home, paths: Iterable[Path]) -> ImportResult:
    """Add the papers of listing files and folders. A file that cannot be read is a problem."""

    def batches(files: Sequence[Path]) -> Iterator[Batch]:
        for path in files:
            try:
                yield from sources.listings.read_listing(path)
            except InputError as error:
                yield Batch(problems=(str(error),))

    result = ImportResult()
    files = sources.listings.listing_files(paths)
    for batch in home.progress.track(batches(files), "Importing, in batches"):
        _store_imported(home, batch, result)
    with home.database.reading() as connection:
        last = papers.last_listing_day(connection)
    if result.added and last and last > horizon(home):
        home.progress.notice(f"The store has papers dated {last}, which is in the future.")
    return result


def listing_paths(path: Path) -> list[Path]:
    """The files that importing this file or folder would read, in order."""
    return sources.listings.listing_files([path])


def fetch_for(home: Home, profile: Profile, day: dt.date | None = None) -> list[str]:
    """Fetch what is new for a reader who waits; or that day's papers, if it has none.

    Returns why some could not be had. That is a ServiceError if it leaves nothing to choose from.
    """
    if home.settings.offline or (day and has_papers(home, day)):
        return []
    keys = subscriptions.followed(profile)
    before = subscriptions.last_failures(home, keys)
    home.http.forget_outages()
    failures = fetch(home, keys, back_to=day)
    if failures.causes and not has_papers(home, day):
        raise ServiceError(" ".join(failures.causes))
    if before.causes and not failures.causes:  # The network is back, perhaps for the model too.
        home.embeddings.try_again()
    begun = [one.problem for key, one in failures.lasting.items() if key not in before.lasting]
    for cause in dict.fromkeys([*failures.causes, *begun]):
        home.progress.notice(cause)
    return failures.causes


def fetch(home: Home, keys: Sequence[str], back_to: dt.date | None = None) -> Failures:
    """Fetch what is new for these subscriptions, or all since `back_to`. Offline, nothing."""
    if home.settings.offline or not keys:
        return Failures()
    now, cursors = home.now(), subscriptions.cursors_of(home, keys)
    fetched_at: dt.datetime | None = now
    if back_to and (now.date() - back_to).days <= home.settings.digest.catch_up_days:
        eve = back_to - dt.timedelta(days=1)
        cursors = {key: min(cursor or eve, eve) for key, cursor in cursors.items()}
        fetched_at = None  # What a look back brings is no news.

    def days_listed(ids: Sequence[str]) -> dict[str, dt.date]:
        with home.database.reading() as connection:
            return papers.days_listed(connection, ids)

    present = sources.Present(now, days_listed, subscriptions.last_failures(home, keys).outcomes)
    batches = sources.registry.fetch_new(home.http, cursors, present)
    failures: dict[str, FetchFailure] = {}
    remarks: list[str] = []
    for batch in home.progress.track(batches, "Fetching new papers"):
        remarks += _store_fetched(home, batch, fetched_at)
        failures |= batch.failures
        remarks += [*batch.notices, *batch.problems]
    for remark in list(dict.fromkeys(remarks))[:_PROBLEMS_KEPT]:
        home.progress.notice(remark)
    return subscriptions.note_fetch(home, keys, failures)


def find_papers(home: Home, typed: Sequence[str]) -> tuple[list[Paper], list[str]]:
    """Papers by id or link, from the store or else their service; and why any was not found."""
    ids = list(dict.fromkeys(map(normal_id, typed)))
    with home.database.reading() as connection:
        stored = papers.resolve(connection, ids)
    problems, wanted = [], []
    for name in (name for name in ids if name not in stored):
        if not (arxiv_id(name) or doi(name) or sources.registry.can_look_up(name)):
            no_id = f"{tidy(name)[:80]!r} is not an arXiv id, a DOI or a link to one."
            problems.append(app.graph_names.only_cited(home, name) or no_id)
        elif home.settings.offline:
            problems.append(f"{name} is not in the store, and cannot be looked up offline.")
        else:
            wanted.append(name)
    if wanted:
        batch = sources.registry.look_up_many(home.http, wanted, home.progress)
        problems += batch.problems
        for sent, kept in zip(batch.revised, home.keep(batch.revised), strict=True):
            stored[sent.id] = kept.id
    found = home.papers(stored.values())
    return [found[stored[name]] for name in ids if name in stored], problems


def find_paper(home: Home, typed: str) -> Paper:
    found, problems = find_papers(home, [typed])
    if not found:
        raise NotFoundError(" ".join(problems))
    return found[0]


def has_papers(home: Home, day: dt.date | None = None) -> bool:
    """Whether any are listed, on that day or at all."""
    with home.database.reading() as connection:
        last = papers.last_listing_day(connection, day or dt.date.max)
    return last is not None and day in (None, last)


def _store_imported(home: Home, batch: Batch, result: ImportResult) -> None:
    with home.database.writing() as connection:
        added = papers.add_listed(connection, batch.new)
        papers.put(connection, batch.revised)
    result.added += added
    result.known += len(batch.new) - added + len(batch.revised)
    problems = batch.problems[: _PROBLEMS_KEPT - len(result.problems)]
    result.problems += problems
    for message in (*batch.notices, *problems):
        home.progress.notice(message)


def _store_fetched(home: Home, batch: Batch, fetched_at: dt.datetime | None) -> list[str]:
    """A batch and its cursors are one transaction, so an interrupted run resumes cleanly.

    Returns what is to be said of it.
    """
    with home.database.writing() as connection:
        not_before = dt.date.min
        if sources.Dating.ISSUE in map(sources.registry.dating_of, batch.new):
            # A journal may list today what it dates months back; it is news all the same.
            latest = papers.last_listing_day(connection, horizon(home))
            dates = [latest, *(paper.date for paper in batch.new)]
            not_before = max(filter(None, dates), default=not_before)
        joined = join_versions(connection, batch.new)
        papers.add_listed(connection, batch.new, not_before, fetched_at)
        known = papers.resolve(connection, (paper.id for paper in batch.revised))
        papers.put(connection, [paper for paper in batch.revised if paper.id in known])
        catalogue.put_links(connection, batch.links, home.now().date())
        papers.set_cursors(connection, batch.cursors, home.now())
    return joined
