"""Bringing a store to this release's format."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from papertide.core.errors import StoreError
from papertide.store.database import Database

MIGRATIONS = Path(__file__).parent / "migrations"
# Read from the file names, because importing Alembic would slow every command.
FORMATS = tuple(sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py")))


def upgrade(database: Database) -> None:
    """Migrate in one transaction. A store from a newer release is refused before any write."""
    with database.reading() as connection:
        found = _format(connection, database.name)
    if found == FORMATS[-1]:
        return
    from alembic import command
    from alembic.config import Config

    if found is None:
        database.prepare()
    with database.writing() as connection:
        _format(connection, database.name)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def _format(connection: Connection, name: str) -> str | None:
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if "alembic_version" not in tables:
        raise StoreError(f"{name} is not a Papertide store. It was left untouched.")
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found not in FORMATS:
        raise StoreError(
            f"{name} was written by a newer release of Papertide (store format {found}; this "
            f"release reads up to {FORMATS[-1]}). It was left untouched. Upgrade Papertide."
        )
    return found
