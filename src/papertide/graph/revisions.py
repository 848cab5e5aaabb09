"""What changed between consecutive versions, and which notes were written in between."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any

from papertide.core.records.diff import Diff, ParagraphEdit
from papertide.core.records.graph import (
    Change,
    Paragraph,
    Review,
    Revision,
    RevisionReview,
    Version,
)
from papertide.graph.alignment import Step, align
from papertide.store.database import Connection
from papertide.store.graph import reading, writing
from papertide.store.graph.dating import Moment

_CONTEXT_LENGTH = 200


def record_revisions(
    connection: Connection, chain: Sequence[Version], rewritten: Collection[str] = ()
) -> None:
    """Join each version to the one before. `rewritten` names those whose text just changed."""
    if len(chain) < 2:
        return
    ids = {version.id for version in chain}
    stored = {row.id: row for row in reading.find(connection, Revision, id=ids)}
    wanted = {after.id: before.id for before, after in pairwise(chain)}
    outdated = [
        row.id
        for row in stored.values()
        if row.before_id in ids
        and (row.before_id != wanted.get(row.id) or {row.before_id, row.id} & set(rewritten))
    ]
    writing.remove_ids(connection, Revision, outdated)
    for before, after in pairwise(chain):
        if after.id in outdated or after.id not in stored:
            writing.put(connection, _compare(connection, before, after))


def redate(connection: Connection, version_id: str, time: dt.datetime) -> None:
    """The revision that leads to a version has that version's id and time."""
    for record in (Version, Revision):
        writing.change(connection, record, {"id": version_id}, time=time)


def link_reviews(connection: Connection, chain: Sequence[Version], notes: Sequence[Review]) -> None:
    edges = [
        RevisionReview(after.id, note.id)
        for before, after in pairwise(chain)
        for note in notes
        if before.time and note.time and after.time and before.time < note.time <= after.time
    ]
    writing.add_missing(connection, edges)


def diff(connection: Connection, revision: Revision, as_of: Moment) -> Diff:
    links = reading.find(connection, RevisionReview, as_of, revision_id=revision.id)
    notes = reading.find(connection, Review, as_of, id={link.review_id for link in links})
    ends = [revision.before_id or "", revision.after_id or ""]
    return Diff(
        revision,
        tuple(map(_edit, revision.hunks)),
        tuple(sorted(notes, key=lambda note: str(note.time))),
        len(reading.holders(connection, Paragraph, "version_id", ends)) == len(ends),
    )


def _edit(hunk: dict[str, Any]) -> ParagraphEdit:
    keys = ("kind", "section", "original_lines", "modified_lines")
    kind, *texts = (str(hunk.get(key) or "") for key in keys)
    return ParagraphEdit(kind or "changed", *texts)


def _compare(connection: Connection, before: Version, after: Version) -> Iterator[object]:
    hunks = [
        {"kind": "changed", "section": section, "original_lines": old, "modified_lines": new}
        for section, old, new in (
            ("Title", before.title, after.title),
            ("Abstract", before.abstract, after.abstract),
        )
        if old and new and old != new
    ]
    olds, news = (
        list(reading.find(connection, Paragraph, version_id=version.id))
        for version in (before, after)
    )
    steps = align(_wordings(olds), _wordings(news)) if olds and news else []
    for step in steps:
        if step.kind == "unchanged" and not step.moved:
            continue
        kind = "moved" if step.kind == "unchanged" else step.kind
        old_ids: list[str | None] = [olds[place].id for place in step.before]
        new_ids: list[str | None] = [news[place].id for place in step.after]
        pairs = ((old, new) for old in old_ids or [None] for new in new_ids or [None])
        for piece, (old_id, new_id) in enumerate(pairs):
            id = f"{after.id}/d{len(hunks)}.{piece}"
            yield Change(id, after.id, len(hunks), kind, old_id, new_id, step.similarity)
        hunks.append({"kind": kind} | _hunk(step, olds, news))
    yield Revision(after.id, before.id, after.id, after.submission_id, after.time, tuple(hunks))


def _wordings(paragraphs: Sequence[Paragraph]) -> list[str]:
    """With keys in place of printed numbers: one new reference renumbers all that follow it."""
    wordings = []
    for paragraph in paragraphs:
        parts: list[str] = []
        reached = 0
        for mention in sorted(paragraph.mentions, key=lambda mention: mention.start):
            parts += (paragraph.text[reached : mention.start], mention.key)
            reached = max(reached, mention.end)
        wordings.append("".join(parts) + paragraph.text[reached:])
    return wordings


def _hunk(step: Step, olds: Sequence[Paragraph], news: Sequence[Paragraph]) -> dict[str, Any]:
    """It is placed in the earlier version, unless it was added. Its indexes count from 1."""
    rows, places = (olds, step.before) if step.before else (news, step.after)
    hunk: dict[str, Any] = {
        "section": rows[places[0]].heading,
        "paragraph_idx": places[0] + 1,
        "original_lines": "\n\n".join(olds[place].text for place in step.before),
        "modified_lines": "\n\n".join(news[place].text for place in step.after),
    }
    for side, place, nearest in (
        ("before", places[0] - 1, slice(-_CONTEXT_LENGTH, None)),
        ("after", places[-1] + 1, slice(_CONTEXT_LENGTH)),
    ):
        neighbour = rows[place] if 0 <= place < len(rows) else None
        hunk[f"context_{side}"] = neighbour.text[nearest] if neighbour else ""
        hunk[f"{side}_section"] = neighbour.heading if neighbour else ""
        hunk[f"{side}_paragraph_idx"] = place + 1 if neighbour else None
    return hunk
