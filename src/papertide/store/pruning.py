"""Deleting the listed papers that nothing else in the store refers to."""

import datetime as dt
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Connection, delete, exists, select

from papertide.store.database import one_day, touching
from papertide.store.graph.schema import paper_sketches, paper_titles
from papertide.store.schema import (
    arrivals,
    attention,
    catalogued_works,
    events,
    listings,
    metadata,
    paper_aliases,
    papers,
)

_DERIVED = (listings, paper_aliases, paper_titles, arrivals, attention, catalogued_works)
"""The tables whose rows about a paper go with it, like its sketch. Any other row keeps it."""
_WORTH_COMPACTING = 0.2


def untouched(
    connection: Connection, before: dt.date, among: Sequence[str] | None = None
) -> list[str]:
    """The papers listed before that day which no digest showed, and no log or graph names.

    A feed's papers are left out: a feed that still shows one would bring it back as new.
    """
    uses = (
        ~exists().where(column == listings.c.paper_id)
        for table in metadata.tables.values()
        for column in table.columns
        if table not in (*_DERIVED, paper_sketches) and column.references(papers.c.id)
    )
    query = select(listings.c.paper_id).where(
        listings.c.day < before, listings.c.source != "feed", *uses
    )
    if among is not None:
        query = query.where(listings.c.paper_id.in_(among))
    if not (ids := connection.scalars(query).all()):
        return []
    logged = {text for body in connection.scalars(select(events.c.body)) for text in _texts(body)}
    return [id for id in ids if id not in logged]


def last_day_of_services(connection: Connection, through: dt.date) -> dt.date | None:
    """The newest listing that a service dated. Unlike the clock, it cannot be far ahead."""
    query = select(listings.c.day).where(listings.c.source != "feed", listings.c.day <= through)
    return one_day(connection, query.order_by(listings.c.day.desc()).limit(1))


def delete_papers(connection: Connection, ids: Sequence[str]) -> None:
    with touching(connection, ids):
        for table in _DERIVED:
            connection.execute(delete(table).where(table.c.paper_id.in_(ids)))
        connection.execute(delete(papers).where(papers.c.id.in_(ids)))


def compact(file: Path) -> None:
    """Give a SQLite file's free pages back to the disk, if they are many and it can be done now.

    Otherwise new rows take their place.
    """
    if file.is_file():
        with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as database:
            [free] = database.execute("PRAGMA freelist_count").fetchone()
            [pages] = database.execute("PRAGMA page_count").fetchone()
            if free > _WORTH_COMPACTING * pages:
                database.execute("VACUUM")
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _texts(value: object) -> Iterator[str]:
    """Every string in some JSON, so that no field of an event is overlooked."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(part)
