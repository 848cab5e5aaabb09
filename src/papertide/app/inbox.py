"""The papers that wait for a reader, and the date of the digest that takes them.

Every paper that is fetched is considered for exactly one digest, at the reader's next run. Whether
a paper waits is told by its number of arrival, so no date or clock can hide it. A date only names
the digest.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from statistics import median_low

from papertide.app.home import Home
from papertide.core.errors import NotFoundError
from papertide.core.records.digest import Coverage
from papertide.core.records.profile import BEGINNING
from papertide.store import papers, readers, redating
from papertide.store.database import Connection
from papertide.store.papers import ListedPaper

_DAY = dt.timedelta(days=1)
_WEEK = 7 * _DAY
_FEED = "feed"
"""The source whose papers' dates say little of when they came out."""
_WITNESSES = 3


@dataclass(frozen=True, slots=True)
class Waiting:
    by_day: dict[dt.date, list[ListedPaper]]
    """In the order of the days, of which none is empty."""
    first_date: dt.date
    """The first day that no earlier digest has covered."""
    start: dt.date
    """Of the days before this, only what was fetched is included."""
    is_cut: bool = False
    """Whether the absence was longer than one digest covers."""

    @property
    def listings(self) -> list[ListedPaper]:
        return [listing for listed in self.by_day.values() for listing in listed]


def horizon(home: Home) -> dt.date:
    """The last day that can have begun anywhere. A later date is a mistake."""
    return home.now().date() + _DAY


def latest_day(home: Home) -> dt.date:
    with home.database.reading() as connection:
        day = papers.last_listing_day(connection, horizon(home))
        day = day or papers.last_listing_day(connection)
    if day is None:
        cause = "Papertide is offline" if home.settings.offline else "none has been fetched"
        raise NotFoundError(f"No papers are stored, and {cause}. `papertide import` adds listings.")
    return day


def next_digest(home: Home, reader_id: int) -> tuple[dt.date, int]:
    """The date of the digest that takes what waits, and how many papers those are.

    That is the latest day with papers. If it has its digest, what was fetched since gets today's.
    If today has one too, or nothing waits, it is the newest digest.
    """
    latest = latest_day(home)
    with home.database.reading() as connection:
        newest = readers.current_day(connection, reader_id)
        listings = waiting(home, connection, reader_id, max(latest, newest)).listings
    if latest > newest and (listings or newest == BEGINNING):
        return latest, len(listings)
    is_fetched = any(listing.fetched_at for listing in listings)
    return max(newest, home.now().date()) if is_fetched else newest, len(listings)


def waiting(home: Home, connection: Connection, reader_id: int, day: dt.date) -> Waiting:
    """What no digest has considered: all that was fetched, and what files added up to this day."""
    made = readers.digest_coverage(connection, reader_id)
    if made:
        began = min(made[0].first_day, day)
    else:  # Sources keep different calendars: start from the latest day of each.
        began = min(papers.last_day_by_source(connection, day - _WEEK, day))
    limit = home.settings.digest.catch_up_days
    oldest = day - (limit - 1) * _DAY
    own_days = set(papers.listing_days(connection, max(began, oldest), day))
    caught_up = max((covered.last_arrival for covered in made if covered.caught_up), default=0)
    # A new reader also gets what was just fetched for another.
    since = min(readers.created_at(connection, reader_id), home.now()) - _DAY
    fetched_days = sorted(papers.days_with_news(connection, caught_up, since))[-limit:]
    # Earlier releases filed a feed's papers under a day to come, if any listing had such a date.
    days_to_come = papers.listing_days(connection, day + _DAY, dt.date.max)

    def waits(listing: ListedPaper) -> bool:
        if _is_news(listing) and listing.arrival <= caught_up:
            return False
        if listing.day > day:
            return _is_news(listing)
        return listing.day in own_days or listing.fetched_at is not None

    days = sorted({*own_days, *fetched_days, *days_to_come})
    marks = {date: _considered_up_to(made, date) for date in days}
    found = {
        date: list(filter(waits, papers.listings_after(connection, date, mark)))
        for date, mark in marks.items()
    }
    by_day = {date: listings for date, listings in found.items() if listings}
    return Waiting(
        by_day,
        first_date=min([day, *(date for date in by_day if date >= oldest and not marks[date])]),
        start=min(by_day.keys() & own_days, default=day),
        is_cut=bool(made) and max(covered.day for covered in made) + _DAY < oldest,
    )


def may_cover(covered: Coverage, listing: ListedPaper) -> bool:
    """Whether the paper can have been among that digest's candidates."""
    is_in_range = covered.first_day <= listing.day <= covered.day
    was_caught = covered.caught_up and _is_news(listing)
    return listing.arrival <= covered.last_arrival and (is_in_range or was_caught)


def mend_dates(home: Home, reader_id: int) -> None:
    """Move digests that were made while the clock was ahead to the last days that have none."""
    today = home.now().date()
    with home.database.reading() as connection:
        ahead = readers.digest_days(connection, reader_id, today + _WEEK, dt.date.max)
    if not (ahead and _is_clock_right(home, reader_id, ahead[-1])):
        return
    with home.database.writing() as connection:
        taken = readers.digest_days(connection, reader_id, dt.date.min, dt.date.max)
        free = (day for back in count(1) if (day := today - back * _DAY) not in taken)
        moves = dict(zip((day for day in reversed(taken) if day in ahead), free, strict=False))
        if moves:
            redating.redate_digests(connection, reader_id, moves)
    for old, new in moves.items():
        home.progress.notice(f"A wrong clock had dated a digest {old}. It is now that of {new}.")


def _is_clock_right(home: Home, reader_id: int, ahead: dt.date) -> bool:
    """Whether the papers side with the clock against a digest that is dated after it."""
    with home.database.reading() as connection:
        announced = papers.days_of_last_arrivals(connection, _WITNESSES, other_than=_FEED)
        pool = readers.digest_inputs(connection, reader_id, ahead).pool
    if announced and horizon(home) - 2 * _WEEK <= median_low(announced) <= horizon(home):
        return True
    dates = [paper.date for paper in home.papers(pool).values() if paper.date]
    return not dates or median_low(dates) <= horizon(home)


def _is_news(listing: ListedPaper) -> bool:
    return listing.fetched_at is not None or listing.source == _FEED


def _considered_up_to(made: Sequence[Coverage], day: dt.date) -> int:
    """The last arrival of that day that a digest considered, or 0."""
    covering = (covered for covered in made if covered.first_day <= day <= covered.day)
    return max((covered.last_arrival for covered in covering), default=0)
