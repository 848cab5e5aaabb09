"""Lines become blocks: runs that are set alike, with no break between them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile

from papertide.core.text import title_key
from papertide.parsing.pdf.lines import SIZE_TOLERANCE, TextLine, commonest_style
from papertide.parsing.pdf.words import FontStyle

CAPTION = re.compile(
    r"(?:(?:Supplementary|Extended Data) )?"
    r"(?P<kind>Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Tab\.)"
    r"\s?(?P<number>(?:[A-Z]\.?)?\d+(?:\.\d+)?|[IVX]+\b)(?P<stop>\s?[:.|—–]+(?:\s|$))?\s*"
)
_NOT_ABBREVIATION = r"(?<!et al)(?<!i\.e|e\.g|Fig|Ref)(?<!Eq|cf)"
SENTENCE_END = re.compile(_NOT_ABBREVIATION + r"[.?!□∎][”’\")\]]*\d{0,2}$")
"""Tests whether one printed line ends a sentence, which may have a footnote's number after it."""
_REFERENCES = re.compile(
    r"(?:\d{1,2}|[ivx]{1,4})?(?:(?:notesand|listof|supplementary)?references(?:andnotes|cited)?"
    r"|referencelist|bibliogra(?:phy|phie|fia)|(?:literature|works)cited|literatur(?:verzeichnis)?"
    r"|referencias)"
)
_ITEM = re.compile(r"[•▪◦●]|\[\d+\] [A-Z]")
_LINE_END = re.compile(r"([^\W\d_]+)-$")
_LINE_START = re.compile(r"[^\W\d_]+")
_OPEN_LINK = re.compile(r"(?:https?:|www\.|\b10\.\d{4,}/)\S*(?<=[/_=:-])$")
_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


@dataclass(eq=False)
class TextBlock:
    lines: list[TextLine]

    @property
    def first(self) -> TextLine:
        return self.lines[0]

    @property
    def last(self) -> TextLine:
        return self.lines[-1]

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def plain_words(self) -> int:
        return sum(line.plain_words for line in self.lines)

    @property
    def is_tabular(self) -> bool:
        return sum(len(line.cells) > 1 for line in self.lines) * 2 > len(self.lines)


