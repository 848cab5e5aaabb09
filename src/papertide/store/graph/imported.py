"""The versions whose rows came from ResearchArcade's tables, and wait to be made whole."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select

from papertide.store.database import chunks
from papertide.store.graph.schema import unrestored


def add_waiting(connection: Connection, version_ids: Collection[str]) -> None:
    remove_waiting(connection, version_ids)
    if version_ids:
        connection.execute(insert(unrestored), [{"version_id": id} for id in version_ids])


def waiting(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(unrestored.c.version_id)))


def remove_waiting(connection: Connection, version_ids: Collection[str]) -> None:
    for chunk in chunks(list(version_ids)):
        connection.execute(delete(unrestored).where(unrestored.c.version_id.in_(chunk)))
