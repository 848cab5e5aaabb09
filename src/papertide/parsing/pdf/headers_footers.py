"""Remove what belongs to the page and not to the paper: line numbers, heads and folios."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from papertide.parsing.pdf.lines import Line
from papertide.parsing.pdf.words import Word

_FEWEST_LINE_NUMBERS = 6
_FOLIO = re.compile(
    r"(?i)[–—-]?\s*(?:page\s)?(?:\d{1,4}|[ivx]{1,5})(?:\s?(?:/|of)\s?\d+)?\s*[–—-]?"
)
_OUTER_LINES = 3


def without_line_numbers(words: list[Word]) -> list[Word]:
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
    step, count = Counter(b - a for a, b in pairwise(values)).most_common(1)[0]
    if step not in (1, 5) or count < 0.7 * len(values):
        return False
    middle = (strip[-1].left + strip[-1].right) / 2
    crossing = sum(w.left < middle < w.right and not w.text.isdecimal() for w in words)
    return crossing <= len(strip) // 5


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A head or foot stands apart from the text and recurs at the same height, numbers aside."""
    by_height = [sorted(page, key=lambda line: line.y) for page in pages]
    outer = [_set_apart(lines) + _set_apart(lines[::-1]) for lines in by_height]
    seen = Counter(key for lines in outer for key in set(map(_signature, lines)))
    needed = 2 if len(pages) < 8 else 3
    dropped: set[int] = set()
    for lines, apart in zip(by_height, outer, strict=True):
        dropped.update(id(x) for x in apart if seen[_signature(x)] >= needed and _is_head(x))
        dropped.update(id(x) for x in lines[:1] + lines[-1:] if _FOLIO.fullmatch(x.text))
    return [[line for line in page if id(line) not in dropped] for page in pages]


def _set_apart(lines: list[Line]) -> list[Line]:
    """Those of the first few lines that white space parts from the rest."""
    pairs = enumerate(pairwise(lines[: _OUTER_LINES + 1]), 1)
    gaps = [count for count, (a, b) in pairs if abs(b.y - a.y) > 1.5 * max(a.size, b.size)]
    return lines[: max(gaps, default=len(lines) == 1)]


def _signature(line: Line) -> tuple[str, int]:
    return re.sub(r"[\d\s]+", "", line.text), round(line.y / 3)


def _is_head(line: Line) -> bool:
    """Captions and headings also recur at the top of pages, differing only in their number."""
    return not re.match(r"(?i)(?:fig(?:ure)?|table|algorithm|chapter)\b", line.text)
