"""The formats of a table's file, and reading rows from them a few at a time."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import ijson

from papertide.core.errors import InputError, needs_extra
from papertide.core.files import MEGABYTE, file_errors, open_text
from papertide.core.rows import CsvHeader, place_of, possible_headers
from papertide.core.text import counted
from papertide.graph.exchange.layout import TableLayout
from papertide.graph.exchange.writers import (
    PARQUET_ROWS,
    Rows,
    unguarded,
    write_csv,
    write_json,
    write_parquet,
    write_raw_csv,
)

ANY_ENCODING_LIMIT = 8 * MEGABYTE
"""A larger file is streamed, and must be in UTF-8."""
CELL_LIMIT = 64 * MEGABYTE
_TOTALS = re.compile(r"\s*(?:(?:grand )?totals?|sum):?\s*", re.IGNORECASE)

Row = Mapping[str, Any] | str
"""Cells by column, or why a row cannot be read."""


def read_csv(path: Path, layout: TableLayout) -> Iterator[tuple[str, Row]]:
    csv.field_size_limit(CELL_LIMIT)
    with _text(path) as file:
        header, names = _find_header(file, path, layout)
        for line, row in header.rows(file, strict=True):
            place = f"line {line}"
            if isinstance(row, csv.Error):
                yield place, f"it is not valid CSV ({row})"
            elif len(row) < len(names) or any(row[len(names) :]):
                yield place, f"it has {counted(len(row), 'cell')}, and the header {len(names)}"
            elif _TOTALS.fullmatch(row[0]) and not any(map(str.isalpha, "".join(row[1:]))):
                yield place, "it is a row of totals"
            else:
                yield place, dict(zip(names, map(unguarded, row), strict=False))


def read_json(path: Path, layout: TableLayout) -> Iterator[tuple[str, Row]]:
    return json_rows(path)


def json_rows(path: Path) -> Iterator[tuple[str, Row]]:
    """An array of objects, or one object on each line."""
    with _text(path) as file:
        opening = file.read(1024)
        file.seek(0)
        if opening.lstrip().startswith("["):
            yield from _array(file, path)
            return
        for number, line in enumerate(file, 1):
            try:
                if line := line.strip().lstrip("\ufeff"):
                    yield f"line {number}", _object(json.loads(line, parse_float=Decimal))
            except (ValueError, RecursionError) as error:
                first_line = opening.lstrip().partition("\n")[0].rstrip()
                if first_line == "{" or not first_line.startswith("{"):
                    cause = f"is no JSON array, and not JSON lines: it begins {first_line!r:.40}"
                    raise InputError(f"{path} {cause}.") from error
                near = place_of(error) if isinstance(error, json.JSONDecodeError) else ""
                yield f"line {number}", f"it is not valid JSON {near}".strip()


def read_parquet(path: Path, layout: TableLayout) -> Iterator[tuple[str, Row]]:
    with needs_extra("parquet", "Parquet"):
        from pyarrow import ArrowException, parquet
    try:
        # Opened here, since Arrow takes only names that are valid UTF-8.
        with file_errors(path), path.open("rb") as raw:
            file = parquet.ParquetFile(raw, buffer_size=MEGABYTE)
            batches = (
                batch
                for group in range(file.num_row_groups)
                for batch in file.iter_batches(PARQUET_ROWS, [group], use_threads=False)
            )
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            yield from ((f"row {number}", _object(row)) for number, row in enumerate(rows, 1))
    except ArrowException as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error


@dataclass(frozen=True, slots=True)
class Format:
    suffixes: tuple[str, ...]
    read: Callable[[Path, TableLayout], Iterator[tuple[str, Row]]]
    write: Callable[[TextIO, TableLayout, Rows], None]


FORMATS = {
    "csv": Format((".csv", ".tsv"), read_csv, write_csv),
    "raw-csv": Format((".csv",), read_csv, write_raw_csv),
    "json": Format((".json", ".jsonl", ".ndjson"), read_json, write_json),
    "parquet": Format((".parquet",), read_parquet, write_parquet),
}


def format_of_file(path: Path) -> Format | None:
    name = path.name.lower().removesuffix(".gz")
    return next((each for each in FORMATS.values() if name.endswith(each.suffixes)), None)


class _TooLongError(Exception):
    """Met before the row's end, so that an endless one is never held in memory."""


