"""Importing manuscripts: submissions with their texts, reviews and revision, one to a record."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any

from papertide.core.errors import InputError
from papertide.core.records.graph import (
    Category,
    Review,
    RevisionReview,
    Submission,
    SubmissionAuthor,
    Version,
    VersionCategory,
)
from papertide.core.records.ingest import IngestResult
from papertide.core.records.kinds import kind_of
from papertide.graph import fulltext
from papertide.graph.exchange import manuscript_rows as rows_of
from papertide.graph.exchange.formats import Row, json_rows
from papertide.graph.exchange.manuscript import Manuscript, Pair
from papertide.graph.home import GraphHost
from papertide.graph.revisions import record_revisions
from papertide.sources.openreview.venues import venue_id
from papertide.store.database import Connection
from papertide.store.graph import reading, writing

SPLIT_CATEGORY = "split:"
"""A data set's own split is kept as a category of the version, such as `split:test`."""

_SURE_SIGNS = {"accepted", "before", "sentence_1", "reviews"}
_SIGNS = _SURE_SIGNS | {"decision", "paragraphs"}
_ROWS_INSPECTED = 20
_ROWS_AT_A_TIME = 50
_MOST_FAULTS_IN_A_ROW = 1000


def holds_manuscripts(path: Path, *, beyond_doubt: bool = False) -> bool:
    """Whether an early record has a manuscript's field; beyond doubt, one that no table has."""
    signs = _SURE_SIGNS if beyond_doubt else _SIGNS
    with suppress(InputError):
        rows = (row for _, row in islice(json_rows(path), _ROWS_INSPECTED))
        return any(not isinstance(row, str) and signs & row.keys() for row in rows)
    return False


def import_manuscripts(home: GraphHost, path: Path, tally: IngestResult) -> None:
    faults_in_a_row = 0
    try:
        for batch in _batches(home, path):
            with home.database.writing() as connection:
                for place, row in batch:
                    try:
                        tally.count(is_new=_keep(connection, _checked(row), path))
                        faults_in_a_row = 0
                    except InputError as error:
                        tally.fail(f"{path}, {place}: {error}.", home.progress)
                        faults_in_a_row += 1
            if faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
                raise InputError(f"{path} is given up after {faults_in_a_row:,} bad rows in a row.")
    except InputError as error:
        tally.fail(str(error), home.progress)


def _batches(home: GraphHost, path: Path) -> Iterator[list[tuple[str, Row]]]:
    """What was read before a file breaks off is still yielded."""
    batch: list[tuple[str, Row]] = []
    try:
        for placed in home.progress.track(json_rows(path), path.name):
            batch.append(placed)
            if len(batch) == _ROWS_AT_A_TIME:
                yield batch
                batch = []
    except InputError:
        yield batch
        raise
    yield batch


def _checked(row: Row) -> Manuscript:
    if isinstance(row, str):
        raise InputError(row)
    # The reader keeps numbers as decimals, which a note's content could not be stored with.
    # Data frames write NaN for what is absent.
    plain: Mapping[str, Any] = json.loads(
        json.dumps(row, default=_number), parse_constant=lambda _: None
    )
    return Manuscript.of({name: value for name, value in plain.items() if value != ""})


def _number(given: Decimal) -> float:
    """An id or a rating of 7.0 is 7."""
    number = float(given)
    return int(number) if number.is_integer() else number


def _keep(connection: Connection, given: Manuscript, path: Path) -> bool:
    """Fills gaps and changes no stored value. All is checked before anything is written."""
    id = given.id or blake2b(given.model_dump_json().encode(), digest_size=8).hexdigest()
    stored = reading.get(connection, Submission, id)
    submission = _filled(stored, rows_of.submission_of(given, id, _venue(given, path)))
    notes = rows_of.note_rows(given, submission)
    known = {n.id: n for n in reading.find(connection, Review, id=[note.id for note in notes])}
    if foreign := [note for note in known.values() if note.submission_id not in (None, id)]:
        raise InputError(f"its note {foreign[0].id} belongs to {foreign[0].submission_id}")
    rows: list[object] = list({n.id: n for n in notes if n.id not in known}.values())
    if not (stored and reading.holders(connection, SubmissionAuthor, "submission_id", [id])):
        rows += rows_of.author_rows(given, submission)
    versions = _versions(given, id)
    texts = _texts(connection, given, versions, notes)
    rows += [submission] if submission != stored else []

    writing.add_missing(connection, [submission])
    writing.add_missing(connection, (Review(n.id, placeholder=True) for n in notes))
    writing.put(connection, rows)
    writing.add_missing(connection, [*versions] if texts else [])
    if texts and given.before and _pairs(given) is None:
        writing.put(connection, [row for row in texts if not isinstance(row, RevisionReview)])
        record_revisions(connection, versions)
    writing.add_missing(connection, texts)
    if given.split and texts:
        category = SPLIT_CATEGORY + given.split
        writing.add_missing(
            connection, [Category(category), VersionCategory(versions[0].id, category)]
        )
    return bool(rows or texts)


def _filled(stored: Submission | None, given: Submission) -> Submission:
    if stored is None:
        return given
    values = kind_of(Submission).values(stored)
    return replace(given, **{k: v for k, v in values.items() if v and k != "placeholder"})


def _venue(given: Manuscript, path: Path) -> str:
    """By default the file's name, up to a year in it: `iclr2021.jsonl` is ICLR 2021."""
    name = given.venue or path.name.partition(".")[0][:100]
    if dated := re.match(r"(.*?)[\s_-]*((?:19|20)\d\d)(?!\d)", name):
        name = name if given.venue else f"{dated[1]} {given.year or dated[2]}".strip()
    elif given.year:
        name = f"{name} {given.year}"
    with suppress(InputError):
        return venue_id(name)
    return name


def _versions(given: Manuscript, id: str) -> list[Version]:
    """Number 1 says that a text is the one that was reviewed, also where it has no time."""
    if not given.is_as_submitted:
        abstract = rows_of.abstract_of(given, given.paragraphs)
        return [Version(f"{id}/text", submission_id=id, title=given.title, abstract=abstract)]
    stages = [(given.title, given.before or given.paragraphs, given.date)]
    stages += [(given.title_after or given.title, given.after, None)] if given.after else []
    return [
        Version(f"{id}/v{n}", None, id, n, title, rows_of.abstract_of(given, parts), time)
        for n, (title, parts, time) in enumerate(stages, 1)
    ]


def _pairs(given: Manuscript) -> Sequence[Pair] | None:
    if given.alignment is None and len(given.before) == len(given.after) == 1:
        return [Pair(before=given.before[0].id or "0", after=given.after[0].id or "0")]
    return given.alignment


def _texts(
    connection: Connection, given: Manuscript, versions: Sequence[Version], notes: Sequence[Review]
) -> list[object]:
    """The rows of the versions, unless the store has them."""
    first = versions[0]
    olds = rows_of.text_rows(first.id, given.before or given.paragraphs)
    is_stored = reading.get(connection, Version, first.id) is not None
    if is_stored and (not olds or fulltext.with_text(connection, [first.id])):
        return []
    rows = [*versions, *olds]
    if not given.before:
        return rows
    news = rows_of.text_rows(versions[1].id, given.after)
    if (pairs := _pairs(given)) is not None:
        named = map(rows_of.named_paragraphs, (given.before, given.after), (olds, news))
        rows += rows_of.revision_rows(versions, pairs, *named)
    reviews = (RevisionReview(versions[1].id, n.id) for n in notes if n.kind == "review")
    return [*rows, *news, *reviews]
