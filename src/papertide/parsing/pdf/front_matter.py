"""The title, byline and abstract, which come before the body, and after any cover sheet."""

import re
from dataclasses import dataclass
from itertools import takewhile

from papertide.core.text import title_key
from papertide.parsing.byline import AuthorList, is_sentence, names_institution
from papertide.parsing.pdf.abstract import KEYWORDS, LEGAL, find_abstract
from papertide.parsing.pdf.authors import first_name_line, has_names_like, read_byline
from papertide.parsing.pdf.blocks import TextBlock, TextLayout, is_caption, names_references
from papertide.parsing.pdf.lines import SIZE_TOLERANCE, TextLine
from papertide.parsing.pdf.title import title_lines

_TITLE_NOTE = re.compile(r"@|[Cc]orrespond|Proceedings|Conference|Preprint|Permission")
_FRONT_PAGES = 3
_MOST_COVER_WORDS = 250
_SHORTEST_REPEATED_TITLE = 15


@dataclass
class FrontPage:
    title: str
    abstract: str
    byline: AuthorList
    body: list[TextBlock]
    prominence: float
    """The size of the title's type, as a multiple of the body's. Bold counts for a little."""


def read_front(blocks: list[TextBlock], stated_title: str, layout: TextLayout) -> FrontPage:
    """`stated_title` is that of the file's properties."""
    front = _read_from(blocks, stated_title, layout)
    for page in sorted({block.first.page for block in blocks})[1:_FRONT_PAGES]:
        earlier = [line for block in blocks for line in block.lines if line.page < page]
        later = _read_from([one for one in blocks if one.first.page >= page], stated_title, layout)
        if _is_cover(earlier, front, later):
            return later
    return front


def _is_cover(lines: list[TextLine], front: FrontPage, later: FrontPage) -> bool:
    """A cover sheet cites the paper that follows it, or else says little."""
    if later.prominence < 1.15 or not later.byline.authors():
        return False
    key = title_key(later.title)
    if len(key) >= _SHORTEST_REPEATED_TITLE and key in title_key("".join(x.text for x in lines)):
        return later.prominence > 0.6 * front.prominence and bool(later.abstract)
    is_short = sum(line.plain_words for line in lines) < _MOST_COVER_WORDS
    return is_short and later.prominence > max(front.prominence, 1.3) and bool(later.abstract)


def _read_from(blocks: list[TextBlock], stated_title: str, layout: TextLayout) -> FrontPage:
    page = blocks[0].first.page
    lines = [line for block in blocks for line in block.lines if line.page == page]
    title = title_lines(lines, stated_title, layout)
    above, below = _around(title, blocks)
    abstract = find_abstract(below, layout)
    head = [block for block in below[: abstract.start] if block not in abstract.beside]
    head = [block for block in head if not is_caption(block.first)]
    head_lines = [line for block in head for line in block.lines]
    names = first_name_line(head_lines, layout)
    subtitle = _subtitle(title, head_lines, names)
    head += (block for block in abstract.beside if has_names_like(block.lines, names))
    # Names stand under the title; if none do, then beside the abstract or just above the title.
    for place in (head, abstract.beside, above[-1:]):
        parts = ([line for line in block.lines if line not in subtitle] for block in place)
        byline = read_byline(list(filter(None, parts)), layout)
        if byline.authors():
            break
    for note in abstract.beside:
        byline.add_note(layout.join([line.marked_text for line in note.lines]))
    rest = (block for block in below[abstract.start :] if block not in abstract.beside)
    body = _body([block for block in rest if block not in abstract.blocks], page, byline, layout)
    heading = ": ".join(filter(None, (_unmarked(part, layout) for part in (title, subtitle))))
    prominence = title[0].size / layout.body.size + 0.1 * title[0].style.bold if title else 0
    return FrontPage(heading, abstract.text(layout), byline, body, prominence)


def _around(
    title: list[TextLine], blocks: list[TextBlock]
) -> tuple[list[TextBlock], list[TextBlock]]:
    """The blocks before and after the title. Its own block may go on with the authors."""
    for place, block in enumerate(blocks):
        if title and title[-1] in block.lines:
            rest = block.lines[block.lines.index(title[-1]) + 1 :]
            above = [one for one in blocks[:place] if one.last.y < title[0].y]
            return above, [TextBlock(rest)] * bool(rest) + blocks[place + 1 :]
    return [], blocks


def _subtitle(
    title: list[TextLine], head: list[TextLine], names: TextLine | None
) -> list[TextLine]:
    """What stands right under the title, before the names and in larger type than theirs."""
    if not (title and names) or head[0].y - title[-1].y > 2.5 * title[-1].size:
        return []
    return list(takewhile(lambda line: line.size > names.size + SIZE_TOLERANCE, head))


def _unmarked(lines: list[TextLine], layout: TextLayout) -> str:
    """Without the marks of footnotes at its end."""
    text = layout.text(lines)
    if lines and (mark := re.search(r"\^\{([^\d{}]+)\}$", lines[-1].marked_text)):
        text = text.removesuffix(mark[1])
    return re.sub(r"[*∗†‡⋆☆✩:,\s]+$", "", text)


def _body(
    blocks: list[TextBlock], page: int, byline: AuthorList, layout: TextLayout
) -> list[TextBlock]:
    """Without keywords, and without the title page's notes, which go to the byline."""
    body, is_listing = [], False
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before and KEYWORDS.fullmatch(layout.text(before.lines).rstrip(":")):
            continue
        is_listing = is_listing or names_references(block.first)
        if not is_listing and _is_title_note(block, page, layout):
            byline.add_note(layout.join([line.marked_text for line in block.lines]))
        elif not (block.first.page < page + _FRONT_PAGES and KEYWORDS.match(block.first.text)):
            body.append(block)
    return body


def _is_title_note(block: TextBlock, page: int, layout: TextLayout) -> bool:
    """A note on the title page about the authors or the publication."""
    first = block.first
    small = first.size <= layout.body.size - SIZE_TOLERANCE
    if first.page != page or not small or is_caption(first):
        return False
    text = layout.text(block.lines)
    about = _TITLE_NOTE.search(text) or LEGAL.search(text)
    return bool(about or text[0] in "*∗†‡" or (names_institution(text) and not is_sentence(text)))
