"""Each reader's channels, the messages queued on them, and the daily runs that send those."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, TypedDict, Unpack

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from papertide.core.records.delivery import Attempt, ChannelInfo, DailyRun, DeliveryState, Message
from papertide.store.database import Database, one_day, utc
from papertide.store.schema import (
    channels,
    daily_runs,
    deliveries,
    link_secrets,
    messages,
    readers,
)

_IS_OPEN = deliveries.c.state.in_(["waiting", "failed"])


@dataclass(frozen=True, slots=True)
class SavedChannel:
    id: int
    channel: ChannelInfo
    address: str = field(repr=False)
    for_lab: bool
    """Whether it gets the weekly lab digest, and none of its reader's own messages."""


@dataclass(frozen=True, slots=True)
class QueuedMessage:
    id: int
    message: Message
    time: dt.datetime
    blocks_sent: int = 0


class _DeliveryChanges(TypedDict, total=False):
    state: DeliveryState
    problem: str
    blocks_sent: int


def channels_of(connection: Connection, reader: int) -> list[SavedChannel]:
    query = select(channels).where(channels.c.reader_id == reader).order_by(channels.c.id)
    return list(map(_saved, connection.execute(query)))


def lab_channel(connection: Connection) -> tuple[str, SavedChannel] | None:
    """A home has at most one. It comes with the name of the reader who set it."""
    query = select(channels, readers.c.name.label("keeper")).join(readers)
    row = connection.execute(query.where(channels.c.for_lab)).first()
    return (row.keeper, _saved(row)) if row else None


def put_channel(
    connection: Connection, reader: int, channel: ChannelInfo, address: str, *, for_lab: bool
) -> None:
    """A channel of that name gets the new address, and keeps what is waiting for it."""
    values = asdict(channel) | {"secret_address": address, "for_lab": for_lab}
    same = update(channels).where(channels.c.reader_id == reader, channels.c.name == channel.name)
    if not connection.execute(same.values(values)).rowcount:
        connection.execute(insert(channels).values(reader_id=reader, **values))


def remove_channel(connection: Connection, channel: int) -> None:
    connection.execute(delete(deliveries).where(deliveries.c.channel_id == channel))
    connection.execute(delete(channels).where(channels.c.id == channel))


def link_secret(connection: Connection, reader: int) -> str | None:
    query = select(link_secrets.c.secret).where(link_secrets.c.reader_id == reader)
    secret: str | None = connection.scalar(query)
    return secret


def add_link_secret(connection: Connection, reader: int, secret: str) -> str:
    """Store the secret unless the reader has one already. Returns the one that they have."""
    if earlier := link_secret(connection, reader):
        return earlier
    connection.execute(insert(link_secrets).values(reader_id=reader, secret=secret))
    return secret


def queue_message(
    connection: Connection, reader: int, message: Message, now: dt.datetime
) -> dt.datetime:
    """Queue the message on each channel that has not had it. Returns when it was first queued."""
    key = {"reader_id": reader, "kind": message.kind, "day": message.date}
    body = message.model_dump(mode="json")
    old = connection.execute(select(messages).filter_by(**key)).first()
    if old is None:
        added = insert(messages).values(**key, body=body, made_at=utc(now)).returning(messages.c.id)
        _queue_on_channels(connection, reader, connection.execute(added).scalar_one(), message, now)
        return now
    if Message.model_validate(old.body).numbered != message.numbered:
        # The day was ranked again: what is still to be sent must carry the new numbers.
        connection.execute(update(messages).where(messages.c.id == old.id).values(body=body))
        unsent = update(deliveries).where(deliveries.c.message_id == old.id, _IS_OPEN)
        connection.execute(unsent.values(blocks_sent=0))
    _queue_on_channels(connection, reader, old.id, message, now)
    first_queued: dt.datetime = old.made_at
    return first_queued.replace(tzinfo=dt.UTC)


def posted_digest(connection: Connection, reader: int, day: dt.date) -> QueuedMessage | None:
    return posted_message(connection, reader, "digest", day)


def posted_message(
    connection: Connection, reader: int, kind: str, day: dt.date
) -> QueuedMessage | None:
    query = select(messages).filter_by(reader_id=reader, kind=kind, day=day)
    row = connection.execute(query).first()
    return _queued(row) if row else None


