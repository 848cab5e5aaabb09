"""Checksums of what the store holds, by which the index tells what has changed."""

import datetime as dt
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from functools import reduce
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, cast, func, or_, select, true

from papertide.core.records.graph import Paragraph, Submission, SubmissionAuthor, Version
from papertide.core.records.kinds import kind_of
from papertide.store.database import chunks
from papertide.store.graph.reading import stream
from papertide.store.graph.schema import TABLES
from papertide.store.schema import papers

_submissions, _authors, _versions, _paragraphs = (
    TABLES[kind_of(record)] for record in (Submission, SubmissionAuthor, Version, Paragraph)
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
    parts = _part_checksums(connection, ids)
    return {
        id: State(_day(when), zlib.crc32(words.encode(), parts[id]))
        for query in queries
        for id, when, words in stream(connection, query)
    }


def _part_checksums(connection: Connection, ids: Sequence[str] | None) -> Counter[str]:
    """Of what other tables hold: paragraphs, and the authors of submissions."""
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
    parts: list[ColumnElement[str]] = [func.coalesce(cast(each, Text), "") for each in columns]
    return reduce(lambda left, right: left + "|" + right, parts)


def _day(when: dt.date | None) -> dt.date:
    return when.date() if isinstance(when, dt.datetime) else when or dt.date.min
