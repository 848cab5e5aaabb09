"""Recover the title, abstract and byline of a paper that sets them by hand."""

import re
from dataclasses import replace

from papertide.core.records.document import Document, Paragraph
from papertide.parsing.byline import is_sentence
from papertide.parsing.latex.front import REPORT_NUMBER, BylineReader, without_keywords

_LABEL = re.compile(r"(?i)abstract\b[\s.:—–-]*")
_LARGE = re.compile(r"\\(?:LARGE|[Ll]arge|[Hh]uge)\b")
_NOT_TITLE = re.compile(r"(?i)\W*(?:arxiv|preprint|draft|submitted|to appear)")
_LONGEST_TITLE = 40
_SHORTEST_ABSTRACT = 25
_LONGEST_ABSTRACT = 3
"""In paragraphs. More than that before the first heading means that the body has begun."""


def complete(document: Document, authors: BylineReader) -> Document:
    """Fill what is missing from the paragraphs before the text, and take those out of the body."""
    opening = [p for p in document.paragraphs if p.section is None]
    end = next((i for i, p in enumerate(opening) if _ends_page(p)), len(opening))
    if end == len(document.paragraphs):  # Nothing else is there, so this is the body.
        end = 0
    page, rest = opening[:end], list(document.paragraphs[end:])
    title = document.title
    if not title and (found := _title_paragraph(page)):
        title, page = _unnumbered(found.text), page[page.index(found) + 1 :]
    if not document.authors or not document.affiliations:
        authors.add_authors("\n\n".join(paragraph.latex for paragraph in page))
    named = {author.name for author in document.authors}
    abstract = document.abstract
    if not abstract:
        abstract, rest = _take_abstract(rest, len(opening) - end)
    return replace(
        document,
        title=title,
        abstract=abstract,
        paragraphs=tuple(rest),
        authors=tuple(a for a in authors.byline.authors() if not named or a.name in named),
        affiliations=authors.byline.affiliations(),
    )


def _ends_page(paragraph: Paragraph) -> bool:
    text = paragraph.text
    long = len(text.split()) >= _SHORTEST_ABSTRACT
    is_prose = paragraph.mentions or ((long or text[-1] in ".:") and is_sentence(text, shortest=1))
    return paragraph.kind != "footnote" and bool(is_prose or _LABEL.match(text))


def _title_paragraph(page: list[Paragraph]) -> Paragraph | None:
    fitting = [paragraph for paragraph in page if _could_be_title(_unnumbered(paragraph.text))]
    return next((p for p in fitting if _LARGE.search(p.latex)), fitting[0] if fitting else None)


def _could_be_title(text: str) -> bool:
    parts = text.split()
    mostly_words = sum(part[0].isdecimal() for part in parts) * 3 < len(parts)
    return 1 < len(parts) <= _LONGEST_TITLE and mostly_words and not _NOT_TITLE.match(text)


def _unnumbered(text: str) -> str:
    number = REPORT_NUMBER.match(text)
    return text[number.end() :].strip() if number else text


def _take_abstract(paragraphs: list[Paragraph], opening: int) -> tuple[str, list[Paragraph]]:
    """What the word "Abstract" starts or stands above, among the first `opening` paragraphs."""
    for start, paragraph in enumerate(paragraphs[:opening]):
        if label := _LABEL.match(paragraph.text):
            end = start + (1 if paragraph.text[label.end() :] else 2)
            if opening < len(paragraphs) and opening - end < _LONGEST_ABSTRACT:
                end = max(end, opening)
            text = " ".join(p.text for p in paragraphs[start:end] if p.kind == "prose")
            return without_keywords(text[label.end() :]), paragraphs[:start] + paragraphs[end:]
    return "", paragraphs
