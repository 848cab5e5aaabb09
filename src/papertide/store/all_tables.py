"""Work on every table at once. The tables are read off the store, so none can be forgotten."""

import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    MetaData,
    Table,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from papertide.core.errors import StoreError
from papertide.core.progress import Progress
from papertide.store.database import LOCK_WAIT_SECONDS, Database, log_token, newest_change
from papertide.store.schema import editions, papers, readers

_ROWS_AT_ONCE = 2_000
_SECRET = "secret"
"""A table or a column with this in its name is never exported."""


def copy(source: Database, target: Database, progress: Progress) -> None:
    """Make the target hold what the source holds at one moment, all or nothing.

    Both must be of this release's format. Others may go on using either.
    """
    with target.reading() as connection:
        into_file = _is_file(connection)
    with source.behind(None).reading() as old:
        if into_file and _is_file(old):
            _copy_pages(old, Path(target.name))
            return
        with target.writing() as new:
            tables, originals = _tables(new), {table.name: table for table in _tables(old)}
            for table in reversed(tables):
                new.execute(delete(table))
            for table in progress.track(tables, "Copying tables", len(tables)):
                _copy_rows(old, originals[table.name], new, table)
            log_token(new, newest_change(old))


def damage(connection: Connection) -> str:
    """The first fault in a SQLite file, if any. A server looks after its own files."""
    if not _is_file(connection):
        return ""
    if (found := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()) != "ok":
        return str(found)
    stray = connection.exec_driver_sql("PRAGMA foreign_key_check").first()
    return f"a row of {stray[0]} refers to one of {stray[2]} that is gone" if stray else ""


def is_empty(connection: Connection) -> bool:
    return not any(
        connection.execute(select(table).limit(1)).first() for table in _tables(connection)
    )


def paper_count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(papers)) or 0


def rows_of_reader(connection: Connection, reader: int) -> dict[str, list[dict[str, Any]]]:
    found = {}
    for table, columns in groupby(_reader_columns(connection), lambda column: column.table):
        if _SECRET not in table.name:
            shown = (column for column in table.columns if _SECRET not in column.name)
            is_theirs = or_(*(column == reader for column in columns))
            query = select(*shown).where(is_theirs).order_by(*table.primary_key)
            found[table.name] = list(map(dict, connection.execute(query).mappings()))
    return found


def delete_reader(connection: Connection, reader: int) -> None:
    if _is_file(connection):
        connection.exec_driver_sql("PRAGMA secure_delete = ON").close()
    for reader_column in reversed(_reader_columns(connection)):
        connection.execute(delete(reader_column.table).where(reader_column == reader))


def _is_file(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def _tables(connection: Connection) -> list[Table]:
    """The tables of data, each after those that it refers to."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name not in ("alembic_version", editions.name))
    for column in (column for table in found.tables.values() for column in table.columns):
        if isinstance(column.type, JSON):
            column.type.none_as_null = bool(column.nullable)
    return found.sorted_tables


def _reader_columns(connection: Connection) -> list[Column[Any]]:
    """The columns that name a reader, beginning with the readers' own ids."""
    tables = _tables(connection)
    own = next(table.c.id for table in tables if table.name == readers.name)
    links = (column for table in tables for column in table.columns if column.references(own))
    return [own, *links]


def _copy_pages(source: Connection, path: Path) -> None:
    original: Any = source.connection.driver_connection
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS)) as file:
            original.backup(file)
    except sqlite3.Error as error:
        raise StoreError(f"Cannot copy the store: {error}.") from error


def _copy_rows(source: Connection, original: Table, target: Connection, table: Table) -> None:
    # A row may come before its parent in the same table, so those links are made afterwards.
    parents = [key.parent.name for key in table.foreign_keys if key.column.table is table]
    stream = {"yield_per": _ROWS_AT_ONCE}
    for rows in source.execute(select(original), execution_options=stream).mappings().partitions():
        target.execute(insert(table), [dict(row) | dict.fromkeys(parents) for row in rows])
    for name in parents:
        link = update(table).where(table.c.id == bindparam("child")).values({name: bindparam("to")})
        children = select(original.c.id, original.c[name]).where(original.c[name].is_not(None))
        for pairs in source.execute(children, execution_options=stream).partitions():
            target.execute(link, [{"child": child, "to": parent} for child, parent in pairs])
    counter = table.autoincrement_column
    if counter is not None and not _is_file(target):
        sequence = func.pg_get_serial_sequence(table.name, counter.name)
        target.execute(select(func.setval(sequence, func.max(counter))))
