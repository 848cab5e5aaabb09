"""Papers, readers, the event log and digests."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _reference(table: str, column: str, target: str) -> sa.Column[Any]:
    kind = sa.Text if target == "papers" else sa.Integer
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, kind, key, nullable=False)


def _create(table: str, key: list[str], *parts: Any, **options: Any) -> None:
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"), **options)


def upgrade() -> None:
    texts = ("id", "title", "abstract", "source", "doi", "url", "pdf_url", "comment", "venue")
    _create(
        "papers",
        ["id"],
        *(_required(name, sa.Text) for name in texts),
        *(_required(name, sa.JSON) for name in ("authors", "categories", "institutions")),
        sa.Column("date", sa.Date),
        sa.Column("version", sa.Integer),
    )
    _create(
        "paper_aliases",
        ["alias"],
        _required("alias", sa.Text),
        _reference("paper_aliases", "paper_id", "papers"),
        sa.Index("ix_paper_aliases_paper_id", "paper_id"),
    )
    _create(
        "listings",
        ["arrival"],
        _required("arrival", sa.Integer),
        _reference("listings", "paper_id", "papers"),
        _required("day", sa.Date),
        _required("source", sa.Text),
        sa.UniqueConstraint("paper_id", name="uq_listings_paper_id"),
        sa.Index("ix_listings_day_arrival", "day", "arrival"),
        sqlite_autoincrement=True,
    )
    _create(
        "cursors",
        ["subscription"],
        _required("subscription", sa.Text),
        _required("complete_through", sa.Date),
        _required("fetched_at", sa.DateTime),
    )
    _create(
        "readers",
        ["id"],
        _required("id", sa.Integer),
        _required("name", sa.Text),
        _required("created_at", sa.DateTime),
        sa.Column("day_shown_last", sa.Date),
        sa.UniqueConstraint("name", name="uq_readers_name"),
    )
    _create(
        "events",
        ["id"],
        _required("id", sa.Integer),
        _reference("events", "reader_id", "readers"),
        _required("day", sa.Date),
        _required("at", sa.DateTime),
        _required("body", sa.JSON),
        sa.Index("ix_events_reader_id_day", "reader_id", "day"),
        sqlite_autoincrement=True,
    )
    _create(
        "snapshots",
        ["reader_id", "day"],
        _reference("snapshots", "reader_id", "readers"),
        _required("day", sa.Date),
        _required("profile", sa.JSON),
    )
    _create(
        "digests",
        ["reader_id", "day"],
        _reference("digests", "reader_id", "readers"),
        _required("day", sa.Date),
        _required("first_day", sa.Date),
        _required("last_arrival", sa.Integer),
        _required("made_at", sa.DateTime),
        _required("body", sa.JSON),
        _required("inputs", sa.JSON),
    )
    _create(
        "shown",
        ["reader_id", "paper_id"],
        _reference("shown", "reader_id", "readers"),
        _reference("shown", "paper_id", "papers"),
        _required("day", sa.Date),
    )
