"""Messages, and how far each has got on each channel."""

import datetime as dt
from dataclasses import dataclass
from typing import TypedDict, Unpack

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Date,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    delete,
    func,
    insert,
    select,
    update,
)

from papertide.core.records.delivery import Attempt, State
from papertide.core.records.message import Message
from papertide.store.channels import channels
from papertide.store.database import one_day, utc
from papertide.store.schema import metadata

messages = Table(
    "messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("day", Date, nullable=False),
    Column("made_at", DateTime, nullable=False),
    Column("body", JSON, nullable=False),
    UniqueConstraint("reader_id", "kind", "day"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("message_id", ForeignKey("messages.id"), primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("state", Text, nullable=False),
    Column("blocks_sent", Integer, nullable=False),
    Column("problem", Text, nullable=False),
    Column("queued_at", DateTime, nullable=False),
    Column("at", DateTime, nullable=False),
    Index(None, "reader_id", "at"),
)

_IS_OPEN = deliveries.c.state.in_(["waiting", "failed"])


@dataclass(frozen=True, slots=True)
class Posted:
    id: int
    message: Message
    time: dt.datetime
    blocks_sent: int = 0


class Mark(TypedDict, total=False):
    state: State
    problem: str
    blocks_sent: int


def post(connection: Connection, reader: int, message: Message, now: dt.datetime) -> dt.datetime:
    """Queue the message on each channel that has not had it. Returns when it was first posted."""
    own = (messages.c.reader_id == reader, messages.c.kind == message.kind)
    old = connection.execute(select(messages).where(*own, messages.c.day == message.date)).first()
    body = message.model_dump(mode="json")
    if old is None:
        row = {"reader_id": reader, "kind": message.kind, "day": message.date, "body": body}
        added = insert(messages).values(**row, made_at=utc(now)).returning(messages.c.id)
        id = connection.execute(added).scalar_one()
    else:
        id = old.id
    of_message = deliveries.c.message_id == id
    if old and Message.model_validate(old.body).numbered != message.numbered:
        # The day was ranked again: what is still to be sent must carry the new numbers.
        connection.execute(update(messages).where(messages.c.id == id).values(body=body))
        connection.execute(update(deliveries).where(of_message, _IS_OPEN).values(blocks_sent=0))
    had_it = select(deliveries.c.channel_id).where(of_message)
    others = select(channels.c.id).where(channels.c.reader_id == reader, ~channels.c.id.in_(had_it))
    fresh = {"state": "waiting", "blocks_sent": 0, "problem": "", "queued_at": utc(now)}
    for channel in connection.scalars(others).all():
        keys = {"channel_id": channel, "message_id": id, "reader_id": reader}
        connection.execute(insert(deliveries).values(**keys, **fresh, at=utc(now)))
    return old.made_at.replace(tzinfo=dt.UTC) if old else now


def last_day(connection: Connection, reader: int, kind: str) -> dt.date | None:
    own = (messages.c.reader_id == reader, messages.c.kind == kind)
    return one_day(connection, select(func.max(messages.c.day)).where(*own))


def latest(connection: Connection, reader: int, limit: int) -> list[Posted]:
    query = select(messages).where(messages.c.reader_id == reader).order_by(messages.c.id.desc())
    return [
        Posted(row.id, Message.model_validate(row.body), row.made_at.replace(tzinfo=dt.UTC))
        for row in connection.execute(query.limit(limit))
    ]


def waiting(connection: Connection, channel: int) -> list[Posted]:
    """Oldest first, each with the time at which it was queued."""
    query = select(deliveries, messages.c.body).join(messages)
    query = query.where(deliveries.c.channel_id == channel, _IS_OPEN).order_by(messages.c.id)
    return [
        Posted(
            row.message_id,
            Message.model_validate(row.body),
            row.queued_at.replace(tzinfo=dt.UTC),
            row.blocks_sent,
        )
        for row in connection.execute(query)
    ]


def mark(
    connection: Connection,
    channel: int,
    message: int,
    now: dt.datetime,
    **values: Unpack[Mark],
) -> None:
    keys = (deliveries.c.channel_id == channel, deliveries.c.message_id == message)
    connection.execute(update(deliveries).where(*keys).values(at=utc(now), **values))


def newest_digest_begun(connection: Connection, among: list[int]) -> dt.date | None:
    """The date of the newest digest of which anything has arrived on these channels."""
    query = select(func.max(messages.c.day)).select_from(deliveries.join(messages))
    begun = (deliveries.c.channel_id.in_(among), deliveries.c.blocks_sent > 0)
    return one_day(connection, query.where(*begun, messages.c.kind == "digest"))


def attempts(connection: Connection, reader: int, limit: int) -> list[Attempt]:
    subject = messages.c.body["subject"].as_string().label("subject")
    query = select(deliveries, channels.c.name, subject)
    query = query.select_from(deliveries.join(messages).join(channels))
    query = query.where(deliveries.c.reader_id == reader)
    query = query.order_by(deliveries.c.at.desc(), messages.c.id.desc(), channels.c.id)
    return [
        Attempt(row.name, row.subject, row.state, row.problem, row.at.replace(tzinfo=dt.UTC))
        for row in connection.execute(query.limit(limit))
    ]


def forget(connection: Connection, channel: int) -> None:
    connection.execute(delete(deliveries).where(deliveries.c.channel_id == channel))