def last_lab_digest(connection: Connection, through: dt.date) -> QueuedMessage | None:
    """In any reader's outbox, since the lab's channel can change hands."""
    query = select(messages).where(messages.c.kind == "lab", messages.c.day <= through)
    row = connection.execute(query.order_by(messages.c.day.desc()).limit(1)).first()
    return _queued(row) if row else None


def continue_message(
    connection: Connection, posted: QueuedMessage, longer: Message, now: dt.datetime
) -> None:
    """Give a message more blocks. A channel that has had the first ones gets only these."""
    body = longer.model_dump(mode="json")
    connection.execute(update(messages).filter_by(id=posted.id).values(body=body, made_at=utc(now)))
    own = update(deliveries).filter_by(message_id=posted.id)
    connection.execute(own.filter_by(state="sent").values(blocks_sent=len(posted.message.blocks)))
    connection.execute(own.values(state="waiting", queued_at=utc(now), at=utc(now)))


def last_message_day(connection: Connection, reader: int, kind: str) -> dt.date | None:
    own = (messages.c.reader_id == reader, messages.c.kind == kind)
    return one_day(connection, select(func.max(messages.c.day)).where(*own))


def latest_messages(connection: Connection, reader: int, limit: int) -> list[QueuedMessage]:
    query = select(messages).where(messages.c.reader_id == reader).order_by(messages.c.id.desc())
    return list(map(_queued, connection.execute(query.limit(limit))))


def waiting_messages(connection: Connection, channel: int) -> list[QueuedMessage]:
    """What the channel has still to send, oldest first, with the time at which it was queued."""
    query = select(deliveries, messages.c.body).join(messages)
    query = query.where(deliveries.c.channel_id == channel, _IS_OPEN).order_by(messages.c.id)
    return [
        QueuedMessage(
            row.message_id,
            Message.model_validate(row.body),
            row.queued_at.replace(tzinfo=dt.UTC),
            row.blocks_sent,
        )
        for row in connection.execute(query)
    ]


def mark_delivery(
    connection: Connection,
    channel: int,
    message: int,
    now: dt.datetime,
    **values: Unpack[_DeliveryChanges],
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


@contextmanager
def daily_run_lock(database: Database, seconds: int = 30 * 60) -> Iterator[None]:
    """Wait for runs in other homes that share a PostgreSQL store. No lock file reaches those."""
    with database.reading() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(select(func.set_config("lock_timeout", f"{seconds}s", True)))
            connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("papertide daily"))))
        yield


def begin_run(connection: Connection, reader: int, now: dt.datetime) -> int:
    values = {"reader_id": reader, "started": utc(now), "sent": 0, "reports": 0, "problems": []}
    run: int = connection.execute(
        insert(daily_runs).values(values).returning(daily_runs.c.id)
    ).scalar_one()
    return run


def finish_run(connection: Connection, run_id: int, run: DailyRun) -> None:
    values = {name: getattr(run, name) for name in ("digest", "sent", "reports", "problems")}
    values["finished"] = run.finished and utc(run.finished)
    connection.execute(update(daily_runs).where(daily_runs.c.id == run_id).values(values))


def latest_runs(connection: Connection, reader: int, limit: int) -> list[DailyRun]:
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


def _saved(row: Row[*tuple[Any, ...]]) -> SavedChannel:
    channel = ChannelInfo(row.name, row.kind, row.destination)
    return SavedChannel(row.id, channel, row.secret_address, row.for_lab)


def _queued(row: Row[*tuple[Any, ...]]) -> QueuedMessage:
    made_at = row.made_at.replace(tzinfo=dt.UTC)
    return QueuedMessage(row.id, Message.model_validate(row.body), made_at)


def _queue_on_channels(
    connection: Connection, reader: int, id: int, message: Message, now: dt.datetime
) -> None:
    """The lab's channel gets the lab's digest and nothing else, since others read it too."""
    had_it = select(deliveries.c.channel_id).where(deliveries.c.message_id == id)
    meant = select(channels.c.id).filter_by(reader_id=reader, for_lab=message.kind == "lab")
    others = meant.where(~channels.c.id.in_(had_it))
    fresh = {"state": "waiting", "blocks_sent": 0, "problem": "", "queued_at": utc(now)}
    for channel in connection.scalars(others).all():
        key = {"channel_id": channel, "message_id": id, "reader_id": reader}
        connection.execute(insert(deliveries).values(**key, **fresh, at=utc(now)))
