"""The log by which a search knows which texts have changed."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    editions = op.create_table(
        "editions",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("token", sa.Text, nullable=False),
        sa.Column("touched", sa.JSON),
    )
    op.bulk_insert(editions, [{"token": secrets.token_hex(8)}])
