"""Run by Alembic, on a connection that already holds the write lock."""

from alembic import context

# These declare tables of their own.
from papertide.store import (
    usage,  # noqa: F401
)
from papertide.store.graph import schema  # noqa: F401
from papertide.store.schema import metadata

connection = context.config.attributes["connection"]
context.configure(connection=connection, target_metadata=metadata, transactional_ddl=True)
context.run_migrations()
