"""Rows in CSV, JSON and Parquet files, a few at a time."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import ijson

from papertide.errors import InputError, needs_extra
from papertide.files import MEGABYTE, decode, file_errors
from papertide.graph.interchange.layout import Cell, Layout
from papertide.records.text import counted

ANY_ENCODING_LIMIT = 8 * MEGABYTE
"""A larger file is streamed, and must be in UTF-8."""
CELL_LIMIT = 64 * MEGABYTE
_LINES_BEFORE_THE_HEADER = 20
_PARQUET_ROWS = 2_000
# A spreadsheet runs a cell that starts so. Counting the apostrophes makes the guard reversible.
_FORMULA = re.compile(r"'*[ \n]*[=+\-@\t\r]")

Row = Mapping[str, Any] | str
"""Cells by column, or why a row cannot be read."""
Rows = Iterable[Sequence[Cell]]


def read_csv(path: Path, layout: Layout) -> Iterator[tuple[str, Row]]:
    csv.field_size_limit(CELL_LIMIT)
    with _text(path) as file:
        skipped, header, delimiter = _find_header(file, path, layout)
        reader = csv.reader(file, delimiter=delimiter, strict=True)
        while True:
            place = f"line {skipped + reader.line_num + 1}"
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                yield place, f"it is not valid CSV ({error})"
                continue
            if not any(map(str.strip, row)):
                continue
            if len(row) < len(header) or any(row[len(header) :]):
                yield place, f"it has {counted(len(row), 'cell')}, and the header {len(header)}"
            else:
                yield place, dict(zip(header, map(_unguarded, row), strict=False))


def read_json(path: Path, layout: Layout) -> Iterator[tuple[str, Row]]:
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
                if line.strip():
                    yield f"line {number}", _object(json.loads(line, parse_float=Decimal))
            except (ValueError, RecursionError) as error:
                if not opening.lstrip().partition("\n")[0].rstrip().endswith("}"):
                    raise InputError(f"{path} is no JSON array, and not JSON lines.") from error
                yield f"line {number}", "it is not valid JSON"


def read_parquet(path: Path, layout: Layout) -> Iterator[tuple[str, Row]]:
    with needs_extra("parquet", "Parquet"):
        from pyarrow import ArrowException, parquet
    try:
        with file_errors(path), parquet.ParquetFile(path, buffer_size=MEGABYTE) as file:
            batches = (
                batch
                for group in range(file.num_row_groups)
                for batch in file.iter_batches(_PARQUET_ROWS, [group], use_threads=False)
            )
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            yield from ((f"row {number}", _object(row)) for number, row in enumerate(rows, 1))
    except ArrowException as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error


def write_csv(file: TextIO, layout: Layout, rows: Rows) -> None:
    guarded = ([spreadsheet_safe(cell) for cell in row] for row in rows)
    write_raw_csv(file, layout, guarded)


def write_raw_csv(file: TextIO, layout: Layout, rows: Rows) -> None:
    csv.writer(file).writerows(chain([[column.name for column in layout.columns]], rows))


def write_json(file: TextIO, layout: Layout, rows: Rows) -> None:
    names = [column.name for column in layout.columns]
    encode = json.JSONEncoder(ensure_ascii=False).encode
    file.write("[")
    for number, row in enumerate(rows):
        file.write((",\n" if number else "\n") + encode(dict(zip(names, row, strict=True))))
    file.write("\n]\n")


def write_parquet(file: TextIO, layout: Layout, rows: Rows) -> None:
    with needs_extra("parquet", "Parquet"):
        import pyarrow
        from pyarrow import parquet
    types = {str: "string", int: "int64", float: "float64", bool: "bool"}
    schema = pyarrow.schema([(column.name, types[column.type]) for column in layout.columns])
    remaining = iter(rows)
    with parquet.ParquetWriter(file.buffer, schema, compression="zstd") as writer:
        while batch := list(islice(remaining, _PARQUET_ROWS)):
            writer.write_table(pyarrow.table(list(zip(*batch, strict=True)), schema=schema))


@dataclass(frozen=True, slots=True)
class Format:
    suffixes: tuple[str, ...]
    read: Callable[[Path, Layout], Iterator[tuple[str, Row]]]
    write: Callable[[TextIO, Layout, Rows], None]


FORMATS = {
    "csv": Format((".csv", ".tsv"), read_csv, write_csv),
    "raw-csv": Format((".csv",), read_csv, write_raw_csv),
    "json": Format((".json", ".jsonl", ".ndjson"), read_json, write_json),
    "parquet": Format((".parquet",), read_parquet, write_parquet),
}


def format_of_file(path: Path) -> Format | None:
    name = path.name.lower().removesuffix(".gz")
    return next((each for each in FORMATS.values() if name.endswith(each.suffixes)), None)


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
                yield io.StringIO(decode(opening, str(path), keep_line_ends=True), newline="")
            else:
                file.seek(0)
                yield io.TextIOWrapper(file, "utf-8-sig", newline="")
    except (EOFError, zlib.error) as error:
        raise InputError(f"{path} is cut short or damaged.") from error
    except UnicodeDecodeError as error:
        limit = ANY_ENCODING_LIMIT // MEGABYTE
        raise InputError(f"{path} is not in UTF-8, as a file over {limit} MB must be.") from error


def _find_header(file: TextIO, path: Path, layout: Layout) -> tuple[int, list[str], str]:
    """The first line that names the required columns: its number, cells and delimiter."""
    required = {column.name for column in layout.columns if column.required}
    lacking = required
    for number in range(1, _LINES_BEFORE_THE_HEADER + 1):
        line = file.readline(MEGABYTE).replace("\0", "")
        for delimiter in ",;\t|":
            header = [_column(name) for name in next(csv.reader([line], delimiter=delimiter), [])]
            if required <= set(header):
                return number, _without_repeats(header, path), delimiter
            lacking = min(lacking, required - set(header), key=len)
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

    def read(self, size: int) -> bytes:
        return self._file.read(size // 4).encode()


def _array(file: TextIO, path: Path) -> Iterator[tuple[str, Row]]:
    number = 0
    try:
        for number, value in enumerate(ijson.items(_Utf8(file), "item"), 1):
            yield f"row {number}", _object(value)
    except ijson.JSONError as error:
        cause = str(error).partition("\n")[0].strip(" .")
        raise InputError(f"{path} is not valid JSON after row {number}: {cause}.") from error


def _object(value: object) -> Row:
    if not isinstance(value, dict):
        return "it is not a JSON object"
    return {_column(name): cell for name, cell in value.items()}


@lru_cache
def _column(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def spreadsheet_safe(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