@dataclass
class TextLayout:
    """How this paper's running text is set, and how it spells its words."""

    body: FontStyle
    leading: float
    """From one baseline to the next, as a multiple of the type size."""
    vocabulary: Counter[str]
    lower_case: frozenset[str]
    """The words that it writes in lower case somewhere."""
    top: float
    """The height at which the pages' text begins."""

    @classmethod
    def of(cls, lines: list[TextLine]) -> "TextLayout":
        prose = [line for line in lines if line.plain_words > 4] or lines
        # The bibliography and appendices, often in smaller type, may outweigh the body.
        opening = list(takewhile(lambda line: not names_references(line), lines))
        main = [line for line in opening if line.plain_words > 4]
        early = main if len(prose) > len(main) > 10 else prose
        early = early[: len(prose) * 2 // 3 + 1]
        body = commonest_style(word for line in early for word in line.words)
        steps = Counter(
            round(line.y - before.y)
            for before, line in pairwise(prose)
            if line.style == body and line.y > before.y
        )
        step = steps.most_common(1)[0][0] if steps else 0
        vocabulary = Counter[str]()
        for before, line in pairwise([lines[0], *lines]):
            found = _COMPOUND.findall(line.text.lower())
            start = 1 if before.text.endswith("-") else 0
            whole = found[start:-1] if line.text.endswith("-") else found[start:]
            vocabulary.update(whole)
            for parts in (word.split("-") for word in whole if "-" in word):
                vocabulary.update(map("-".join, pairwise(parts)))
        tokens = (token for line in prose for token in line.text.split())
        lower_case = frozenset(token.rstrip(".,") for token in tokens if token.islower())
        top = min(line.y for line in prose) - 1.5 * body.size
        return cls(body, max(step / body.size, 1.15), vocabulary, lower_case, top)

    def is_body_size(self, line: TextLine) -> bool:
        return abs(line.size - self.body.size) < SIZE_TOLERANCE

    def is_larger(self, line: TextLine) -> bool:
        return line.size > self.body.size + SIZE_TOLERANCE

    def is_smaller(self, line: TextLine) -> bool:
        return line.size < self.body.size - SIZE_TOLERANCE

    def join(self, texts: list[str]) -> str:
        """The lines as one, with words that were split at a line's end made whole."""
        parts: list[str] = []
        for text in filter(None, texts):
            tail = parts[-1].rpartition(" ")[2] if parts else ""
            if tail.endswith("-") and self._is_split_word(tail, text):
                parts[-1] = parts[-1][:-1]
            elif tail and not (re.search(r"\w[-–—]$", tail) or _OPEN_LINK.search(tail)):
                parts.append(" ")
            parts.append(text)
        return "".join(parts)

    def text(self, lines: list[TextLine]) -> str:
        return self.join([line.text for line in lines])

    def _is_split_word(self, tail: str, text: str) -> bool:
        end, start = _LINE_END.search(tail), _LINE_START.match(text)
        if not end or not start or _OPEN_LINK.search(tail):
            return False
        head, rest = end[1].lower(), start[0].lower()
        joined, hyphenated = self.vocabulary[head + rest], self.vocabulary[f"{head}-{rest}"]
        if joined or hyphenated:
            return joined >= hyphenated
        both_words = all(len(part) > 3 and self.vocabulary[part] for part in (head, rest))
        return not both_words and start[0][0].isupper() == end[1].isupper()


def is_caption(line: TextLine) -> bool:
    """A caption reads "Figure 2: ...", and prose reads "Figure 2 shows ..." instead."""
    match = CAPTION.match(line.text)
    if match is None:
        return False
    rest = line.text[match.end() :]
    return bool(match["stop"]) or not rest or (line.words[0].style.bold and not rest[0].islower())


def names_references(line: TextLine) -> bool:
    """Whether it reads as the heading of a list of references, in whatever type."""
    is_short = len(line.text) < 40 and not line.text.islower()
    return is_short and bool(_REFERENCES.fullmatch(title_key(line.text)))


def is_formula(line: TextLine) -> bool:
    """A line of a displayed formula, or a scrap of one."""
    if line.plain_words > 2 and line.plain_words * 4 > len(line.words):
        return False
    symbolic = any(word.style.math for word in line.words) or "=" in line.text
    return symbolic or bool(re.fullmatch(r"\([\w.]+\)|\W*\w{0,2}\W*", line.text))


def group_blocks(lines: list[TextLine], layout: TextLayout) -> list[TextBlock]:
    blocks: list[TextBlock] = []
    for line in lines:
        if not blocks or _breaks(blocks[-1], line, layout):
            blocks.append(TextBlock([]))
        blocks[-1].lines.append(line)
    return blocks


def _breaks(block: TextBlock, line: TextLine, layout: TextLayout) -> bool:
    before = block.last
    size = max(line.size, before.size)
    step = (line.y - before.y) / size
    if line.page != before.page or not -1.5 < step < layout.leading + 0.3:
        return True
    resized = abs(line.size - before.size) > SIZE_TOLERANCE
    if step < 0.6:  # The same row, drawn in parts; or a note in the margin.
        return resized and min(line.plain_words, before.plain_words) > 1 and not is_formula(line)
    if names_references(line) or names_references(before):
        return True
    if resized or line.right < before.left or _ITEM.match(line.text):
        return True
    if is_caption(line) and not before.is_full:
        return True
    if is_caption(block.first):
        return len(line.cells) > 2 or (len(line.cells) > 1 and not before.is_full)
    if _is_emphatic(before) != _is_emphatic(line) and not before.is_full:
        return True
    if not SENTENCE_END.search(before.text):
        return False
    indented = 0.6 * size < line.left - before.left < 4 * size and len(block.lines) > 1
    short = before.right < max(line.right, block.first.right) - 2 * size
    return (indented or short) and not line.text[0].islower()


def _is_emphatic(line: TextLine) -> bool:
    return all(word.style.bold or word.style.math for word in line.words) or line.text.isupper()
