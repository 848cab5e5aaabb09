"""Where on its page a figure is drawn."""

from collections.abc import Sequence

from papertide.parsing.pdf.blocks import TextBlock, TextLayout, is_caption
from papertide.parsing.pdf.lines import TextLine
from papertide.parsing.pdf.words import Box

_LOWEST_PICTURE = 25
"""Points. Anything flatter is a rule."""
_PADDING = 4


def picture_of(
    caption: TextBlock, blocks: Sequence[TextBlock], drawn: Sequence[Box], layout: TextLayout
) -> str:
    """The figure's place as `#page=3&box=LEFT,BOTTOM,RIGHT,TOP`; only the page, where unsure."""
    page = f"#page={caption.first.page + 1}"
    own, column = _around([_box(line) for line in caption.lines]), caption.first
    others = [block for block in blocks if block.first.page == column.page and block is not caption]
    framing = [box for box in drawn if not box.holds(own)]
    # The figure lies between its caption and the text above it, and that text is not part of it.
    ceiling = max(
        (
            box.bottom
            for block in others
            for box in map(_box, block.lines)
            if box.bottom < own.top and box.left < own.right and own.left < box.right
            if is_caption(block.first)
            or (_is_prose(block, layout) and not any(frame.holds(box) for frame in framing))
        ),
        default=layout.top,
    )
    room = Box(min(column.margin, own.left), ceiling, max(column.edge, own.right), own.top)
    inside = [box for box in drawn if room.holds(box.middle)]
    if not inside:
        return page
    labels = (block for block in others if not _is_prose(block, layout))
    inside += (box for block in labels for box in map(_box, block.lines) if room.holds(box))
    left, top, right, bottom = _around(inside)
    top, bottom = max(top - _PADDING, room.top), min(bottom + _PADDING, room.bottom)
    if bottom - top < _LOWEST_PICTURE:
        return page
    return f"{page}&box={left - _PADDING:.0f},{-bottom:.0f},{right + _PADDING:.0f},{-top:.0f}"


def _is_prose(block: TextBlock, layout: TextLayout) -> bool:
    """Or a heading, which stands at the margin."""
    first = block.first
    if layout.is_smaller(first) or block.is_tabular:
        return first.style.bold and abs(first.indent) < 2 and not layout.is_smaller(first)
    is_filled = any(line.plain_words > 4 for line in block.lines) and len(block.lines) > 1
    return not first.text.startswith("(a)") and (is_filled or abs(first.indent) < 2)


def _box(line: TextLine) -> Box:
    return Box(line.left, line.y - 0.85 * line.size, line.right, line.y + 0.3 * line.size)


def _around(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
