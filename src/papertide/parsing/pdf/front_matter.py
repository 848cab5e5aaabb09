"""The title, byline and abstract, which come before the body."""

import re
from dataclasses import dataclass
from itertools import pairwise

from papertide.parsing.byline import AuthorList, is_sentence, names_institution
from papertide.parsing.pdf.blocks import SENTENCE_END, TextBlock, TextLayout, is_caption
from papertide.parsing.pdf.lines import SIZE_TOLERANCE, TextLine

_ABSTRACT = re.compile(r"(?i)(?:a ?b ?s ?t ?r ?a ?c ?t\b|summary(?=[.:—]|$))[\s.:—–-]*")
_KEYWORDS = re.compile(
    r"(?i)key ?words|index terms|pacs\b|ccs concepts|acm reference|additional key|doi:|msc\b"
    r"|(?:\d{4} )?mathematics subject|jel\b|subject headings|©"
)
_OPENING = re.compile(r"(?i)(?:[1I]\.?\s+)?(?:introduction\b|contents$)|1\.?\s+[A-Z][^.,@]+$")
_BANNER = re.compile(r"(?i)arxiv:|journal of|proceedings of|preprint|published (?:as|in)|vol\. ?\d")
_TITLE_NOTE = re.compile(r"@|[Cc]orrespond|Proceedings|Conference|©|Copyright|Preprint|Permission")
_UNFINISHED_LINE = re.compile(r"-$|[a-z] [A-Z]\.$")
"""A line that ends inside a word, or inside a name."""
_FEWEST_ABSTRACT_WORDS = 18
_FRONT_PAGES = 3


@dataclass
class FrontPage:
    title: str
    abstract: str
    byline: AuthorList
    body: list[TextBlock]


def read_front(blocks: list[TextBlock], layout: TextLayout) -> FrontPage:
    title_lines = _title_lines(blocks)
    taken = set(map(id, title_lines))
    holding = [i for i, block in enumerate(blocks) if taken & {id(block.first), id(block.last)}]
    start = holding[-1] + 1 if holding else 0
    opening, closing = _abstract_span(blocks, start, layout)
    byline = AuthorList()
    title_block = blocks[start - 1].lines if start else []
    title_rest = [line for line in title_block if id(line) not in taken]
    for lines in [title_rest, *(block.lines for block in blocks[start:opening])]:
        if lines and not is_caption(lines[0]):
            _add_byline_lines(byline, lines, layout)
    body = []
    for before, block in pairwise([blocks[0], *blocks][closing:]):
        if _KEYWORDS.fullmatch(layout.text(before.lines).rstrip(":")):
            continue
        if _is_title_note(block, blocks[0].first.page, layout):
            byline.add_note(layout.join([line.marked_text for line in block.lines]))
        elif not (block.first.page < _FRONT_PAGES and _KEYWORDS.match(block.first.text)):
            body.append(block)
    lines = [line for block in blocks[opening:closing] for line in block.lines]
    end = next((i for i, line in enumerate(lines) if i and _KEYWORDS.match(line.text)), len(lines))
    abstract = layout.text(lines[:end])
    label = _ABSTRACT.match(abstract)
    title = re.sub(r"(?:\^\{\W+\}|[*∗†‡⋆])+$", "", layout.text(title_lines)).strip()
    return FrontPage(title, abstract[label.end() if label else 0 :], byline, body)


def _title_lines(blocks: list[TextBlock]) -> list[TextLine]:
    """The first run of lines in the largest type near the start."""
    page = [line for block in blocks for line in block.lines if line.page == blocks[0].first.page]
    stop = next((i for i, line in enumerate(page) if i and _ABSTRACT.match(line.text)), 25)
    candidates = [
        line for line in page[:stop] if line.plain_words and not _BANNER.search(line.text)
    ]
    if not candidates:
        return []
    # A single large word is more often a journal's name or a logo than a title.
    first = max(
        candidates, key=lambda line: (line.plain_words > 1, round(line.size), line.style.bold)
    )
    start = end = next(index for index, line in enumerate(page) if line is first)
    while start and _continues_title(page[start - 1], page[start]):
        start -= 1
    while end + 1 < len(page) and _continues_title(page[end], page[end + 1]):
        end += 1
    return page[start : end + 1]


def _continues_title(before: TextLine, line: TextLine) -> bool:
    alike = abs(line.size - before.size) < SIZE_TOLERANCE and line.style.bold == before.style.bold
    return alike and 0 < line.y - before.y < 2.3 * line.size


def _abstract_span(blocks: list[TextBlock], start: int, layout: TextLayout) -> tuple[int, int]:
    """Where the abstract starts and ends; both are the body's start if there is none."""
    early = [i for i in range(start, len(blocks)) if blocks[i].first.page < _FRONT_PAGES]
    labelled = next((i for i in early if _ABSTRACT.match(blocks[i].first.text)), None)
    opening = labelled
    if opening is None:
        opening = next((i for i in early if _is_prose(blocks[i]) or _opens_body(blocks[i])), start)
        if opening >= len(blocks) or not _is_prose(blocks[opening]) or _opens_body(blocks[opening]):
            return opening, opening
    closing = opening + 1
    if closing < len(blocks) and _ABSTRACT.fullmatch(layout.text(blocks[opening].lines)):
        closing += 1
    while closing < len(blocks) and _continues_abstract(blocks[closing - 1], blocks[closing]):
        closing += 1
    return opening, closing if labelled is not None or closing < len(blocks) else opening


def _continues_abstract(before: TextBlock, block: TextBlock) -> bool:
    last, first = before.last, block.first
    if abs(first.size - last.size) > 0.3 or _KEYWORDS.match(first.text) or _opens_body(block):
        return False
    if not SENTENCE_END.search(last.text):
        return first.text[0].islower()
    aligned = abs(block.last.left - last.left) < 3 and first.margin == last.margin
    near = first.page == last.page and 0 < first.y - last.y < 2.2 * first.size
    return aligned and near and _is_prose(block)


def _is_prose(block: TextBlock) -> bool:
    text = " ".join(line.text for line in block.lines)
    return block.plain_words >= _FEWEST_ABSTRACT_WORDS and is_sentence(text)


def _opens_body(block: TextBlock) -> bool:
    text = block.first.marked_text.replace(";", "")
    return bool(_OPENING.match(text)) and not names_institution(text)


def _add_byline_lines(byline: AuthorList, lines: list[TextLine], layout: TextLayout) -> None:
    """Authors set side by side are read column by column."""
    width = len(lines[0].cells)
    if width > 1 and len(lines) > 1 and all(len(line.cells) == width for line in lines):
        for column in zip(*(line.cells for line in lines), strict=True):
            byline.add_lines([TextLine(cell, lines[0].page).marked_text for cell in column])
        return
    joined: list[str] = []
    for row in (line.marked_text for line in lines):
        if joined and _UNFINISHED_LINE.search(joined[-1]):
            joined[-1] = layout.join([joined[-1], row])
        else:
            joined.append(row)
    byline.add_lines(joined)


def _is_title_note(block: TextBlock, first_page: int, layout: TextLayout) -> bool:
    """A note on the first page about the authors or the publication."""
    first = block.first
    small = first.size <= layout.body.size - SIZE_TOLERANCE
    if first.page != first_page or not small or is_caption(first):
        return False
    text = layout.text(block.lines)
    about = _TITLE_NOTE.search(text)
    return bool(about or text[0] in "*∗†‡" or (names_institution(text) and not is_sentence(text)))
