"""CSV as it comes out of a spreadsheet: any separator, any case, notes above the header."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice

from papertide.errors import InputError
from papertide.files import TEXT_LIMIT
from papertide.records.text import title_key

_MOST_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"

Rows = Iterator[tuple[int, dict[str, str] | None]]
"""Each row's line, and its cells by the `title_key` of their columns; None if it has too many."""


def read_sheet(text: str, is_header: Callable[[set[str]], bool]) -> Rows | None:
    """None if no line near the top is the header."""
    for skipped, line in enumerate(text[:100_000].split("\n")[:_MOST_LINES_ABOVE_HEADER]):
        for delimiter in _DELIMITERS:
            if is_header(set(map(title_key, line.split(delimiter)))):
                return _rows(text, skipped, delimiter)
    return None


def _rows(text: str, skipped: int, delimiter: str) -> Rows:
    csv.field_size_limit(TEXT_LIMIT)  # Notes can be longer than the default allows.
    lines = islice(io.StringIO(text), skipped, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        columns = list(map(title_key, next(rows)))
        for row in rows:
            if any(map(str.strip, row)) and list(map(title_key, row[:5])) != columns[:5]:
                shifted = any(map(str.strip, row[len(columns) :]))
                cells = None if shifted else dict(zip(columns, row, strict=False))
                yield skipped + rows.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {skipped + rows.line_num} is not valid CSV ({error})") from error
