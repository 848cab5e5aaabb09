"""Words become lines, which are put in reading order without the page's headers and footers."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from papertide.core.text import tidy
from papertide.parsing.pdf.words import FontStyle, Word

SIZE_TOLERANCE = 0.6
"""Type sizes that differ by less than this many points look the same."""

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\ufffd]")
_PLAIN_WORD = re.compile(r"[^\W\d_]{3}")

_FEWEST_LINE_NUMBERS = 6
_PAGE_NUMBER = re.compile(
    r"(?i)[–—-]?\s*(?:page\s)?(?:\d{1,4}|[ivx]{1,5})(?:\s?(?:/|of)\s?\d+)?\s*[–—-]?"
)
_NOT_HEADER = re.compile(r"(?i)(?:fig(?:ure)?|table|algorithm|chapter)\b")
"""Captions and headings also recur at the top of pages, differing only in their number."""
_OUTER_LINES = 3

_LEFT, _RIGHT, _ACROSS = range(3)
_FEWEST_COLUMN_LINES = 4


@dataclass(eq=False)
class TextLine:
    words: list[Word]
    page: int
    margin: float = 0.0
    """Where full lines of its column start."""
    edge: float = 0.0
    """Where full lines of its column end."""

    @cached_property
    def text(self) -> str:
        return join_words(self.words)

    @cached_property
    def marked_text(self) -> str:
        """The text with raised marks as `^{1}`, and a semicolon for each wide gap."""
        return "; ".join(join_words(cell, self) for cell in self.cells).replace("}^{", "")

    @cached_property
    def style(self) -> FontStyle:
        return commonest_style(self.words)

    @cached_property
    def y(self) -> float:
        return next(word.y for word in self.words if word.style == self.style)

    @cached_property
    def left(self) -> float:
        return min(word.left for word in self.words)

    @cached_property
    def right(self) -> float:
        return max(word.right for word in self.words)

    @cached_property
    def cells(self) -> list[list[Word]]:
        """The words, parted wherever a gap is too wide to be a space."""
        gaps = [word.left - before.right for before, word in pairwise(self.words)]
        spaces = sorted(gap for gap in gaps if gap > 0.1 * self.size)
        # A justified line may stretch all its spaces alike.
        usual = spaces[len(spaces) // 2] if self.plain_words > 3 and spaces else 0.0
        return self.split_at_gaps(max(0.85 * self.size, min(2.5 * usual, 1.6 * self.size)))

    def split_at_gaps(self, widest_space: float) -> list[list[Word]]:
        parts = [[self.words[0]]]
        for before, word in pairwise(self.words):
            if word.left - before.right > widest_space:
                parts.append([])
            parts[-1].append(word)
        return parts

    @cached_property
    def plain_words(self) -> int:
        """How many words have three letters in a row and are not mathematics."""
        texts = (word.text for word in self.words if not word.style.math)
        return sum(bool(_PLAIN_WORD.search(text)) for text in texts)

    @property
    def size(self) -> float:
        return self.style.size

    @property
    def indent(self) -> float:
        return self.left - self.margin

    @property
    def is_full(self) -> bool:
        return self.right > self.edge - 1.5 * self.size

    def is_raised(self, word: Word) -> bool:
        return word.style.size < 0.9 * self.size and word.y < self.y - 0.15 * self.size


def read_lines(pages: list[list[Word]]) -> list[TextLine]:
    lines = [_group_lines(_without_line_numbers(page), number) for number, page in enumerate(pages)]
    return _in_reading_order(_without_headers(lines))


def commonest_style(words: Iterable[Word]) -> FontStyle:
    """Mathematics counts for little, since its sizes say nothing about the line's."""
    weights = Counter[FontStyle]()
    for word in words:
        weights[word.style] += 1 if word.style.math else 4 * len(word.text)
    return max(weights, key=weights.__getitem__)


def join_words(words: list[Word], marks_of: TextLine | None = None) -> str:
    parts = []
    for before, word in pairwise([words[0], *words]):
        gap = (word.left - before.right) / max(word.style.size, before.style.size)
        # PDFium also reports a space where the baseline shifts, as before a superscript.
        shifted = abs(word.y - before.y) > 0.1 * word.style.size
        if gap > 0.17 or (word.spaced and not (shifted and gap < 0.12)):
            parts.append(" ")
        parts.append(f"^{{{word.text}}}" if marks_of and marks_of.is_raised(word) else word.text)
    text = "".join(parts)
    if not text.isascii():
        text = _PRIVATE_USE.sub("", text).translate(_LIGATURES)
    return tidy(text)


