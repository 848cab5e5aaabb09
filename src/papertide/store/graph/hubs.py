"""The links between papers and the nodes that papers share: works, authors and venues."""

import datetime as dt
from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, Select, func, select

from papertide.core.records.kinds import KINDS
from papertide.store.database import chunks
from papertide.store.graph.queries import stream
from papertide.store.graph.schema import TABLES

Hubs = Literal["works", "authors", "venues"]


class HubLink(NamedTuple):
    hub: str
    paper: str
    """The id of a paper or a submission."""
    time: dt.datetime
    """When the link was first known."""


class _Source(NamedTuple):
    rows: FromClause
    hub: ColumnElement[Any]
    paper: ColumnElement[Any]
    time: ColumnElement[Any]

    def links(self) -> Select[*tuple[Any, ...]]:
        columns = self.hub.label("hub"), self.paper.label("paper")
        query = select(*columns, func.min(self.time).label("time")).select_from(self.rows)
        known = self.hub != "", self.paper.is_not(None), self.time.is_not(None)
        return query.where(*known).group_by(self.hub, self.paper)


def all_links(connection: Connection, hubs: Hubs) -> Iterator[HubLink]:
    for source in _sources(hubs):
        yield from map(HubLink._make, stream(connection, source.links()))


def links_of_papers(
    connection: Connection, hubs: Hubs, ids: Collection[str], as_of: dt.datetime
) -> Iterator[HubLink]:
    for source in _sources(hubs):
        for chunk in chunks(sorted(ids)):
            query = source.links().where(source.paper.in_(chunk), source.time <= as_of)
            yield from map(HubLink._make, connection.execute(query))


def latest_links(
    connection: Connection, hubs: Hubs, ids: Collection[str], as_of: dt.datetime, most: int
) -> Iterator[HubLink]:
    """For each hub, at least its `most` latest links: a famous work has too many to read."""
    for source in _sources(hubs):
        for chunk in chunks(sorted(ids)):
            links = source.links().where(source.hub.in_(chunk), source.time <= as_of).subquery()
            order = links.c.time.desc(), links.c.paper
            place = func.row_number().over(partition_by=links.c.hub, order_by=order)
            ranked = select(links, place.label("place")).subquery()
            query = select(ranked.c.hub, ranked.c.paper, ranked.c.time)
            yield from map(HubLink._make, connection.execute(query.where(ranked.c.place <= most)))


def _sources(hubs: Hubs) -> list[_Source]:
    versions, submissions, listed = (
        TABLES[KINDS[name]] for name in ("versions", "submissions", "submission_authors")
    )

    def by_versions(name: str, column: str) -> list[_Source]:
        edges = TABLES[KINDS[name]]
        rows = edges.join(versions, versions.c.id == edges.c.version_id)
        owners = versions.c.paper_id, versions.c.submission_id
        return [_Source(rows, edges.c[column], owner, versions.c.time) for owner in owners]

    if hubs == "works":
        return by_versions("citations", "work_id")
    if hubs == "authors":
        named = _Source(listed, listed.c.author_id, listed.c.submission_id, listed.c.time)
        return [*by_versions("version_authors", "author_id"), named]
    submitted = _Source(submissions, submissions.c.venue, submissions.c.id, submissions.c.time)
    return [*by_versions("version_categories", "category_id"), submitted]
