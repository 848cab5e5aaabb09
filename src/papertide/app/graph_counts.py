"""Counts of the graph for a page that must come at once.

`Library.graph` would first link every paper that is new, which changes none of these.
"""

from dataclasses import dataclass

from papertide.app.library import Library, home_of
from papertide.core.records.graph import PAPERS
from papertide.core.records.graph_results import Trend
from papertide.core.records.kinds import KINDS
from papertide.core.records.paper import Paper
from papertide.graph.trends import trend_among
from papertide.store import papers
from papertide.store.graph import queries

SAMPLE = 3_000
"""A store of twice as many papers, or more, is sampled."""


@dataclass(frozen=True, slots=True)
class FirstTrend:
    trend: Trend
    is_sample: bool
    stored: int


class GraphCounts:
    def __init__(self, library: Library) -> None:
        home = home_of(library)
        self._database, self._progress = home.database, home.progress

    def rows(self, *tables: str) -> dict[str, int]:
        with self._database.reading() as connection:
            return {table: queries.count(connection, KINDS[table]) for table in tables}

    def first_trend(self, subject: str, by: str | None) -> FirstTrend:
        """The trend among about as many papers, whatever the size of the store."""
        with self._database.reading() as connection:
            stored = queries.count(connection, PAPERS)
            step = max(stored // SAMPLE, 1)
            sample = papers.every_nth(connection, step)
        return FirstTrend(trend_among(sample, subject, by), step > 1, stored)

    def trend(self, subject: str, by: str | None) -> Trend:
        with self._database.reading() as connection:
            total, stored = queries.count(connection, PAPERS), queries.find(connection, Paper)
            return trend_among(self._progress.track(stored, "Counting papers", total), subject, by)
