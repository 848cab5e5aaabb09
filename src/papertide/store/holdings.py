"""The papers that a reader has in a library of their own, beyond the few in their profile."""

import datetime as dt
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from papertide.core.records.paper import Paper
from papertide.core.text import title_key, words
from papertide.store.database import chunks
from papertide.store.schema import holdings

IN_ZOTERO = 0
"""The `start` of the papers that came from Zotero."""
_FEWEST_TELLING_WORDS = 4


class Holding(NamedTuple):
    paper_id: str
    title: str
    """As `telling_title` gives it."""
    start: int = IN_ZOTERO
    """The event with which the reader brought the file that lists it."""
    added: dt.date | None = None
    interest: str = ""
    """The key of the direction that the reader has filed it under."""
    is_waiting: bool = True
    """Whether it has yet to be learned from."""


def telling_title(title: str) -> str:
    """What finds a paper under another id. It is empty for a title such as "Editorial"."""
    return title_key(title) if len(words(title)) >= _FEWEST_TELLING_WORDS else ""


def find(
    connection: Connection, reader: int, ids: Sequence[str] | None = None, **wanted: object
) -> list[Holding]:
    """Those of these papers, or of any, whose columns have the `wanted` values."""
    query = select(*(holdings.c[name] for name in Holding._fields))
    query = query.filter_by(reader_id=reader, **wanted)
    parts = (query.where(holdings.c.paper_id.in_(chunk)) for chunk in chunks(ids or ()))
    queries = [query] if ids is None else parts
    found = (Holding(*row) for each in queries for row in connection.execute(each))
    return sorted(found, key=lambda row: (row.paper_id, row.start))


def among(
    connection: Connection, reader: int, papers: Collection[Paper], **wanted: object
) -> set[str]:
    """The ids of those papers that the reader has, under this id or another."""
    query = select(holdings.c.paper_id, holdings.c.title).filter_by(reader_id=reader, **wanted)
    if not (held := {row.paper_id: row.title for row in connection.execute(query)}):
        return set()
    titles = set(held.values()) - {""}
    return {paper.id for paper in papers if paper.id in held or title_key(paper.title) in titles}


def put(connection: Connection, reader: int, rows: Sequence[Holding]) -> None:
    remove(connection, reader, rows)
    if rows:
        connection.execute(insert(holdings).values(reader_id=reader), [r._asdict() for r in rows])


def remove(connection: Connection, reader: int, rows: Sequence[Holding]) -> None:
    for start in {row.start for row in rows}:
        own = delete(holdings).filter_by(reader_id=reader, start=start)
        for ids in chunks([row.paper_id for row in rows if row.start == start]):
            connection.execute(own.where(holdings.c.paper_id.in_(ids)))
