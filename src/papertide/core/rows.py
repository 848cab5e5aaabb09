"""Rows from a user's JSON or CSV file, each with its place, so that a fault can be named."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, InputFile
from papertide.core.formats import JsonNumber, parse_json
from papertide.core.text import counted, tidy, title_key

ROW_LIMIT = 64 * MEGABYTE
MOST_FAULTS_IN_A_ROW = 10_000
_MOST_FAULTS_NAMED = 100
_MOST_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"
_EXCERPT = 20
_PIECE = 8192

# Where files were joined, the byte-order mark of the second stands between two rows.
_BETWEEN_ROWS = " \t\n\ufeff"
_GAP = re.compile(f"[{_BETWEEN_ROWS},]*")
_SCANNER = json.JSONDecoder()
# A spreadsheet runs a cell that starts so. Counting the apostrophes makes the guard reversible.
_FORMULA = re.compile(r"'*[ \n]*[=+\-@\t\r]")


def read_rows(file: InputFile) -> Iterator[tuple[str, str]]:
    """Each row's place, such as "line 3", and its JSON. The file is streamed.

    It may hold one row on each line, a list of rows, or indented rows one after another. Rows
    stay unparsed, so that a bad line costs only itself. If the rest of the file cannot be read,
    an `InputError` gives the cause, without the file's name.
    """
    if file.is_empty:
        raise InputError("it is empty")
    if _is_json_lines(file.opening):
        for number, line in enumerate(_limited_lines(file.text()), 1):
            if row := line.strip().strip(_BETWEEN_ROWS):
                yield f"line {number}", row
    else:
        for number, row in enumerate(_JsonSplitter(file.text()), 1):
            yield f"entry {number}", row


def parse_user_json(text: str, parse_float: Callable[[str], object] = JsonNumber) -> Any:
    """Parse a user's JSON, showing the text around a fault. A service's reply may be secret."""
    try:
        return parse_json(text, parse_float)
    except InputError as error:
        if isinstance(error.__cause__, json.JSONDecodeError):
            raise _invalid_json(error.__cause__) from error
        raise


class LenientRows:
    """The parsed rows of a file whose bad rows are left out, and named in `problems`.

    The caller answers each row with `accept` or `refuse`.
    """

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._breaks: list[str] = []
        self._named: list[str] = []
        self._giving_up: list[str] = []
        self._faults = self._faults_in_a_row = 0

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        try:
            for place, text in read_rows(self._file):
                if self._faults_in_a_row >= MOST_FAULTS_IN_A_ROW:
                    cause = f"the {MOST_FAULTS_IN_A_ROW:,} rows before it are all bad"
                    self._giving_up.append(f"{place}: {cause}, so reading stopped")
                    return
                try:
                    yield place, parse_user_json(text)
                except InputError as error:
                    self.refuse(place, str(error))
        except InputError as error:
            self._breaks.append(str(error).rstrip("."))

    def accept(self) -> None:
        self._faults_in_a_row = 0

    def refuse(self, place: str, cause: str) -> None:
        self._faults += 1
        self._faults_in_a_row += 1
        if len(self._named) < _MOST_FAULTS_NAMED:
            self._named.append(f"{place}: {cause.rstrip('.')}")

    @property
    def first_fault(self) -> str:
        """What best explains a file that gave nothing. Empty if nothing was wrong."""
        return next(iter(self._breaks + self._named), "")

    @property
    def problems(self) -> list[str]:
        name = self._file.name
        faults = self._named + self._giving_up
        if unnamed := self._faults - len(self._named):
            faults.append(f"{counted(unnamed, 'more fault')} not named here")
        breaks = [f"{name}: {cause}, so reading stopped." for cause in self._breaks]
        return breaks + [f"{name}, {fault}." for fault in faults]


def _is_json_lines(opening: str) -> bool:
    """Whether each line is a row. If not, the file is one list, or its rows span lines."""
    opening = opening.strip()
    first_line, has_more_lines, _ = opening.partition("\n")
    first_line = first_line.rstrip()
    if first_line == "{":
        return False
    if first_line.startswith("[") and not (first_line.endswith("]") and has_more_lines):
        return False
    try:
        _, end = _SCANNER.raw_decode(opening)
    except (ValueError, RecursionError):
        return True  # The first line is a bad row.
    return end <= len(first_line)


def _limited_lines(file: TextIO) -> Iterator[str]:
    """The limit is met before a line's end, so that an endless one is never held in memory."""
    while line := file.readline(ROW_LIMIT + 1):
        if len(line) > ROW_LIMIT:
            raise _too_long()
        yield line


