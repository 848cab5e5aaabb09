"""Recover the title, abstract and byline of a paper that sets them by hand."""

import re
from dataclasses import replace

from papertide.parsing.byline import is_sentence
from papertide.parsing.latex.front import BylineReader
from papertide.records.document import Document, Paragraph

_LABEL = re.compile(r"(?i)abstract\b[\s.:—–-]*")
_LARGE = re.compile(r"\\(?:LARGE|[Ll]arge|[Hh]uge|title\w*|big\w*f\w*)\b")
_NOT_TITLE = re.compile(r"(?i)\W*(?:arxiv|preprint|draft|submitted|to appear)|[^a-z]*\d{2}|\S+$")
_LONGEST_TITLE = 40
_SHORTEST_ABSTRACT = 25


def complete(document: Document, page_end: int, authors: BylineReader) -> Document:
    """Fill what is missing from the paragraphs before the text, and take those out of the body."""
    paragraphs = list(document.paragraphs)
    opening = [p for p in paragraphs if p.section is None]
    label = next((i for i, p in enumerate(opening[:20]) if _LABEL.match(p.text)), None)
    first_prose = next((i for i, p in enumerate(opening) if _is_prose(p)), len(opening))
    page = opening[: min(first_prose, len(opening) if label is None else label)]
    title = document.title
    if not title and (found := _title_paragraph(page)):
        title = found.text
        page = page[page.index(found) + 1 :]
        paragraphs = paragraphs[paragraphs.index(found) + 1 :]
    if not document.authors and (label is not None or page_end or title != document.title):
        for paragraph in page:
            authors.add_authors(paragraph.latex)
    if document.sections or label is not None or page_end:
        paragraphs = [p for p in paragraphs if not any(p is each for each in page)]
    abstract = document.abstract
    if not abstract:
        abstract, paragraphs = _take_abstract(document, paragraphs)
    return replace(
        document,
        title=title,
        abstract=abstract,
        paragraphs=tuple(paragraphs),
        authors=authors.byline.authors(),
        affiliations=authors.byline.affiliations(),
    )


def _is_prose(paragraph: Paragraph) -> bool:
    long = len(paragraph.text.split()) >= _SHORTEST_ABSTRACT or paragraph.text.endswith(".")
    return paragraph.kind == "prose" and bool(
        paragraph.mentions or (long and is_sentence(paragraph.text))
    )


def _title_paragraph(page: list[Paragraph]) -> Paragraph | None:
    fitting = [
        p for p in page if len(p.text.split()) <= _LONGEST_TITLE and not _NOT_TITLE.match(p.text)
    ]
    return next((p for p in fitting if _LARGE.search(p.latex)), fitting[0] if fitting else None)


def _take_abstract(document: Document, paragraphs: list[Paragraph]) -> tuple[str, list[Paragraph]]:
    """A section called Abstract, or the paragraph that the word starts or stands above."""
    own = [p for p in paragraphs if _LABEL.fullmatch(document.section_title(p.section))]
    if own:
        return " ".join(p.text for p in own), [p for p in paragraphs if p not in own]
    for index, paragraph in enumerate(paragraphs[:20]):
        if paragraph.section is None and (label := _LABEL.match(paragraph.text)):
            end = index + (1 if paragraph.text[label.end() :] else 2)
            text = " ".join(p.text for p in paragraphs[index:end])[label.end() :].strip()
            return text, paragraphs[:index] + paragraphs[end:]
    return "", paragraphs
