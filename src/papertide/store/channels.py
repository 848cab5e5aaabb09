"""Where each reader's messages go, and the secret that signs the links in them."""

from dataclasses import asdict, dataclass, field

from sqlalchemy import (
    Column,
    Connection,
    ForeignKey,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    delete,
    insert,
    select,
    update,
)

from papertide.core.records.delivery import ChannelInfo
from papertide.store.schema import metadata

channels = Table(
    "channels",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("destination", Text, nullable=False),
    Column("secret_address", Text, nullable=False),
    UniqueConstraint("reader_id", "name"),
    sqlite_autoincrement=True,
)

link_secrets = Table(
    "link_secrets",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("secret", Text, nullable=False),
)


@dataclass(frozen=True, slots=True)
class Saved:
    id: int
    channel: ChannelInfo
    address: str = field(repr=False)


def of(connection: Connection, reader: int) -> list[Saved]:
    query = select(channels).where(channels.c.reader_id == reader).order_by(channels.c.id)
    return [
        Saved(row.id, ChannelInfo(row.name, row.kind, row.destination), row.secret_address)
        for row in connection.execute(query)
    ]


def put(connection: Connection, reader: int, channel: ChannelInfo, address: str) -> None:
    """A channel of that name gets the new address, and keeps what is waiting for it."""
    values = asdict(channel) | {"secret_address": address}
    same = update(channels).where(channels.c.reader_id == reader, channels.c.name == channel.name)
    if not connection.execute(same.values(values)).rowcount:
        connection.execute(insert(channels).values(reader_id=reader, **values))


def remove(connection: Connection, channel: int) -> None:
    connection.execute(delete(channels).where(channels.c.id == channel))


def link_secret(connection: Connection, reader: int) -> str | None:
    query = select(link_secrets.c.secret).where(link_secrets.c.reader_id == reader)
    secret: str | None = connection.scalar(query)
    return secret


def add_link_secret(connection: Connection, reader: int, secret: str) -> None:
    """The first one stands."""
    if link_secret(connection, reader) is None:
        connection.execute(insert(link_secrets).values(reader_id=reader, secret=secret))
