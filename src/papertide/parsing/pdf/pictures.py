"""Where on its page a figure or a table is drawn."""

from collections.abc import Sequence

from papertide.parsing.pdf.blocks import TextBlock, TextLayout, is_caption
from papertide.parsing.pdf.lines import TextLine
from papertide.parsing.pdf.words import Box

_LOWEST_PICTURE = 25
"""Points. Anything flatter is a rule."""
_PADDING = 3


def place_name(page: int, box: Box | None) -> str:
    """As `Figure.images` has it."""
    name = f"#page={page + 1}"
    if box is None or box.bottom - box.top < _LOWEST_PICTURE:
        return name
    edges = box.left - _PADDING, -box.bottom - _PADDING, box.right + _PADDING, _PADDING - box.top
    return f"{name}&box={','.join(f'{edge:.0f}' for edge in edges)}"


def figure_box(
    caption: TextBlock, others: Sequence[TextBlock], drawn: Sequence[Box], layout: TextLayout
) -> Box | None:
    """What is drawn between the caption and the text above it. `others` are on the same page."""
    own, column = _around([_box_of(line) for line in caption.lines]), caption.first
    frames = [box for box in drawn if not box.holds(own)]
    ceiling = max(
        (
            box.bottom
            for block in others
            for box in map(_box_of, block.lines)
            if box.bottom < own.top and box.left < own.right and own.left < box.right
            if is_caption(block.first)
            or (_is_prose(block, layout) and not any(frame.holds(box) for frame in frames))
        ),
        default=layout.top,
    )
    room = Box(min(column.margin, own.left), ceiling, max(column.edge, own.right), own.top)
    inside = [box for box in drawn if room.holds(box.middle)]
    if not inside:  # A graphic may claim far more room than it fills.
        return room if any(box.holds(room.middle) for box in drawn) else None
    labels = (block for block in others if not _is_prose(block, layout))
    inside += (box for block in labels for box in map(_box_of, block.lines) if room.holds(box))
    left, top, right, bottom = _around(inside)
    # A picture at the top of a page may reach higher than any text does.
    top = max(top, ceiling + _PADDING) if ceiling > layout.top else top
    return Box(left, top, right, min(bottom, own.top - _PADDING))


def table_box(rows: Sequence[TextLine], others: Sequence[TextBlock], drawn: Sequence[Box]) -> Box:
    """The rows that were found, up to the last of the rules of their width that follow on them."""
    box, size = _around([_box_of(line) for line in rows]), rows[0].size
    rules = [rule for rule in drawn if rule.bottom - rule.top < 3 and _is_as_wide(rule, box, size)]
    captions = [block.first.y for block in others if is_caption(block.first)]
    above = max((y for y in captions if y < box.top), default=float("-inf"))
    below = min((y for y in captions if y > box.bottom), default=float("inf"))
    for rule in sorted(rules, key=lambda rule: abs(rule.top - box.middle.top)):
        gap = max(box.top - rule.bottom, rule.top - box.bottom)
        if above < rule.top < below and gap < 3.5 * size:
            box = _around([box, rule])
    return box


def holds_only(box: Box, rows: Sequence[TextLine], others: Sequence[TextBlock]) -> bool:
    """Whether the rules enclose no other line, nor a column whose labels are set on their side."""
    unread = (line for block in others for line in block.lines if line not in rows)
    is_flush = min(line.left for line in rows) - box.left < 1.2 * rows[0].size
    return is_flush and not any(box.holds(_box_of(line)) for line in unread)


def _box_of(line: TextLine) -> Box:
    return Box(line.left, line.y - 0.85 * line.size, line.right, line.y + 0.3 * line.size)


def _is_as_wide(rule: Box, box: Box, size: float) -> bool:
    overhangs = box.left - rule.left, rule.right - box.right
    return all(-3 * size < overhang < 6 * size for overhang in overhangs)


def _is_prose(block: TextBlock, layout: TextLayout) -> bool:
    """Or a heading, which stands at the margin."""
    first = block.first
    if layout.is_smaller(first) or first.text.startswith("(a)"):
        return False
    at_margin = abs(first.indent) < 2
    if block.is_tabular:
        return at_margin and first.style.bold
    return at_margin or (len(block.lines) > 1 and any(x.plain_words > 4 for x in block.lines))


def _around(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
