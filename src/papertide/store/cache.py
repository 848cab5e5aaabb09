"""A model's results by model and content, in a file of their own that is safe to delete.

A cache that is damaged, or cannot be written, costs only the time to make its results again.
"""

import logging
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from sqlalchemy import (
    BigInteger,
    Column,
    LargeBinary,
    MetaData,
    Table,
    Text,
    cast,
    delete,
    insert,
    inspect,
    select,
)

from papertide.core.errors import PapertideError, StoreError
from papertide.core.files import file_errors
from papertide.store.database import Database, UnavailableStoreError, chunks

_log = logging.getLogger(__name__)


class ContentCache:
    def __init__(self, path: Path, name: str, value: str) -> None:
        """`name` is the table's, and `value` that of the column of results."""
        self._path = path
        self._value = Column(value, LargeBinary, nullable=False)
        self._table = Table(
            name,
            MetaData(),
            Column("model", Text, primary_key=True),
            Column("content", LargeBinary, primary_key=True),
            self._value,
            Column("checksum", BigInteger),
        )
        self._database: Database | None = None
        self._has_warned = False

    def get(self, model: str, contents: Sequence[bytes]) -> dict[bytes, bytes]:
        """The results for those of the contents that are cached and undamaged."""
        columns, found = self._table.c, {}
        # Damage can change the type of a cell.
        cells = cast(columns.content, LargeBinary), cast(self._value, LargeBinary)
        query = select(*cells, columns.checksum).where(columns.model == model)

        def read() -> None:
            with self._open().reading() as connection:
                for chunk in chunks(contents):
                    rows = connection.execute(query.where(columns.content.in_(chunk)))
                    for content, value, checksum in rows:
                        if content and value and checksum == _checksum(content, value):
                            found[content] = value

        self._run_or_warn(read)
        return found

    def put(self, model: str, values: Mapping[bytes, bytes]) -> None:
        column = self._value.name
        rows = [
            {"model": model, "content": key, column: value, "checksum": _checksum(key, value)}
            for key, value in values.items()
        ]

        def write() -> None:
            with self._open().writing() as connection:
                connection.execute(insert(self._table).prefix_with("OR REPLACE"), rows)

        self._run_or_warn(write)

    def forget(self, model: str) -> None:
        """Drop a model's results. A failure is raised, since results that stayed would be wrong."""

        def remove() -> None:
            with self._open().writing() as connection:
                connection.execute(delete(self._table).where(self._table.c.model == model))

        self._run_afresh_if_damaged(remove)

    def drop(self, contents: Sequence[bytes]) -> None:
        """Drop every model's results for these contents."""

        def remove() -> None:
            with self._open().writing() as connection:
                for chunk in chunks(contents):
                    connection.execute(delete(self._table).where(self._table.c.content.in_(chunk)))

        self._run_or_warn(remove)

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _run_or_warn(self, work: Callable[[], None]) -> None:
        try:
            self._run_afresh_if_damaged(work)
        except PapertideError as error:
            if not self._has_warned:
                _log.warning("Going on without a cache. %s", error)
            self._has_warned = True

    def _run_afresh_if_damaged(self, work: Callable[[], None]) -> None:
        try:
            work()
        except UnavailableStoreError:
            raise
        except StoreError:
            self._discard()
            work()

    def _open(self) -> Database:
        if self._database is None:
            database = Database(self._path)
            try:
                self._prepare(database)
            except BaseException:
                database.close()
                raise
            self._database = database
        return self._database

    def _prepare(self, database: Database) -> None:
        """A table of another format fails its first query, and is then discarded as damaged."""
        with database.reading() as connection:
            if inspect(connection).has_table(self._table.name):
                return
        database.prepare()
        with database.writing() as connection:
            self._table.create(connection, checkfirst=True)

    def _discard(self) -> None:
        self.close()
        with file_errors(self._path, "replace"):
            for suffix in ("", "-wal", "-shm"):
                self._path.with_name(self._path.name + suffix).unlink(missing_ok=True)


class VectorCache(ContentCache):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "vectors", "vector")


def _checksum(content: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(content))
