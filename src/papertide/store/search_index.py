"""The search index: a SQLite file of its own, beside a store of either kind.

It holds texts to match and score, facets to filter by, and binary vectors (sketches) of meaning.
A paper has a number, which is new whenever it changes. That is also the row of its title and
abstract. The rows of paragraphs lie above all those, each paper's in a range of its own.
"""

import datetime as dt
import json
import re
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple, NewType, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Text, cast, func, or_, select, true

from papertide.core.errors import StoreError
from papertide.core.files import file_errors
from papertide.core.progress import Progress
from papertide.core.records.graph import Paragraph, Submission, SubmissionAuthor, Version
from papertide.core.records.kinds import kind_of
from papertide.core.records.paper import Paper
from papertide.core.records.search import Snippet
from papertide.core.text import stable_hash, tidy
from papertide.store.database import LOCK_WAIT_SECONDS, chunks
from papertide.store.graph.queries import stream
from papertide.store.graph.schema import TABLES
from papertide.store.schema import papers

T = TypeVar("T")
Rows = NDArray[np.int64]
Bits = NDArray[np.uint64]
Clause = NewType("Clause", str)
"""An FTS5 condition. All words in it are quoted, so no text is ever read as syntax."""

_TOKENIZER = "porter unicode61 remove_diacritics 2"
_FORMAT = 3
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
    USING fts5(title, body, also, section, tokenize = '{_TOKENIZER}');
