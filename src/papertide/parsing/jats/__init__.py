"""Read an article in JATS, the XML of PubMed Central, Europe PMC and many publishers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html.entities import html5
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element

from papertide.core.errors import InputError
from papertide.core.formats import parse_xml
from papertide.core.records.document import (
    Document,
    Figure,
    Mention,
    Paragraph,
    ParagraphKind,
    Section,
    Table,
)
from papertide.core.records.paper import doi
from papertide.parsing.jats.citing import read_authors, read_references
from papertide.parsing.jats.prose import plain, prose_of
from papertide.parsing.limits import UnreadableError
from papertide.parsing.section_tree import SectionTree

_ENTITY = re.compile(rb"&([A-Za-z]\w{1,31};)")
_SECTIONS = {"sec": "", "app": "Appendix", "ack": "Acknowledgements", "notes": "Notes"}
"""Each with its title, should it have none."""
_NOT_BODY = {"title", "label", "ref-list", "glossary", "supplementary-material", "caption"}
_WIDEST_SPAN = 100

_Places = Mapping[str, Mapping[str, int]]
"""By kind of mention, the position of each key."""


def read_jats(data: bytes) -> Document:
    article = _article(data)
    front = next(article.iterfind("front"), Element("front"))
    body = _Body()
    for part in article:  # Not its sub-articles, which are reviews and translations.
        if part.tag in ("body", "back", "floats-group", "floats-wrap"):
            body.read(part)
    title, abstract = plain(front.find(".//title-group/article-title")), _abstract(front)
    if not (title or abstract or body.paragraphs):
        raise UnreadableError("it is an article in XML, but has no title and no text")
    authors, affiliations = read_authors(front)
    references = read_references(article)
    labels = {
        "citation": [reference.key for reference in references],
        "figure": [figure.label for figure in body.figures],
        "table": [table.label for table in body.tables],
        "section": [section.label for section in body.tree.sections],
    }
    places = {kind: {key: at for at, key in enumerate(keys)} for kind, keys in labels.items()}
    own_doi = doi(plain(front.find(".//article-id[@pub-id-type='doi']")))
    has_body = article.find("body//p") is not None
    return Document(
        "jats",
        title,
        abstract,
        authors,
        affiliations,
        tuple(body.tree.sections),
        tuple(_linked(paragraph, places) for paragraph in body.paragraphs),
        tuple(body.figures),
        tuple(body.tables),
        references,
        warnings=()
        if has_body
        else ("The file holds the paper's front matter, but not its text.",),
        dois=(own_doi,) if own_doi else (),
    )


class _Body:
    def __init__(self) -> None:
        self.tree = SectionTree()
        self.paragraphs: list[Paragraph] = []
        self.figures: list[Figure] = []
        self.tables: list[Table] = []

    def read(
        self, element: Element, rank: int = 0, section: int | None = None, *, appendix: bool = False
    ) -> None:
        for child in element:
            tag = child.tag
            if tag in _SECTIONS and (title := plain(child.find("title")) or _SECTIONS[tag]):
                is_appendix = appendix or tag == "app"
                number, label = plain(child.find("label")).rstrip("."), child.get("id", "")
                if any(part.tag not in _NOT_BODY for part in child):
                    self.tree.add(
                        Section(title, number=number, appendix=is_appendix, label=label), rank
                    )
                    self.read(child, rank + 1, self.tree.current, appendix=is_appendix)
            elif tag in ("p", "fn", "code", "preformat", "disp-formula"):
                self._paragraph(child, rank, section)
            elif tag == "fig":
                self.figures.append(Figure(**_captioned(child), section=section))
            elif tag == "table-wrap":
                self.tables.append(Table(**_captioned(child), cells=_cells(child), section=section))
            elif tag not in _NOT_BODY:
                self.read(child, rank, section, appendix=appendix)

    def _paragraph(self, element: Element, rank: int, section: int | None) -> None:
        kinds: dict[str, ParagraphKind] = {
            "fn": "footnote",
            "code": "listing",
            "preformat": "listing",
        }
        prose = prose_of(_holding([element]) if element.tag == "disp-formula" else element)
        if prose.text:
            self.paragraphs.append(
                Paragraph(
                    prose.text,
                    section,
                    tuple(prose.mentions),
                    kind=kinds.get(element.tag, "prose"),
                    equations=tuple(prose.equations),
                )
            )
        self.read(_holding(prose.floats), rank, section)


def _article(data: bytes) -> Element:
    """Without namespaces. The entities that JATS declares are those of HTML."""

    def numbered(entity: re.Match[bytes]) -> bytes:
        letters = html5.get(entity[1].decode(), "")
        return b"".join(b"&#%d;" % ord(letter) for letter in letters) or entity[0]

    try:
        root = parse_xml(_ENTITY.sub(numbered, data))
    except InputError as error:
        raise UnreadableError(str(error)) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    articles = list(root.iter("article"))
    if len(articles) != 1:
        raise UnreadableError(f"it holds {len(articles)} articles, and not one")
    return articles[0]


def _holding(elements: Sequence[Element]) -> Element:
    holder = Element("p")
    holder.extend(elements)
    return holder


def _abstract(front: Element) -> str:
    """The main one has no type. Others are summaries for laypeople, highlights or pictures."""
    found = sorted(front.iter("abstract"), key=lambda one: "abstract-type" in one.attrib)
    if not found:
        return ""
    for heading in found[0].iterfind("sec/title"):
        heading.text = plain(heading).rstrip(":.") + ":"
        del heading[:]
    return plain(found[0], without="title")


def _captioned(element: Element) -> dict[str, Any]:
    caption = prose_of(element.find("caption"))
    cited = (mention.key for mention in caption.mentions if mention.kind == "citation")
    return {
        "caption": caption.text,
        "label": element.get("id", ""),
        "number": re.sub(r"^[^\W\d]{3,}\.? ?", "", plain(element.find("label"))).rstrip(".:"),
        "cites": tuple(dict.fromkeys(cited)),
    }


def _cells(table: Element) -> tuple[tuple[str, ...], ...]:
    """A cell that spans rows or columns leaves the others empty."""
    grid: dict[tuple[int, int], str] = {}
    rows = list(table.iter("tr"))
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while (top, left) in grid:
                left += 1
            for down in range(_span(cell, "rowspan")):
                grid |= {(top + down, left + over): "" for over in range(_span(cell, "colspan"))}
            grid[top, left] = plain(cell)
    width = max((left + 1 for _, left in grid), default=0)
    return tuple(
        tuple(grid.get((top, left), "") for left in range(width)) for top in range(len(rows))
    )


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "")[:3]
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1


def _linked(paragraph: Paragraph, places: _Places) -> Paragraph:
    mentions = [
        replace(one, target=places.get(one.kind, {}).get(one.key)) for one in paragraph.mentions
    ]
    keys = list(places["citation"])
    return replace(paragraph, mentions=tuple(_with_ranges(mentions, paragraph.text, keys)))


def _with_ranges(mentions: list[Mention], text: str, keys: Sequence[str]) -> Iterator[Mention]:
    """Of "3-6", only the ends are marked up."""
    ranges = {
        first: last
        for first, last in pairwise(mentions)
        if first.kind == last.kind == "citation"
        and text[first.end : last.start].strip("[] ") in ("-", "–", "−", "‐")
        and first.target is not None
        and (last.target or 0) > first.target
    }
    for mention in mentions:
        if last := ranges.get(mention):
            for target in range(mention.target or 0, (last.target or 0) + 1):
                yield Mention("citation", keys[target], mention.start, last.end, target)
        elif mention not in ranges.values():
            yield mention