def _group_lines(words: list[Word], page: int) -> list[TextLine]:
    """Lines in the order they were drawn. Scripts and inline fractions stay in their line."""
    rows: list[list[Word]] = []
    y = size = 0.0
    for word in words:
        reach = max(size, word.style.size)
        if rows:
            step = word.left - rows[-1][-1].right
            near = abs(word.y - y) < 0.55 * reach
            tall_math = abs(word.y - y) < 1.1 * reach and -reach < step < reach
            inline = word.style.math or word.style.size < 0.85 * size
            same_line = (near and step > -4 * reach) or (tall_math and inline)
        if not rows or not same_line:
            rows.append([])
            size = 0.0
        rows[-1].append(word)
        if word.style.size > size and (not word.style.math or len(rows[-1]) == 1):
            y, size = word.y, word.style.size
    return [line for row in rows if (line := TextLine(row, page)).text]


def _without_line_numbers(words: list[Word]) -> list[Word]:
    """Line numbers count up in even steps down a strip that no other text enters."""
    strips: defaultdict[tuple[bool, int], list[Word]] = defaultdict(list)
    for word in words:
        if word.text.isdecimal() and len(word.text) < 6:
            strips[False, round(word.left / 2)].append(word)
            strips[True, round(word.right / 2)].append(word)
    numbers: set[int] = set()
    for strip in strips.values():
        if len(strip) >= _FEWEST_LINE_NUMBERS and _counts_lines(strip, words):
            numbers.update(map(id, strip))
    return [word for word in words if id(word) not in numbers]


def _counts_lines(strip: list[Word], words: list[Word]) -> bool:
    values = [int(word.text) for word in sorted(strip, key=lambda word: word.y)]
    step, count = Counter(high - low for low, high in pairwise(values)).most_common(1)[0]
    if step not in (1, 5) or count < 0.7 * len(values):
        return False
    middle = (strip[-1].left + strip[-1].right) / 2
    crossing = sum(word.left < middle < word.right and not word.text.isdecimal() for word in words)
    return crossing <= len(strip) // 5 and not (step == 1 and _labels_entries(strip, words))


def _labels_entries(strip: list[Word], words: list[Word]) -> bool:
    """The numbers of a list each begin a line, and between them are lines that have none."""
    edge = max(word.right for word in strip)
    beside = (word for word in words if edge < word.left < edge + 4 * word.style.size)
    rows = {round(word.y) for word in beside if not word.style.math}
    heights = sorted(round(word.y) for word in strip)
    long = sum(any(top + 5 < y < bottom - 5 for y in rows) for top, bottom in pairwise(heights))
    return rows.issuperset(heights) and 2 * long > len(heights)


def _without_headers(pages: list[list[TextLine]]) -> list[list[TextLine]]:
    """Drop headers and footers: lines set apart that recur at one height, numbers aside."""
    by_height = [sorted(page, key=lambda line: line.y) for page in pages]
    outer = [_set_apart(lines) + _set_apart(lines[::-1]) for lines in by_height]
    seen = Counter(key for lines in outer for key in set(map(_signature, lines)))
    needed = 2 if len(pages) < 8 else 3
    dropped: set[int] = set()
    for lines, apart in zip(by_height, outer, strict=True):
        recurring = (line for line in apart if seen[_signature(line)] >= needed)
        headers = (line for line in recurring if not _NOT_HEADER.match(line.text))
        numbers = (line for line in lines[:1] + lines[-1:] if _PAGE_NUMBER.fullmatch(line.text))
        dropped.update(map(id, [*headers, *numbers]))
    return [[line for line in page if id(line) not in dropped] for page in pages]


def _set_apart(lines: list[TextLine]) -> list[TextLine]:
    """Those of the first few lines that white space parts from the rest."""
    end = 1 if len(lines) == 1 else 0
    for count, (line, inner) in enumerate(pairwise(lines[: _OUTER_LINES + 1]), 1):
        if abs(inner.y - line.y) > 1.5 * max(line.size, inner.size):
            end = count
    return lines[:end]


def _signature(line: TextLine) -> tuple[str, int]:
    return re.sub(r"[\d\s]+", "", line.text), round(line.y / 3)


def _in_reading_order(pages: list[list[TextLine]]) -> list[TextLine]:
    """Order each page's lines, in one column or two, and tell each its column's margins."""
    # Odd and even pages may have different margins, and one page may have too little to tell.
    areas = [_text_area(line for page in pages[parity::2] for line in page) for parity in (0, 1)]
    ordered: list[TextLine] = []
    for number, page in enumerate(pages):
        ordered += _order_page(page, *areas[number % 2])
    return ordered


