"""The byline of a PDF. Its names are set in one type, which tells them from all else in it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from papertide.parsing.byline import AuthorList, names_institution
from papertide.parsing.pdf.blocks import TextLayout
from papertide.parsing.pdf.lines import TextLine
from papertide.parsing.pdf.words import FontStyle

_UNFINISHED_LINE = re.compile(r"-$|[a-z] [A-Z]\.$")
"""A line that ends inside a word, or inside a name."""
_LAST_NAME = re.compile(r"(?:[,;·•&}]|\band)\s*([^,;·•&{}]+)$")
_LONE_WORD = re.compile(r"[^\W\d_][\w’'-]*\s?(?:[,;·•&^*]|and\b|$)")


def first_name_line(lines: Sequence[TextLine], layout: TextLayout) -> TextLine | None:
    """A subtitle may look like a name, but is made of words that the paper uses in lower case."""
    for line in lines:
        trial = AuthorList()
        trial.add_lines([line.marked_text])
        names = (re.findall(r"[^\W\d_]{3,}", one.name.lower()) for one in trial.authors())
        if any(not layout.lower_case.issuperset(name) for name in names):
            return line
    return None


def read_byline(blocks: Sequence[list[TextLine]], layout: TextLayout) -> AuthorList:
    blocks = [[part for line in block for part in _parted(line)] for block in blocks]
    byline, lines = AuthorList(), [line for block in blocks for line in block]
    first = first_name_line(lines, layout)
    named = [line for line in lines if first and _has_type_of(line, first)]
    for block in _by_author(lines, named) or blocks:
        for column in _columns(block):
            rows = _joined(column, first, layout)
            byline.add_lines(
                [text for text, _ in rows],
                nameless={text for text, line in rows if first and not _has_type_of(line, first)},
            )
    return byline


def has_names_like(lines: Sequence[TextLine], first: TextLine | None) -> bool:
    return first is not None and any(_has_type_of(line, first) for line in lines)


def _has_type_of(line: TextLine, first: TextLine) -> bool:
    one, other = _leading_style(line), _leading_style(first)
    return abs(one.size - other.size) < 0.4 and (one.bold, one.italic) == (other.bold, other.italic)


def _leading_style(line: TextLine) -> FontStyle:
    """That of the first capital, since a mark or "and" may go before a name."""
    words = (word for word in line.words if word.text[0].isupper() and not line.is_raised(word))
    return next(words, line.words[0]).style


def _parted(line: TextLine) -> list[TextLine]:
    """A name may be followed by its institution in smaller type."""
    size = _leading_style(line).size
    for place, (before, word) in enumerate(pairwise(line.words), 1):
        is_smaller = all(later.style.size < size - 1 for later in line.words[place:])
        if before.text.endswith(",") and is_smaller and not line.is_raised(word):
            return [
                TextLine(words, line.page) for words in (line.words[:place], line.words[place:])
            ]
    return [line]


def _by_author(lines: list[TextLine], named: list[TextLine]) -> list[list[TextLine]]:
    """If names stand side by side, each with the lines under it, however those were drawn."""
    heights = [round(line.y) for line in named]
    if len(set(heights)) == len(heights) or len(named) == len(lines):
        return []
    blocks = [
        [line] for line in sorted(named, key=lambda line: (line.page, line.y // 3, line.left))
    ]
    for line in sorted((line for line in lines if line not in named), key=lambda line: line.y):
        above = [block for block in blocks if block[0].y < line.y]
        if not above:
            continue
        row = [block for block in above if block[0].y > above[-1][0].y - 3]
        if len(line.cells) > 1 and len(row) > 1:
            return []
        min(row, key=lambda block: abs(_middle(block[0]) - _middle(line))).append(line)
    return blocks


def _middle(line: TextLine) -> float:
    return (line.left + line.right) / 2


def _columns(lines: list[TextLine]) -> list[list[TextLine]]:
    """Authors that are set as a table are read column by column."""
    width = len(lines[0].cells)
    if width == 1 or len(lines) == 1 or any(len(line.cells) != width for line in lines):
        return [lines]
    columns = zip(*(line.cells for line in lines), strict=True)
    return [[TextLine(cell, lines[0].page) for cell in column] for column in columns]


def _joined(
    lines: list[TextLine], first: TextLine | None, layout: TextLayout
) -> list[tuple[str, TextLine]]:
    """Each text with its first line. A name that is broken over two lines is made whole."""
    rows: list[tuple[str, TextLine]] = []
    for line in lines:
        are_names = bool(rows) and all(has_names_like([one], first) for one in (rows[-1][1], line))
        if rows and (
            _UNFINISHED_LINE.search(rows[-1][0]) or (are_names and _is_cut(rows[-1][0], line))
        ):
            rows[-1] = layout.join([rows[-1][0], line.marked_text]), rows[-1][1]
        else:
            rows.append((line.marked_text, line))
    return rows


def _is_cut(text: str, following: TextLine) -> bool:
    """Whether a list of names ends inside one."""
    last = _LAST_NAME.search(text)
    if not last or names_institution(text) or not (parts := last[1].split()):
        return False
    return len(parts) == 1 or parts[-1].islower() or bool(_LONE_WORD.match(following.marked_text))
