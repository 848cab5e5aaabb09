"""Writing rows as CSV, JSON or Parquet, a few at a time."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TextIO

from papertide.core.errors import needs_extra
from papertide.graph.exchange.layout import Cell, TableLayout

PARQUET_ROWS = 2_000
# A spreadsheet runs a cell that starts so. Counting the apostrophes makes the guard reversible.
_FORMULA = re.compile(r"'*[ \n]*[=+\-@\t\r]")

Rows = Iterable[Sequence[Cell]]


def write_csv(file: TextIO, layout: TableLayout, rows: Rows) -> None:
    guarded = ([spreadsheet_safe(cell) for cell in row] for row in rows)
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
    types = {str: "string", int: "int64", float: "float64", bool: "bool"}
    schema = pyarrow.schema([(column.name, types[column.type]) for column in layout.columns])
    remaining = iter(rows)
    with parquet.ParquetWriter(file.buffer, schema, compression="zstd") as writer:
        while batch := list(islice(remaining, PARQUET_ROWS)):
            writer.write_table(pyarrow.table(list(zip(*batch, strict=True)), schema=schema))


def spreadsheet_safe(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """The cell as it was before `spreadsheet_safe`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
