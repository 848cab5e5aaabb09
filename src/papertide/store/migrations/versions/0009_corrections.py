"""Private texts, the outcomes of contacts with services, and mended days."""

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    pass
