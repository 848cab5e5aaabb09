"""The papers that a digest chooses from, with the background that they are compared to."""

import calendar
import dataclasses
import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from papertide.app import attention, inbox
from papertide.app.home import Home
from papertide.core.errors import NotFoundError
from papertide.core.records.digest import Coverage, Digest
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.recommend.ranking.features import (
    BACKGROUND_DAYS,
    CandidateFeatures,
    background_sample,
)
from papertide.store import holdings, papers, readers
from papertide.store.database import Connection

_DAY = dt.timedelta(days=1)
_SLIGHT_DAY = 0.2
"""A day with less than this share of the busiest day's papers does not count as one missed."""


@dataclass(frozen=True, slots=True)
class Candidates:
    papers: list[Paper]
    background: list[Paper]
    """A sample of the days before, which steadies the word statistics."""
    first_date: dt.date
    """The first day that no earlier digest has covered."""
    covered: Coverage
    upvotes: dict[str, int] = field(default_factory=dict)
    days: int = 1
    """How many days' worth of papers these are."""
    cites_own: Mapping[str, Sequence[Paper]] = field(default_factory=dict)
    """For those that cite papers by the reader, which."""

    def features(self) -> CandidateFeatures:
        return CandidateFeatures(self.papers, self.background, self.upvotes, use_vocabulary=True)


def gather_candidates(home: Home, reader_id: int, day: dt.date, *, catch_up: bool) -> Candidates:
    """One day's papers or, to catch up, all that wait for the reader."""
    with home.database.reading() as connection:
        if catch_up:
            found = inbox.waiting(home, connection, reader_id, day)
        elif listed := papers.listings_after(connection, day, 0):
            found = inbox.Waiting({day: listed}, day, day)
        elif readers.digest_days(connection, reader_id, day, day):  # It holds other days' papers.
            found = inbox.Waiting({}, day, day)
        else:
            raise _no_papers(connection, day)
        ids = [listing.paper_id for listing in found.listings]
        new, shown = papers.get(connection, ids), readers.days_shown(connection, reader_id, ids)
        held = holdings.among(connection, reader_id, new.values())
        covered = Coverage(found.start, day, papers.last_arrival(connection), catch_up)
        sample = background(connection, found.first_date)
    if found.is_cut:
        limit = home.settings.digest.catch_up_days
        home.progress.notice(f"Catching up on the last {limit} days only (digest.catch_up_days).")
    sizes = list(map(len, found.by_day.values()))
    return Candidates(
        [new[id] for id in ids if shown.get(id, day) == day and id not in held],
        sample,
        found.first_date,
        covered,
        days=sum(size > _SLIGHT_DAY * max(sizes) for size in sizes) or 1,
    )


def gather_again(home: Home, reader_id: int, made: Digest, *, catch_up: bool) -> Candidates:
    """What a stored digest chose from, and what has arrived for it since."""
    with home.database.reading() as connection:
        inputs = readers.digest_inputs(connection, reader_id, made.date)
        covered = readers.coverage_of(connection, reader_id, made.date)
    if not (catch_up or covered.caught_up or covered.first_day < made.date):
        return gather_candidates(home, reader_id, made.date, catch_up=False)
    new = gather_candidates(home, reader_id, made.date, catch_up=catch_up)
    pool = {paper.id: paper for paper in (*unpruned(home, inputs.pool), *new.papers)}
    first = min(made.first_date, new.first_date)
    with home.database.reading() as connection:
        sample = background(connection, first)
        for id in holdings.among(connection, reader_id, pool.values()):
            del pool[id]
    covered = covered.joined(new.covered) if catch_up else covered
    return Candidates(list(pool.values()), sample, first, covered, days=inputs.days)


def with_upvotes(home: Home, profile: Profile, candidates: Candidates) -> Candidates:
    """The candidates with their upvotes on those of Hugging Face's daily lists that are stored."""
    day = candidates.covered.day
    upvotes = attention.upvotes_of(home, profile, candidates.papers + candidates.background, day)
    return dataclasses.replace(candidates, upvotes=upvotes)


def unpruned(home: Home, ids: Sequence[str]) -> list[Paper]:
    found = home.papers(ids)
    return [found[id] for id in ids if id in found]


def background(connection: Connection, day: dt.date) -> list[Paper]:
    ids = papers.ids_listed_between(connection, day - BACKGROUND_DAYS * _DAY, day - _DAY)
    sample = background_sample(ids)
    found = papers.get(connection, sample)
    return [found[id] for id in sample]


def _no_papers(connection: Connection, day: dt.date) -> NotFoundError:
    message = f"No papers are stored for {day}."
    if day.weekday() >= calendar.SATURDAY:
        message += " arXiv announces nothing on weekends."
    if before := papers.last_listing_day(connection, day):
        message += f" The last day with papers before it is {before}."
    elif first := papers.first_listing_day(connection):
        message += f" They start on {first}."
    return NotFoundError(message)
