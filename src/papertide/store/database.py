"""Connections and transactions, with their log of changed texts; and upgrading the store."""

import copy
import datetime as dt
import json
import random
import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import (
    URL,
    CursorResult,
    Engine,
    Executable,
    Table,
    UpdateBase,
    create_engine,
    delete,
    event,
    insert,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy import Connection as Connection
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from papertide.core.errors import InputError, StoreError, needs_extra
from papertide.core.files import file_errors
from papertide.store.privacy import Screen
from papertide.store.schema import editions

T = TypeVar("T")
MIGRATIONS = Path(__file__).parent / "migrations"
# Read from the file names, because importing Alembic would slow every command.
FORMATS = tuple(sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py")))
LOCK_WAIT_SECONDS = 120
_WAITS_FOR_WAL = (0.2, 0.5, 1, 1, 1, 1, 1)
_VALUES_PER_QUERY = 5_000
_POSTGRESQL_SCHEMES = ("postgres", "postgresql", "postgresql+psycopg")
_IS_FULL = "Is its disk full? Free some space and try again."
_IS_BUSY = "Other work has held it for too long. Try again when that has ended."
_IS_DAMAGED = "It is damaged; `papertide doctor` says what to do."
# By SQLite's primary result code, or PostgreSQL's SQLSTATE.
_ADVICE: dict[int | str, str] = {
    sqlite3.SQLITE_FULL: _IS_FULL,
    sqlite3.SQLITE_IOERR: _IS_FULL,
    "53100": _IS_FULL,
    sqlite3.SQLITE_BUSY: _IS_BUSY,
    "55P03": _IS_BUSY,
    sqlite3.SQLITE_CORRUPT: _IS_DAMAGED,
    sqlite3.SQLITE_NOTADB: _IS_DAMAGED,
}
_NO_FAULT_OF_THE_FILE = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_NOMEM)

# The change log lists the last transactions that wrote to these tables, and the papers that they
# touched. Each has a random token, since a count could come round again in a restored store.
_TEXT_TABLES = frozenset(
    {"papers", "submissions", "submission_authors", "versions", "sections", "paragraphs"}
)
_CHANGES_KEPT = 200
_MOST_IDS_LOGGED = 10_000
_TOUCHED_OPTION = "papertide_touched"


class UnavailableStoreError(StoreError):
    """What it holds may well be whole: its disk is full, or it is locked or out of reach."""


@dataclass(frozen=True, slots=True)
class _Openings:
    """The statement that starts each kind of transaction."""

    reading: str
    writing: str


_OPENINGS = {
    "sqlite": _Openings("BEGIN", "BEGIN IMMEDIATE"),
    # One lock for all writers, as in SQLite, so that the same code is right on both.
    "postgresql": _Openings(
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'; "
        "SELECT pg_advisory_xact_lock(hashtext('papertide'))",
    ),
}


class Database:
    def __init__(self, location: Path | str) -> None:
        """A path is a SQLite file; a string is a URL, as in the `store_url` setting."""
        url = _parse_store_url(location) if isinstance(location, str) else _file_url(location)
        is_file = url.get_backend_name() == "sqlite"
        self.name, self._engine = _open_sqlite(url) if is_file else _open_postgresql(url)
        self._openings = _OPENINGS[self._engine.name]
        self._screen: Screen | None = None

    def behind(self, screen: Screen | None) -> Self:
        """The same store, whose queries find nothing that the screen hides; with None, all."""
        view = copy.copy(self)
        view._screen = screen
        return view

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which blocks no writer."""
        with self._transaction(self._openings.reading) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing. The lock is taken first, so what is read here cannot go stale."""
        with (
            self._transaction(self._openings.writing) as connection,
            _logging_changes(connection),
        ):
            yield connection

    def prepare(self) -> None:
        """Let a new file be read while it is written."""
        if self._engine.name != "sqlite":
            return
        # SQLite does not wait for the lock that this needs, so two first runs can collide.
        for wait in (*_WAITS_FOR_WAL, None):
            try:
                with self._transaction("PRAGMA journal_mode = WAL"):
                    return
            except UnavailableStoreError as error:
                if wait is None or not str(error).endswith(_IS_BUSY):
                    raise
                time.sleep(random.uniform(wait / 2, wait))

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(opening).close()
                if self._screen:
                    self._screen.put_on(connection)
                yield connection
        except DBAPIError as error:
            raise self._explained(error.orig) from error
        except PoolTimeoutError as error:
            raise UnavailableStoreError(f"Cannot use the store {self.name}. {_IS_BUSY}") from error

    def _explained(self, error: BaseException | None) -> StoreError:
        code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorcode", 0) & 0xFF
        cause, advice = str(error).partition("\n")[0].rstrip("."), _ADVICE.get(code, "")
        is_temporary = advice in (_IS_FULL, _IS_BUSY) or code in _NO_FAULT_OF_THE_FILE
        kind = UnavailableStoreError if is_temporary else StoreError
        return kind(f"Cannot use the store {self.name}: {cause}. {advice}".rstrip())


def upgrade(database: Database) -> None:
    """Migrate in one transaction. A store from a newer release is refused before any write."""
    with database.reading() as connection:
        found = _stored_format(connection, database.name)
    if found == FORMATS[-1]:
        return
    from alembic import command
    from alembic.config import Config

    if found is None:
        database.prepare()
    with database.writing() as connection:
        _stored_format(connection, database.name)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def chunks(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Slices short enough for one `IN (...)`."""
    for start in range(0, len(values), _VALUES_PER_QUERY):
        yield values[start : start + _VALUES_PER_QUERY]


def replace_row(connection: Connection, table: Table, **values: object) -> None:
    """Insert a row in place of any with the same key."""
    key = {column.name: values[column.name] for column in table.primary_key}
    connection.execute(table.delete().filter_by(**key))
    connection.execute(table.insert().values(values))


def one_day(connection: Connection, query: Executable) -> dt.date | None:
    """The one date that the query selects, if any."""
    day: dt.date | None = connection.scalar(query)
    return day


def utc(moment: dt.datetime) -> dt.datetime:
    """Times are stored in UTC, without a zone."""
    return moment.astimezone(dt.UTC).replace(tzinfo=None)


@dataclass
class _Touched:
    ids: set[str] = field(default_factory=set)
    is_announced: bool = False
    """Whether the statements that run now are within `touching`."""
    has_unknown: bool = False


def newest_change(connection: Connection) -> str:
    """The token of the newest entry."""
    newest = select(editions.c.token).order_by(editions.c.number.desc()).limit(1)
    return str(connection.scalar(newest))


def log_token(connection: Connection, token: str) -> None:
    """Add an entry by which this state of the store can be recognised, also in a copy."""
    _log_change(connection, None, token)


def is_logged(connection: Connection, token: str) -> bool:
    entry = select(editions).where(editions.c.token == token)
    return inspect(connection).has_table(editions.name) and bool(connection.scalar(entry))


def touched_since(connection: Connection, token: str) -> set[str] | None:
    """The papers and submissions that have changed since the token's entry. None if unknown."""
    number = connection.scalar(select(editions.c.number).where(editions.c.token == token))
    if number is None:
        return None
    later = connection.scalars(select(editions.c.touched).where(editions.c.number > number)).all()
    return None if None in later else set().union(*later)


@contextmanager
def touching(connection: Connection, ids: Iterable[str]) -> Iterator[None]:
    """Declare that the writes inside change only these papers or submissions.

    Writes outside it are noticed too, but make the next search check every paper.
    """
    touched = connection.get_execution_options().get(_TOUCHED_OPTION) or _Touched()
    touched.ids.update(ids)
    before, touched.is_announced = touched.is_announced, True
    try:
        yield
    finally:
        touched.is_announced = before


@contextmanager
def _logging_changes(connection: Connection) -> Iterator[None]:
    """Log what the transaction inside changes. A store of an older format has no log."""
    touched = _Touched()
    connection.execution_options(**{_TOUCHED_OPTION: touched})

    @event.listens_for(connection, "after_execute", named=True)
    def note(clauseelement: object, result: CursorResult[Any], **_rest: object) -> None:
        if not touched.is_announced and _changed_texts(clauseelement, result):
            touched.has_unknown = True

    yield
    if (touched.ids or touched.has_unknown) and inspect(connection).has_table(editions.name):
        is_listed = not touched.has_unknown and len(touched.ids) <= _MOST_IDS_LOGGED
        _log_change(connection, sorted(touched.ids) if is_listed else None)


def _stored_format(connection: Connection, name: str) -> str | None:
    """The format of the store, or None if it is empty. One that cannot be upgraded is refused."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if "alembic_version" not in tables:
        raise StoreError(f"{name} is not a Papertide store. It was left untouched.")
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found not in FORMATS:
        raise StoreError(
            f"{name} was written by a newer release of Papertide (store format {found}; this "
            f"release reads up to {FORMATS[-1]}). It was left untouched. Upgrade Papertide."
        )
    return found


def _parse_store_url(text: str) -> URL:
    """The text may hold a password, so no message repeats it."""
    # With a second @, part of the password would be taken for the host, and shown.
    with suppress(ArgumentError, ValueError):
        url = make_url(text)
        if url.drivername in _POSTGRESQL_SCHEMES and text.count("@") <= 1:
            return url.set(drivername="postgresql+psycopg")
        if url.drivername == "sqlite" and url.database:
            return _file_url(Path(url.database).expanduser())
    raise InputError(
        "store_url must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE (with any @ in "
        "the password written as %40) or sqlite:///FILE."
    )


def _file_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def _open_sqlite(url: URL) -> tuple[str, Engine]:
    path = Path(str(url.database))
    with file_errors(path.parent, "create"):
        path.parent.mkdir(parents=True, exist_ok=True)
    engine = _engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS})
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "handle_error", _name_garbled_schema)
    return str(path), engine


def _open_postgresql(url: URL) -> tuple[str, Engine]:
    with needs_extra("postgres", "A PostgreSQL store"):
        engine = _engine(
            url.set(query={"connect_timeout": "10", "client_encoding": "utf8", **url.query}),
            pool_pre_ping=True,  # A crawler outlives the server's restarts.
        )
    return f"{url.database or 'PostgreSQL'} on {url.host or 'this machine'}", engine


def _engine(url: URL, **options: object) -> Engine:
    return create_engine(
        url,
        hide_parameters=True,
        pool_timeout=LOCK_WAIT_SECONDS,
        json_deserializer=_from_json,
        **options,
    )


def _from_json(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except ValueError as error:
        raise StoreError(f"A record in the store cannot be read. {_IS_DAMAGED}") from error


def _name_garbled_schema(context: ExceptionContext) -> None:
    """SQLite quotes a damaged schema in its message, which the driver then fails to decode."""
    if isinstance(context.original_exception, UnicodeDecodeError):
        raise StoreError(f"The store's schema cannot be read. {_IS_DAMAGED}")


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # The driver would begin transactions too late.
    connection.execute("PRAGMA foreign_keys = ON")


def _changed_texts(statement: object, result: CursorResult[Any]) -> bool:
    if (
        not isinstance(statement, UpdateBase)
        or getattr(statement.table, "name", "") not in _TEXT_TABLES
    ):
        return False
    return statement.is_insert or result.rowcount != 0


def _log_change(connection: Connection, ids: list[str] | None, token: str = "") -> None:
    added = insert(editions).values(token=token or secrets.token_hex(8), touched=ids)
    number = connection.execute(added.returning(editions.c.number)).scalar_one()
    connection.execute(delete(editions).where(editions.c.number <= number - _CHANGES_KEPT))
