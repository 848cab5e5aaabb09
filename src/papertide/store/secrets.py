"""The hash of the secret that opens each reader's pages."""

import datetime as dt

from sqlalchemy import Column, Connection, DateTime, ForeignKey, Table, Text, delete, select

from papertide.store.database import replace_row, utc
from papertide.store.schema import metadata, readers

web_secrets = Table(
    "web_secrets",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("made_at", DateTime, nullable=False),
)


def put(connection: Connection, reader: int, hashed: str, now: dt.datetime) -> None:
    replace_row(connection, web_secrets, reader_id=reader, hash=hashed, made_at=utc(now))


def drop(connection: Connection, reader: int) -> None:
    connection.execute(delete(web_secrets).where(web_secrets.c.reader_id == reader))


def owners(connection: Connection) -> dict[str, str]:
    """The reader's name for each hash."""
    query = select(web_secrets.c.hash, readers.c.name).join_from(web_secrets, readers)
    return {row.hash: row.name for row in connection.execute(query)}