CREATE VIRTUAL TABLE IF NOT EXISTS facets USING fts5(codes, detail = none, columnsize = 0);
PRAGMA user_version = {_FORMAT};
COMMIT;
"""

# A new file would fare no better after one of these.
_NOT_DAMAGE = ("BUSY", "LOCKED", "READONLY", "FULL", "CANTOPEN", "IOERR", "PERM", "NOMEM")

_FIRST_PARAGRAPH = 1 << 48
_PARAGRAPHS_EACH = 1 << 20
_TITLE_WEIGHT = 3.0
_BLOCK = 1_024
_AMONG = "IN (SELECT value FROM json_each(?))"
_MARK = "\x01"  # Tidy text holds no control character.


_submissions, _authors, _versions, _paragraphs = (
    TABLES[kind_of(record)] for record in (Submission, SubmissionAuthor, Version, Paragraph)
)


class IndexedText(NamedTuple):
    """A title with its abstract, or a paragraph with the title of its section."""

    title: str
    body: str
    section: str = ""
    also: str = ""
    """Words that find it although they are not in it as they are typed."""


class IndexedPaper(NamedTuple):
    paper: Paper
    checksum: int
    also: str
    """As for a paragraph."""
    facets: Collection[str]
    paragraphs: Sequence[IndexedText]


class PaperState(NamedTuple):
    date: dt.date
    checksum: int


def with_index(path: Path, progress: Progress, work: Callable[[sqlite3.Connection], T]) -> T:
    """The result of the work, which is done again on an empty file if this one is damaged."""
    with file_errors(path.parent, "create"):
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        try:
            return _run_on_file(path, work)
        except sqlite3.DatabaseError as error:
            if any(name in getattr(error, "sqlite_errorname", "") for name in _NOT_DAMAGE):
                raise
            progress.notice(f"The search index is made anew ({error}).")
        with file_errors(path, "replace"):
            for suffix in ("", "-journal"):
                path.with_name(path.name + suffix).unlink(missing_ok=True)
        return _run_on_file(path, work)
    except sqlite3.DatabaseError as error:
        raise StoreError(f"Cannot use the search index {path}: {error}.") from error


class Index:
    def __init__(self, file: sqlite3.Connection) -> None:
        self._file = file
        self.sketches = _BitTable(file)
        self._hidden: list[int] = []

    def hide(self, ids: Iterable[str]) -> None:
        """From now on, these papers match nothing and have no texts."""
        self._hidden = list(self.numbers_of(ids).values())

    def note(self, name: str) -> str:
        row = self._file.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
        return row[0] if row else ""

    def set_note(self, name: str, value: str) -> None:
        with self._file:
            self._file.execute("REPLACE INTO notes VALUES (?, ?)", (name, value))

    def checksums(self, ids: Iterable[str] | None = None) -> dict[str, int]:
        """The indexed checksums of these papers, or of all."""
        query = "SELECT id, checksum FROM papers"
        if ids is None:
            return dict(self._file.execute(query))
        return dict(self._file.execute(f"{query} WHERE id {_AMONG}", [_json(ids)]))

    def replace(self, ids: Iterable[str], new: Iterable[IndexedPaper]) -> None:
        """Take out these papers and put in those, all or nothing."""
        with self._file:
            taken = f"DELETE FROM papers WHERE id {_AMONG} RETURNING number"
            for [number] in self._file.execute(taken, [_json(ids)]).fetchall():
                self._remove(number)
            for paper in new:
                self._add(paper)

    def size(self) -> int:
        """The number of papers that are not hidden."""
        [[count]] = self._file.execute("SELECT count(*) FROM papers")
        return int(count) - len(self._hidden)

    def numbers(self, after: int = 0) -> Rows:
        return self._rows("SELECT number AS n FROM papers WHERE number > ?", after)

    def numbers_of(self, ids: Iterable[str]) -> dict[str, int]:
        query = f"SELECT id, number FROM papers WHERE id {_AMONG}"
        return dict(self._file.execute(query, [_json(ids)]))

    def ids_of(self, numbers: Rows) -> dict[int, str]:
        query = f"SELECT number, id FROM papers WHERE number {_AMONG}"
        return dict(self._file.execute(query, [_json(numbers.tolist())]))

    def dated(self, first: dt.date, last: dt.date) -> Rows:
        query = "SELECT number AS n FROM papers WHERE date BETWEEN ? AND ?"
        return self._rows(query, str(first), str(last))

    def newest(self, numbers: Rows) -> list[int]:
        """These papers, the newest first."""
        query = f"SELECT number FROM papers WHERE number {_AMONG} ORDER BY date DESC, id DESC"
        return [row[0] for row in self._file.execute(query, [_json(numbers.tolist())])]

    def with_facet(self, facets: Iterable[str]) -> Rows:
        """The papers that have any of these."""
        query = "SELECT rowid AS n FROM facets WHERE facets MATCH ?"
        return self._rows(query, " OR ".join(map(_facet_token, facets)))

    def matching(self, clause: Clause, *, paragraphs: bool, most: int | None = None) -> Rows:
        """The rows of one kind that match: with `most`, only those that were indexed last."""
        side = ">=" if paragraphs else "<"
        query = f"""SELECT rowid AS n FROM texts WHERE texts MATCH ? AND rowid {side} ?
            ORDER BY rowid {"DESC" if most else "ASC"} LIMIT ?"""
        return self._rows(query, clause, _FIRST_PARAGRAPH, most or -1)

    def scores(self, clause: Clause, rows: Rows) -> dict[int, float]:
        """BM25, for those of the rows that match."""
        if not len(rows):
            return {}
        # Without the plus, FTS5 would look up each row apart, and count the words anew each time.
        query = f"""SELECT rowid, -bm25(texts, {_TITLE_WEIGHT}) FROM texts
            WHERE texts MATCH ? AND rowid BETWEEN ? AND ? AND +rowid {_AMONG}"""
        bounds = int(rows.min()), int(rows.max())
        return dict(self._file.execute(query, (clause, *bounds, _json(rows.tolist()))))

    def texts(self, rows: Iterable[int]) -> dict[int, IndexedText]:
        rows = self._seen(np.fromiter(rows, np.int64)).tolist()
        query = f"SELECT rowid, title, body, section, also FROM texts WHERE rowid {_AMONG}"
        return {row: IndexedText(*rest) for row, *rest in self._file.execute(query, [_json(rows)])}

    def _add(self, new: IndexedPaper) -> None:
        paper, execute = new.paper, self._file.execute
        values = paper.id, new.checksum, paper.date and str(paper.date)
        # RETURNING would open a savepoint, at which FTS5 writes out all that it has gathered.
        number = execute("INSERT INTO papers VALUES (NULL, ?, ?, ?)", values).lastrowid or 0
        codes = " ".join(map(_facet_token, new.facets))
        execute("INSERT INTO facets (rowid, codes) VALUES (?, ?)", (number, codes))
        rows = [(number, paper.title, paper.abstract, new.also, "")]
        places = zip(_paragraph_rows(number), new.paragraphs, strict=False)
        rows += ((row, "", text.body, text.also, text.section) for row, text in places)
        insert = "INSERT INTO texts (rowid, title, body, also, section) VALUES (?, ?, ?, ?, ?)"
        self._file.executemany(insert, rows)

    def _remove(self, number: int) -> None:
        execute, paragraphs = self._file.execute, _paragraph_rows(number)
        self.sketches.erase(number)
        execute("DELETE FROM facets WHERE rowid = ?", [number])
        execute("DELETE FROM texts WHERE rowid = ?", [number])
        execute("DELETE FROM texts WHERE rowid BETWEEN ? AND ?", (paragraphs[0], paragraphs[-1]))

    def _rows(self, query: str, *values: object) -> Rows:
        """The query's numbers, ascending. One text of them all is read far faster than rows."""
        [[listed]] = self._file.execute(f"SELECT group_concat(n) FROM ({query})", values)
        return self._seen(np.sort(np.fromstring(listed or "", np.int64, sep=",")))

    def _seen(self, rows: Rows) -> Rows:
        return rows[~np.isin(owners(rows), self._hidden)] if self._hidden else rows


