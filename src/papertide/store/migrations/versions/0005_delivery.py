"""Channels and deliveries."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def _key(table: str, column: str, target: str) -> sa.Column[Any]:
    to = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Integer, to, nullable=False)


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def upgrade() -> None:
    op.create_table(
        "channels",
        *_required(id=sa.Integer),
        _key("channels", "reader_id", "readers"),
        *_required(name=sa.Text, kind=sa.Text, destination=sa.Text, secret_address=sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_channels"),
        sa.UniqueConstraint("reader_id", "name", name="uq_channels_reader_id_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "link_secrets",
        _key("link_secrets", "reader_id", "readers"),
        *_required(secret=sa.Text),
        sa.PrimaryKeyConstraint("reader_id", name="pk_link_secrets"),
    )
    op.create_table(
        "messages",
        *_required(id=sa.Integer),
        _key("messages", "reader_id", "readers"),
        *_required(kind=sa.Text, day=sa.Date, made_at=sa.DateTime, body=sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_messages"),
        sa.UniqueConstraint("reader_id", "kind", "day", name="uq_messages_reader_id_kind_day"),
    )
    op.create_table(
        "deliveries",
        _key("deliveries", "channel_id", "channels"),
        _key("deliveries", "message_id", "messages"),
        _key("deliveries", "reader_id", "readers"),
        *_required(state=sa.Text, blocks_sent=sa.Integer, problem=sa.Text),
        *_required(queued_at=sa.DateTime, at=sa.DateTime),
        sa.PrimaryKeyConstraint("channel_id", "message_id", name="pk_deliveries"),
        sa.Index("ix_deliveries_reader_id_at", "reader_id", "at"),
    )
    op.create_table(
        "daily_runs",
        *_required(id=sa.Integer),
        _key("daily_runs", "reader_id", "readers"),
        *_required(started=sa.DateTime, sent=sa.Integer, reports=sa.Integer, problems=sa.JSON),
        sa.Column("finished", sa.DateTime),
        sa.Column("digest", sa.Date),
        sa.PrimaryKeyConstraint("id", name="pk_daily_runs"),
        sa.Index("ix_daily_runs_reader_id", "reader_id"),
    )
