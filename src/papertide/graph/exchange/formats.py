"""The formats of a table's file, and reading rows from them a few at a time."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from papertide.core.archives import InputFile, open_input
from papertide.core.errors import InputError, needs_extra
from papertide.core.files import MEGABYTE, file_errors
from papertide.core.rows import CsvHeader, parse_user_json, possible_headers, read_rows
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

_TOTALS = re.compile(r"\s*(?:(?:grand )?totals?|sum):?\s*", re.IGNORECASE)

Row = Mapping[str, Any] | str
"""Cells by column, or why a row cannot be read."""


def read_csv(path: Path, layout: TableLayout) -> Iterator[tuple[str, Row]]:
    with _opened(path) as file:
        text = file.text(newline="")
        header, names = _find_header(text, layout)
        for line, row in header.rows(text, strict=True):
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
    """The objects in a JSON file. Numbers with a point become decimals, to lose no digit."""
    with _opened(path) as file:
        opening = file.opening[:1024].lstrip()
        for place, text in read_rows(file):
            try:
                yield place, _object(parse_user_json(text, Decimal))
            except InputError as error:
                if not opening.startswith(("{", "[")):
                    first_line = opening.partition("\n")[0].rstrip()
                    cause = f"it is no JSON array, and not JSON lines: it begins {first_line!r:.40}"
                    raise InputError(cause) from error
                yield place, str(error)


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


@contextmanager
def _opened(path: Path) -> Iterator[InputFile]:
    """The file, whose name is put before any fault that ends the reading."""
    with open_input(path) as file:
        if file.is_empty:
            raise InputError(f"{path} is empty.")
        try:
            yield file
        except InputError as error:
            raise InputError(f"{path}: {str(error).rstrip('.')}.") from error


def _find_header(file: TextIO, layout: TableLayout) -> tuple[CsvHeader, list[str]]:
    """The first line that names the required columns, and all its names in our spelling."""
    required = {column.name for column in layout.columns if column.required}
    lacking = required
    for header in possible_headers(file):
        names = list(map(_column, header.cells))
        if required <= set(names):
            return header, _without_repeats(names)
        lacking = min(lacking, required - set(names), key=len)
    raise InputError(f"it lacks {layout.name}'s column {', '.join(sorted(lacking))}")


def _without_repeats(header: list[str]) -> list[str]:
    while not header[-1]:
        header.pop()
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"it has two columns called {repeated[0]}")
    return header


def _object(value: object) -> Row:
    if not isinstance(value, dict):
        return "it is not a JSON object"
    return {_column(name): cell for name, cell in value.items()}


@lru_cache
def _column(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").strip(' "').split())
