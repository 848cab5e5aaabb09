"""The index's rows: texts to match and score, facets to filter by, and sketches of meaning.

A paper has a number, which is new whenever it changes. That is also the row of its title and
abstract. The rows of paragraphs lie above all those, each paper's in a range of its own.
"""

import datetime as dt
import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from papertide.core.records.paper import Paper
from papertide.store.search.bits import BitTable
from papertide.store.search.clauses import Clause

Rows = NDArray[np.int64]

_FIRST_PARAGRAPH = 1 << 48
_PARAGRAPHS_EACH = 1 << 20
_TITLE_WEIGHT = 3.0
_AMONG = "IN (SELECT value FROM json_each(?))"


class Text(NamedTuple):
    """A title with its abstract, or a paragraph with the title of its section."""

    title: str
    body: str
    section: str = ""


class Indexed(NamedTuple):
    paper: Paper
    checksum: int
    names: str
    """Words that find it although they are not in its text."""
    facets: Collection[str]
    paragraphs: Sequence[Text]


def owners(rows: Rows) -> Rows:
    """The number of each row's paper."""
    return np.where(is_paragraph(rows), (rows - _FIRST_PARAGRAPH) // _PARAGRAPHS_EACH, rows)


def is_paragraph(rows: Rows) -> NDArray[np.bool_]:
    return rows >= _FIRST_PARAGRAPH


def position(row: int) -> int | None:
    """A paragraph's place in its paper; None for an abstract."""
    return None if row < _FIRST_PARAGRAPH else row % _PARAGRAPHS_EACH


class Index:
    def __init__(self, file: sqlite3.Connection) -> None:
        self._file = file
        self.sketches = BitTable(file)

    def note(self, name: str) -> str:
        row = self._file.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
        return row[0] if row else ""

    def set_note(self, name: str, value: str) -> None:
        with self._file:
            self._file.execute("REPLACE INTO notes VALUES (?, ?)", (name, value))

    def checksums(self, ids: Iterable[str] | None = None) -> dict[str, int]:
        """Of these papers, or of all."""
        query = "SELECT id, checksum FROM papers"
        if ids is None:
            return dict(self._file.execute(query))
        return dict(self._file.execute(f"{query} WHERE id {_AMONG}", [_json(ids)]))

    def replace(self, ids: Iterable[str], new: Iterable[Indexed]) -> None:
        """Take out these papers and put in those, all or nothing."""
        with self._file:
            taken = f"DELETE FROM papers WHERE id {_AMONG} RETURNING number"
            for [number] in self._file.execute(taken, [_json(ids)]).fetchall():
                self._remove(number)
            for each in new:
                self._add(each)

    def size(self) -> int:
        """The number of papers."""
        return int(self._file.execute("SELECT count(*) FROM papers").fetchone()[0])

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

    def newest(self, numbers: Rows, most: int) -> list[int]:
        query = (
            f"SELECT number FROM papers WHERE number {_AMONG} ORDER BY date DESC, id DESC LIMIT ?"
        )
        return [row[0] for row in self._file.execute(query, (_json(numbers.tolist()), most))]

    def with_facet(self, facets: Iterable[str]) -> Rows:
        """The papers that have any of these."""
        query = "SELECT rowid AS n FROM facets WHERE facets MATCH ?"
        return self._rows(query, " OR ".join(map(_code, facets)))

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

    def texts(self, rows: Iterable[int]) -> dict[int, Text]:
        query = f"SELECT rowid, title, body, section FROM texts WHERE rowid {_AMONG}"
        return {row: Text(*rest) for row, *rest in self._file.execute(query, [_json(rows)])}

    def _add(self, new: Indexed) -> None:
        paper, execute = new.paper, self._file.execute
        values = paper.id, new.checksum, paper.date and str(paper.date)
        # RETURNING would open a savepoint, at which FTS5 writes out all that it has gathered.
        number = execute("INSERT INTO papers VALUES (NULL, ?, ?, ?)", values).lastrowid or 0
        codes = " ".join(map(_code, new.facets))
        execute("INSERT INTO facets (rowid, codes) VALUES (?, ?)", (number, codes))
        rows = [(number, paper.title, paper.abstract, new.names, "")]
        places = zip(_paragraph_rows(number), new.paragraphs, strict=False)
        rows += ((row, "", text.body, "", text.section) for row, text in places)
        insert = "INSERT INTO texts (rowid, title, body, names, section) VALUES (?, ?, ?, ?, ?)"
        self._file.executemany(insert, rows)

    def _remove(self, number: int) -> None:
        execute, paragraphs = self._file.execute, _paragraph_rows(number)
        self.sketches.erase(number)
        execute("DELETE FROM facets WHERE rowid = ?", [number])
        execute("DELETE FROM texts WHERE rowid = ?", [number])
        execute("DELETE FROM texts WHERE rowid BETWEEN ? AND ?", (paragraphs[0], paragraphs[-1]))

    def _rows(self, query: str, *values: object) -> Rows:
        """Ascending. One text that holds them all is read many times faster than row by row."""
        [[listed]] = self._file.execute(f"SELECT group_concat(n) FROM ({query})", values)
        return np.sort(np.fromstring(listed or "", np.int64, sep=","))


def _paragraph_rows(number: int) -> range:
    first = _FIRST_PARAGRAPH + number * _PARAGRAPHS_EACH
    return range(first, first + _PARAGRAPHS_EACH)


def _code(facet: str) -> str:
    """One token, whatever the facet's own spelling."""
    return f"f{zlib.crc32(facet.encode(errors='replace')):x}"


def _json(values: Iterable[object]) -> str:
    return json.dumps(list(values))
