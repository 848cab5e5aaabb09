"""CSV as it comes out of a spreadsheet: any separator, any case, notes above the header."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TextIO

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, TEXT_LIMIT
from papertide.core.text import title_key

_MOST_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"

Rows = Iterator[tuple[int, dict[str, str] | None]]
"""Each row's line, and its cells by the `title_key` of their columns; None if it has too many."""


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    cells: list[str]
    delimiter: str

    def rows(self, file: TextIO, *, strict: bool) -> Iterator[tuple[int, list[str] | csv.Error]]:
        """The rest of the file, by first line, without blank rows and repeats of the header."""
        # A strict reading keeps leading spaces, unless the header shows that they are padding.
        is_padded = len(self.cells) > 1 and all(cell[:1] == " " for cell in self.cells[1:])
        reader = csv.reader(
            file, delimiter=self.delimiter, strict=strict, skipinitialspace=is_padded or not strict
        )
        names = [cell.strip() for cell in self.cells]
        while True:
            line = self.line + reader.line_num + 1
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                yield line, error
                continue
            # Where files were joined, the first cell may begin with a byte-order mark.
            cells = [cell.strip().lstrip("\ufeff") for cell in row]
            if any(cells) and cells != names:
                yield line, row


def possible_headers(file: TextIO) -> Iterator[Header]:
    """Each line near the top, split in each way. The file stands just below the one yielded."""
    for number in range(1, _MOST_LINES_ABOVE_HEADER + 1):
        line = file.readline(MEGABYTE).replace("\0", "")
        for delimiter in _DELIMITERS:
            yield Header(number, next(csv.reader([line], delimiter=delimiter), []), delimiter)


def read_sheet(text: str, is_header: Callable[[set[str]], bool]) -> Rows | None:
    """None if no line near the top is the header."""
    csv.field_size_limit(TEXT_LIMIT)  # Notes can be longer than the default allows.
    file = io.StringIO(text, newline="")
    for header in possible_headers(file):
        if is_header(set(map(title_key, header.cells))):
            return _rows(header, file)
    return None


def _rows(header: Header, file: TextIO) -> Rows:
    columns = list(map(title_key, header.cells))
    for line, row in header.rows(file, strict=False):
        if isinstance(row, csv.Error):
            raise InputError(f"line {line} is not valid CSV ({row})")
        if "\n" in row[-1] and len(row) < len(columns):
            raise InputError(f"a quotation mark in line {line} is never closed")
        shifted = any(map(str.strip, row[len(columns) :]))
        yield line, None if shifted else dict(zip(columns, row, strict=False))
