"""Take captions, and the tables beside them, out of the flow of text."""

import math

from papertide.core.records.document import Figure, Table
from papertide.parsing.pdf.blocks import CAPTION, SENTENCE_END, TextBlock, TextLayout, is_caption
from papertide.parsing.pdf.pictures import figure_box, holds_only, place_name, table_box
from papertide.parsing.pdf.tables import read_cells
from papertide.parsing.pdf.words import Box

# In lines: between two rows of a table, and between a table and its caption.
_WIDEST_ROW_GAP, _WIDEST_CAPTION_GAP = 4.0, 6.0


def extract_floats(
    blocks: list[TextBlock], drawn: list[list[Box]], layout: TextLayout
) -> list[TextBlock | Figure | Table]:
    floats: dict[int, Figure | Table] = {}
    taken: set[int] = set()
    for index, block in enumerate(blocks):
        match = CAPTION.match(block.first.text)
        if match is None or not is_caption(block.first) or _ends_sentence(blocks, index, layout):
            continue
        lines, end = block.lines, index
        if match.end() == len(layout.text(lines)) and index + 1 < len(blocks):
            end += 1  # The number stands on a line above the caption.
            lines = lines + blocks[end].lines
        caption, number = layout.text(lines)[match.end() :].strip(), match["number"]
        page = block.first.page
        others = [other for other in blocks if other.first.page == page and other is not block]
        if match["kind"][0] == "T":
            below = _rows(blocks, end, 1, taken, layout)
            above = _rows(blocks, index, -1, taken, layout)
            _, rows = min(below, above, key=lambda side: side[0])
            taken.update(rows)
            printed = [line for row in sorted(rows) for line in blocks[row].lines]
            box = table_box(printed, [block, *others], drawn[page]) if printed else None
            cells = read_cells(printed) if box and holds_only(box, printed, others) else ()
            images = () if cells else (place_name(page, box),)
            floats[index] = Table(caption, f"table-{number}", number, cells, images=images)
        else:
            picture = place_name(page, figure_box(block, others, drawn[page], layout))
            floats[index] = Figure(caption, f"figure-{number}", number, (picture,))
        taken.update(range(index, end + 1))
    kept = (index for index in range(len(blocks)) if index in floats or index not in taken)
    return [floats.get(index, blocks[index]) for index in kept]


def _ends_sentence(blocks: list[TextBlock], index: int, layout: TextLayout) -> bool:
    """The end of "... as shown in Figure 2." may fall at the top of a column."""
    line = blocks[index].first
    plain = line.words[0].style == layout.body and not line.text[:3].isupper()
    before = blocks[index - 1].last.text if index else ""
    return plain and ":" not in line.text[:14] and before.endswith((" in", " see", " and", " of"))


def _rows(
    blocks: list[TextBlock], caption: int, step: int, taken: set[int], layout: TextLayout
) -> tuple[float, list[int]]:
    """How far away the table on one side of a caption is, and its blocks."""
    rows: list[int] = []
    gaps = []
    index = caption + step
    while 0 <= index < len(blocks) and index not in taken:
        block = blocks[index]
        upper, lower = (blocks[index - step], block)[::step]
        gaps.append(abs(lower.first.y - upper.last.y) / layout.body.size)
        widest = _WIDEST_ROW_GAP if rows else _WIDEST_CAPTION_GAP
        if upper.last.page != lower.first.page or gaps[-1] > widest:
            break
        if is_caption(block.first) or _is_running_text(block, layout):
            break
        rows.append(index)
        index += step
    while rows and not blocks[rows[-1]].is_tabular and step > 0:
        rows.pop()
    return (gaps[0], rows) if any(blocks[row].is_tabular for row in rows) else (math.inf, [])


def _is_running_text(block: TextBlock, layout: TextLayout) -> bool:
    first = block.first
    if layout.is_larger(first):
        return True
    is_heading = len(first.cells) <= 2 and first.style.bold and first.text[0].isdecimal()
    if block.is_tabular or (is_heading and first.plain_words):
        return is_heading
    prose = (first.is_full and first.plain_words > 4) or SENTENCE_END.search(block.last.text)
    return bool(prose) and layout.is_body_size(first)