class _JsonSplitter:
    """Cuts a stream of JSON values, or of lists of them, into the text of each value."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._position = 0
        self._lines_dropped = 0

    def __iter__(self) -> Iterator[str]:
        in_list = False
        while (character := self._skip_gap()) or in_list:
            if character == ("]" if in_list else "["):
                in_list = not in_list
                self._position += 1
            else:
                yield self._next_value()

    def _skip_gap(self) -> str:
        """Move to the next character that means something, and return it. Empty at the end."""
        while True:
            if gap := _GAP.match(self._text, self._position):
                self._position = gap.end()
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def _next_value(self) -> str:
        while True:
            try:
                _, end = _SCANNER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                may_be_unfinished = (
                    "Unterminated" in error.msg or "\n" not in error.doc[error.pos :]
                )
                lines_above = self._lines_dropped
                if not (may_be_unfinished and self._read_more()):
                    raise _invalid_json(error, lines_above) from error
            except RecursionError as error:
                raise InputError("it is nested too deeply") from error
            except ValueError as error:
                raise InputError(f"it is not valid JSON ({error})") from error
            else:
                start, self._position = self._position, end
                return self._text[start:end]

    def _read_more(self) -> bool:
        unread = self._text[self._position :]
        if len(unread) > ROW_LIMIT:
            raise _too_long()
        # An unfinished value is scanned anew after each piece, so the pieces grow with it.
        if piece := self._file.read(max(len(unread), _PIECE)):
            self._lines_dropped += self._text.count("\n", 0, self._position)
            self._text, self._position = unread + piece, 0
        return bool(piece)


def _invalid_json(error: json.JSONDecodeError, lines_above: int = 0) -> InputError:
    has_lines = lines_above or "\n" in error.doc.rstrip()
    line = f"in line {lines_above + error.lineno}, " if has_lines else ""
    near = " ".join(error.doc[max(error.pos - _EXCERPT, 0) : error.pos + _EXCERPT].split())
    cause = error.msg.removesuffix(" at")
    return InputError(f"it is not valid JSON {line}near {near!r} ({cause})")


def _too_long() -> InputError:
    return InputError(f"it has a row longer than the limit of {ROW_LIMIT // MEGABYTE} MB")


# CSV is read as it comes out of a spreadsheet: any separator, any case, notes above the header.

CsvRows = Iterator[tuple[int, dict[str, str] | None]]
"""Each row's line, and its cells by the `title_key` of their columns; None if it has too many."""


@dataclass(frozen=True, slots=True)
class CsvHeader:
    line: int
    cells: list[str]
    delimiter: str

    def rows(self, file: TextIO, *, strict: bool) -> Iterator[tuple[int, list[str] | csv.Error]]:
        """The rest of the file, by first line, without blank rows and repeats of the header."""
        # A strict reading keeps leading spaces, unless the header shows that they are padding.
        is_padded = len(self.cells) > 1 and all(cell[:1] == " " for cell in self.cells[1:])
        reader = csv.reader(
            _limited_lines(file),
            delimiter=self.delimiter,
            strict=strict,
            skipinitialspace=is_padded or not strict,
        )
        while True:
            line = self.line + reader.line_num + 1
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                yield line, error
                continue
            if any(map(tidy, row)) and not self._is_repeated_by(row):
                yield line, row

    def _is_repeated_by(self, row: list[str]) -> bool:
        return len(row) == len(self.cells) and all(
            tidy(cell) == tidy(name) for cell, name in zip(row, self.cells, strict=True)
        )


def read_csv(text: str, is_header: Callable[[set[str]], bool]) -> CsvRows | None:
    """The rows below the header. None if no line near the top is the header."""
    file = io.StringIO(text, newline="")
    for header in possible_headers(file):
        if is_header(set(map(title_key, header.cells))):
            return _cells_by_column(header, file)
    return None


def possible_headers(file: TextIO) -> Iterator[CsvHeader]:
    """Each line near the top, split in each way. The file stands just below the one yielded."""
    csv.field_size_limit(ROW_LIMIT)  # Notes can be longer than the default allows.
    for number in range(1, _MOST_LINES_ABOVE_HEADER + 1):
        line = file.readline(MEGABYTE)
        for delimiter in _DELIMITERS:
            yield CsvHeader(number, next(csv.reader([line], delimiter=delimiter), []), delimiter)


def _cells_by_column(header: CsvHeader, file: TextIO) -> CsvRows:
    columns = list(map(title_key, header.cells))
    for line, row in header.rows(file, strict=False):
        if isinstance(row, csv.Error):
            raise InputError(f"line {line} is not valid CSV ({row})")
        if "\n" in row[-1] and len(row) < len(columns):
            raise InputError(f"a quotation mark in line {line} is never closed")
        is_shifted = any(map(str.strip, row[len(columns) :]))
        yield line, None if is_shifted else dict(zip(columns, row, strict=False))


def spreadsheet_safe(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def without_spreadsheet_guard(cell: str) -> str:
    """The cell as it was before `spreadsheet_safe`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
