"""Following a catalogue, which has no daily lists: each fetch asks for a window of days.

A window overlaps the last one, because records appear late. The store lists no paper twice.
"""

import datetime as dt
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from papertide.core.errors import ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import DeniedError, StatusError
from papertide.core.progress import Progress
from papertide.core.records.paper import Batch, FetchFailure, Paper
from papertide.core.records.subscription import Subscription, from_key
from papertide.sources.source import Cursors, Found, Present, lookup_failure

_DAY = dt.timedelta(days=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Catalogue:
    pages: Callable[[Http, Subscription, dt.date, dt.date], Iterator[Batch]]
    """What a subscription has from the first of these days to the last."""
    first_days: int
    """How far back the first fetch looks."""
    overlap_days: int
    is_metered: bool = False
    """Its requests draw on a budget, so a subscription that works is fetched once a day."""

    def fetch(self, http: Http, cursors: Cursors, present: Present) -> Iterator[Batch]:
        today = present.now.date()
        for key, cursor in cursors.items():
            if self.is_metered and cursor == today and key not in present.failing:
                continue
            since = min(self._first_day(http, cursor, today), today)
            try:
                for batch in self.pages(http, from_key(key), since, today):
                    yield out_by(batch, today)
            except ServiceError as error:
                is_lasting = isinstance(error, DeniedError | StatusError)
                yield Batch(failures={key: FetchFailure(str(error), is_lasting)})
            else:
                yield Batch(cursors={key: today})

    def _first_day(self, http: Http, cursor: dt.date | None, today: dt.date) -> dt.date:
        if cursor is None:
            return today - self.first_days * _DAY
        # A paper that was pruned would come back as new.
        overlap = min(self.overlap_days, http.settings.keep_days or self.overlap_days)
        return max(cursor - overlap * _DAY, today - http.settings.digest.catch_up_days * _DAY)


def one_by_one(
    service: str, find: Callable[[Http, str], Paper | None]
) -> Callable[[Http, list[str], Progress], Found]:
    """A look-up that makes one request for each id."""

    def look_up(http: Http, ids: list[str], progress: Progress) -> Found:
        found: Found = {}
        for id in progress.track(ids, "Looking up papers", len(ids)):
            try:
                found[id] = find(http, id) or f"{service} has no paper {id}."
            except ServiceError as error:
                found[id] = lookup_failure(id, error)
        return found

    return look_up


def out_by(batch: Batch, today: dt.date) -> Batch:
    """Journals date a paper by its issue, which may be months away. It is out now."""
    new = tuple(replace(paper, date=min(paper.date or today, today)) for paper in batch.new)
    return replace(batch, new=new)


def cut_short(subscription: Subscription, taken: int, total: int) -> Batch:
    """What to say of a window that holds more than is fetched."""
    said = (
        f"{subscription.service} has {total:,} recent papers for “{subscription.code}”, "
        f"of which only {taken:,} were fetched."
    )
    return Batch(notices=(said,) if total > taken else ())
