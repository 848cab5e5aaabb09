"""Importing manuscripts: submissions with their texts, reviews and revision, one to a record."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from itertools import groupby
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Indel

from papertide.core.errors import InputError
from papertide.core.records.graph import (
    Author,
    Category,
    Change,
    Figure,
    Paragraph,
    Review,
    Revision,
    RevisionReview,
    Section,
    Submission,
    SubmissionAuthor,
    Table,
    Version,
    VersionCategory,
)
from papertide.core.records.ingest import IngestResult
from papertide.core.records.kinds import kind_of
from papertide.core.rows import MOST_FAULTS_IN_A_ROW
from papertide.core.text import words
from papertide.graph.exchange.manuscript_records import (
    Manuscript,
    ManuscriptNote,
    ManuscriptPair,
    ManuscriptPart,
    read_manuscript,
)
from papertide.graph.exchange.table_files import Row, json_rows
from papertide.graph.graph_view import GraphHost
from papertide.graph.ingest.openreview import review_row
from papertide.graph.revisions import record_revisions
from papertide.graph.versions import ids_with_text
from papertide.sources.openreview.forums import WireNote, read_note
from papertide.sources.openreview.venues import read_decision, venue_id
from papertide.store.database import Connection
from papertide.store.graph import queries, writing

SPLIT_CATEGORY = "split:"
"""A data set's own split is kept as a category of the version, such as `split:test`."""

_ROWS_AT_A_TIME = 50
_PROSE = ("paragraph", "p")
_CAPTIONED: dict[str, type[Figure | Table]] = {
    "figure": Figure,
    "fig": Figure,
    "table": Table,
    "table_wrap": Table,
}


def import_manuscripts(home: GraphHost, path: Path, result: IngestResult) -> None:
    faults_in_a_row = 0
    try:
        for batch in _batches(home, path):
            with home.database.writing() as connection:
                for place, row in batch:
                    try:
                        result.count(is_new=_keep(connection, read_manuscript(row), path))
                        faults_in_a_row = 0
                    except InputError as error:
                        result.fail(f"{path}, {place}: {error}.", home.progress)
                        faults_in_a_row += 1
            if faults_in_a_row >= MOST_FAULTS_IN_A_ROW:
                raise InputError(f"{path} is given up after {faults_in_a_row:,} bad rows in a row.")
    except InputError as error:
        result.fail(str(error), home.progress)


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


def _keep(connection: Connection, given: Manuscript, path: Path) -> bool:
    """Fills gaps and changes no stored value. All is checked before anything is written."""
    id = given.id or blake2b(given.model_dump_json().encode(), digest_size=8).hexdigest()
    stored = queries.get(connection, Submission, id)
    submission = _filled(stored, _submission(given, id, _venue(given, path)))
    notes = _note_rows(given, submission)
    note_ids = [note.id for note in notes]
    known = {note.id: note for note in queries.find(connection, Review, id=note_ids)}
    if foreign := [note for note in known.values() if note.submission_id not in (None, id)]:
        raise InputError(f"its note {foreign[0].id} belongs to {foreign[0].submission_id}")
    rows: list[object] = list({note.id: note for note in notes if note.id not in known}.values())
    if not (stored and queries.holders(connection, SubmissionAuthor, "submission_id", [id])):
        rows += _author_rows(given, submission)
    versions = _versions(given, id)
    texts = _texts(connection, given, versions, notes)
    rows += [submission] if submission != stored else []

    writing.add_missing(connection, [submission])
    writing.add_missing(connection, (Review(note.id, placeholder=True) for note in notes))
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
    """The stored submission, with its gaps filled from the given one."""
    if stored is None:
        return given
    values = kind_of(Submission).values(stored)
    filled = {name: value for name, value in values.items() if value and name != "placeholder"}
    return replace(given, **filled)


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
        abstract = _abstract(given, given.paragraphs)
        return [Version(f"{id}/text", submission_id=id, title=given.title, abstract=abstract)]
    stages = [(given.title, given.before or given.paragraphs, given.date)]
    stages += [(given.title_after or given.title, given.after, None)] if given.after else []
    return [
        Version(f"{id}/v{number}", None, id, number, title, _abstract(given, parts), time)
        for number, (title, parts, time) in enumerate(stages, 1)
    ]


def _pairs(given: Manuscript) -> Sequence[ManuscriptPair] | None:
    if given.alignment is None and len(given.before) == len(given.after) == 1:
        return [ManuscriptPair(before=given.before[0].id or "0", after=given.after[0].id or "0")]
    return given.alignment


def _texts(
    connection: Connection, given: Manuscript, versions: Sequence[Version], notes: Sequence[Review]
) -> list[object]:
    """The rows of the versions, unless the store has them."""
    first = versions[0]
    olds = _text_rows(first.id, given.before or given.paragraphs)
    is_stored = queries.get(connection, Version, first.id) is not None
    if is_stored and (not olds or ids_with_text(connection, [first.id])):
        return []
    rows = [*versions, *olds]
    if not given.before:
        return rows
    news = _text_rows(versions[1].id, given.after)
    if (pairs := _pairs(given)) is not None:
        named = map(_named_paragraphs, (given.before, given.after), (olds, news))
        rows += _revision_rows(versions, pairs, *named)
    reviews = (RevisionReview(versions[1].id, note.id) for note in notes if note.kind == "review")
    return [*rows, *news, *reviews]


