"""The mark by which a search knows that no text has changed."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    edition = op.create_table("edition", sa.Column("token", sa.Text, nullable=False))
    op.bulk_insert(edition, [{"token": secrets.token_hex(8)}])
