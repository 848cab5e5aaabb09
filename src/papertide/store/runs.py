"""The record of daily runs, and of how far they have fetched."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Date,
    DateTime,
    ForeignKey,
    Integer,
    Table,
    func,
    insert,
    select,
    update,
)

from papertide.core.records.delivery import DailyRun
from papertide.store.database import Database, utc
from papertide.store.schema import cursors, metadata, readers

daily_runs = Table(
    "daily_runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False, index=True),
    Column("started", DateTime, nullable=False),
    Column("sent", Integer, nullable=False),
    Column("reports", Integer, nullable=False),
    Column("problems", JSON, nullable=False),
    Column("finished", DateTime),
    Column("digest", Date),
)


@contextmanager
def alone(database: Database, seconds: int = 30 * 60) -> Iterator[None]:
    """Wait for runs in other homes that share a PostgreSQL store. No lock file reaches those."""
    with database.reading() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(select(func.set_config("lock_timeout", f"{seconds}s", True)))
            connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("papertide daily"))))
        yield


def begin(connection: Connection, reader: int, now: dt.datetime) -> int:
    values = {"reader_id": reader, "started": utc(now), "sent": 0, "reports": 0, "problems": []}
    run: int = connection.execute(
        insert(daily_runs).values(values).returning(daily_runs.c.id)
    ).scalar_one()
    return run


def finish(connection: Connection, id: int, run: DailyRun) -> None:
    values = {name: getattr(run, name) for name in ("digest", "sent", "reports", "problems")}
    values["finished"] = run.finished and utc(run.finished)
    connection.execute(update(daily_runs).where(daily_runs.c.id == id).values(values))


def latest(connection: Connection, reader: int, limit: int) -> list[DailyRun]:
    query = select(daily_runs, readers.c.name).join(readers).where(readers.c.id == reader)
    return [
        DailyRun(
            row.name,
            row.started.replace(tzinfo=dt.UTC),
            row.finished and row.finished.replace(tzinfo=dt.UTC),
            row.digest,
            row.sent,
            row.reports,
            tuple(row.problems),
        )
        for row in connection.execute(query.order_by(daily_runs.c.id.desc()).limit(limit))
    ]


def fetched(
    connection: Connection, subscriptions: Sequence[str]
) -> dict[str, tuple[dt.date, dt.datetime]]:
    """For those that were ever fetched: the day they are complete through, and when."""
    rows = connection.execute(select(cursors).where(cursors.c.subscription.in_(subscriptions)))
    return {
        row.subscription: (row.complete_through, row.fetched_at.replace(tzinfo=dt.UTC))
        for row in rows
    }
