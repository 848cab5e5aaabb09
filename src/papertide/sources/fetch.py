"""Fetching what is new for a set of subscriptions, from whichever services they name."""

import datetime as dt
from collections.abc import Iterator, Mapping
from typing import Protocol

from papertide.core.http.client import Http
from papertide.core.records.paper import Batch
from papertide.core.text import tidy
from papertide.sources import biorxiv, feeds
from papertide.sources.arxiv import daily

Cursors = Mapping[str, dt.date | None]
"""For each subscription, the day through which it is complete. None on first use."""


class Source(Protocol):
    """What the module of a source provides."""

    def accepts(self, subscription: str, /) -> bool: ...

    def fetch(self, http: Http, cursors: Cursors, today: dt.date, /) -> Iterator[Batch]:
        """A failing service is reported in `Batch.problems`, never raised."""


SOURCES: tuple[Source, ...] = (daily, biorxiv, feeds)


def fetch_new(http: Http, subscriptions: Cursors, today: dt.date) -> Iterator[Batch]:
    remaining = dict(subscriptions)
    for source in SOURCES:
        if keys := list(filter(source.accepts, remaining)):
            yield from source.fetch(http, {key: remaining.pop(key) for key in keys}, today)
    if remaining:
        # Cut at "?": a mistyped address may still hold a key.
        names = (tidy(key).partition("?")[0] for key in remaining)
        yield Batch(
            problems=tuple(f"{name} is no known category or http(s) feed." for name in names)
        )
