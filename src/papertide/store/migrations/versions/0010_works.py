"""Cited works, and the citations in figures and tables."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    _add_works()
    _add_merging()
    _add_citations_in("figure")
    _add_citations_in("table")
    _add_author_merging()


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
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("described", sa.DateTime),
        sa.Column("arxiv_id_given", sa.DateTime),
        sa.Column("doi_given", sa.DateTime),
        sa.Column("imported", sa.Text),
    )
    # Alembic would copy SQLite's table to add a foreign key, and dropping it deletes the edges.
    op.execute(
        "ALTER TABLE citations ADD COLUMN work_id TEXT CONSTRAINT fk_citations_work_id "
        "REFERENCES works (id) ON DELETE SET NULL"
    )
    op.create_index("ix_citations_work_id", "citations", ["work_id"])


def _add_merging() -> None:
    """Every stored citation waits to be merged, which the product does when it next can."""

    def citation(on_delete: str, **options: bool) -> sa.Column[str]:
        key = sa.ForeignKey("citations.id", ondelete=on_delete)
        return sa.Column("citation_id", sa.Text, key, **options)

    op.create_table("unmerged", citation("CASCADE", primary_key=True))
    op.execute("INSERT INTO unmerged SELECT id FROM citations")
    op.create_table(
        "spelt",
        sa.Column("id", sa.Integer, primary_key=True),
        citation("SET NULL", index=True),
        sa.Column("spelling_id", sa.BigInteger, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Index("ix_spelt_spelling_id_time_citation_id", "spelling_id", "time", "citation_id"),
    )
    texts = "title", "authors", "journal", "place", "readers"
    names = "arxiv_id", "doi", "work_id"
    keys = "by_title", "by_place", "by_opening", "by_ending"
    op.create_table(
        "spellings",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("year", sa.BigInteger),
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        *(sa.Column(name, sa.Text, nullable=False, index=True) for name in names),
        *(sa.Column(name, sa.BigInteger, index=True) for name in keys),
        sa.Column("paper_id", sa.Text, index=True),
    )
    heir = sa.ForeignKey("works.id", ondelete="CASCADE")
    op.create_table(
        "former_works",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("work_id", sa.Text, heir, nullable=False, index=True),
    )


def _add_citations_in(part: str) -> None:
    def end(name: str, **options: bool) -> sa.Column[str]:
        owner = sa.ForeignKey(f"{name}s.id", ondelete="CASCADE")
        return sa.Column(f"{name}_id", sa.Text, owner, primary_key=True, **options)

    imported = sa.Column("imported", sa.Text)
    op.create_table(f"{part}_citations", end(part), end("citation", index=True), imported)


def _add_author_merging() -> None:
    """Every stored author waits to be compared, which the product does when it next can."""

    def author(**options: bool) -> sa.Column[str]:
        key = sa.ForeignKey("authors.id", ondelete="CASCADE")
        return sa.Column("author_id", sa.Text, key, **options)

    op.add_column("authors", sa.Column("met", sa.DateTime))
    op.execute(
        "UPDATE authors SET met = (SELECT min(edge.time) FROM submission_authors AS edge "
        "JOIN submissions ON submissions.id = edge.submission_id "
        "WHERE edge.author_id = authors.id AND submissions.venue = authors.venue)"
    )
    op.create_table(
        "author_keys",
        author(primary_key=True),
        sa.Column("key", sa.Text, index=True),
        sa.Column("waiting", sa.Boolean, nullable=False, server_default=sa.true()),
        sa.Index("ix_author_keys_waiting_key", "waiting", "key"),
    )
    op.execute("INSERT INTO author_keys (author_id) SELECT id FROM authors")
    former = sa.Column("id", sa.Text, primary_key=True)
    op.create_table("former_authors", former, author(nullable=False, index=True))
