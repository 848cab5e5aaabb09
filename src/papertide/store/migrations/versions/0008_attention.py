"""Hugging Face's daily lists."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "attention",
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("paper_id", sa.Text, nullable=False),
        sa.Column("upvotes", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("day", "paper_id", name="pk_attention"),
    )
    op.create_index("ix_attention_paper_id", "attention", ["paper_id"])
