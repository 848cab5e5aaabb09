"""A table's file, in CSV, JSON or Parquet: writing it from the store, and reading its rows."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from papertide.core.batches import batches
from papertide.core.errors import InputError, needs_extra
from papertide.core.files import MEGABYTE, InputFile, file_errors, open_input, replacing
from papertide.core.rows import (
    CsvHeader,
    parse_user_json,
    possible_headers,
    read_rows,
    spreadsheet_safe,
    without_spreadsheet_guard,
)
from papertide.core.text import counted
from papertide.graph.exchange.arrow_types import arrow_type, arrow_values
from papertide.graph.exchange.layout import AS_READ, Cell, Column, TableLayout
from papertide.graph.graph_view import GraphHost
from papertide.store.database import Connection
from papertide.store.graph import queries
from papertide.store.graph.queries import Moment

_PARQUET_ROWS = 2_000
_TOTALS = re.compile(r"\s*(?:(?:grand )?totals?|sum):?\s*", re.IGNORECASE)

Rows = Iterable[Sequence[Cell]]
Row = Mapping[str, Any] | str
"""Cells by column, or why a row cannot be read."""


def export(
    home: GraphHost, folder: Path, format: str, layouts: Sequence[TableLayout], as_of: Moment
) -> dict[str, int]:
    """Write tables from one view of the store, each whole or not at all. Returns their rows."""
    chosen = FORMATS.get(format.strip().lower())
    if chosen is None:
        raise InputError(f"The format can be {', '.join(FORMATS)}; not {format!r:.40}.")
    counts = dict.fromkeys((layout.name for layout in layouts), 0)

    def counting(connection: Connection, layout: TableLayout) -> Iterator[list[Cell]]:
        rows = table_rows(connection, layout, as_of)
        for row in home.progress.track(rows, f"Writing {layout.name}"):
            counts[layout.name] += 1
            yield row

    with home.database.reading() as connection:
        for layout in layouts:
            with replacing(folder / f"{layout.name}{chosen.suffixes[0]}") as file:
                chosen.write(file, layout, counting(connection, layout))
    return counts


def table_rows(connection: Connection, layout: TableLayout, as_of: Moment) -> Iterator[list[Cell]]:
    """A row that came from ResearchArcade's tables goes back into those tables and no others."""
    paths = list(dict.fromkeys(path for column in layout.columns for path in column.paths))
    plan = [(column, [paths.index(path) for path in column.paths]) for column in layout.columns]
    found = queries.scan(
        connection,
        layout.kind,
        paths,
        layout.where,
        as_of,
        all_imported=not layout.is_native,
        or_named_in=layout.or_named_in,
    )
    for *values, imported in found:
        remembered = {} if imported is None else imported.get(layout.name)
        if remembered is not None:
            yield [
                _cell(column, [values[place] for place in places], remembered)
                for column, places in plan
            ]


def _cell(column: Column, values: Sequence[Any], remembered: dict[str, Cell]) -> Cell:
    if column.name in remembered:
        cell = remembered[column.name]
        if column.read is None:
            return cell
        # The cell as it came is only right while its field has not been changed or hidden.
        now = dict(zip(column.paths, values, strict=True)).get(column.source) or values[0]
        then = remembered.get(column.name + AS_READ, column.value(cell))
        if (then or None) == (now or None):
            return cell
    return column.written(values)


def write_csv(file: TextIO, layout: TableLayout, rows: Rows) -> None:
    guarded = (
        [spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    write_raw_csv(file, layout, guarded)


def write_raw_csv(file: TextIO, layout: TableLayout, rows: Rows) -> None:
    csv.writer(file).writerows(chain([[column.name for column in layout.columns]], rows))


def write_json(file: TextIO, layout: TableLayout, rows: Rows) -> None:
    names = [column.name for column in layout.columns]
    encode = json.JSONEncoder(ensure_ascii=False).encode
    file.write("[")
    for number, row in enumerate(rows):
        file.write((",\n" if number else "\n") + encode(dict(zip(names, row, strict=True))))
    file.write("\n]\n")


def write_parquet(file: TextIO, layout: TableLayout, rows: Rows) -> None:
    with needs_extra("parquet", "Parquet"):
        import pyarrow
        from pyarrow import parquet
    schema = pyarrow.schema(
        (column.name, arrow_type(pyarrow, column.spells or column.type))
        for column in layout.columns
    )
    with parquet.ParquetWriter(file.buffer, schema, compression="zstd") as writer:
        for batch in batches(rows, _PARQUET_ROWS):
            values = list(map(arrow_values, layout.columns, zip(*batch, strict=True)))
            writer.write_table(pyarrow.table(values, schema=schema))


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
                yield place, dict(zip(names, map(without_spreadsheet_guard, row), strict=False))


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
                for batch in file.iter_batches(_PARQUET_ROWS, [group], use_threads=False)
            )
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            yield from ((f"row {number}", _object(row)) for number, row in enumerate(rows, 1))
    except ArrowException as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error


@dataclass(frozen=True, slots=True)
class FileFormat:
    suffixes: tuple[str, ...]
    read: Callable[[Path, TableLayout], Iterator[tuple[str, Row]]]
    write: Callable[[TextIO, TableLayout, Rows], None]


FORMATS = {
    "csv": FileFormat((".csv", ".tsv"), read_csv, write_csv),
    "raw-csv": FileFormat((".csv",), read_csv, write_raw_csv),
    "json": FileFormat((".json", ".jsonl", ".ndjson"), lambda path, _: json_rows(path), write_json),
    "parquet": FileFormat((".parquet",), read_parquet, write_parquet),
}


def format_of_file(path: Path) -> FileFormat | None:
    name = path.name.lower().removesuffix(".gz")
    return next((format for format in FORMATS.values() if name.endswith(format.suffixes)), None)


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
