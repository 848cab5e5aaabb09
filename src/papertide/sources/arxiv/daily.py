"""arXiv's new papers: from its daily feed, and from OAI-PMH for whatever the feed cannot give."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from papertide.core.categories import find_category
from papertide.core.errors import ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import DeniedError, StatusError, UnavailableError
from papertide.core.records.paper import Batch, FetchFailure
from papertide.sources.arxiv import replies
from papertide.sources.arxiv.client import Arxiv
from papertide.sources.arxiv.replies import DAY, ArxivFeed, OaiRecord, next_weekday, weekdays_before
from papertide.sources.source import Cursors, Present

_FEED_CAP = 2000
"""arXiv cuts a feed at this many entries, and drops new papers first."""
_FIRST_RUN_DAYS = 3
"""Announcement days to start from when the feed has nothing."""


def fetch(http: Http, cursors: Cursors, present: Present) -> Iterator[Batch]:
    newest = replies.newest_list(present.now)
    # A cursor beyond the newest list shows that the clock is behind, and is no reason not to ask.
    done = {key for key, day in cursors.items() if day and newest <= day < next_weekday(newest)}
    if keys := [key for key in cursors if key not in done or key in present.failing]:
        yield from _DailyFetch(http, cursors, present).batches(keys)


@dataclass(slots=True)
class _Harvests:
    """What OAI-PMH gave for the categories of one feed."""

    days: dict[str, dt.date] = field(default_factory=dict)
    """By a paper's id, the day of its list."""
    reached: dict[str, dt.date] = field(default_factory=dict)
    errors: dict[str, ServiceError] = field(default_factory=dict)


