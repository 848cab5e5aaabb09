"""A model's results by model and content, in a file of their own that is safe to delete."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sqlalchemy import Column, LargeBinary, MetaData, Table, Text, delete, insert, inspect, select

from papertide.errors import StoreError
from papertide.files import file_errors
from papertide.store.database import Database, chunks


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
        )
        self._database: Database | None = None

    def get(self, model: str, contents: Sequence[bytes]) -> dict[bytes, bytes]:
        try:
            return self._read(model, contents)
        except StoreError:
            self._discard()  # A damaged cache costs only the time to fill it again.
            return self._read(model, contents)

    def put(self, model: str, values: Mapping[bytes, bytes]) -> None:
        column = self._value.name
        rows = [{"model": model, "content": key, column: each} for key, each in values.items()]
        with self._open().writing() as connection:
            connection.execute(insert(self._table).prefix_with("OR REPLACE"), rows)

    def forget(self, model: str) -> None:
        with self._open().writing() as connection:
            connection.execute(delete(self._table).where(self._table.c.model == model))

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _read(self, model: str, contents: Sequence[bytes]) -> dict[bytes, bytes]:
        columns = self._table.c
        query = select(columns.content, self._value).where(columns.model == model)
        with self._open().reading() as connection:
            return {
                content: value
                for chunk in chunks(contents)
                for content, value in connection.execute(query.where(columns.content.in_(chunk)))
            }

    def _open(self) -> Database:
        if self._database is None:
            self._database = Database(self._path)
            with self._database.reading() as connection:
                exists = inspect(connection).has_table(self._table.name)
            if not exists:
                self._database.prepare()
                with self._database.writing() as connection:
                    self._table.create(connection, checkfirst=True)
        return self._database

    def _discard(self) -> None:
        self.close()
        with file_errors(self._path, "replace"):
            for suffix in ("", "-wal", "-shm"):
                self._path.with_name(self._path.name + suffix).unlink(missing_ok=True)
