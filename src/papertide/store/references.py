"""Who cites what, by paper and not by version.

What cites is a paper, or a submission that has none. What is cited is a stored paper, or else a
work. Both go by their ids.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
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
_citing = func.coalesce(_versions.c.paper_id, _submissions.c.paper_id, _versions.c.submission_id)
_cited = func.coalesce(_citations.c.paper_id, _citations.c.work_id)
_pairs = select(_citing, _cited).select_from(_entries).where(_citing != _cited)


def lists_of(connection: Connection, ids: Collection[str]) -> dict[str, set[str]]:
    """What each of these cites in any of its versions, if that is anything."""
    return _as_lists(_rows(connection, _pairs, _is_text_of, ids))


def citing_any(connection: Connection, ids: Collection[str]) -> dict[str, set[str]]:
    """For each paper that cites any of these, those that it cites."""
    return _as_lists(_rows(connection, _pairs, _cites_any, ids))


def times_cited(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    """By how many papers, for each that is cited at all."""
    query = _pairs.with_only_columns(_cited, func.count(_citing.distinct())).group_by(_cited)
    return {row[0]: row[1] for row in _rows(connection, query, _cites_any, ids)}


def with_references(connection: Connection, ids: Collection[str]) -> set[str]:
    """Those of these whose references are known."""
    return {citing for (citing,) in _rows(connection, _listing(), _is_text_of, ids)}


def count_lists(connection: Connection) -> int:
    """The papers whose references are known."""
    return connection.scalar(_listing().with_only_columns(func.count(_citing.distinct()))) or 0


def _as_lists(pairs: Iterator[Row[*tuple[Any, ...]]]) -> dict[str, set[str]]:
    lists = defaultdict(set)
    for citing, cited in pairs:
        lists[citing].add(cited)
    return dict(lists)


def _listing() -> Select[*tuple[Any, ...]]:
    has_entries = exists().where(_citations.c.version_id == _versions.c.id)
    return select(_citing).select_from(_texts).where(has_entries)


def _is_text_of(ids: Sequence[str]) -> ColumnElement[bool]:
    """Column by column, here and below, since no index serves a `coalesce`."""
    own, forums = _versions.alias(), _submissions.alias()
    is_named = forums.c.paper_id.in_(ids) | (forums.c.id.in_(ids) & forums.c.paper_id.is_(None))
    of_papers = select(own.c.id).where(own.c.paper_id.in_(ids))
    of_forums = select(own.c.id).where(own.c.submission_id.in_(select(forums.c.id).where(is_named)))
    return _versions.c.id.in_(of_papers.union_all(of_forums))


def _cites_any(ids: Sequence[str]) -> ColumnElement[bool]:
    return _citations.c.paper_id.in_(ids) | _citations.c.work_id.in_(ids)


def _rows(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    condition: Callable[[Sequence[str]], ColumnElement[bool]],
    ids: Collection[str],
) -> Iterator[Row[*tuple[Any, ...]]]:
    for chunk in chunks(sorted(ids)):
        yield from connection.execute(query.where(condition(chunk)))
