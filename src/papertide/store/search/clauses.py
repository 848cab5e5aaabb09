"""Words as FTS5 conditions. Everything is quoted, so no text is ever read as syntax."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import NewType

from papertide.core.records.search import Snippet
from papertide.core.text import tidy
from papertide.store.search.file import TOKENIZER

Clause = NewType("Clause", str)

_MARK = "\x01"  # Tidy text holds no control character.


def phrase(words: str) -> Clause:
    return Clause('"' + re.sub(r"\W+", " ", words) + '"')


def all_of(clauses: Iterable[Clause]) -> Clause:
    return Clause(f"({' AND '.join(clauses)})")


def any_of(clauses: Iterable[Clause]) -> Clause:
    return Clause(f"({' OR '.join(clauses)})")


def in_title(clause: Clause) -> Clause:
    return Clause(f"title: {clause}")


def marked(texts: Sequence[str], phrases: Sequence[str]) -> list[Snippet]:
    """Each text, whole, with the places where the index would find these phrases."""
    found = dict(enumerate(map(tidy, texts)))
    if phrases:
        with closing(sqlite3.connect(":memory:")) as scratch:
            scratch.execute(f"CREATE VIRTUAL TABLE t USING fts5(body, tokenize = '{TOKENIZER}')")
            scratch.executemany("INSERT INTO t (rowid, body) VALUES (?, ?)", found.items())
            query = "SELECT rowid, highlight(t, 0, ?, ?) FROM t WHERE t MATCH ?"
            found.update(scratch.execute(query, (_MARK, _MARK, any_of(map(phrase, phrases)))))
    return list(map(_snippet, found.values()))


def _snippet(highlighted: str) -> Snippet:
    edges = [each.start() - count for count, each in enumerate(re.finditer(_MARK, highlighted))]
    marks = zip(edges[::2], edges[1::2], strict=True)
    return Snippet(highlighted.replace(_MARK, ""), tuple(marks))
