"""The papers that were on Hugging Face's daily list, with their upvotes."""

import datetime as dt
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, insert, select

from papertide.store.database import chunks
from papertide.store.schema import attention


def put(connection: Connection, day: dt.date, found: Mapping[str, int]) -> None:
    """Keep this as that day's list."""
    connection.execute(delete(attention).where(attention.c.day == day))
    if rows := [{"day": day, "paper_id": id, "upvotes": count} for id, count in found.items()]:
        connection.execute(insert(attention), rows)


def days_between(connection: Connection, first: dt.date, last: dt.date) -> list[dt.date]:
    query = select(attention.c.day).where(attention.c.day.between(first, last)).distinct()
    return list(connection.scalars(query.order_by(attention.c.day)))


def upvotes(connection: Connection, ids: Iterable[str], through: dt.date) -> dict[str, int]:
    """For those of the papers that were listed by that day, the count on their latest list."""
    query = select(attention).where(attention.c.day <= through).order_by(attention.c.day)
    return {
        row.paper_id: row.upvotes
        for chunk in chunks(sorted(set(ids)))
        for row in connection.execute(query.where(attention.c.paper_id.in_(chunk)))
    }
