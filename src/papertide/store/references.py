"""Who cites what, by paper and not by version.

What cites is a paper, or a submission that has none. What is cited is a stored paper, or else a
work. Both go by their ids.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, exists, func, select

from papertide.core.records.graph import Citation, Submission, Version
from papertide.core.records.kinds import kind_of
from papertide.store.database import chunks
from papertide.store.graph.schema import TABLES

_citations, _versions, _submissions = (
    TABLES[kind_of(record)] for record in (Citation, Version, Submission)
)
_texts = _versions.outerjoin(_submissions, _submissions.c.id == _versions.c.submission_id)
_entries = _texts.join(_citations, _citations.c.version_id == _versions.c.id)
_CITING = (_versions.c.paper_id, _submissions.c.paper_id, _versions.c.submission_id)
_CITED = (_citations.c.paper_id, _citations.c.work_id)
_citing, _cited = func.coalesce(*_CITING), func.coalesce(*_CITED)
_pairs = select(_citing, _cited).select_from(_entries).where(_citing != _cited)


def lists_of(connection: Connection, ids: Collection[str]) -> dict[str, set[str]]:
    """What each of these cites in any of its versions, if that is anything."""
    lists = defaultdict(set)
    for citing, cited in _rows(connection, _pairs, _CITING, ids):
        lists[citing].add(cited)
    return dict(lists)


def citing_any(connection: Connection, ids: Collection[str]) -> dict[str, set[str]]:
    """For each paper that cites any of these, those that it cites."""
    lists = defaultdict(set)
    for citing, cited in _rows(connection, _pairs, _CITED, ids):
        lists[citing].add(cited)
    return dict(lists)


def times_cited(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    """By how many papers, for each that is cited at all."""
    query = _pairs.with_only_columns(_cited, func.count(_citing.distinct())).group_by(_cited)
    return {row[0]: row[1] for row in _rows(connection, query, _CITED, ids)}


def with_references(connection: Connection, ids: Collection[str]) -> set[str]:
    """Those of these whose references are known."""
    return {citing for (citing,) in _rows(connection, _listing(), _CITING, ids)}


def count_lists(connection: Connection) -> int:
    """The papers whose references are known."""
    return connection.scalar(_listing().with_only_columns(func.count(_citing.distinct()))) or 0


def _listing() -> Select[*tuple[Any, ...]]:
    has_entries = exists().where(_citations.c.version_id == _versions.c.id)
    return select(_citing).select_from(_texts).where(has_entries)


def _rows(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    columns: Sequence[ColumnElement[Any]],
    ids: Collection[str],
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The rows in which the first of the columns that has a value has one of the ids.

    Each column takes its own query, since no index serves their `coalesce`.
    """
    for place, column in enumerate(columns):
        # `|| ''` keeps SQLite from walking the index of the empty values, which are most.
        is_first = [earlier.concat("").is_(None) for earlier in columns[:place]]
        for chunk in chunks(sorted(ids)):
            yield from connection.execute(query.where(column.in_(chunk), *is_first))
