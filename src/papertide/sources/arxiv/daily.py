"""New papers from arXiv: the daily feed, and OAI-PMH for whatever the feed cannot give."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import replace
from http import HTTPStatus

from papertide.core.categories import PREPRINT_SERVERS, archive_of, find_category
from papertide.core.errors import ServiceError
from papertide.core.http.client import Http, StatusError
from papertide.core.records.paper import Batch
from papertide.sources.arxiv.atom import Feed
from papertide.sources.arxiv.client import Arxiv
from papertide.sources.arxiv.dating import dated_papers
from papertide.sources.arxiv.oai import Record
from papertide.sources.arxiv.schedule import DAY, is_weekday, next_weekday, weekdays_before

FEED_CAP = 2000
"""arXiv cuts a feed at this many entries, and drops new papers first."""
FIRST_RUN_DAYS = 3
"""Announcement days to start from when the feed has nothing."""


def accepts(subscription: str) -> bool:
    code = find_category(subscription)
    return code is not None and archive_of(code) not in PREPRINT_SERVERS


def fetch(http: Http, cursors: Mapping[str, dt.date | None], today: dt.date) -> Iterator[Batch]:
    due = {key: cursor for key, cursor in cursors.items() if cursor is None or cursor < today}
    if due:
        yield from _Run(Arxiv(http), due, today).batches(list(due))


def _code(key: str) -> str:
    return find_category(key) or key


class _Run:
    def __init__(self, arxiv: Arxiv, cursors: Mapping[str, dt.date | None], today: dt.date) -> None:
        self._arxiv = arxiv
        self._cursors = cursors
        self._today = today
        # The feed's dates are exact, so a harvest must not give these papers another.
        self._announced: set[str] = set()

    def batches(self, keys: list[str]) -> Iterator[Batch]:
        """One request serves all the categories, unless one is refused or they are too many."""
        try:
            feed = self._arxiv.feed(list(dict.fromkeys(map(_code, keys))))
        except ServiceError as error:
            yield from self._without_feed(keys, error)
            return
        if feed.size >= FEED_CAP and len(keys) > 1:
            yield from self._one_by_one(keys)
        else:
            yield from self._with_feed(keys, feed)

    def _one_by_one(self, keys: list[str]) -> Iterator[Batch]:
        for key in keys:
            yield from self.batches([key])

    def _without_feed(self, keys: list[str], error: ServiceError) -> Iterator[Batch]:
        if not (isinstance(error, StatusError) and error.status == HTTPStatus.BAD_REQUEST):
            yield Batch(problems=(str(error),))
            for key in keys:
                yield from self._harvest(key, self._cursors[key] or self._start(self._today))
        elif len(keys) > 1:
            yield from self._one_by_one(keys)
        else:
            yield Batch(problems=(f"arXiv does not know the category {keys[0]}.",))

    def _with_feed(self, keys: list[str], feed: Feed) -> Iterator[Batch]:
        if feed.day is None:
            yield from self._without_feed(keys, ServiceError("arXiv's daily feed has no date."))
            return
        self._announced.update(paper.id for paper in feed.batch.new)
        gaps = {key: self._gap(self._cursors[key], feed, feed.day) for key in keys}
        # Empty on a weekday, it may be late rather than on holiday. A later run then harvests.
        is_whole = feed.size < FEED_CAP and (feed.size > 0 or not is_weekday(feed.day))
        complete = {k: self._advanced(k, feed.day) for k in keys if is_whole and gaps[k] is None}
        notice = f"arXiv announced nothing in {', '.join(keys)} on {feed.day:%A} {feed.day}."
        if any(gaps[key] and not self._cursors[key] for key in keys):
            notice += " Starting from the last announcement days."
        yield replace(feed.batch, cursors=complete, notices=() if feed.batch.new else (notice,))
        for key, since in gaps.items():
            if since is not None:
                yield from self._harvest(key, since, feed.day if is_whole else None)

    def _gap(self, cursor: dt.date | None, feed: Feed, day: dt.date) -> dt.date | None:
        """The day to harvest from, if the feed is not enough."""
        if feed.size >= FEED_CAP:
            return cursor or day
        if cursor is None:
            return None if feed.batch.new else self._start(day)
        # From the cursor's own day, because records can reach OAI-PMH a day late.
        return cursor if next_weekday(cursor) < day else None

    def _harvest(
        self, key: str, since: dt.date, feed_day: dt.date | None = None
    ) -> Iterator[Batch]:
        """`feed_day` is a day that the feed has given in full."""
        records: list[Record] = []
        problems: list[str] = []
        cursors = {}
        answered = self._today
        try:
            for page in self._arxiv.modified_since(_code(key), since):
                records += page.records
                problems += page.problems
                answered = min(answered, page.answered or answered)
        except ServiceError as error:
            problems.append(f"{error} Papers in {key} since {since} may be missing for now.")
        else:
            # OAI-PMH is sure to be complete only for the days before the one it answers on.
            reached = answered - DAY
            if feed_day and feed_day <= next_weekday(reached):
                reached = feed_day
            cursors[key] = self._advanced(key, reached)
        papers = [paper for paper in dated_papers(records) if paper.id not in self._announced]
        yield Batch(
            new=tuple(paper for paper in papers if paper.date and paper.date >= since),
            revised=tuple(paper for paper in papers if paper.date and paper.date < since),
            cursors=cursors,
            problems=tuple(problems),
        )

    def _advanced(self, key: str, day: dt.date) -> dt.date:
        return max(day, self._cursors[key] or day)

    @staticmethod
    def _start(day: dt.date) -> dt.date:
        return weekdays_before(day, FIRST_RUN_DAYS)