class _DailyFetch:
    def __init__(self, http: Http, cursors: Cursors, present: Present) -> None:
        self._arxiv, self._cursors, self._present = Arxiv(http), cursors, present
        self._newest = replies.newest_list(present.now)
        self._longest_absence = http.settings.digest.catch_up_days * DAY
        # The feed's dates are exact, so a harvest must not give these papers another.
        self._announced: set[str] = set()

    def batches(self, keys: list[str]) -> Iterator[Batch]:
        """One request serves all the categories, unless one is refused or they are too many."""
        try:
            feed = self._arxiv.feed(list(dict.fromkeys(map(_category, keys))))
        except ServiceError as error:
            if not (isinstance(error, StatusError) and error.status == HTTPStatus.BAD_REQUEST):
                yield from self._without_feed(keys, str(error))
            elif len(keys) > 1:
                yield from self._one_by_one(keys)
            else:
                unknown = f"arXiv does not know the category {keys[0]}."
                yield Batch(failures={keys[0]: FetchFailure(unknown, is_lasting=True)})
            return
        if feed.day is None:
            yield from self._without_feed(keys, "arXiv's daily feed has no date.")
        elif feed.size >= _FEED_CAP and len(keys) > 1:
            yield from self._one_by_one(keys)
        else:
            yield from self._with_feed(keys, feed, feed.day)

    def _one_by_one(self, keys: list[str]) -> Iterator[Batch]:
        for key in keys:
            yield from self.batches([key])

    def _without_feed(self, keys: list[str], cause: str) -> Iterator[Batch]:
        got, first = _Harvests(), weekdays_before(self._newest, _FIRST_RUN_DAYS)
        for key in keys:
            since = max(self._cursors[key] or first, self._newest - self._longest_absence)
            yield self._harvest(key, since, got)
        if len(got.errors) == len(keys):
            is_denied = isinstance(got.errors[keys[0]], DeniedError)
            failure = FetchFailure(f"arXiv could not be reached: {_reason(cause)}", is_denied)
            yield Batch(failures=dict.fromkeys(keys, failure))
        elif self._newest in got.days.values():
            notice = f"{cause} OAI-PMH stood in for it."
            yield replace(self._ending(got), notices=(notice,))
        else:  # Only the feed could tell a day without papers from a list that is late.
            yield replace(self._ending(got), failures=dict.fromkeys(keys, FetchFailure(cause)))

    def _with_feed(self, keys: list[str], feed: ArxivFeed, day: dt.date) -> Iterator[Batch]:
        ids = [paper.id for paper in feed.batch.new]
        listed = self._present.days_listed(ids)
        self._announced.update(ids)
        # Empty on a weekday, it may be late rather than on holiday.
        is_whole = feed.size < _FEED_CAP and bool(ids or not replies.is_weekday(day))
        is_fresh = is_whole and len(listed) < len(ids) and not _is_repeat(ids, listed, day)
        covered = [key for key in keys if is_fresh and self._follows_on(key, day)]
        yield replace(feed.batch, cursors={key: self._advanced(key, day) for key in covered})

        got, is_late = _Harvests(), day < self._newest
        for key in keys:
            if key in covered:
                if is_late:
                    yield self._harvest(key, day, got)
            elif cursor := self._cursors[key]:
                # From the cursor's own day, because records can reach OAI-PMH a day late.
                yield self._harvest(key, max(cursor, day - self._longest_absence), got)
            elif not ids:
                yield self._harvest(key, weekdays_before(day, _FIRST_RUN_DAYS), got)
            elif is_late or not is_whole:
                yield self._harvest(key, day, got)
            else:
                yield self._first_check(key, ids, day, got)

        if is_whole and not _is_repeat(ids, {**listed, **got.days}, day):
            for key, reached in got.reached.items():
                if day <= next_weekday(reached):
                    got.reached[key] = max(day, reached)
        if not (ids or got.errors or day in got.days.values()):
            yield Batch(
                notices=(f"arXiv announced nothing in {', '.join(keys)} on {day:%A} {day}.",)
            )
        yield self._ending(got)

    def _first_check(self, key: str, ids: list[str], day: dt.date, got: _Harvests) -> Batch:
        """With no earlier list at hand, only OAI-PMH can show that the feed repeats it."""
        if (dated := [id for id in ids if id in got.days]) and not _is_repeat(dated, got.days, day):
            return Batch(cursors={key: day})  # Another category has borne the feed out.
        eve = weekdays_before(day, 1)
        batch = self._harvest(key, day, got, asking_from=eve)
        if error := got.errors.pop(key, None):
            # Probably nothing is missing. If the service is only down, a later run makes sure.
            return replace(
                batch, cursors={key: eve if isinstance(error, UnavailableError) else day}
            )
        return batch

    def _harvest(
        self, key: str, since: dt.date, got: _Harvests, asking_from: dt.date | None = None
    ) -> Batch:
        """The papers that were announced since that day. What else is learned goes into `got`."""
        records: list[OaiRecord] = []
        problems: list[str] = []
        today = answered = self._present.now.astimezone(dt.UTC).date()
        try:
            for page in self._arxiv.modified_since(_category(key), asking_from or since):
                records += page.records
                problems += page.problems
                answered = page.answered or answered
        except ServiceError as error:
            got.errors[key] = error
        else:
            if since <= answered:
                # OAI-PMH is sure to be complete only for the days before the one it answers on.
                got.reached[key] = min(today, answered) - DAY
        dated = [(paper, paper.date) for paper in replies.dated_papers(records) if paper.date]
        got.days |= {paper.id: day for paper, day in dated}
        others = [(paper, day) for paper, day in dated if paper.id not in self._announced]
        clock = f"This computer's clock says {today}, but arXiv's says {answered}."
        return Batch(
            new=tuple(paper for paper, day in others if day >= since),
            revised=tuple(paper for paper, day in others if day < since),
            notices=(clock,) if abs(today - answered) > DAY else (),
            problems=tuple(problems),
        )

    def _ending(self, got: _Harvests) -> Batch:
        return Batch(
            cursors={key: self._advanced(key, day) for key, day in got.reached.items()},
            failures={
                key: FetchFailure(
                    f"{error} Papers from arXiv may be missing for now.",
                    isinstance(error, DeniedError),
                )
                for key, error in got.errors.items()
            },
        )

    def _follows_on(self, key: str, day: dt.date) -> bool:
        """Whether no list lies between the cursor and that day."""
        cursor = self._cursors[key]
        return cursor is not None and day <= next_weekday(cursor)

    def _advanced(self, key: str, day: dt.date) -> dt.date:
        return max(day, self._cursors[key] or day)


def _is_repeat(ids: list[str], known: Mapping[str, dt.date], day: dt.date) -> bool:
    """Whether a feed gives an earlier list under a new date. Any list has a few older papers."""
    return bool(ids) and 2 * sum(known.get(id, day) < day for id in ids) >= len(ids)


def _reason(cause: str) -> str:
    """The feed's failure, as it follows a colon in a sentence on arXiv."""
    return cause.partition("cannot be reached: ")[2] or cause.replace("arXiv's", "its", 1)


def _category(key: str) -> str:
    return find_category(key) or key
