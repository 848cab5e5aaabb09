"""Which stored papers a digest considers, so that nothing is missed and nothing repeats."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from papertide.daily.home import Home
from papertide.errors import NotFoundError
from papertide.features.pool import BACKGROUND_DAYS, background_sample
from papertide.records.digest import Coverage
from papertide.records.paper import Paper
from papertide.store import digests, listings, papers
from papertide.store.database import Connection

LATE_DAYS = 14
"""A paper may arrive this long after its day's digest and still get into the next one."""
_WEEK = dt.timedelta(days=7)
_DAY = dt.timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Candidates:
    papers: list[Paper]
    background: list[Paper]
    first_date: dt.date
    """The first day that no earlier digest has covered."""
    covered: Coverage


def latest_day(home: Home) -> dt.date:
    with home.database.reading() as connection:
        day = listings.last_day(connection, home.now().date() + _DAY) or listings.last_day(
            connection
        )
    if day is None:
        cause = "Papertide is offline" if home.settings.offline else "none could be fetched"
        raise NotFoundError(f"No papers are stored, and {cause}. `papertide import` adds listings.")
    return day


def gather(home: Home, reader: int, day: dt.date, *, catch_up: bool) -> Candidates:
    """One day's papers or, to catch up, all since the reader's previous digest."""
    with home.database.reading() as connection:
        _require_papers(connection, day)
        earlier = [each for each in digests.coverage(connection, reader) if each.day < day]
        first = _first_new_day(home, connection, earlier, day) if catch_up else day
        seen = _last_arrivals(earlier, first) if catch_up else {}
        days = listings.days(connection, min(seen, default=first), day)
        days = [each for each in days if each >= first or each in seen]
        found = [p for each in days for p in listings.on_day(connection, each, seen.get(each, 0))]
        shown = digests.days_shown(connection, reader, [paper.id for paper in found])
        return Candidates(
            [paper for paper in found if shown.get(paper.id, day) == day],
            background(connection, first),
            next(each for each in days if each >= first),
            Coverage(days[0], day, listings.last_arrival(connection)),
        )


def background(connection: Connection, day: dt.date) -> list[Paper]:
    ids = listings.ids_between(connection, day - dt.timedelta(days=BACKGROUND_DAYS), day - _DAY)
    sample = background_sample(ids)
    found = papers.get(connection, sample)
    return [found[each] for each in sample]


def _require_papers(connection: Connection, day: dt.date) -> None:
    if listings.days(connection, day, day):
        return
    before, first = listings.last_day(connection, day), listings.first_day(connection)
    cause = " arXiv announces nothing on weekends." if day.weekday() >= 5 else ""
    hint = f"The last day with papers before it is {before}" if before else f"They start on {first}"
    raise NotFoundError(f"No papers are stored for {day}.{cause}" + f" {hint}." * bool(first))


def _first_new_day(
    home: Home, connection: Connection, earlier: Sequence[Coverage], day: dt.date
) -> dt.date:
    if not earlier:  # Sources keep different calendars: start from the latest day of each.
        return min(listings.last_day_by_source(connection, day - _WEEK, day))
    limit = home.settings.digest.catch_up_days
    oldest = day - dt.timedelta(days=limit - 1)
    if earlier[-1].day + _DAY < oldest:
        home.progress.notice(f"Catching up on the last {limit} days only (digest.catch_up_days).")
    return max(earlier[-1].day + _DAY, oldest)


def _last_arrivals(earlier: Sequence[Coverage], first: dt.date) -> dict[dt.date, int]:
    """For each recent day that a digest has covered, the last arrival that it knew of."""
    seen: dict[dt.date, int] = {}
    for day in (first - back * _DAY for back in range(1, LATE_DAYS + 1)):
        if marks := [each.last_arrival for each in earlier if each.first_day <= day <= each.day]:
            seen[day] = max(marks)
    return seen
