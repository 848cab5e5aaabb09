"""Reading reports."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    reader = sa.ForeignKey("readers.id", name="fk_reports_reader_id")
    paper = sa.ForeignKey("papers.id", name="fk_reports_paper_id")
    op.create_table(
        "reports",
        sa.Column("reader_id", sa.Integer, reader, nullable=False),
        sa.Column("paper_id", sa.Text, paper, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("reader_id", "paper_id", name="pk_reports"),
    )
