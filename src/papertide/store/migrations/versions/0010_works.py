"""Cited works, merged authors, citations in figures and tables, and links by abstract."""

import datetime as dt
import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_DAY = dt.timedelta(days=1)


def upgrade() -> None:
    _mark_estimated_times()
    _add_works()
    _add_merging()
    _add_citations_in("figure")
    _add_citations_in("table")
    _add_author_merging()
    _add_unrestored()
    _add_links_by_abstract()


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

    def citation(on_delete: str, **options: Any) -> sa.Column[str]:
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
    def end(name: str, **options: Any) -> sa.Column[str]:
        owner = sa.ForeignKey(f"{name}s.id", ondelete="CASCADE")
        return sa.Column(f"{name}_id", sa.Text, owner, primary_key=True, **options)

    imported = sa.Column("imported", sa.Text)
    op.create_table(f"{part}_citations", end(part), end("citation", index=True), imported)
    edges = sa.table(f"{part}_citations", sa.column(f"{part}_id"), sa.column("citation_id"))
    connection = op.get_bind()
    citing = sa.text(f"SELECT id, version_id, cites FROM {part}s WHERE cites <> '[]'")
    listed = sa.text("SELECT key, id FROM citations WHERE version_id = :version")
    for id, version, cites in connection.execute(citing).all():
        keys = json.loads(cites)
        cited = connection.execute(listed, {"version": version})
        if rows := [{f"{part}_id": id, "citation_id": one} for key, one in cited if key in keys]:
            connection.execute(edges.insert(), rows)


def _mark_estimated_times() -> None:
    """Their papers join the arrivals, from which the product dates them anew."""
    flag = sa.Column("estimated", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("versions", flag)
    connection = op.get_bind()
    parsed = sa.text(
        "SELECT id, paper_id, number, time FROM versions WHERE paper_id IS NOT NULL "
        "AND format <> '' AND time IS NOT NULL AND id NOT IN (SELECT version_id FROM private_texts)"
    ).columns(time=sa.DateTime)
    rows = [
        {"id": id, "paper": paper}
        for id, paper, number, time in connection.execute(parsed)
        # Only the clock gave fractions of a second, and a first version began a month's last day.
        if time.microsecond or (number in (None, 1) and f"{time + _DAY:%d %H:%M}" == "01 00:00")
    ]
    if rows:
        connection.execute(sa.text("UPDATE versions SET estimated = TRUE WHERE id = :id"), rows)
        connection.execute(sa.text("INSERT INTO arrivals (paper_id) VALUES (:paper)"), rows)


def _add_author_merging() -> None:
    """Every stored author waits to be compared, which the product does when it next can."""

    def author(**options: Any) -> sa.Column[str]:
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


def _add_unrestored() -> None:
    """What was imported from ResearchArcade's tables waits to be made whole by the product."""
    version = sa.ForeignKey("versions.id", ondelete="CASCADE")
    op.create_table("unrestored", sa.Column("version_id", sa.Text, version, primary_key=True))
    ends = [(table, "version_id") for table in ("sections", "paragraphs", "figures", "tables")]
    imported = " UNION ".join(
        f"SELECT {end} FROM {table} WHERE imported IS NOT NULL AND {end} IS NOT NULL"
        for table, end in [*ends, ("revisions", "before_id"), ("revisions", "after_id")]
    )
    op.execute(f"INSERT INTO unrestored {imported}")
    op.execute(
        "UPDATE submission_authors SET name = (SELECT name FROM authors WHERE id = author_id) "
        "WHERE name = '' AND imported IS NOT NULL"
    )


def _add_links_by_abstract() -> None:
    """Every submission without a paper waits for the product to seek it again."""

    def id_of(owner: str) -> sa.Column[str]:
        key = sa.ForeignKey(f"{owner}s.id", ondelete="CASCADE")
        return sa.Column("id", sa.Text, key, primary_key=True)

    op.add_column("submissions", sa.Column("linked_by", sa.Text, nullable=False, server_default=""))
    for owner in ("paper", "submission"):
        sketch = sa.Column("sketch", sa.LargeBinary, nullable=False)
        op.create_table(f"{owner}_sketches", id_of(owner), sketch)
    op.create_table("unsought", id_of("submission"))
    op.execute(
        "INSERT INTO unsought SELECT id FROM submissions WHERE arxiv_id = '' AND paper_id IS NULL"
    )