class _BitTable:
    """A row of bits for each paper number, kept in blocks so that all are read in a moment."""

    def __init__(self, file: sqlite3.Connection) -> None:
        self._file = file

    def read(self) -> Bits:
        """Row n is paper n's; zeros where none was written. It may end before the last paper."""
        blocks = dict(self._file.execute("SELECT block, bits FROM sketches"))
        size, count = max(map(len, blocks.values()), default=0), max(blocks, default=-1) + 1
        whole = b"".join(blocks.get(block) or bytes(size) for block in range(count))
        return np.frombuffer(whole, np.uint64).reshape(count * _BLOCK, size // (8 * _BLOCK))

    def write(self, rows: Mapping[int, Bits]) -> None:
        with self._file:
            for number, bits in rows.items():
                block, place = divmod(number, _BLOCK)
                insert = "INSERT OR IGNORE INTO sketches VALUES (?, zeroblob(?))"
                self._file.execute(insert, (block, _BLOCK * bits.nbytes))
                with self._file.blobopen("sketches", "bits", block) as blob:
                    blob.seek(place * bits.nbytes)
                    blob.write(bits.tobytes())

    def erase(self, number: int) -> None:
        """Zero a paper's row, within the caller's transaction."""
        block, place = divmod(number, _BLOCK)
        if self._file.execute("SELECT 1 FROM sketches WHERE block = ?", [block]).fetchone():
            with self._file.blobopen("sketches", "bits", block) as blob:
                width = len(blob) // _BLOCK
                blob.seek(place * width)
                blob.write(bytes(width))

    def clear(self) -> None:
        with self._file:
            self._file.execute("DELETE FROM sketches")


def owners(rows: Rows) -> Rows:
    """The number of each row's paper."""
    return np.where(is_paragraph(rows), (rows - _FIRST_PARAGRAPH) // _PARAGRAPHS_EACH, rows)


def owner(row: int) -> int:
    return row if row < _FIRST_PARAGRAPH else (row - _FIRST_PARAGRAPH) // _PARAGRAPHS_EACH


def is_paragraph(rows: Rows) -> NDArray[np.bool_]:
    return rows >= _FIRST_PARAGRAPH


def position(row: int) -> int | None:
    """A paragraph's place in its paper; None for an abstract."""
    return None if row < _FIRST_PARAGRAPH else row % _PARAGRAPHS_EACH


def phrase(words: str) -> Clause:
    return Clause('"' + re.sub(r"\W+", " ", words) + '"')


def all_of(clauses: Iterable[Clause]) -> Clause:
    return Clause(f"({' AND '.join(clauses)})")


def any_of(clauses: Iterable[Clause]) -> Clause:
    return Clause(f"({' OR '.join(clauses)})")


def in_title(clause: Clause) -> Clause:
    return Clause(f"title: {clause}")


def in_prose(clause: Clause) -> Clause:
    """Not among the authors."""
    return Clause(f"{{title body}}: {clause}")


def marked(texts: Sequence[str], phrases: Sequence[str]) -> list[Snippet]:
    """Each text, whole, with the places where the index would find these phrases."""
    found = dict(enumerate(map(tidy, texts)))
    if phrases:
        with closing(sqlite3.connect(":memory:")) as scratch:
            scratch.execute(f"CREATE VIRTUAL TABLE t USING fts5(body, tokenize = '{_TOKENIZER}')")
            scratch.executemany("INSERT INTO t (rowid, body) VALUES (?, ?)", found.items())
            query = "SELECT rowid, highlight(t, 0, ?, ?) FROM t WHERE t MATCH ?"
            found.update(scratch.execute(query, (_MARK, _MARK, any_of(map(phrase, phrases)))))
    return list(map(_snippet, found.values()))


def paper_states(
    connection: Connection, ids: Collection[str] | None = None
) -> dict[str, PaperState]:
    """Checksums of what the store holds, by which the index tells what has changed.

    They cover these or all papers, and submissions that are no paper's, with their full texts.
    """
    if ids is None:
        return _states(connection, None)
    states: dict[str, PaperState] = {}
    for chunk in chunks(list(ids)):
        states |= _states(connection, chunk)
    return states


def _run_on_file(path: Path, work: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(path, LOCK_WAIT_SECONDS, isolation_level="IMMEDIATE")) as file:
        [found] = file.execute("PRAGMA user_version").fetchone()
        if not found:
            file.executescript(_SCHEMA)
        elif found != _FORMAT:
            raise sqlite3.DatabaseError("another release wrote it")
        return work(file)


def _paragraph_rows(number: int) -> range:
    first = _FIRST_PARAGRAPH + number * _PARAGRAPHS_EACH
    return range(first, first + _PARAGRAPHS_EACH)


def _facet_token(facet: str) -> str:
    """One token, whatever the facet's own spelling. 32 bits would confuse a million names."""
    return f"f{stable_hash(facet):x}"


def _json(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def _snippet(highlighted: str) -> Snippet:
    edges = [mark.start() - count for count, mark in enumerate(re.finditer(_MARK, highlighted))]
    marks = zip(edges[::2], edges[1::2], strict=True)
    return Snippet(highlighted.replace(_MARK, ""), tuple(marks))


def _states(connection: Connection, ids: Sequence[str] | None) -> dict[str, PaperState]:
    paper, submission = papers.c, _submissions.c
    wording = _joined(paper.title, paper.abstract, paper.authors, paper.categories, paper.date)
    queries = (
        select(paper.id, paper.date, wording).where(_among(ids, paper.id)),
        select(
            submission.id,
            submission.time,
            _joined(submission.title, submission.abstract, submission.time, submission.modified),
        ).where(submission.paper_id.is_(None), ~submission.placeholder, _among(ids, submission.id)),
    )
    parts = _part_checksums(connection, ids)
    return {
        key: PaperState(_day(when), zlib.crc32(words.encode(), parts[key]))
        for query in queries
        for key, when, words in stream(connection, query)
    }


def _part_checksums(connection: Connection, ids: Sequence[str] | None) -> Counter[str]:
    """A checksum of each paper's paragraphs, and of each submission's authors."""
    version, paragraph, author = _versions.c, _paragraphs.c, _authors.c
    place = version.id, version.number, version.format, paragraph.position
    texts = select(
        func.coalesce(version.paper_id, version.submission_id),
        _joined(*place, paragraph.heading, paragraph.text),
    ).join(_paragraphs, paragraph.version_id == version.id)
    names = select(author.submission_id, _joined(author.position, author.name))
    checksums: Counter[str] = Counter()
    for query in (
        texts.where(_among(ids, version.paper_id, version.submission_id)),
        names.where(_among(ids, author.submission_id)),
    ):
        for owner, words in stream(connection, query):
            checksums[owner] = (checksums[owner] + zlib.crc32(words.encode())) % 2**32
    return checksums


def _among(ids: Sequence[str] | None, *columns: ColumnElement[str]) -> ColumnElement[bool]:
    return true() if ids is None else or_(*(column.in_(ids) for column in columns))


def _joined(*columns: ColumnElement[Any]) -> ColumnElement[str]:
    parts: list[ColumnElement[str]] = [func.coalesce(cast(column, Text), "") for column in columns]
    return reduce(lambda left, right: left + "|" + right, parts)


def _day(when: dt.date | None) -> dt.date:
    return when.date() if isinstance(when, dt.datetime) else when or dt.date.min
