"""Checksums of what the store holds, by which the index tells what has changed."""

import datetime as dt
import zlib
from collections.abc import Collection, Sequence
from functools import reduce
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, cast, func, or_, select, true

from papertide.records.graph import Paragraph, Submission, Version
from papertide.records.kinds import kind_of
from papertide.store.database import chunks
from papertide.store.graph.reading import stream
from papertide.store.graph.schema import TABLES
from papertide.store.schema import papers

_submissions, _versions, _paragraphs = (
    TABLES[kind_of(record)] for record in (Submission, Version, Paragraph)
)


class State(NamedTuple):
    date: dt.date
    checksum: int


def states(connection: Connection, ids: Collection[str] | None = None) -> dict[str, State]:
    """Of these or all papers, and submissions that are no paper's, with their full texts."""
    if ids is None:
        return _states(connection, None)
    return {k: v for some in chunks(list(ids)) for k, v in _states(connection, some).items()}


def _states(connection: Connection, ids: Sequence[str] | None) -> dict[str, State]:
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
    texts = _text_checksums(connection, ids)
    return {
        id: State(_day(when), zlib.crc32(words.encode(), texts.get(id, 0)))
        for query in queries
        for id, when, words in stream(connection, query)
    }


def _text_checksums(connection: Connection, ids: Sequence[str] | None) -> dict[str, int]:
    """A parsed text has a fingerprint. For edits to single paragraphs, lengths have to do."""
    version, paragraph = _versions.c, _paragraphs.c
    owned = select(version.id).where(_among(ids, version.paper_id, version.submission_id))
    sizes = (
        select(
            paragraph.version_id,
            func.count().label("paragraphs"),
            func.sum(func.length(paragraph.text) + func.length(paragraph.heading)).label("length"),
        )
        .where(paragraph.version_id.in_(owned))
        .group_by(paragraph.version_id)
        .subquery()
    )
    query = select(
        func.coalesce(version.paper_id, version.submission_id),
        _joined(version.id, version.number, version.fingerprint, *sizes.c),
    ).join(sizes, sizes.c.version_id == version.id)
    checksums: dict[str, int] = {}
    for owner, summary in connection.execute(query):
        checksums[owner] = checksums.get(owner, 0) ^ zlib.crc32(summary.encode())
    return checksums


def _among(ids: Sequence[str] | None, *columns: ColumnElement[str]) -> ColumnElement[bool]:
    return true() if ids is None else or_(*(column.in_(ids) for column in columns))


def _joined(*columns: ColumnElement[Any]) -> ColumnElement[str]:
    parts: list[ColumnElement[str]] = [func.coalesce(cast(each, Text), "") for each in columns]
    return reduce(lambda left, right: left + "|" + right, parts)


def _day(when: dt.date | None) -> dt.date:
    return when.date() if isinstance(when, dt.datetime) else when or dt.date.min
