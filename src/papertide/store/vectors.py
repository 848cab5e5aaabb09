"""Embeddings by model and content, in a file of their own that is safe to delete."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sqlalchemy import Column, LargeBinary, MetaData, Table, Text, insert, inspect, select

from papertide.errors import StoreError
from papertide.files import file_errors
from papertide.store.database import Database, chunks

_vectors = Table(
    "vectors",
    MetaData(),
    Column("model", Text, primary_key=True),
    Column("content", LargeBinary, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)


class VectorCache:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._database: Database | None = None

    def get(self, model: str, contents: Sequence[bytes]) -> dict[bytes, bytes]:
        try:
            return self._read(model, contents)
        except StoreError:
            self._discard()  # A damaged cache costs only the time to fill it again.
            return self._read(model, contents)

    def put(self, model: str, vectors: Mapping[bytes, bytes]) -> None:
        rows = [{"model": model, "content": key, "vector": each} for key, each in vectors.items()]
        with self._open().writing() as connection:
            connection.execute(insert(_vectors).prefix_with("OR REPLACE"), rows)

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _read(self, model: str, contents: Sequence[bytes]) -> dict[bytes, bytes]:
        query = select(_vectors.c.content, _vectors.c.vector).where(_vectors.c.model == model)
        with self._open().reading() as connection:
            return {
                content: vector
                for chunk in chunks(contents)
                for content, vector in connection.execute(
                    query.where(_vectors.c.content.in_(chunk))
                )
            }

    def _open(self) -> Database:
        if self._database is None:
            self._database = Database(self._path)
            with self._database.reading() as connection:
                exists = inspect(connection).has_table(_vectors.name)
            if not exists:
                self._database.prepare()
                with self._database.writing() as connection:
                    _vectors.create(connection, checkfirst=True)
        return self._database

    def _discard(self) -> None:
        self.close()
        with file_errors(self._path, "replace"):
            for suffix in ("", "-wal", "-shm"):
                self._path.with_name(self._path.name + suffix).unlink(missing_ok=True)
