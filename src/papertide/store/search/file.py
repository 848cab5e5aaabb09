"""Opening the index's file, and starting it afresh when it cannot be used."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from papertide.core.errors import StoreError
from papertide.core.files import file_errors
from papertide.core.records.progress import Progress
from papertide.store.database import LOCK_WAIT_SECONDS

T = TypeVar("T")

TOKENIZER = "porter unicode61 remove_diacritics 2"
_FORMAT = 1
"""Raise it whenever the same store would give another index."""

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS papers (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    checksum INTEGER NOT NULL,
    date TEXT
);
CREATE INDEX IF NOT EXISTS papers_date ON papers (date);
CREATE TABLE IF NOT EXISTS sketches (block INTEGER PRIMARY KEY, bits BLOB NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS texts
    USING fts5(title, body, names, section, tokenize = '{TOKENIZER}');
CREATE VIRTUAL TABLE IF NOT EXISTS facets USING fts5(codes, detail = none, columnsize = 0);
PRAGMA user_version = {_FORMAT};
COMMIT;
"""

# A new file would fare no better after one of these.
_NOT_DAMAGE = ("BUSY", "LOCKED", "READONLY", "FULL", "CANTOPEN", "IOERR", "PERM", "NOMEM")


def with_index(path: Path, progress: Progress, work: Callable[[sqlite3.Connection], T]) -> T:
    """The result of the work, which is done again on an empty file if this one is damaged."""
    with file_errors(path.parent, "create"):
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        try:
            return _run(path, work)
        except sqlite3.DatabaseError as error:
            if any(name in getattr(error, "sqlite_errorname", "") for name in _NOT_DAMAGE):
                raise
            progress.notice(f"The search index is made anew ({error}).")
        with file_errors(path, "replace"):
            for suffix in ("", "-journal"):
                path.with_name(path.name + suffix).unlink(missing_ok=True)
        return _run(path, work)
    except sqlite3.DatabaseError as error:
        raise StoreError(f"Cannot use the search index {path}: {error}.") from error


def _run(path: Path, work: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(path, LOCK_WAIT_SECONDS, isolation_level="IMMEDIATE")) as file:
        [found] = file.execute("PRAGMA user_version").fetchone()
        if not found:
            file.executescript(_SCHEMA)
        elif found != _FORMAT:
            raise sqlite3.DatabaseError("another release wrote it")
        return work(file)
