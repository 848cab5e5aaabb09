"""A model's results by model and content, in a file of their own that is safe to delete."""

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
    select,
)

from papertide.core.errors import PapertideError, StoreError
from papertide.core.files import file_errors
from papertide.store.database import Connection, Database, UnavailableStoreError, chunks

# A model's results by model and content, in a file of their own that is safe to delete.
#
# A cache that is damaged, or cannot be written, costs only the time to make its results again.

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
        """Those that are kept, and whole."""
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

        self._attempt(read)
        return found

    def put(self, model: str, values: Mapping[bytes, bytes]) -> None:
        column = self._value.name
        rows = [
            {"model": model, "content": key, column: each, "checksum": _checksum(key, each)}
            for key, each in values.items()
        ]

        def write() -> None:
            with self._open().writing() as connection:
                connection.execute(insert(self._table).prefix_with("OR REPLACE"), rows)

        self._attempt(write)

    def forget(self, model: str) -> None:
        """This alone may fail, since results that stayed would be wrong ones."""

        def remove() -> None:
            with self._open().writing() as connection:
                connection.execute(delete(self._table).where(self._table.c.model == model))

        self._mending(remove)

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            self._mending(work)
        except PapertideError as error:
            if not self._has_warned:
                _log.warning("Going on without a cache. %s", error)
            self._has_warned = True

    def _mending(self, work: Callable[[], None]) -> None:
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
        with database.reading() as connection:
            if "checksum" in self._columns(connection):
                return
        database.prepare()
        with database.writing() as connection:
            self._table.create(connection, checkfirst=True)
            if "checksum" not in self._columns(connection):
                self._add_checksums(connection)

    def _columns(self, connection: Connection) -> list[str]:
        query = "SELECT name FROM pragma_table_info(?)"
        return list(connection.exec_driver_sql(query, (self._table.name,)).scalars())

    def _add_checksums(self, connection: Connection) -> None:
        """To a file from before there were any."""
        table, file = self._table.name, connection.connection.dbapi_connection
        assert file is not None
        file.create_function("checksum_of", 2, _checksum)
        connection.exec_driver_sql(f"ALTER TABLE {table} ADD COLUMN checksum BIGINT")
        connection.exec_driver_sql(
            f"UPDATE {table} SET checksum = checksum_of(content, {self._value.name})"
        )

    def _discard(self) -> None:
        self.close()
        with file_errors(self._path, "replace"):
            for suffix in ("", "-wal", "-shm"):
                self._path.with_name(self._path.name + suffix).unlink(missing_ok=True)


def _checksum(content: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(content))


class VectorCache(ContentCache):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "vectors", "vector")

    def put(self, model: str, vectors: Mapping[bytes, bytes]) -> None:
        """Under the name that callers know its argument by."""
        super().put(model, vectors)
