"""The cells of a printed table, where its rows and columns leave no doubt about them."""

from collections import Counter
from itertools import pairwise

from papertide.parsing.pdf.lines import TextLine, join_words
from papertide.parsing.pdf.words import Word

_Cell = list[Word]
_Span = tuple[float, float]
_NARROWEST_GUTTER = 0.4
"""Times the type size. A space is a third of it at most."""


def read_cells(lines: list[TextLine]) -> tuple[tuple[str, ...], ...]:
    """Nothing, if a cell spans columns or rows: a value under the wrong header would mislead."""
    rows = _rows(lines)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(widths, key=lambda count: (widths[count], count), default=0)
    if widths[width] < 2:
        return ()
    columns = [
        (min(cell[0].left for cell in cells), max(cell[-1].right for cell in cells))
        for cells in zip(*(row for row in rows if len(row) == width), strict=True)
    ]
    if any(left[1] >= right[0] for left, right in pairwise(columns)):
        return ()
    head, *body = grid = [_under(row, columns) for row in rows]
    is_plain = all(grid) and all(head[1:]) and all(row[0] for row in body)
    return tuple(map(tuple, _unwrapped(grid))) if is_plain else ()


def _unwrapped(grid: list[list[str]]) -> list[list[str]]:
    """A long name in the first column goes on in the next line."""
    rows = grid[:2]
    for row in grid[2:]:
        if row[0][0].islower() and not any(row[1:]) and not rows[-1][0][:1].islower():
            rows[-1][0] += f" {row[0]}"
        else:
            rows.append(row)
    return rows


def _rows(lines: list[TextLine]) -> list[list[_Cell]]:
    rows: list[TextLine] = []
    for line in sorted(lines, key=lambda line: line.y):
        words = line.words
        if rows and line.y - rows[-1].y < 0.4 * line.size:
            words = [*rows.pop().words, *words]
        rows.append(TextLine(sorted(words, key=lambda word: word.left), line.page))
    return [row.split_at_gaps(_NARROWEST_GUTTER * row.size) for row in rows]


def _under(row: list[_Cell], columns: list[_Span]) -> list[str]:
    """The row's text for each column. Empty unless each cell has just one column, to itself."""
    texts = [""] * len(columns)
    for cell in row:
        left, right = cell[0].left, cell[-1].right
        places = [at for at, (start, end) in enumerate(columns) if left < end and start < right]
        if len(row) == 1 and (len(places) > 1 or places == [0]):  # It names the rows below it.
            places = [0]
        if len(places) != 1 or texts[places[0]]:
            return []
        texts[places[0]] = join_words(cell)
    return texts
