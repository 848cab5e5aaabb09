"""A parsed document as the rows of its version, and those rows as a document again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from typing import Any, TypeVar

from papertide.core.records import document as parsed
from papertide.core.records.document import Document
from papertide.core.records.graph import (
    Citation,
    Figure,
    FigureCitation,
    Paragraph,
    ParagraphCitation,
    ParagraphFigure,
    ParagraphReference,
    ParagraphTable,
    Section,
    Table,
    TableCitation,
    Version,
)
from papertide.core.records.kinds import LONGEST_KEY
from papertide.graph.titles import title_index_key
from papertide.store.database import Connection
from papertide.store.graph import queries, writing

R = TypeVar("R")

_LETTERS: dict[type, str] = {Section: "s", Paragraph: "p", Figure: "f", Table: "t", Citation: "c"}
_MENTIONED: dict[str, tuple[type, type]] = {
    "citation": (Citation, ParagraphCitation),
    "figure": (Figure, ParagraphFigure),
    "table": (Table, ParagraphTable),
}
_FORMATS: dict[str, parsed.Format] = {"pdf": "pdf", "jats": "jats"}


def write_document(connection: Connection, version: Version, document: Document) -> None:
    """Store the version with this text, in place of any text that it had."""
    for record in _LETTERS:
        writing.remove(connection, record, version_id=version.id)
    version = replace(
        version,
        format=document.format,
        byline=document.authors,
        affiliations=document.affiliations,
        warnings=document.warnings,
    )
    rows = _Rows(version.id, document)
    writing.put(connection, [version, *rows.body(), *rows.citations(), *rows.edges()])


def read_document(connection: Connection, version: Version) -> Document:
    def parts(record: type[R]) -> list[R]:
        return list(queries.find(connection, record, version_id=version.id))

    sections = parts(Section)
    places: dict[str | None, int] = {row.id: place for place, row in enumerate(sections)}

    def placed(record: type[R], rows: Sequence[Paragraph | Figure | Table]) -> tuple[R, ...]:
        return tuple(_converted(record, row, section=places.get(row.section_id)) for row in rows)

    return Document(
        _FORMATS.get(version.format, "latex"),
        version.title,
        version.abstract,
        version.byline,
        version.affiliations,
        tuple(
            _converted(parsed.Section, row, parent=places.get(row.parent_id)) for row in sections
        ),
        placed(parsed.Paragraph, parts(Paragraph)),
        placed(parsed.Figure, parts(Figure)),
        placed(parsed.Table, parts(Table)),
        tuple(_converted(parsed.Reference, row) for row in parts(Citation)),
        version.warnings,
    )


class _Rows:
    """The rows of one document. A row's id is the version's, a letter, and its position."""

    def __init__(self, version_id: str, document: Document) -> None:
        self._version_id = version_id
        self._document = document

    def body(self) -> Iterator[object]:
        document = self._document
        for position, section in enumerate(document.sections):
            yield self._row(Section, position, section, parent_id=self._section(section.parent))
        seen: Counter[str] = Counter()
        for position, paragraph in enumerate(document.paragraphs):
            heading = document.section_title(paragraph.section)
            more = {"section_id": self._section(paragraph.section), "heading": heading}
            yield self._row(Paragraph, position, paragraph, place=seen[heading], **more)
            seen[heading] += 1
        for position, figure in enumerate(document.figures):
            yield self._row(Figure, position, figure, section_id=self._section(figure.section))
        for position, table in enumerate(document.tables):
            yield self._row(Table, position, table, section_id=self._section(table.section))

    def citations(self) -> Iterator[Citation]:
        citing: Mapping[str, dict[int, str]] = defaultdict(dict)
        for position, paragraph in enumerate(self._document.paragraphs):
            for key in paragraph.cites:
                citing[key][position] = self._document.section_title(paragraph.section)
        shown_under: Mapping[str, list[str]] = defaultdict(list)
        for part in self._document.figures + self._document.tables:
            for key in part.cites:
                shown_under[key].append(self._document.section_title(part.section))
        for position, reference in enumerate(self._document.references):
            headings = [*citing[reference.key].values(), *shown_under[reference.key]]
            yield self._row(
                Citation,
                position,
                reference,
                doi=reference.doi[:LONGEST_KEY],
                title_key=title_index_key(reference.title),
                headings=tuple(dict.fromkeys(headings)),
                paragraphs=tuple(citing[reference.key]),
            )

    def edges(self) -> Iterator[object]:
        for position, paragraph in enumerate(self._document.paragraphs):
            source = self._id(Paragraph, position)
            edges: dict[object, object] = {}
            for mention in paragraph.mentions:
                if mention.kind in _MENTIONED and mention.target is not None:
                    record, edge = _MENTIONED[mention.kind]
                    edges[edge, mention.target] = edge(source, self._id(record, mention.target))
                if mention.kind != "citation" and (label := mention.key[:LONGEST_KEY]):
                    section = self._section(mention.target if mention.kind == "section" else None)
                    edges[label] = ParagraphReference(source, label, mention.kind, section)
            yield from edges.values()
        yield from self._cited_in(Figure, FigureCitation, self._document.figures)
        yield from self._cited_in(Table, TableCitation, self._document.tables)

    def _cited_in(
        self, record: type, edge: type, parts: Sequence[parsed.Figure | parsed.Table]
    ) -> Iterator[object]:
        places = {work.key: place for place, work in enumerate(self._document.references)}
        for position, part in enumerate(parts):
            for place in sorted({places[key] for key in part.cites if key in places}):
                yield edge(self._id(record, position), self._id(Citation, place))

    def _row(self, record: type[R], position: int, part: object, **more: Any) -> R:
        id = self._id(record, position)
        return _converted(
            record, part, id=id, version_id=self._version_id, position=position, **more
        )

    def _section(self, position: int | None) -> str | None:
        return None if position is None else self._id(Section, position)

    def _id(self, record: type, position: int) -> str:
        return f"{self._version_id}/{_LETTERS[record]}{position}"


def _converted(record: type[R], other: object, **more: Any) -> R:
    """A record made of the other's fields of the same names."""
    classes: tuple[Any, Any] = record, type(other)
    names = _shared_names(*classes)
    return record(**{name: getattr(other, name) for name in names} | more)


@cache
def _shared_names(one: Any, other: Any) -> set[str]:
    return {field.name for field in fields(one)} & {field.name for field in fields(other)}
