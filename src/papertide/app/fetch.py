"""Papers coming into the store: from files, from services, and by id."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from papertide import sources
from papertide.app.home import Home
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.paper import Batch, Paper, arxiv_id, doi, normal_id
from papertide.core.records.profile import Profile
from papertide.core.text import tidy
from papertide.store import papers
from papertide.store.database import Connection

_PROBLEMS_KEPT = 1_000


@dataclass(slots=True)
class ImportResult:
    """What an import or a fetch brought."""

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
        _store(home, batch, result, is_fetched=False)
    return result


def listing_paths(path: Path) -> list[Path]:
    """The files that importing this file or folder would read, in order."""
    return sources.listings.listing_files([path])


def fetch_for(home: Home, profile: Profile, day: dt.date | None = None) -> ImportResult:
    """Fetch what is new from all that a reader follows; or that day's papers, if it has none."""
    with home.database.reading() as connection:
        if day and papers.listing_days(connection, day, day):
            return ImportResult()
    return fetch(home, [*profile.followed_categories(), *profile.feeds], back_to=day)


def fetch(home: Home, subscriptions: Sequence[str], back_to: dt.date | None = None) -> ImportResult:
    """Fetch what is new, or all since `back_to`. Offline, this does nothing."""
    result = ImportResult()
    if home.settings.offline or not subscriptions:
        return result
    today = home.now().date()
    with home.database.reading() as connection:
        reached = papers.get_cursors(connection, subscriptions)
    oldest = today - dt.timedelta(days=home.settings.digest.catch_up_days)
    cursors: dict[str, dt.date | None] = dict.fromkeys(subscriptions)
    cursors |= {key: max(day, oldest) for key, day in reached.items()}
    if back_to and back_to >= oldest:
        eve = back_to - dt.timedelta(days=1)
        cursors = {key: min(cursor or eve, eve) for key, cursor in cursors.items()}
    batches = sources.registry.fetch_new(home.http, cursors, today)
    for batch in home.progress.track(batches, "Fetching new papers"):
        _store(home, batch, result, is_fetched=True)
    return result


def find_papers(home: Home, typed: Sequence[str]) -> tuple[list[Paper], list[str]]:
    """Papers by id or link, from the store or else their service; and why any was not found."""
    ids = list(dict.fromkeys(map(normal_id, typed)))
    with home.database.reading() as connection:
        stored = papers.resolve(connection, ids)
    problems, wanted = [], []
    for name in (name for name in ids if name not in stored):
        if not (arxiv_id(name) or doi(name) or sources.registry.can_look_up(name)):
            problems.append(f"{tidy(name)[:80]!r} is not an arXiv id, a DOI or a link to one.")
        elif home.settings.offline:
            problems.append(f"{name} is not in the store, and cannot be looked up offline.")
        else:
            wanted.append(name)
    if wanted:
        batch = sources.registry.look_up_many(home.http, wanted)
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


def _store(home: Home, batch: Batch, result: ImportResult, *, is_fetched: bool) -> None:
    """A batch and its cursors are one transaction, so an interrupted run resumes cleanly."""
    with home.database.writing() as connection:
        not_before = dt.date.min
        if is_fetched and sources.Dating.ISSUE in map(sources.registry.dating_of, batch.new):
            # A journal may list today what it dates months back; it is news all the same.
            dates = [papers.last_listing_day(connection), *(paper.date for paper in batch.new)]
            not_before = max(filter(None, dates), default=not_before)
        added = papers.add_listed(connection, batch.new, not_before)
        known = papers.resolve(connection, (paper.id for paper in batch.revised))
        revised = [paper for paper in batch.revised if paper.id in known or not is_fetched]
        papers.put(connection, revised)
        if added or not (batch.cursors and _is_stale(connection, batch.new)):
            papers.set_cursors(connection, batch.cursors, home.now())
    result.added += added
    result.known += len(batch.new) - added + len(batch.revised)
    problems = batch.problems[: _PROBLEMS_KEPT - len(result.problems)]
    result.problems += problems
    for message in (*batch.notices, *problems):
        home.progress.notice(message)


def _is_stale(connection: Connection, new: Sequence[Paper]) -> bool:
    """Whether a list gave an earlier day's papers under a new date, which leaves that day open."""
    listed = (paper for paper in new if sources.registry.dating_of(paper) is sources.Dating.LISTING)
    stored = papers.get(connection, (paper.id for paper in listed))
    return bool(new) and all(
        (old := stored.get(paper.id)) and old.date and paper.date and old.date < paper.date
        for paper in new
    )
