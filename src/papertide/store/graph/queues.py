"""Tables whose key is the id of another table's row, such as the queues of work to be done."""

from collections.abc import Iterable

from sqlalchemy import Connection, Table, delete, exists, insert, select

from papertide.store.database import chunks


def add(connection: Connection, table: Table, ids: Iterable[str]) -> None:
    """A row that is there already starts afresh."""
    [key] = table.primary_key
    if ids := sorted(set(ids)):
        remove(connection, table, ids)
        connection.execute(insert(table), [{key.name: id} for id in ids])


def remove(connection: Connection, table: Table, ids: Iterable[str]) -> None:
    [key] = table.primary_key
    for chunk in chunks(list(ids)):
        connection.execute(delete(table).where(key.in_(chunk)))


def first(connection: Connection, table: Table, most: int | None = None) -> list[str]:
    [key] = table.primary_key
    return list(connection.scalars(select(key).order_by(key).limit(most)))


def has_any(connection: Connection, table: Table) -> bool:
    return bool(connection.scalar(select(exists(table.select()))))
