"""How far a reader is with a paper, and their note on it."""

import datetime as dt

from sqlalchemy import Column, Connection, DateTime, ForeignKey, Table, Text, select

from papertide.core.records.reading_list import ReadingMark
from papertide.store.database import replace_row, utc
from papertide.store.schema import metadata

marks = Table(
    "marks",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("state", Text),
    Column("note", Text, nullable=False),
    Column("changed_at", DateTime, nullable=False),
)


def of_reader(connection: Connection, reader: int) -> dict[str, ReadingMark]:
    rows = connection.execute(select(marks).where(marks.c.reader_id == reader))
    return {row.paper_id: ReadingMark(row.state, row.note) for row in rows}


def change(connection: Connection, reader: int, paper: str, now: dt.datetime, **new: str) -> None:
    """Set the `state`, the `note` or both."""
    own = (marks.c.reader_id == reader, marks.c.paper_id == paper)
    old = connection.execute(select(marks.c.state, marks.c.note).where(*own)).first()
    values = (old._asdict() if old else {"note": ""}) | new
    replace_row(connection, marks, reader_id=reader, paper_id=paper, changed_at=utc(now), **values)
