"""The passages that can answer a question: abstract, paragraphs, captions, tables and reviews."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from papertide.core.records.answer import Excerpt, PassageKind
from papertide.core.records.document import Document, Figure, Table
from papertide.core.records.paper import Paper
from papertide.core.records.report import Evidence
from papertide.reports.paper_structure import paragraph_roles, section_name, section_role, spans

_MOST_ROWS = 60


@dataclass(frozen=True, slots=True)
class PaperPassage:
    paper: Paper
    kind: PassageKind
    text: str
    place: str
    anchor: str = ""
    heading: str = ""
    """Of its section and of those that contain it."""
    role: str = "body"
    """What its section is for."""
    paragraph: int | None = None
    depth: float = 0.5
    """How far into the paper it is, from 0 to 1."""

    @property
    def with_heading(self) -> str:
        return f"{self.heading}: {self.text}" if self.heading else self.text

    def spans(self) -> list[tuple[int, int]]:
        """Of what can be quoted alone: its sentences, or a table's caption and rows."""
        if self.kind == "table":
            return [line.span() for line in re.finditer(".+", self.text)]
        return list(spans(self.text)) or [(0, len(self.text))]

    def parts(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans()]

    def excerpt(self, quote: str) -> Excerpt:
        return Excerpt(
            paper=self.paper.id,
            title=self.paper.title,
            kind=self.kind,
            paragraph=self.paragraph,
            place=self.place,
            anchor=self.anchor,
            passage=self.text,
            quote=quote,
        )


class Quoted(NamedTuple):
    passage: PaperPassage
    quote: str


def paper_passages(paper: Paper, document: Document | None) -> list[PaperPassage]:
    abstract = (document and document.abstract) or paper.abstract
    found = [
        PaperPassage(paper, "abstract", abstract, "Abstract", "", "Abstract", "abstract", depth=0)
    ]
    if document:
        found += _paragraphs(paper, document)
        found += (_exhibit(paper, document, *each) for each in enumerate(document.figures, 1))
        found += (_exhibit(paper, document, *each) for each in enumerate(document.tables, 1))
    return [passage for passage in found if passage.text]


def _paragraphs(paper: Paper, document: Document) -> Iterator[PaperPassage]:
    roles = paragraph_roles(document)
    for position, paragraph in enumerate(document.paragraphs):
        section = section_name(document, paragraph.section)
        yield PaperPassage(
            paper,
            "paragraph",
            paragraph.text,
            Evidence(quote="", paragraph=position, section=section).place,
            f"paragraph-{position + 1}",
            _heading(document, paragraph.section),
            roles[position],
            position,
            position / len(roles),
        )


def _exhibit(
    paper: Paper, document: Document, number: int, exhibit: Figure | Table
) -> PaperPassage:
    kind: PassageKind = "table" if isinstance(exhibit, Table) else "figure"
    cells = exhibit.cells[:_MOST_ROWS] if isinstance(exhibit, Table) else ()
    lines = exhibit.caption, *(" | ".join(row) for row in cells if any(row))
    return PaperPassage(
        paper,
        kind,
        "\n".join(filter(None, lines)),
        f"{kind.capitalize()} {exhibit.number or number}",
        f"{kind}-{number}",
        _heading(document, exhibit.section),
        "body" if exhibit.section is None else section_role(document, exhibit.section),
    )


def _heading(document: Document, section: int | None) -> str:
    return ". ".join(filter(None, (outer.title for outer in document.lineage(section))))