def _text_area(lines: Iterable[TextLine]) -> tuple[float, float]:
    """The outermost places at which many lines of prose start and end."""
    prose = [line for line in lines if line.plain_words > 3]
    if not prose:
        return 0.0, 0.0
    left = min(_common_positions(line.left for line in prose))
    return left, max(_common_positions(line.right for line in prose))


def _common_positions(places: Iterable[float]) -> list[float]:
    counts = Counter(round(place / 2) * 2.0 for place in places)
    return [place for place, count in counts.items() if count * 4 >= max(counts.values())]


def _order_page(page: list[TextLine], left: float, right: float) -> list[TextLine]:
    middle = (left + right) / 2
    parted = [half for line in page for half in _split_at_gutter(line, middle, right - left)]
    filling = [line for line in parted if _fills_column(line, left, right)]
    if len(filling) < _FEWEST_COLUMN_LINES:
        return _from_top(page, left, right)
    sides, heights = _placed(parted, middle)
    across = {y for y, side in zip(heights, sides, strict=True) if side == _ACROSS}
    cuts = sorted([*across, *_fresh_starts(parted, sides)])
    regions: defaultdict[tuple[int, int], list[TextLine]] = defaultdict(list)
    for line, side, y in zip(parted, sides, heights, strict=True):
        regions[bisect_left(cuts, y), side].append(line)
    gaps = (min(abs(line.left - middle), abs(line.right - middle)) for line in filling)
    gutter = min(_common_positions(gaps))
    margins = [(left, middle - gutter), (middle + gutter, right), (left, right)]
    return [line for key in sorted(regions) for line in _from_top(regions[key], *margins[key[1]])]


def _placed(lines: list[TextLine], middle: float) -> tuple[list[int], list[float]]:
    """Each line's side and height. A paragraph across the page counts as one, at its top.

    Otherwise its lines would alternate with those of any note beside it.
    """
    sides, heights = [_side(line, middle) for line in lines], [line.y for line in lines]
    for place, (before, line) in enumerate(pairwise(lines), 1):
        is_under = 0 < line.y - before.y < 1.7 * line.size and abs(line.size - before.size) < 1.5
        is_last = abs(line.left - before.left) < 2 and _side(before, middle) == _ACROSS
        if sides[place - 1] == _ACROSS and is_under and (sides[place] == _ACROSS or is_last):
            sides[place], heights[place] = _ACROSS, heights[place - 1]
    return sides, heights


def _fresh_starts(lines: list[TextLine], sides: list[int]) -> Iterator[float]:
    """Heights at which both columns end and two new ones begin, as above a list of references."""
    lowest, previous = float("-inf"), _LEFT
    for line, side in zip(lines, sides, strict=True):
        if (previous, side) == (_RIGHT, _LEFT) and line.y > lowest + 3 * line.size:
            yield lowest + line.size
        lowest, previous = max(lowest, line.y), side


def _side(line: TextLine, middle: float) -> int:
    if line.right < middle + line.size:
        return _LEFT
    return _RIGHT if line.left > middle - line.size else _ACROSS


def _fills_column(line: TextLine, left: float, right: float) -> bool:
    half = (right - left) / 2
    inside = _side(line, left + half) != _ACROSS and line.right - line.left > 0.8 * half
    return inside and line.plain_words > 3 and len(line.cells) <= 2


def _split_at_gutter(line: TextLine, middle: float, width: float) -> list[TextLine]:
    """Some producers draw both columns row by row. A table's row has more cells, or less prose."""
    if len(line.cells) != 2:
        return [line]
    first, second = (TextLine(cell, line.page) for cell in line.cells)
    starts_column = middle < second.left < middle + 0.08 * width
    wide = max(half.right - half.left for half in (first, second)) > 0.3 * width
    return [first, second] if first.right < middle and starts_column and wide else [line]


def _from_top(lines: list[TextLine], margin: float, edge: float) -> list[TextLine]:
    """Lines drawn one under another stay together, so text set side by side does not mix."""
    stacks: list[list[TextLine]] = []
    for line in lines:
        line.margin, line.edge = margin, edge
        if not stacks or not _stays_with(stacks[-1][-1], line):
            stacks.append([])
        stacks[-1].append(line)
    stacks.sort(key=lambda stack: round(stack[0].y / 4))
    return [line for stack in stacks for line in stack]


def _stays_with(before: TextLine, line: TextLine) -> bool:
    step = (line.y - before.y) / max(line.size, before.size)
    # The parts of a formula may step up as they move right.
    return (-2 if line.left > before.left else -1) < step < 2.5
