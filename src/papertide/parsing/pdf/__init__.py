"""Read a PDF: words, then lines, reading order, blocks, and the parts of the paper."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from papertide.core.records.document import Document, Figure, Paragraph, Table
from papertide.parsing.limits import Limits, UnreadableError
from papertide.parsing.pdf.blocks import Typesetting, group_blocks
from papertide.parsing.pdf.body import BodyReader, read_references
from papertide.parsing.pdf.floats import extract_floats
from papertide.parsing.pdf.front_matter import read_front
from papertide.parsing.pdf.headings import HeadingReader
from papertide.parsing.pdf.lines import (
    TextLine,
    group_lines,
    in_reading_order,
    without_headers_and_footers,
    without_line_numbers,
)
from papertide.parsing.pdf.words import read_words
from papertide.parsing.references import MentionFinder

_Float = TypeVar("_Float", Figure, Table)
_FEWEST_WORDS = 5


def read_pdf(data: bytes, limits: Limits) -> Document:
    words, bookmarks = read_words(data, limits)
    pages = [group_lines(without_line_numbers(page), number) for number, page in enumerate(words)]
    lines = in_reading_order(without_headers_and_footers(pages))
    _check_has_text(lines, len(pages))
    setting = Typesetting.of(lines)
    front = read_front(group_blocks(lines, setting), setting)
    body = BodyReader(setting, HeadingReader(setting, bookmarks))
    body.read(extract_floats(front.body, setting))
    entries = read_references(body.bibliography, setting)
    finder = MentionFinder(entries, body.figures, body.tables, body.outline.sections)
    paragraphs = [
        Paragraph(text, passage.section, finder.find(text), kind=passage.kind)
        for passage in body.passages
        if (text := setting.join(passage.texts))
    ]
    blank = len(pages) - len({line.page for line in lines})
    return Document(
        format="pdf",
        title=front.title,
        abstract=front.abstract,
        authors=front.byline.authors(),
        affiliations=front.byline.affiliations(),
        sections=tuple(body.outline.sections),
        paragraphs=tuple(paragraphs),
        figures=tuple(_with_cites(figure, finder) for figure in body.figures),
        tables=tuple(_with_cites(table, finder, table.cells) for table in body.tables),
        references=tuple(entry.reference for entry in entries),
        warnings=(f"{blank} of {len(pages)} pages have no text.",) if blank else (),
    )


def _check_has_text(lines: list[TextLine], pages: int) -> None:
    """A scan may still carry a stamp, and a font without a character map gives no words."""
    if sum(line.plain_words for line in lines) < _FEWEST_WORDS * max(pages, 2):
        raise UnreadableError("the PDF has no text; if it is a scan, run OCR on it first")


def _with_cites(part: _Float, finder: MentionFinder, rows: Sequence[Sequence[str]] = ()) -> _Float:
    mentions = finder.find(" ".join([part.caption, *map(" ".join, rows)]))
    return replace(part, cites=Paragraph("", mentions=mentions).cites)
