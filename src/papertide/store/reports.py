"""Each reader's last report on a paper."""

import datetime as dt

from sqlalchemy import JSON, Column, Connection, DateTime, ForeignKey, Table, Text

from papertide.core.records.report import Report
from papertide.store.database import replace_row, utc
from papertide.store.schema import metadata

reports = Table(
    "reports",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("made_at", DateTime, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("body", JSON, nullable=False),
)


def get(connection: Connection, reader: int, paper: str, stamp: str | None = None) -> Report | None:
    """With a `stamp`, only a report that was stored under it."""
    query = reports.select().where(reports.c.reader_id == reader, reports.c.paper_id == paper)
    row = connection.execute(query).first()
    return Report.model_validate(row.body) if row and stamp in (None, row.stamp) else None


def put(connection: Connection, reader: int, report: Report, stamp: str, now: dt.datetime) -> None:
    key = {"reader_id": reader, "paper_id": report.paper.id}
    body = report.model_dump(mode="json")
    replace_row(connection, reports, **key, made_at=utc(now), stamp=stamp, body=body)
