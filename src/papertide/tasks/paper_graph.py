"""A paper's snapshot as nodes with texts, and the links between them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from papertide.core.records.graph import (
    Citation,
    Figure,
    Paragraph,
    ParagraphCitation,
    ParagraphFigure,
    ParagraphTable,
    Review,
    Section,
    Submission,
    Table,
    Version,
)
from papertide.tasks.snapshot import PaperSnapshot
from papertide.tasks.task import Row, ends

Key = tuple[type[Any], str]
"""A node's class and id."""

TYPES: dict[type[Any], str] = {
    Version: "paper",
    Review: "review",
    Section: "section",
    Paragraph: "paragraph",
    Figure: "figure",
    Table: "table",
    Citation: "citation",
}
"""The nodes that an example can hold, in the order that it holds them."""
MENTIONS: dict[type[Any], str] = {
    ParagraphCitation: "cites",
    ParagraphFigure: "shows",
    ParagraphTable: "shows",
}
"""The edges from a paragraph to what it mentions, with their names in an example."""
PAPER: Key = (Version, "")


class RowLink(NamedTuple):
    source: Key
    relation: str
    target: Key


def key_of(row: Row) -> Key:
    return PAPER if isinstance(row, Version | Submission) else (type(row), row.id)


def text_of(row: Row, paper: PaperSnapshot) -> str:
    """All that a model sees of a row. A section is only its title: its LaTeX holds its text."""
    match row:
        case Submission():
            return text_of(paper.version, paper)
        case Version():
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
    """All of a paper's nodes, and the links at each of them.

    Of the forum's notes only reviews are nodes: rebuttals and decisions tell what came after.
    """

    def __init__(self, paper: PaperSnapshot) -> None:
        self.paper = paper
        rows = (row for record in TYPES for row in paper.all(record))
        self.rows: dict[Key, Row] = {
            key_of(row): row for row in rows if not isinstance(row, Review) or row.kind == "review"
        }
        self.links: dict[Key, list[RowLink]] = defaultdict(list)
        for link in self._links():
            if link.source in self.rows and link.target in self.rows:
                self.links[link.source].append(link)
                self.links[link.target].append(link)

    def _links(self) -> Iterator[RowLink]:
        for key, row in self.rows.items():
            if isinstance(row, Review):
                yield RowLink(key, "about", PAPER)
            elif isinstance(row, Citation):
                yield RowLink(PAPER, "cites", key)
            elif isinstance(row, Paragraph | Figure | Table):
                yield RowLink(PAPER, "has", key)
            if isinstance(row, Paragraph) and row.section_id:
                yield RowLink(key, "in", (Section, row.section_id))
        for first, second in pairwise(self.paper.all(Paragraph)):
            yield RowLink(key_of(first), "next", key_of(second))
        for record, relation in MENTIONS.items():
            for edge in self.paper.all(record):
                source, target = ends(edge)
                yield RowLink(source, relation, target)
