"""Private texts, equations, waiting papers, catalogued citations, Zotero and the lab."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_GIVE_MANUSCRIPTS = """
INSERT INTO private_papers
SELECT papers.id, readers.name FROM papers, readers
WHERE papers.id LIKE 'pt-%' AND source = 'library' AND date IS NULL AND doi = '' AND venue = ''
  AND url NOT LIKE 'https://openreview.net/%'
  AND (abstract <> '' OR papers.id IN (SELECT paper_id FROM versions))
  AND NOT EXISTS (SELECT 1 FROM citations WHERE paper_id = papers.id)
  AND NOT EXISTS (
    SELECT 1 FROM jobs JOIN versions ON versions.id = version_id
    WHERE paper_id = papers.id AND detail <> '')
  AND (EXISTS (SELECT 1 FROM reports WHERE paper_id = papers.id AND reader_id = readers.id)
    OR EXISTS (
      SELECT 1 FROM events
      WHERE reader_id = readers.id AND CAST(body AS TEXT) LIKE '%"' || papers.id || '"%'))
"""


def upgrade() -> None:
    op.add_column(
        "paragraphs", sa.Column("equations", sa.Text, nullable=False, server_default="[]")
    )
    op.add_column("listings", sa.Column("fetched_at", sa.DateTime))
    op.add_column(
        "digests", sa.Column("caught_up", sa.Boolean, nullable=False, server_default=sa.false())
    )
    for table in ("shown", "reports", "marks"):  # Deleting a paper looks for it in each.
        op.create_index(f"ix_{table}_paper_id", table, ["paper_id"])
    op.add_column("tables", sa.Column("images", sa.Text, nullable=False, server_default="[]"))
    _add_citations()
    _make_manuscripts_private()
    _add_holdings()
    _add_zotero()
    _add_lab()


def _add_citations() -> None:
    def paper() -> sa.Column[str]:
        owner = sa.ForeignKey("papers.id", ondelete="CASCADE")
        return sa.Column("paper_id", sa.Text, owner, nullable=False, index=True)

    op.create_table(
        "catalogued_works",
        sa.Column("work_id", sa.Text, primary_key=True),
        paper(),
        sa.Column("cites", sa.JSON, nullable=False),
        sa.Column("institutions", sa.JSON, nullable=False),
        sa.Column("citations", sa.Integer, nullable=False),
        sa.Column("counted", sa.Date, nullable=False),
    )
    op.create_table(
        "authored_works",
        sa.Column("author_id", sa.Text, primary_key=True),
        sa.Column("work_id", sa.Text, primary_key=True),
    )
    op.create_table(
        "citing_papers",
        sa.Column("reader_id", sa.Integer, sa.ForeignKey("readers.id")),
        paper(),
        sa.Column("cited", sa.JSON, nullable=False),
        sa.Column("found", sa.Date, nullable=False),
        sa.Column("told", sa.Date),
        sa.PrimaryKeyConstraint("reader_id", "paper_id"),
    )


def _make_manuscripts_private() -> None:
    """A paper known only from a file goes to those who read it, unless it is ingested or cited."""
    op.create_table(
        "private_papers",
        sa.Column("paper_id", sa.Text, sa.ForeignKey("papers.id", ondelete="CASCADE")),
        sa.Column("reader", sa.Text),
        sa.PrimaryKeyConstraint("paper_id", "reader"),
    )
    op.create_table(
        "private_texts",
        sa.Column("version_id", sa.Text, sa.ForeignKey("versions.id", ondelete="CASCADE")),
        sa.Column("reader", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("version_id"),
    )
    op.execute(_GIVE_MANUSCRIPTS)
    is_private = "paper_id IN (SELECT paper_id FROM private_papers)"
    # Nothing may find them by their titles any more.
    renamed = "alias = paper_id || ' ' || alias"
    op.execute(f"UPDATE paper_aliases SET {renamed} WHERE {is_private} AND alias <> paper_id")
    op.execute(f"UPDATE paper_titles SET key = '' WHERE {is_private}")


def _add_holdings() -> None:
    op.create_table(
        "holdings",
        sa.Column("reader_id", sa.Integer, sa.ForeignKey("readers.id")),
        sa.Column("paper_id", sa.Text, sa.ForeignKey("papers.id"), index=True),
        sa.Column("start", sa.Integer),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("added", sa.Date),
        sa.Column("interest", sa.Text, nullable=False),
        sa.Column("is_waiting", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("reader_id", "paper_id", "start"),
    )


def _add_zotero() -> None:
    op.create_table(
        "zotero_links",
        sa.Column("reader_id", sa.Integer, sa.ForeignKey("readers.id"), primary_key=True),
        sa.Column("body", sa.JSON, nullable=False),
        sa.Column("secret_key", sa.Text, nullable=False),
    )
    op.create_table(
        "zotero_items",
        sa.Column("reader_id", sa.Integer, sa.ForeignKey("readers.id"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("paper_id", sa.Text, sa.ForeignKey("papers.id"), index=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("pdf_of", sa.Text, nullable=False),
        sa.Column("added", sa.Date),
        sa.Column("collections", sa.Text, nullable=False),
        sa.Column("is_trashed", sa.Boolean, nullable=False),
        sa.Column("is_new", sa.Boolean, nullable=False),
    )
    op.create_table(
        "zotero_writes",
        sa.Column("reader_id", sa.Integer, sa.ForeignKey("readers.id"), primary_key=True),
        sa.Column("paper_id", sa.Text, sa.ForeignKey("papers.id"), primary_key=True, index=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
    )


def _add_lab() -> None:
    op.add_column(
        "channels", sa.Column("for_lab", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "consents",
        sa.Column("reader_id", sa.Integer, sa.ForeignKey("readers.id"), primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("is_given", sa.Boolean, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "shares",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("reader_id", sa.Integer, sa.ForeignKey("readers.id"), nullable=False),
        sa.Column("recipient_id", sa.Integer, sa.ForeignKey("readers.id")),
        sa.Column("paper_id", sa.Text, sa.ForeignKey("papers.id"), nullable=False, index=True),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("day", sa.Date),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "share_states",
        sa.Column(
            "share_id", sa.Integer, sa.ForeignKey("shares.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("reader_id", sa.Integer, sa.ForeignKey("readers.id"), nullable=False),
        sa.Column("state", sa.Text, nullable=False),
    )
