"""Which papers were announced on which day, and how far each subscription has been fetched."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, func, insert, select

from papertide.core.records.paper import Paper
from papertide.store import papers as paper_records
from papertide.store.database import chunks, one_day, replace_row, utc
from papertide.store.schema import cursors, listings, papers

_LISTED = select(*paper_records.COLUMNS).join(listings, listings.c.paper_id == papers.c.id)


def add(connection: Connection, new: Sequence[Paper], not_before: dt.date = dt.date.min) -> int:
    """Store the papers and list those that were never listed. Returns how many these are."""
    records = paper_records.put(connection, new)
    listed = {
        paper_id
        for chunk in chunks([record.id for record in records])
        for paper_id in connection.scalars(
            select(listings.c.paper_id).where(listings.c.paper_id.in_(chunk))
        )
    }
    rows = []
    for paper, record in zip(new, records, strict=True):
        if paper.date and record.id not in listed:
            listed.add(record.id)
            day = max(paper.date, not_before)
            rows.append({"paper_id": record.id, "day": day, "source": paper.source})
    if rows:
        connection.execute(insert(listings), rows)
    return len(rows)


def on_day(connection: Connection, day: dt.date, after_arrival: int = 0) -> list[Paper]:
    query = _LISTED.where(listings.c.day == day, listings.c.arrival > after_arrival)
    return [paper_records.from_row(row) for row in connection.execute(query.order_by(papers.c.id))]


def count(connection: Connection, day: dt.date, after_arrival: int) -> int:
    query = select(func.count()).where(listings.c.day == day, listings.c.arrival > after_arrival)
    return connection.scalar(query) or 0


def ids_between(connection: Connection, first: dt.date, last: dt.date) -> list[str]:
    query = select(listings.c.paper_id).where(listings.c.day.between(first, last))
    return list(connection.scalars(query))


def day_of(connection: Connection, paper_id: str) -> dt.date | None:
    return one_day(connection, select(listings.c.day).where(listings.c.paper_id == paper_id))


def days(connection: Connection, first: dt.date, last: dt.date) -> list[dt.date]:
    query = select(listings.c.day).where(listings.c.day.between(first, last)).distinct()
    return list(connection.scalars(query.order_by(listings.c.day)))


def first_day(connection: Connection) -> dt.date | None:
    return one_day(connection, select(func.min(listings.c.day)))


def last_day(connection: Connection, through: dt.date = dt.date.max) -> dt.date | None:
    return one_day(connection, select(func.max(listings.c.day)).where(listings.c.day <= through))


def last_day_by_source(connection: Connection, first: dt.date, last: dt.date) -> list[dt.date]:
    query = select(func.max(listings.c.day)).where(listings.c.day.between(first, last))
    return list(connection.scalars(query.group_by(listings.c.source)))


def last_arrival(connection: Connection) -> int:
    return connection.scalar(select(func.max(listings.c.arrival))) or 0


def get_cursors(connection: Connection, subscriptions: Iterable[str]) -> dict[str, dt.date]:
    rows = connection.execute(select(cursors).where(cursors.c.subscription.in_(subscriptions)))
    return {row.subscription: row.complete_through for row in rows}


def set_cursors(connection: Connection, reached: Mapping[str, dt.date], now: dt.datetime) -> None:
    for subscription, day in reached.items():
        replace_row(
            connection,
            cursors,
            subscription=subscription,
            complete_through=day,
            fetched_at=utc(now),
        )
