"""Joining imported versions to their submissions, their sections and each other."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rapidfuzz.distance import Indel

from papertide.core.records.graph import Change, Paragraph, Revision, Section, Submission, Version
from papertide.core.text import words
from papertide.graph.revisions import record_revisions
from papertide.graph.versions import in_order
from papertide.store.database import Connection
from papertide.store.graph import queries, writing

_SUBMISSION_IN_ID = re.compile(r"[^/~]*")


def join_versions(connection: Connection, version_ids: Collection[str]) -> None:
    """A submission's revisions are in the tables. Those of a paper are found by aligning."""
    ids = set(version_ids)
    versions = list(queries.find(connection, Version, placeholders=True, id=ids))
    earlier = {row.after_id: row for row in queries.find(connection, Revision, after_id=ids)}
    later = {row.before_id: row for row in queries.find(connection, Revision, before_id=ids)}
    for version in versions:
        if version.placeholder:
            _place(connection, version, earlier.get(version.id), later.get(version.id))
    steps = {step.id: step for step in (*earlier.values(), *later.values()) if step.submission_id}
    for id in steps.keys() - queries.holders(connection, Change, "revision_id", steps):
        writing.put(connection, list(_changes(connection, steps[id])))
    for paper_id in {version.paper_id for version in versions if version.paper_id}:
        chain = [row for row in queries.find(connection, Version, paper_id=paper_id) if row.number]
        record_revisions(connection, in_order(chain), rewritten=ids)


def _place(
    connection: Connection, version: Version, earlier: Revision | None, later: Revision | None
) -> None:
    """A text is filed under the id of its submission, or of an end of one of its revisions."""
    paragraphs = _paragraphs(connection, version.id)

    def wording(section: str) -> str:
        own = " ".join(row.text for row in paragraphs if row.heading.lower() == section)
        sides = ((later, "original_lines"), (earlier, "modified_lines"))
        lines = (
            str(hunk.get(side) or "")
            for step, side in sides
            for hunk in (step.hunks if step else ())
            # Other hunks quote only the lines that changed.
            if str(hunk.get("section")).lower() == section and "paragraph_idx" not in hunk
        )
        return own or next(lines, "")

    names = [step.submission_id or "" for step in (earlier, later) if step]
    names += (version.id, *_SUBMISSION_IN_ID.findall(version.id)[:1])
    known = queries.holders(connection, Submission, "id", names)
    placed = replace(
        version,
        submission_id=next((name for name in names if name in known), None),
        title=wording("title"),
        abstract=wording("abstract"),
        time=earlier.time if earlier else None,
    )
    if placed.submission_id and (paragraphs or placed.abstract):
        writing.put(connection, [placed])
        _add_sections(connection, version.id, paragraphs)


def _add_sections(connection: Connection, version_id: str, paragraphs: Sequence[Paragraph]) -> None:
    """A submission's text has only the heading of each paragraph."""
    runs = groupby(paragraphs, key=lambda row: row.heading)
    for position, (heading, run) in enumerate(pair for pair in runs if pair[0]):
        section = Section(f"{version_id}/s{position}", version_id, position, heading)
        writing.put(connection, [section])
        for row in run:
            writing.change(connection, Paragraph, {"id": row.id}, section_id=section.id)


def _changes(connection: Connection, step: Revision) -> Iterator[Change]:
    """The paragraphs that each hunk quotes."""
    olds, news = (_paragraphs(connection, id or "") for id in (step.before_id, step.after_id))
    for position, hunk in enumerate(step.hunks if olds and news else ()):
        old, new = (str(hunk.get(side) or "") for side in ("original_lines", "modified_lines"))
        place = hunk.get("paragraph_idx")
        if not isinstance(place, int):
            continue
        before, after = _quoted(old, olds, place - 1), _quoted(new, news, place - 1)
        kind = str(
            hunk.get("kind") or ("changed" if old and new else "removed" if old else "added")
        )
        alike = Indel.normalized_similarity(words(old), words(new))
        pairs = [(one, other) for one in before or [None] for other in after or [None]]
        for piece, ends in enumerate(pairs if before or after else ()):
            yield Change(f"{step.id}/d{position}.{piece}", step.id, position, kind, *ends, alike)


def _quoted(lines: str, paragraphs: Sequence[Paragraph], near: int) -> list[str | None]:
    """The ids of the paragraphs that these lines are, or else are in. Of twins, the nearest."""
    by_distance = sorted(paragraphs, key=lambda row: abs((row.position or 0) - near))

    def find(text: str) -> str | None:
        equal = (row.id for row in by_distance if row.text == text)
        holding = (row.id for row in by_distance if text.strip() in row.text)
        return (next(equal, None) or next(holding, None)) if text.strip() else None

    if whole := find(lines):
        return [whole]
    return list(dict.fromkeys(filter(None, map(find, lines.split("\n\n")))))


def _paragraphs(connection: Connection, version_id: str) -> list[Paragraph]:
    return list(queries.find(connection, Paragraph, version_id=version_id))
