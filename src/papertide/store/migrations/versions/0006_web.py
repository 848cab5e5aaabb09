"""Read state and notes, and the secrets of the web app."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _reader(table: str) -> sa.Column[Any]:
    key = sa.ForeignKey("readers.id", name=f"fk_{table}_reader_id")
    return sa.Column("reader_id", sa.Integer, key, nullable=False)


def upgrade() -> None:
    paper = sa.ForeignKey("papers.id", name="fk_marks_paper_id")
    op.create_table(
        "marks",
        _reader("marks"),
        sa.Column("paper_id", sa.Text, paper, nullable=False),
        sa.Column("state", sa.Text),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("reader_id", "paper_id", name="pk_marks"),
    )
    op.create_table(
        "web_secrets",
        _reader("web_secrets"),
        sa.Column("hash", sa.Text, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("reader_id", name="pk_web_secrets"),
        sa.UniqueConstraint("hash", name="uq_web_secrets_hash"),
    )
