"""Telling what has changed in the store, which keeps no log of that."""

import datetime as dt
import zlib
from functools import reduce
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, cast, func, select

from papertide.records.graph import Paragraph, Submission, Version
from papertide.records.kinds import kind_of
from papertide.store.graph.reading import stream
from papertide.store.graph.schema import TABLES
from papertide.store.schema import papers

_submissions, _versions, _paragraphs = (
    TABLES[kind_of(record)] for record in (Submission, Version, Paragraph)
)


class State(NamedTuple):
    date: dt.date
    checksum: int


def states(connection: Connection) -> dict[str, State]:
    """Of each paper, and each submission that is no paper's, with its full texts."""
    paper, submission = papers.c, _submissions.c
    wording = _joined(paper.title, paper.abstract, paper.authors, paper.categories, paper.date)
    queries = (
        select(paper.id, paper.date, wording),
        select(
            submission.id,
            submission.time,
            _joined(submission.title, submission.abstract, submission.time, submission.modified),
        ).where(submission.paper_id.is_(None), ~submission.placeholder),
    )
    texts = _text_checksums(connection)
    return {
        id: State(_day(when), zlib.crc32(words.encode(), texts.get(id, 0)))
        for query in queries
        for id, when, words in stream(connection, query)
    }


def _text_checksums(connection: Connection) -> dict[str, int]:
    """A parsed text has a fingerprint. For edits to single paragraphs, lengths have to do."""
    version, paragraph = _versions.c, _paragraphs.c
    sizes = (
        select(
            paragraph.version_id,
            func.count().label("paragraphs"),
            func.sum(func.length(paragraph.text) + func.length(paragraph.heading)).label("length"),
        )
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


def _joined(*columns: ColumnElement[Any]) -> ColumnElement[str]:
    parts: list[ColumnElement[str]] = [func.coalesce(cast(each, Text), "") for each in columns]
    return reduce(lambda left, right: left + "|" + right, parts)


def _day(when: dt.date | None) -> dt.date:
    return when.date() if isinstance(when, dt.datetime) else when or dt.date.min
