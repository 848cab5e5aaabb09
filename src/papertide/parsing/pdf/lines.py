"""Words become lines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from papertide.core.text import tidy
from papertide.parsing.pdf.words import Style, Word

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\ufffd]")
_PLAIN_WORD = re.compile(r"[^\W\d_]{3}")


@dataclass
class Line:
    words: list[Word]
    page: int
    margin: float = 0.0
    """Where full lines of its column start."""
    edge: float = 0.0
    """Where they end."""

    @cached_property
    def text(self) -> str:
        return spell(self.words)

    @cached_property
    def marked_text(self) -> str:
        """With raised marks as `^{1}`, and a semicolon for each wide gap."""
        return "; ".join(spell(cell, self) for cell in self.cells).replace("}^{", "")

    @cached_property
    def style(self) -> Style:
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
        gaps = [b.left - a.right for a, b in pairwise(self.words)]
        spaces = sorted(gap for gap in gaps if gap > 0.1 * self.size)
        # A justified line may stretch all its spaces alike.
        usual = spaces[len(spaces) // 2] if self.plain_words > 3 and spaces else 0.0
        return self.parted(max(0.85 * self.size, min(2.5 * usual, 1.6 * self.size)))

    def parted(self, widest_space: float) -> list[list[Word]]:
        parts = [[self.words[0]]]
        for before, word in pairwise(self.words):
            if word.left - before.right > widest_space:
                parts.append([])
            parts[-1].append(word)
        return parts

    @cached_property
    def plain_words(self) -> int:
        return sum(not w.style.math and bool(_PLAIN_WORD.search(w.text)) for w in self.words)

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


def commonest_style(words: Iterable[Word]) -> Style:
    """Mathematics counts for little, since its sizes say nothing about the line's."""
    weights = Counter[Style]()
    for word in words:
        weights[word.style] += 1 if word.style.math else 4 * len(word.text)
    return max(weights, key=weights.__getitem__)


def spell(words: list[Word], marks_of: Line | None = None) -> str:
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


def group_lines(words: list[Word], page: int) -> list[Line]:
    """Lines in the order they were drawn. Scripts and inline fractions stay in their line."""
    rows: list[list[Word]] = []
    y = size = 0.0
    for word in words:
        reach = max(size, word.style.size)
        if rows:
            step = word.left - rows[-1][-1].right
            near = abs(word.y - y) < 0.55 * reach
            tall_math = abs(word.y - y) < 1.1 * reach and -reach < step < reach
            same_line = (near and step > -4 * reach) or (tall_math and _is_inline(word, size))
        if not rows or not same_line:
            rows.append([])
            size = 0.0
        rows[-1].append(word)
        if word.style.size > size and (not word.style.math or len(rows[-1]) == 1):
            y, size = word.y, word.style.size
    return [line for row in rows if (line := Line(row, page)).text]


def _is_inline(word: Word, line_size: float) -> bool:
    return word.style.math or word.style.size < 0.85 * line_size
