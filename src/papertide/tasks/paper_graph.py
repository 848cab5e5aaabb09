"""A paper's snapshot as nodes with texts, and the links between them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from papertide.core.records.graph import (
    Author,
    Citation,
    Figure,
    FigureCitation,
    Paragraph,
    ParagraphCitation,
    ParagraphFigure,
    ParagraphTable,
    Review,
    Section,
    Submission,
    Table,
    TableCitation,
    Version,
    Work,
)
from papertide.core.records.paper import Paper
from papertide.tasks.snapshot import PaperSnapshot, Venue
from papertide.tasks.task import Row, ends

Key = tuple[type[Any], str]
"""A node's class and id."""

PARTS: dict[type[Any], str] = {
    Version: "paper",
    Review: "review",
    Section: "section",
    Paragraph: "paragraph",
    Figure: "figure",
    Table: "table",
    Citation: "citation",
}
"""The nodes of a paper, in the order that an example holds them."""
HUBS: dict[type[Any], str] = {Work: "work", Author: "author", Venue: "venue"}
"""The nodes in which papers meet."""
TYPES = PARTS | HUBS | {Paper: "paper"}
"""All that an example can hold. A `Paper` is another paper or submission than its own."""
MENTIONS: dict[type[Any], str] = {
    ParagraphCitation: "cites",
    ParagraphFigure: "shows",
    ParagraphTable: "shows",
}
"""The edges from a paragraph to what it mentions, with their names in an example."""
EDGES = MENTIONS | {FigureCitation: "cites", TableCitation: "cites"}
PAPER: Key = (Version, "")

_NAMED_AUTHORS = 3


class RowLink(NamedTuple):
    source: Key
    relation: str
    target: Key

    @property
    def nodes(self) -> tuple[Key, Key]:
        return self.source, self.target

    @property
    def has_hub(self) -> bool:
        return self.source[0] in HUBS or self.target[0] in HUBS


def key_of(row: Row) -> Key:
    return PAPER if isinstance(row, Version | Submission) else (type(row), row.id)


def link_of(edge: Row) -> RowLink:
    source, target = ends(edge)
    return RowLink(source, EDGES[type(edge)], target)


def hub_link(paper: Key, hub: Key) -> RowLink:
    if hub[0] is Author:
        return RowLink(hub, "wrote", paper)
    return RowLink(paper, "cites" if hub[0] is Work else "at", hub)


def hub_text(row: Work | Author | Venue) -> str:
    if isinstance(row, Work):
        parts = [row.title, ", ".join(row.authors[:_NAMED_AUTHORS]), str(row.year or "")]
        return row.text or ". ".join(filter(None, parts))
    return row.name if isinstance(row, Author) else row.id


def text_of(row: Row, paper: PaperSnapshot) -> str:
    """All that a model sees of a row. A section is only its title: its LaTeX holds its text."""
    match row:
        case Submission():
            return text_of(paper.version, paper)
        case Work() | Author() | Venue():
            return hub_text(row)
        case Version() | Paper():
            parts = [row.title, row.abstract]
        case Section():
            parts = [row.title]
        case Figure():
            parts = [row.caption, row.description]
        case Table():
            parts = [row.caption, *([" | ".join(cells) for cells in row.cells] or [row.latex])]
        case Citation() if (cited := paper.cited.get(row.id)) and cited.abstract:
            parts = [cited.title, cited.abstract]
        case Citation():
            entry = row.text if row.title in row.text else f"{row.title}. {row.text}"
            parts = [entry.strip() or row.key]
        case _:
            parts = [row.text]
    return "\n".join(filter(None, parts))


class PaperGraph:
    """All of a paper's parts, its hubs of the given types, and the links at each of them.

    Of the forum's notes a walk reaches only reviews: rebuttals and decisions tell what came after.
    """

    def __init__(self, paper: PaperSnapshot, types: Collection[type[Any]]) -> None:
        self.paper = paper
        records = [*PARTS, *(record for record in HUBS if record in types)]
        rows = (row for record in records for row in paper.all(record))
        self.rows: dict[Key, Row] = {key_of(row): row for row in rows}
        self.links: dict[Key, list[RowLink]] = defaultdict(list)
        for link in self._links():
            if link.source in self.rows and link.target in self.rows:
                self.links[link.source].append(link)
                if link.relation != "about" or self.rows[link.source].kind == "review":
                    self.links[link.target].append(link)

    def _links(self) -> Iterator[RowLink]:
        for key, row in self.rows.items():
            if isinstance(row, Review):
                yield RowLink(key, "about", PAPER)
            elif isinstance(row, Citation):
                yield RowLink(PAPER, "cites", key)
                yield RowLink(key, "means", (Work, row.work_id or ""))
            elif isinstance(row, Author | Venue):
                yield hub_link(PAPER, key)
            elif isinstance(row, Paragraph | Figure | Table):
                yield RowLink(PAPER, "has", key)
            if isinstance(row, Paragraph) and row.section_id:
                yield RowLink(key, "in", (Section, row.section_id))
        for first, second in pairwise(self.paper.all(Paragraph)):
            yield RowLink(key_of(first), "next", key_of(second))
        for record in EDGES:
            yield from map(link_of, self.paper.all(record))