def _submission(given: Manuscript, id: str, venue: str) -> Submission:
    """The field `accepted` gives the outcome, unless the paper was withdrawn or desk-rejected."""
    decision = read_decision(given.decision)
    outcome: str = decision.outcome if given.decision else ""
    if given.accepted is not None and outcome not in ("withdrawn", "desk-rejected"):
        outcome = "accepted" if given.accepted else "rejected"
    return Submission(
        id,
        venue,
        given.title_after or given.title,
        _abstract(given, given.after or given.paragraphs),
        given.keywords,
        given.area,
        decision=given.decision or outcome,
        outcome=outcome,
        presentation=decision.presentation,
        time=given.date,
    )


def _abstract(given: Manuscript, parts: Sequence[ManuscriptPart]) -> str:
    own = (part for part in parts if part.type in _PROSE and part.section.lower() == "abstract")
    return given.abstract or " ".join(part.text for part in own)


def _author_rows(given: Manuscript, submission: Submission) -> Iterator[object]:
    for position, name in enumerate(given.authors):
        id = f"{submission.id}/a{position}"
        yield Author(id, name, "byline", venue=submission.venue)
        yield SubmissionAuthor(submission.id, id, position, name)


def _text_rows(version_id: str, parts: Sequence[ManuscriptPart]) -> list[Any]:
    rows: list[Any] = []
    counts: Counter[type] = Counter()
    places: Counter[str] = Counter()

    def add(record: type[Any], **fields: Any) -> str:
        position = counts[record]
        counts[record] += 1
        id = f"{version_id}/{record.__name__[0].lower()}{position}"
        rows.append(record(id, version_id, position, **fields))
        return id

    for heading, run in groupby(parts, key=lambda part: part.section):
        section = add(Section, title=heading) if heading else None
        for part in run:
            if part.type in _PROSE:
                place, places[heading] = places[heading], places[heading] + 1
                add(Paragraph, text=part.text, section_id=section, heading=heading, place=place)
            elif part.type in _CAPTIONED:
                add(_CAPTIONED[part.type], caption=part.caption or part.text, section_id=section)
    return rows


def _named_paragraphs(
    parts: Sequence[ManuscriptPart], rows: Sequence[object]
) -> dict[str, Paragraph | None]:
    """By the file's ids, or by their places from 0. A part that is no paragraph gives None."""
    paragraphs = (row for row in rows if isinstance(row, Paragraph))
    return {
        part.id or str(place): next(paragraphs) if part.type in _PROSE else None
        for place, part in enumerate(parts)
    }


def _revision_rows(
    versions: Sequence[Version],
    pairs: Sequence[ManuscriptPair],
    olds: Mapping[str, Paragraph | None],
    news: Mapping[str, Paragraph | None],
) -> Iterator[object]:
    before, after = versions
    hunks: list[dict[str, Any]] = []
    for pair in pairs:
        for name, known in ((pair.before, olds), (pair.after, news)):
            if name and name not in known:
                raise InputError(f"its alignment names {name[:80]!r}, which is not among its parts")
        old, new = olds.get(pair.before), news.get(pair.after)
        texts = [row.text if row else "" for row in (old, new)]
        is_changed = texts[0] != texts[1] if pair.text_changed is None else pair.text_changed
        if not (is_changed and (placed := old or new)):
            continue
        kind = "changed" if old and new else "removed" if old else "added"
        alike = Indel.normalized_similarity(words(texts[0]), words(texts[1]))
        ids = old.id if old else None, new.id if new else None
        yield Change(f"{after.id}/d{len(hunks)}.0", after.id, len(hunks), kind, *ids, alike)
        hunks.append(
            {
                "kind": kind,
                "section": placed.heading,
                "paragraph_idx": (placed.position or 0) + 1,
                "original_lines": texts[0],
                "modified_lines": texts[1],
            }
        )
    yield Revision(after.id, before.id, after.id, after.submission_id, None, tuple(hunks))


def _note_rows(given: Manuscript, submission: Submission) -> list[Review]:
    """A response to a note that is absent becomes one to the submission."""
    meta = [ManuscriptNote(text=given.meta_review)] if given.meta_review.strip() else []
    kinds = {"review": given.reviews, "rebuttal": given.responses, "meta-review": meta}
    ids = {note.id for notes in kinds.values() for note in notes if note.id}
    return [
        _review(note, note.id or f"{submission.id}/{kind}{at}", kind, submission, ids)
        for kind, notes in kinds.items()
        for at, note in enumerate(notes)
    ]


def _review(
    note: ManuscriptNote, id: str, kind: str, submission: Submission, ids: set[str]
) -> Review:
    text = note.text or " ".join(sentence.text for sentence in note.sentences)
    extra = (note.model_extra or {}).items()
    others = {name: value for name, value in extra if isinstance(value, str | int | float)}
    content = others | note.content
    # Read as OpenReview's own form would be, which tells prose from scores.
    form = {"id": id, "cdate": 0, "invitation": "/-/Official_Review"}
    fields = read_note(WireNote.of(form | {"content": content}), submission.venue)
    prose = read_note(WireNote.of(form | {"content": {"comment": text}}), "") if text else fields
    return replace(
        review_row(fields, submission.id),
        kind=kind,
        parent_id=note.replyto if note.replyto in ids else None,
        writer=note.writer.rpartition("/")[2] or ("Authors" if kind == "rebuttal" else ""),
        text=prose.text,
        content=content | ({"text": text} if text else {}),
        time=note.date,
        modified=None,
    )
