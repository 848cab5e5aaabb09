"""Tell headings from other blocks, by number, type, name and the PDF's bookmarks."""

import re
from dataclasses import dataclass
from itertools import takewhile

from papertide.core.text import title_key
from papertide.parsing.pdf.blocks import TextBlock, TextLayout, is_caption
from papertide.parsing.pdf.lines import TextLine, join_words

_NUMBER = re.compile(
    r"(?:(?P<word>Appendix|APPENDIX|Chapter|CHAPTER)\s|§\s?)?"
    r"(?P<number>(?:\d{1,2}|[IVX]{2,5}|[A-Z])(?:\.\d{1,2}){0,3})(?P<stop>[.:)]?)(?:\s+|$)"
)
_USUAL = re.compile(
    r"(?i)(?:abstract|introduction|background|related work|methods?|materials and methods|results"
    r"|discussion|conclusions?|summary|limitations|acknowledge?ments?|references|bibliography"
    r"|literature cited|appendix|appendices|supplementa\w+ \w+|contents)[.:]?"
)
_STATEMENT = re.compile(
    r"(?i)(?:theorem|lemma|proposition|corollary|definition|remark|example|algorithm|proof"
    r"|assumption|step|listing)\b(?: \w?[\d.]+|\.)"
)
_RUN_IN_END = re.compile(r"\.?\s?[—–]\s?|[.:]\s")
_MOST_WORDS = 20
_UNNUMBERED_MINOR = 4


@dataclass
class Heading:
    title: str
    number: str
    rank: int
    rest: str = ""
    """The text that follows on the same line."""


class HeadingReader:
    """Asked about each block in reading order, since a heading is judged by earlier ones."""

    def __init__(self, layout: TextLayout, bookmarks: list[str]) -> None:
        self._layout = layout
        self._bookmarks = {title_key(_NUMBER.sub("", title, count=1)) for title in bookmarks}
        self._bookmarks |= set(map(title_key, bookmarks))
        self._ranks: dict[tuple[object, ...], int] = {}
        self._roman = self._numbered = False

    def read(self, block: TextBlock) -> Heading | None:
        first = block.first
        has_words = first.plain_words or _NUMBER.fullmatch(first.text)
        if not has_words or is_caption(first) or _STATEMENT.match(first.text):
            return None
        text = self._layout.text(block.lines)
        match = _NUMBER.match(text)
        if match and match["number"].isalpha() and not (match["stop"] or match["word"]):
            match = match if self._has_number_gap(first) else None
        if match and len(block.lines) <= 3 and len(first.cells) <= 2:
            heading = self._numbered_heading(block, match)
        else:
            heading = self._plain_heading(block, text)
        return heading or self._run_in_heading(first, text, match)

    def _numbered_heading(self, block: TextBlock, match: re.Match[str]) -> Heading | None:
        title = match.string[match.end() :]
        if not title and match["word"]:
            title = match.string
        line = block.first
        bookmarked = title_key(title) in self._bookmarks
        styled = all(self._stands_out(line, italic=True) for line in block.lines)
        listed = len(line.cells) > 1 and join_words(line.cells[-1]).isdecimal()
        if listed or not _could_be_title(title) or not (bookmarked or styled):
            return None
        if line.size < 0.75 * self._layout.body.size:
            return None
        heading = Heading(title.rstrip(".:"), match["number"], self._rank(match))
        self._ranks.setdefault(_appearance(line), heading.rank)
        self._numbered = True
        return heading

    def _plain_heading(self, block: TextBlock, text: str) -> Heading | None:
        line = block.first
        if len(block.lines) > 2 or len(line.cells) > 1 or not _could_be_title(text):
            return None
        known = self._ranks.get(_appearance(line))
        stands_out = all(self._stands_out(line, italic=False) for line in block.lines)
        if _USUAL.fullmatch(text) and (stands_out or not text.endswith(".")):
            self._ranks.setdefault(_appearance(line), 1)
            return Heading(text.rstrip(".:"), "", 1)
        if title_key(text) in self._bookmarks and (stands_out or line.style.italic):
            return Heading(text.rstrip(".:"), "", known or 2)
        small = self._layout.is_smaller(line)
        if small or not stands_out or text.endswith((".", ":")) or text.islower():
            return None
        larger = self._layout.is_larger(line)
        if known and (larger or not self._numbered):
            return Heading(text, "", known)
        if line.style.bold and abs(line.indent) < line.size:
            return Heading(text, "", 1 if larger else _UNNUMBERED_MINOR)
        return None

    def _run_in_heading(
        self, line: TextLine, text: str, match: re.Match[str] | None
    ) -> Heading | None:
        """Such as "2.1. Notation. Let ..." in mathematics, or "Summary.—We ..." in letters."""
        start = match.end() if match else 0
        end = _RUN_IN_END.search(text, start, start + 120)
        words = line.words[1:] if match else line.words
        if end is None or not words or not _could_be_title(title := text[start : end.start()]):
            return None
        lead = takewhile(
            lambda word: word.style.bold or word.style.italic or word.style.math, words
        )
        styled = sum(len(word.text) for word in lead) >= min(len(title.replace(" ", "")), 40)
        if match and styled and "." in match["number"]:
            return Heading(title, match["number"], self._rank(match), text[end.end() :])
        if not match and styled and not self._numbered and "—" in end[0]:
            return Heading(title, "", 1, text[end.end() :])
        return None

    def _rank(self, match: re.Match[str]) -> int:
        """Under Roman numerals, letters are the second rank and digits the third."""
        number = match["number"]
        if match["word"]:
            return 1
        if re.fullmatch(r"[IVX]+", number) and (self._roman or not self._numbered):
            self._roman = True
            return 1
        if self._roman and "." not in number:
            return 2 if number.isalpha() else 3
        return number.count(".") + 1

    def _stands_out(self, line: TextLine, italic: bool) -> bool:
        words = (word for word in line.words if any(map(str.isalpha, word.text)))
        styles = (word.style for word in words if not word.style.math)
        marked = [style.bold or style.small_caps or (italic and style.italic) for style in styles]
        larger = line.size > self._layout.body.size + 0.9
        capitals = line.text.isupper() and line.plain_words > 0
        return larger or capitals or (bool(marked) and sum(marked) >= 0.8 * len(marked))

    @staticmethod
    def _has_number_gap(line: TextLine) -> bool:
        """The "A" of an appendix is followed by more than the space after the word "A"."""
        first, *others = line.words
        return bool(others) and (others[0].left - first.right > 0.5 * line.size)


def _could_be_title(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    plausible = len(text.split()) <= _MOST_WORDS and letters > max(2, len(text) / 2)
    return plausible and not re.match(r"[a-z]+ ", text) and not text.endswith((",", ";"))


def _appearance(line: TextLine) -> tuple[object, ...]:
    return round(line.size), line.style.bold, line.style.italic, line.text.isupper()
