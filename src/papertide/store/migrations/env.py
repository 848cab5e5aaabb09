"""Run by Alembic, on a connection that already holds the write lock."""

from alembic import context

from papertide.store.schema import metadata

connection = context.config.attributes["connection"]
# The migrations name their constraints by the metadata's convention.
context.configure(connection=connection, target_metadata=metadata, transactional_ddl=True)
context.run_migrations()
