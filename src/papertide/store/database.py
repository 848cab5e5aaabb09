"""Connections and transactions."""

import datetime as dt
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, create_engine, event
from sqlalchemy import Connection as Connection
from sqlalchemy.exc import DBAPIError

from papertide.errors import StoreError
from papertide.files import file_errors

T = TypeVar("T")

LOCK_WAIT_SECONDS = 120
_VALUES_PER_QUERY = 5_000


class Database:
    def __init__(self, path: Path) -> None:
        with file_errors(path.parent, "create"):
            path.parent.mkdir(parents=True, exist_ok=True)
        self.name = str(path)
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": LOCK_WAIT_SECONDS},
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _configure_sqlite)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which blocks no writer."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing. The lock is taken first, so what is read here cannot go stale."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def prepare(self) -> None:
        """Let a new file be read while it is written."""
        import stamina

        # SQLite does not wait for the lock that this needs, so two first runs can collide.
        for attempt in stamina.retry_context(on=StoreError, attempts=8, wait_max=1.0):
            with attempt, self._transaction("PRAGMA journal_mode = WAL"):
                pass

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(opening).close()
                yield connection
        except DBAPIError as error:
            raise StoreError(f"Cannot use the store {self.name}: {error.orig}.") from error


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # The driver would begin transactions too late.
    connection.execute("PRAGMA foreign_keys = ON")


def chunks(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Slices short enough for one `IN (...)`."""
    for start in range(0, len(values), _VALUES_PER_QUERY):
        yield values[start : start + _VALUES_PER_QUERY]


def utc(moment: dt.datetime) -> dt.datetime:
    """Times are stored in UTC, without a zone."""
    return moment.astimezone(dt.UTC).replace(tzinfo=None)
