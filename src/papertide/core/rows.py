"""Rows from a user's JSON or CSV file."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, TextIO

from papertide.core.archives import Member
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, TEXT_LIMIT
from papertide.core.markup import DECODER, parse_json
from papertide.core.text import title_key

DOCUMENT_LIMIT = 20 * MEGABYTE
"""A larger file must be JSON lines in UTF-8, and is streamed."""

_EXCERPT = 20
_GAP = re.compile(r"[\s,]*")


def whole_or_lines(member: Member, limit: int) -> bytes | Iterator[bytes]:
    """Up to the limit, all the bytes, so that their encoding can be told. Past it, the lines."""
    opening = member.opening(limit)
    if len(opening) <= limit:
        return opening
    if not opening.lstrip().partition(b"\n")[0].rstrip().endswith(b"}"):
        raise InputError(f"beyond {limit // MEGABYTE} MB, only JSON lines in UTF-8 are read")
    return chain(io.BytesIO(opening), member.lines())


def parse_document(text: str) -> Any:
    """None for JSON lines, which are best parsed one by one: a bad line then costs only itself.

    Indented objects that follow each other, as `jq` writes them, become a list.
    """
    if not (first_line := text.lstrip().partition("\n")[0].strip()):
        raise InputError("it is empty")
    try:
        return parse_quoting(text)
    except InputError:
        if first_line == "{" and (values := _one_after_another(text)):
            return values
        if first_line == "{" or (first_line[0] == "[" and first_line[-1] != "]"):
            raise
        return None


def parse_quoting(text: str | bytes) -> Any:
    """A fault is shown with the text around it. Not for a service's reply, which may be secret."""
    try:
        return parse_json(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except InputError as error:
        if isinstance(error.__cause__, json.JSONDecodeError):
            raise InputError(f"it is not valid JSON {place_of(error.__cause__)}") from error
        raise


def place_of(error: json.JSONDecodeError) -> str:
    line = f"in line {error.lineno}, " if "\n" in error.doc.rstrip() else ""
    near = " ".join(error.doc[max(error.pos - _EXCERPT, 0) : error.pos + _EXCERPT].split())
    return f"{line}near {near!r} ({error.msg.removesuffix(' at')})"


def _one_after_another(text: str) -> list[Any] | None:
    values, end = [], 0
    try:
        while (gap := _GAP.match(text, end)) and gap.end() < len(text):
            value, end = DECODER.raw_decode(text, gap.end())
            values.append(value)
    except (ValueError, RecursionError):
        return None
    return values


_MOST_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"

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


def possible_headers(file: TextIO) -> Iterator[CsvHeader]:
    """Each line near the top, split in each way. The file stands just below the one yielded."""
    for number in range(1, _MOST_LINES_ABOVE_HEADER + 1):
        line = file.readline(MEGABYTE).replace("\0", "")
        for delimiter in _DELIMITERS:
            yield CsvHeader(number, next(csv.reader([line], delimiter=delimiter), []), delimiter)


def read_csv(text: str, is_header: Callable[[set[str]], bool]) -> CsvRows | None:
    """None if no line near the top is the header."""
    csv.field_size_limit(TEXT_LIMIT)  # Notes can be longer than the default allows.
    file = io.StringIO(text, newline="")
    for header in possible_headers(file):
        if is_header(set(map(title_key, header.cells))):
            return _rows(header, file)
    return None


def _rows(header: CsvHeader, file: TextIO) -> CsvRows:
    columns = list(map(title_key, header.cells))
    for line, row in header.rows(file, strict=False):
        if isinstance(row, csv.Error):
            raise InputError(f"line {line} is not valid CSV ({row})")
        if "\n" in row[-1] and len(row) < len(columns):
            raise InputError(f"a quotation mark in line {line} is never closed")
        shifted = any(map(str.strip, row[len(columns) :]))
        yield line, None if shifted else dict(zip(columns, row, strict=False))
