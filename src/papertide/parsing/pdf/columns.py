"""Put a page's lines in reading order, in one column or two."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from papertide.parsing.pdf.lines import Line

_LEFT, _RIGHT, _ACROSS = range(3)
_FEWEST_COLUMN_LINES = 4


def in_reading_order(pages: list[list[Line]]) -> list[Line]:
    """Also tells each line the margins of its column."""
    # Odd and even pages may have different margins, and one page may have too little to tell.
    frames = [_frame(line for page in pages[parity::2] for line in page) for parity in (0, 1)]
    ordered: list[Line] = []
    for number, page in enumerate(pages):
        ordered += _order_page(page, *frames[number % 2])
    return ordered


def _frame(lines: Iterable[Line]) -> tuple[float, float]:
    """The outermost places at which many lines of prose start and end."""
    prose = [line for line in lines if line.plain_words > 3]
    if not prose:
        return 0.0, 0.0
    return min(_common(line.left for line in prose)), max(_common(line.right for line in prose))


def _common(places: Iterable[float]) -> list[float]:
    counts = Counter(round(place / 2) * 2.0 for place in places)
    return [place for place, count in counts.items() if count * 4 >= max(counts.values())]


def _order_page(page: list[Line], left: float, right: float) -> list[Line]:
    middle = (left + right) / 2
    parted = [half for line in page for half in _part_at_gutter(line, middle, right - left)]
    filling = [line for line in parted if _fills_column(line, left, right)]
    if len(filling) < _FEWEST_COLUMN_LINES:
        return _from_top(page, left, right)
    sides = [_side(line, middle) for line in parted]
    across = sorted(line.y for line, side in zip(parted, sides, strict=True) if side == _ACROSS)
    cuts = sorted([*across, *_fresh_starts(parted, sides)])
    regions: defaultdict[tuple[int, int], list[Line]] = defaultdict(list)
    for line, side in zip(parted, sides, strict=True):
        regions[bisect_left(cuts, line.y), side].append(line)
    gutter = min(_common(min(abs(x - middle) for x in (line.left, line.right)) for line in filling))
    margins = [(left, middle - gutter), (middle + gutter, right), (left, right)]
    return [line for key in sorted(regions) for line in _from_top(regions[key], *margins[key[1]])]


def _fresh_starts(lines: list[Line], sides: list[int]) -> Iterator[float]:
    """Heights at which both columns end and two new ones begin, as above a list of references."""
    lowest, previous = float("-inf"), _LEFT
    for line, side in zip(lines, sides, strict=True):
        if (previous, side) == (_RIGHT, _LEFT) and line.y > lowest + 3 * line.size:
            yield lowest + line.size
        lowest, previous = max(lowest, line.y), side


def _side(line: Line, middle: float) -> int:
    if line.right < middle + line.size:
        return _LEFT
    return _RIGHT if line.left > middle - line.size else _ACROSS


def _fills_column(line: Line, left: float, right: float) -> bool:
    half = (right - left) / 2
    inside = _side(line, left + half) != _ACROSS and line.right - line.left > 0.8 * half
    return inside and line.plain_words > 3 and len(line.cells) <= 2


def _part_at_gutter(line: Line, middle: float, width: float) -> list[Line]:
    """Some producers draw both columns row by row. A table's row has more cells, or less prose."""
    if len(line.cells) != 2:
        return [line]
    first, second = (Line(cell, line.page) for cell in line.cells)
    starts_column = middle < second.left < middle + 0.08 * width
    wide = max(half.right - half.left for half in (first, second)) > 0.3 * width
    return [first, second] if first.right < middle and starts_column and wide else [line]


def _from_top(lines: list[Line], margin: float, edge: float) -> list[Line]:
    """Lines drawn one under another stay together, so text set side by side does not mix."""
    stacks: list[list[Line]] = []
    for line in lines:
        line.margin, line.edge = margin, edge
        if not stacks or not _stays_with(stacks[-1][-1], line):
            stacks.append([])
        stacks[-1].append(line)
    stacks.sort(key=lambda stack: round(stack[0].y / 4))
    return [line for stack in stacks for line in stack]


def _stays_with(before: Line, line: Line) -> bool:
    step = (line.y - before.y) / max(line.size, before.size)
    # The parts of a formula may step up as they move right.
    return (-2 if line.left > before.left else -1) < step < 2.5
