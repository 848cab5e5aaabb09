"""Filling in, for a batch of rows on their way in, what depends on the store."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from papertide.core.records.graph import Citation, Revision, Submission, Version
from papertide.core.records.kinds import kind_of
from papertide.core.records.paper import Paper
from papertide.core.text import tidy
from papertide.graph.exchange import cells
from papertide.graph.exchange.layout import Entry, Step
from papertide.graph.linking import resolved, title_index_key
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import bulk, reading, writing

_REPLY_TO_THE_PAPER = ("review", "meta-review", "decision")


def look_up(field: str, record: type, by: Mapping[str, str]) -> Step:
    """Point `field` at the row whose fields hold these cells, or else at a placeholder."""

    def described(entry: Entry) -> tuple[Any, ...]:
        given = {name: entry.cells.get(column) for name, column in by.items()}
        if "version_id" in given:
            given["version_id"] = cells.version_id(given["version_id"] or "")
        return tuple("" if value is None else value for value in given.values())

    def step(connection: Connection, entries: Sequence[Entry]) -> None:
        wanted = [(entry, described(entry)) for entry in entries if not entry.values.get(field)]
        firsts = {values[0] for _, values in wanted}
        rows = bulk.stored_values(connection, kind_of(record), next(iter(by)), firsts, ["id", *by])
        ids = {tuple(row[name] for name in by): row["id"] for row in rows}
        for entry, values in wanted:
            entry.values[field] = ids.get(values) or "/".join(map(str, values))

    return step


def keep_papers(connection: Connection, entries: Sequence[Entry]) -> None:
    stored = papers.put(connection, [_paper(entry) for entry in entries])
    for entry, paper in zip(entries, stored, strict=True):
        entry.values["paper_id"] = paper.id


def resolve_citations(connection: Connection, entries: Sequence[Entry]) -> None:
    for entry in entries:
        entry.values["title_key"] = title_index_key(entry.values.get("title", ""))
    citations = resolved(connection, [Citation(**entry.values) for entry in entries])
    for entry, citation in zip(entries, citations, strict=True):
        entry.values |= {"paper_id": citation.paper_id, "resolved_by": citation.resolved_by}


def attach_papers(connection: Connection, entries: Sequence[Entry]) -> None:
    known = papers.resolve(connection, (entry.values.get("arxiv_id", "") for entry in entries))
    for entry in entries:
        if paper_id := known.get(entry.values.get("arxiv_id", "")):
            entry.values["paper_id"] = paper_id


def thread_reviews(connection: Connection, entries: Sequence[Entry]) -> None:
    """One column names what a note replies to, be that the submission or another note."""
    targets = [(entry.cells.get("replyto_openreview_id") or "").strip() for entry in entries]
    submissions = reading.holders(connection, Submission, "id", targets)
    for entry, target in zip(entries, targets, strict=True):
        is_top = target in submissions or entry.values["kind"] in _REPLY_TO_THE_PAPER
        entry.values["submission_id" if is_top else "parent_id"] = target or None


def place_versions(connection: Connection, entries: Sequence[Entry]) -> None:
    """A text is filed under the id of its submission or of one of its revisions."""
    ids = {entry.values["version_id"] for entry in entries}
    submissions = reading.holders(connection, Submission, "id", ids)
    steps = {row.id: row for row in reading.find(connection, Revision, placeholders=True, id=ids)}
    for id in sorted(ids):
        version = reading.get(connection, Version, id) or Version(id, placeholder=True)
        if step := steps.get(id):
            version = replace(version, submission_id=step.submission_id, time=step.time)
        elif id in submissions:
            version = replace(version, submission_id=id)
        if version.placeholder:
            writing.put(connection, [version])


def _paper(entry: Entry) -> Paper:
    values, metadata = entry.values, {}
    with suppress(ValueError):  # The row is of use without it, and its cell is kept.
        metadata = cells.structure(entry.cells.get("metadata") or "{}")

    def listed(name: str) -> tuple[str, ...]:
        found = metadata.get(name) if isinstance(metadata, dict) else None
        return tuple(tidy(str(each)) for each in found) if isinstance(found, list) else ()

    return Paper(
        values["paper_id"],
        tidy(values.get("title", "")),
        tidy(values.get("abstract", "")),
        listed("authors"),
        listed("categories"),
        values["time"].date() if "time" in values else None,
        source="library",
    )
