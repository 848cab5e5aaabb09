"""Which stored papers a digest considers, so that nothing is missed and nothing repeats."""

import calendar
import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from papertide.app.home import Home
from papertide.core.errors import NotFoundError
from papertide.core.records.digest import Coverage
from papertide.core.records.paper import Paper
from papertide.recommend.ranking.features import (
    BACKGROUND_DAYS,
    CandidateFeatures,
    background_sample,
)
from papertide.store import papers, readers
from papertide.store.database import Connection

_WEEK = dt.timedelta(days=7)
_DAY = dt.timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Candidates:
    papers: list[Paper]
    background: list[Paper]
    """A sample of the days before, which steadies the word statistics."""
    first_date: dt.date
    """The first day that no earlier digest has covered."""
    covered: Coverage

    def features(self) -> CandidateFeatures:
        return CandidateFeatures(self.papers, self.background)


def latest_day(home: Home) -> dt.date:
    with home.database.reading() as connection:
        day = papers.last_listing_day(
            connection, home.now().date() + _DAY
        ) or papers.last_listing_day(connection)
    if day is None:
        cause = "Papertide is offline" if home.settings.offline else "none could be fetched"
        raise NotFoundError(f"No papers are stored, and {cause}. `papertide import` adds listings.")
    return day


def gather_candidates(home: Home, reader_id: int, day: dt.date, *, catch_up: bool) -> Candidates:
    """One day's papers or, to catch up, all that none of the reader's other digests considered."""
    with home.database.reading() as connection:
        _require_papers(connection, day)
        others = [
            other for other in readers.digest_coverage(connection, reader_id) if other.day != day
        ]
        marks = _considered_up_to(home, connection, others, day) if catch_up else {day: 0}
        found = {date: papers.listed_on(connection, date, mark) for date, mark in marks.items()}
        new = [paper for listed in found.values() for paper in listed]
        shown = readers.days_shown(connection, reader_id, [paper.id for paper in new])
        first = next((date for date, mark in marks.items() if not mark), day)
        start = next((date for date in found if found[date]), day)
        return Candidates(
            [paper for paper in new if shown.get(paper.id, day) == day],
            background(connection, first),
            first,
            Coverage(start, day, papers.last_arrival(connection)),
        )


def waiting(home: Home, reader_id: int, day: dt.date) -> int:
    """How many papers up to this day no digest has considered yet."""
    with home.database.reading() as connection:
        marks = _considered_up_to(
            home, connection, readers.digest_coverage(connection, reader_id), day
        )
        return sum(papers.count_listed(connection, date, mark) for date, mark in marks.items())


def background(connection: Connection, day: dt.date) -> list[Paper]:
    ids = papers.ids_listed_between(
        connection, day - dt.timedelta(days=BACKGROUND_DAYS), day - _DAY
    )
    sample = background_sample(ids)
    found = papers.get(connection, sample)
    return [found[id] for id in sample]


def _require_papers(connection: Connection, day: dt.date) -> None:
    if papers.listing_days(connection, day, day):
        return
    message = f"No papers are stored for {day}."
    if day.weekday() >= calendar.SATURDAY:
        message += " arXiv announces nothing on weekends."
    if before := papers.last_listing_day(connection, day):
        message += f" The last day with papers before it is {before}."
    elif first := papers.first_listing_day(connection):
        message += f" They start on {first}."
    raise NotFoundError(message)


def _considered_up_to(
    home: Home, connection: Connection, made: Sequence[Coverage], day: dt.date
) -> dict[dt.date, int]:
    """For each day since the reader began, the last arrival that a digest considered, or 0."""
    if made:
        began = min(made[0].first_day, day)
    else:  # Sources keep different calendars: start from the latest day of each.
        began = min(papers.last_day_by_source(connection, day - _WEEK, day))
    limit = home.settings.digest.catch_up_days
    oldest = day - (limit - 1) * _DAY
    if made and max(covered.day for covered in made) + _DAY < oldest:
        home.progress.notice(f"Catching up on the last {limit} days only (digest.catch_up_days).")

    def last_arrival(date: dt.date) -> int:
        covering = (covered for covered in made if covered.first_day <= date <= covered.day)
        return max((covered.last_arrival for covered in covering), default=0)

    return {
        date: last_arrival(date)
        for date in papers.listing_days(connection, max(began, oldest), day)
    }
