"""Read a PDF: words, then lines, reading order, blocks, and the parts of the paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from papertide.core.records.document import Document, Figure, Paragraph, Table
from papertide.parsing.limits import Limits, UnreadableError
from papertide.parsing.pdf.bibliography import read_references
from papertide.parsing.pdf.blocks import SENTENCE_END, TextLayout, group_blocks
from papertide.parsing.pdf.body import BodyReader
from papertide.parsing.pdf.floats import extract_floats
from papertide.parsing.pdf.front_matter import FrontPage, read_front
from papertide.parsing.pdf.headings import HeadingReader
from papertide.parsing.pdf.lines import read_lines
from papertide.parsing.pdf.printed_ids import arxiv_stamp, printed_dois, stamp_date
from papertide.parsing.pdf.words import read_words
from papertide.parsing.references import ListedWork, MentionFinder

_Float = TypeVar("_Float", Figure, Table)
_FEWEST_WORDS_A_PAGE = 5


def read_pdf(data: bytes, limits: Limits) -> Document:
    content = read_words(data, limits)
    pages = content.pages
    lines = read_lines(pages)
    # A scan may still carry a stamp, and a font without a character map gives no words.
    if sum(line.plain_words for line in lines) < _FEWEST_WORDS_A_PAGE * max(len(pages), 2):
        raise UnreadableError("the PDF has no text; if it is a scan, run OCR on it first")
    layout = TextLayout.of(lines)
    front = read_front(group_blocks(lines, layout), content.title, layout)
    body = BodyReader(layout, HeadingReader(layout, content.bookmarks))
    body.read(extract_floats(front.body, content.drawn, layout))
    entries = read_references(body.bibliographies, layout)
    finder = MentionFinder(entries, body.figures, body.tables, body.outline.sections)
    paragraphs = [
        Paragraph(text, passage.section, finder.find(text), kind=passage.kind)
        for passage in body.passages
        if (text := layout.join(passage.texts))
    ]
    blank = len(pages) - len({line.page for line in lines})
    warnings = [f"{blank} of {len(pages)} pages have no text."] if blank else []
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
        warnings=(*warnings, *_doubts(front, entries)),
        stamp=arxiv_stamp(content.first_pages[0]),
        dois=printed_dois(content.first_pages),
        stamp_date=stamp_date(content.first_pages[0]),
    )


def _doubts(front: FrontPage, entries: Sequence[ListedWork]) -> Iterator[str]:
    if front.prominence < 1.05:
        yield "The title may be wrong: no line stands out as one."
    found = {"authors": front.byline.authors(), "abstract": front.abstract, "references": entries}
    if lacking := [name for name, part in found.items() if not part]:
        yield f"Not recognised in the PDF: {', '.join(lacking)}."
    if (
        front.abstract
        and not SENTENCE_END.search(front.abstract)
        and "/" not in front.abstract[-60:]
    ):
        yield "The abstract may be cut short: it ends inside a sentence."
    numbers = [int(entry.label) for entry in entries if entry.label.isdecimal()]
    if max(numbers, default=0) > len(entries):
        yield f"Only {len(entries)} of {max(numbers)} references were recognised."
    undated = sum(entry.reference.year is None for entry in entries)
    if not numbers and 4 * undated > len(entries):
        yield f"The references may be parted wrongly: {undated} of {len(entries)} have no year."


def _with_cites(part: _Float, finder: MentionFinder, rows: Sequence[Sequence[str]] = ()) -> _Float:
    mentions = finder.find(" ".join([part.caption, *map(" ".join, rows)]))
    return replace(part, cites=Paragraph("", mentions=mentions).cites)