class _LimitedLines(io.TextIOWrapper):
    def __next__(self) -> str:  # type: ignore[override]
        if not (line := self.readline(CELL_LIMIT + 1)):
            raise StopIteration
        if len(line) > CELL_LIMIT:
            raise _TooLongError
        return line


@contextmanager
def _text(path: Path) -> Iterator[TextIO]:
    try:
        with file_errors(path), ExitStack() as stack:
            raw = stack.enter_context(path.open("rb"))
            is_packed = raw.peek(2).startswith(b"\x1f\x8b")
            file = stack.enter_context(gzip.GzipFile(fileobj=raw)) if is_packed else raw
            opening = file.read(ANY_ENCODING_LIMIT + 1)
            if not opening.strip():
                raise InputError(f"{path} is empty.")
            if len(opening) <= ANY_ENCODING_LIMIT:
                yield open_text(io.BytesIO(opening), opening, str(path), newline="")
            else:
                file.seek(0)
                yield _LimitedLines(file, "utf-8-sig", newline="")
    except _TooLongError as error:
        limit = CELL_LIMIT // MEGABYTE
        raise InputError(f"{path} has a row longer than the limit of {limit} MB.") from error
    except (EOFError, zlib.error) as error:
        raise InputError(f"{path} is cut short or damaged.") from error
    except UnicodeDecodeError as error:
        limit = ANY_ENCODING_LIMIT // MEGABYTE
        raise InputError(f"{path} is not in UTF-8, as a file over {limit} MB must be.") from error


def _find_header(file: TextIO, path: Path, layout: TableLayout) -> tuple[CsvHeader, list[str]]:
    """The first line that names the required columns, and all its names in our spelling."""
    required = {column.name for column in layout.columns if column.required}
    lacking = required
    for header in possible_headers(file):
        names = list(map(_column, header.cells))
        if required <= set(names):
            return header, _without_repeats(names, path)
        lacking = min(lacking, required - set(names), key=len)
    raise InputError(f"{path} lacks {layout.name}'s column {', '.join(sorted(lacking))}.")


def _without_repeats(header: list[str], path: Path) -> list[str]:
    while not header[-1]:
        header.pop()
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{path} has two columns called {repeated[0]}.")
    return header


class _Utf8:
    """The parser of large JSON wants bytes."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.since_last_row = 0

    def read(self, size: int) -> bytes:
        if self.since_last_row > CELL_LIMIT:
            raise _TooLongError
        # The parser scans an unfinished string anew for each piece, so the pieces grow with it.
        text = self._file.read(size and max(size // 4, self.since_last_row))
        self.since_last_row += len(text)
        return text.encode()


def _array(file: TextIO, path: Path) -> Iterator[tuple[str, Row]]:
    number, source = 0, _Utf8(file)
    try:
        for number, value in enumerate(ijson.items(source, "item"), 1):
            source.since_last_row = 0
            yield f"row {number}", _object(value)
    except ijson.JSONError as error:
        cause, near, *_ = (" ".join(line.split()) for line in f"{error}\n".split("\n"))
        cause = cause.rstrip(".") + f", near {near!r}" * bool(near)
        raise InputError(f"{path} is not valid JSON after row {number}: {cause}.") from error


def _object(value: object) -> Row:
    if not isinstance(value, dict):
        return "it is not a JSON object"
    return {_column(name): cell for name, cell in value.items()}


@lru_cache
def _column(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").strip(' "').split())
