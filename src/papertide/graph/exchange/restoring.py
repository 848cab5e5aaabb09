"""Working out what ResearchArcade's tables leave unsaid, so that their rows are like parsed ones.

The tables hold raw LaTeX, and tell how versions hang together only by ids and by changed lines.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from papertide.core.errors import InputError
from papertide.core.records.document import Document
from papertide.core.records.graph import (
    Citation,
    Figure,
    FigureCitation,
    Paragraph,
    Section,
    Table,
    TableCitation,
    Version,
)
from papertide.core.records.kinds import kind_of
from papertide.graph.document_rows import read_document
from papertide.graph.exchange.layout import AS_READ
from papertide.graph.exchange.restored_versions import join_versions
from papertide.graph.graph_view import GraphHost
from papertide.parsing.isolation import read_isolated
from papertide.parsing.limits import LIMITS
from papertide.store.database import Connection, touching
from papertide.store.graph import queries, queues, writing
from papertide.store.graph.imported import EDITED
from papertide.store.graph.schema import IMPORTED, unrestored

_VERSIONS_AT_A_TIME = 10
_COMMAND_IN_PROSE = re.compile(r"\$[^$]*\$|(\\[a-zA-Z]{2})")
_LEAST_SHARE_WITH_COMMANDS = 0.05
"""A text from a PDF has a stray backslash at most."""


def restore_pending(home: GraphHost) -> None:
    """Restore the versions that wait. An interrupted run goes on at the next."""
    database = home.database.behind(None)
    with database.reading() as connection:
        waiting = queues.first(connection, unrestored)
    starts = range(0, len(waiting), _VERSIONS_AT_A_TIME)
    for start in home.progress.track(starts, "Reading imported texts, in batches", len(starts)):
        ids = waiting[start : start + _VERSIONS_AT_A_TIME]
        with database.writing() as connection:
            for version in list(queries.find(connection, Version, placeholders=True, id=ids)):
                try:
                    _restore_text(connection, version)
                except InputError as error:
                    home.progress.notice(f"{error} Its paragraphs keep their LaTeX.")
            join_versions(connection, ids)
            queues.remove(connection, unrestored, ids)


def _restore_text(connection: Connection, version: Version) -> None:
    if version.format or version.submission_id:
        return
    _follow_headings(connection, version.id)
    if not _is_latex(raw := _with_sources(read_document(connection, version))):
        return
    read = read_isolated(raw, f"the imported text of {version.id}", LIMITS)
    section_ids = [row.id for row in queries.find(connection, Section, version_id=version.id)]
    tables: dict[type[Any], Sequence[Any]] = {
        Section: read.sections,
        Paragraph: read.paragraphs,
        Figure: read.figures,
        Table: read.tables,
    }
    with touching(connection, filter(None, [version.paper_id])):
        for record, parts in tables.items():
            _rewrite(connection, record, version.id, parts, section_ids)
    writing.add_missing(connection, list(_cited_in_floats(connection, version.id)))


def _follow_headings(connection: Connection, version_id: str) -> None:
    """A paragraph may name its section only by the title."""
    for section in list(queries.find(connection, Section, version_id=version_id)):
        where = {"version_id": version_id, "heading": section.title, "section_id": None}
        if section.title:
            writing.change(connection, Paragraph, where, section_id=section.id)


def _with_sources(document: Document) -> Document:
    """Until a part is first read, its text is the cell as it was imported."""

    def captioned(parts: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(replace(one, caption_latex=one.caption_latex or one.caption) for one in parts)

    return replace(
        document,
        paragraphs=tuple(replace(one, latex=one.latex or one.text) for one in document.paragraphs),
        figures=captioned(document.figures),
        tables=captioned(document.tables),
    )


def _is_latex(raw: Document) -> bool:
    if any(part.latex for part in raw.sections + raw.tables):
        return True
    cells = [one.latex for one in raw.paragraphs] + [one.caption_latex for one in raw.figures]
    marked = sum(any(_COMMAND_IN_PROSE.findall(cell)) for cell in cells)
    return marked > _LEAST_SHARE_WITH_COMMANDS * len(cells)


def _rewrite(
    connection: Connection,
    record: type[Any],
    version_id: str,
    parts: Sequence[Any],
    section_ids: Sequence[str],
) -> None:
    """Give the imported rows the fields of their parts. What a user wrote stays as it is."""
    kind, changed = kind_of(record), []
    ids = [row.id for row in queries.find(connection, record, version_id=version_id)]
    stored = {row["id"]: row for row in queries.stored_values(connection, kind, "id", ids)}
    for id, part in zip(ids, parts, strict=True):
        if (old := stored[id])[IMPORTED] is None or EDITED in old[IMPORTED]:
            continue
        new = old | {name: getattr(part, name) for name in part.__slots__ if name in old}
        link, place = (
            ("parent_id", part.parent) if record is Section else ("section_id", part.section)
        )
        new[link] = old[link] or (None if place is None else section_ids[place])
        if record is Section and part.title != old["title"]:
            cells = {"title": old["title"], f"title{AS_READ}": part.title}
            new[IMPORTED] = {name: kept | cells for name, kept in old[IMPORTED].items()}
        changed.append(new)
    writing.put_values(connection, kind, changed)


def _cited_in_floats(connection: Connection, version_id: str) -> Iterator[object]:
    entries = {row.key: row.id for row in queries.find(connection, Citation, version_id=version_id)}
    edges: dict[type[Figure | Table], type[Any]] = {Figure: FigureCitation, Table: TableCitation}
    for record, edge in edges.items():
        for row in queries.find(connection, record, version_id=version_id):
            yield from (edge(row.id, entries[key]) for key in row.cites if key in entries)
