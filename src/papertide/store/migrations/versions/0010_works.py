"""Cited works, and the citations in figures and tables."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    _add_works()
    _add_citations_in("figure")
    _add_citations_in("table")


def _add_works() -> None:
    op.create_table(
        "works",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("placeholder", sa.Boolean, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("authors", sa.Text, nullable=False),
        sa.Column("year", sa.BigInteger),
        sa.Column("arxiv_id", sa.Text, nullable=False, index=True),
        sa.Column("doi", sa.Text, nullable=False, index=True),
        sa.Column("paper_id", sa.Text, sa.ForeignKey("papers.id", ondelete="SET NULL"), index=True),
        sa.Column("time", sa.DateTime),
        sa.Column("imported", sa.Text),
    )
    # Alembic would copy SQLite's table to add a foreign key, and dropping it deletes the edges.
    op.execute(
        "ALTER TABLE citations ADD COLUMN work_id TEXT CONSTRAINT fk_citations_work_id "
        "REFERENCES works (id) ON DELETE SET NULL"
    )
    op.create_index("ix_citations_work_id", "citations", ["work_id"])


def _add_citations_in(part: str) -> None:
    def end(name: str, **options: bool) -> sa.Column[str]:
        owner = sa.ForeignKey(f"{name}s.id", ondelete="CASCADE")
        return sa.Column(f"{name}_id", sa.Text, owner, primary_key=True, **options)

    imported = sa.Column("imported", sa.Text)
    op.create_table(f"{part}_citations", end(part), end("citation", index=True), imported)
