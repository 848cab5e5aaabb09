"""Private texts, the outcomes of contacts with services, and mended days."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column(
        "paragraphs", sa.Column("equations", sa.Text, nullable=False, server_default="[]")
    )
