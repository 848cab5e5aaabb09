"""A manuscript as rows of the graph."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rapidfuzz.distance import Indel

from papertide.core.errors import InputError
from papertide.core.records.graph import (
    Author,
    Change,
    Figure,
    Paragraph,
    Review,
    Revision,
    Section,
    Submission,
    SubmissionAuthor,
    Table,
    Version,
)
from papertide.core.text import words
from papertide.graph.exchange.manuscript import Manuscript, Note, Pair, Part
from papertide.sources.openreview.forums import WireNote, read_note
from papertide.sources.openreview.venues import read_decision

_PROSE = ("paragraph", "p")
_CAPTIONED: dict[str, type[Figure | Table]] = {
    "figure": Figure,
    "fig": Figure,
    "table": Table,
    "table_wrap": Table,
}


def submission_of(given: Manuscript, id: str, venue: str) -> Submission:
    """`accepted` settles a decision that is absent, or in words that say neither."""
    decision = read_decision(given.decision)
    outcome: str = decision.outcome if given.decision else ""
    if given.accepted is not None and outcome not in ("withdrawn", "desk-rejected"):
        outcome = "accepted" if given.accepted else "rejected"
    return Submission(
        id,
        venue,
        given.title_after or given.title,
        abstract_of(given, given.after or given.paragraphs),
        given.keywords,
        given.area,
        decision=given.decision or outcome,
        outcome=outcome,
        presentation=decision.presentation,
        time=given.date,
    )


def abstract_of(given: Manuscript, parts: Sequence[Part]) -> str:
    own = (p.text for p in parts if p.type in _PROSE and p.section.lower() == "abstract")
    return given.abstract or " ".join(own)


def author_rows(given: Manuscript, submission: Submission) -> Iterator[object]:
    for position, name in enumerate(given.authors):
        id = f"{submission.id}/a{position}"
        yield Author(id, name, "byline", venue=submission.venue)
        yield SubmissionAuthor(submission.id, id, position, name)


def text_rows(version_id: str, parts: Sequence[Part]) -> list[Any]:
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


def named_paragraphs(parts: Sequence[Part], rows: Sequence[object]) -> dict[str, Paragraph | None]:
    """By the file's ids, or by their places from 0. A part that is no paragraph gives None."""
    paragraphs = (row for row in rows if isinstance(row, Paragraph))
    return {
        part.id or str(place): next(paragraphs) if part.type in _PROSE else None
        for place, part in enumerate(parts)
    }


def revision_rows(
    versions: Sequence[Version],
    pairs: Sequence[Pair],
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


def note_rows(given: Manuscript, submission: Submission) -> list[Review]:
    """A response to a note that is absent becomes one to the submission."""
    meta = [Note(text=given.meta_review)] if given.meta_review.strip() else []
    kinds = {"review": given.reviews, "rebuttal": given.responses, "meta-review": meta}
    ids = {note.id for notes in kinds.values() for note in notes if note.id}
    return [
        _review(note, note.id or f"{submission.id}/{kind}{at}", kind, submission, ids)
        for kind, notes in kinds.items()
        for at, note in enumerate(notes)
    ]


def _review(note: Note, id: str, kind: str, submission: Submission, ids: set[str]) -> Review:
    text = note.text or " ".join(sentence.text for sentence in note.sentences)
    others = {k: v for k, v in (note.model_extra or {}).items() if isinstance(v, str | int | float)}
    content = others | note.content
    # Read as OpenReview's own form would be, which tells prose from scores.
    form = {"id": id, "cdate": 0, "invitation": "/-/Official_Review"}
    fields = read_note(WireNote.of(form | {"content": content}), submission.venue)
    prose = read_note(WireNote.of(form | {"content": {"comment": text}}), "") if text else fields
    score, confidence = fields.score, fields.confidence
    return Review(
        id,
        submission.id,
        kind,
        parent_id=note.replyto if note.replyto in ids else None,
        writer=note.writer.rpartition("/")[2] or ("Authors" if kind == "rebuttal" else ""),
        title=fields.title,
        text=prose.text,
        content=content | ({"text": text} if text else {}),
        raw_score=score.raw if score else "",
        score=score.value if score else None,
        normalised_score=score.normalised if score else None,
        raw_confidence=confidence.raw if confidence else "",
        normalised_confidence=confidence.normalised if confidence else None,
        time=note.date,
    )
