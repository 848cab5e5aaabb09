"""Readers, their append-only logs, and the snapshots that save replaying them."""

import datetime as dt
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, func, insert, select, update

from papertide.core.records.events import Event, Logged
from papertide.core.records.profile import BEGINNING, Profile
from papertide.store.database import one_day, replace_row, utc
from papertide.store.schema import digests, events, readers, snapshots

KEPT_SNAPSHOTS = 15


def names(connection: Connection) -> dict[str, int]:
    rows = connection.execute(select(readers.c.name, readers.c.id).order_by(readers.c.id))
    return {row.name: row.id for row in rows}


def add(connection: Connection, name: str, now: dt.datetime) -> int:
    statement = insert(readers).values(name=name, created_at=utc(now)).returning(readers.c.id)
    reader: int = connection.execute(statement).scalar_one()
    return reader


def day_shown_last(connection: Connection, reader: int) -> dt.date | None:
    return one_day(connection, select(readers.c.day_shown_last).where(readers.c.id == reader))


def set_day_shown_last(connection: Connection, reader: int, day: dt.date) -> None:
    connection.execute(update(readers).where(readers.c.id == reader).values(day_shown_last=day))


def current_day(connection: Connection, reader: int) -> dt.date:
    newest = select(func.max(digests.c.day)).where(digests.c.reader_id == reader)
    return connection.scalar(newest) or BEGINNING


def append(connection: Connection, reader: int, event: Event, now: dt.datetime) -> None:
    day = current_day(connection, reader)
    body = event.model_dump(mode="json")
    connection.execute(insert(events).values(reader_id=reader, day=day, at=utc(now), body=body))
    drop_snapshots(connection, reader, since=day)


def log(connection: Connection, reader: int, after: dt.date | None = None) -> list[Logged]:
    query = select(events.c.id, events.c.day, events.c.body).where(events.c.reader_id == reader)
    if after:
        query = query.where(events.c.day > after)
    rows = connection.execute(query.order_by(events.c.id))
    return [Logged(row.id, row.day, _event_type().validate_python(row.body)) for row in rows]


def last_event(connection: Connection, reader: int) -> int:
    return connection.scalar(select(func.max(events.c.id)).where(events.c.reader_id == reader)) or 0


def snapshot(
    connection: Connection, reader: int, through: dt.date
) -> tuple[dt.date | None, Profile]:
    """The newest snapshot up to a day, or an empty profile to replay the whole log on."""
    query = select(snapshots).where(snapshots.c.reader_id == reader, snapshots.c.day <= through)
    row = connection.execute(query.order_by(snapshots.c.day.desc()).limit(1)).first()
    return (row.day, Profile.model_validate(row.profile)) if row else (None, Profile())


def save_snapshot(connection: Connection, reader: int, day: dt.date, profile: Profile) -> None:
    own = snapshots.c.reader_id == reader
    body = profile.model_dump(mode="json")
    replace_row(connection, snapshots, reader_id=reader, day=day, profile=body)
    kept = select(snapshots.c.day).where(own).order_by(snapshots.c.day.desc()).limit(KEPT_SNAPSHOTS)
    connection.execute(delete(snapshots).where(own, snapshots.c.day.not_in(kept)))


def drop_snapshots(connection: Connection, reader: int, since: dt.date) -> None:
    own = snapshots.c.reader_id == reader
    connection.execute(delete(snapshots).where(own, snapshots.c.day >= since))


@cache
def _event_type() -> TypeAdapter[Event]:
    return TypeAdapter(Event)
