"""Writing tables, all from one view of the store."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from papertide.core.errors import InputError
from papertide.core.files import replacing
from papertide.graph.exchange.formats import FORMATS
from papertide.graph.exchange.layout import Cell, Column, TableLayout
from papertide.graph.graph_view import GraphHost
from papertide.store.database import Connection
from papertide.store.graph import queries
from papertide.store.graph.queries import Moment


def export(
    home: GraphHost, folder: Path, format: str, layouts: Sequence[TableLayout], as_of: Moment
) -> dict[str, int]:
    """Returns the rows of each table. A file appears whole or not at all."""
    chosen = FORMATS.get(format.strip().lower())
    if chosen is None:
        raise InputError(f"The format can be {', '.join(FORMATS)}; not {format!r:.40}.")
    counts = dict.fromkeys((layout.name for layout in layouts), 0)

    def counted(connection: Connection, layout: TableLayout) -> Iterator[list[Cell]]:
        for row in home.progress.track(rows(connection, layout, as_of), f"Writing {layout.name}"):
            counts[layout.name] += 1
            yield row

    with home.database.reading() as connection:
        for layout in layouts:
            with replacing(folder / f"{layout.name}{chosen.suffixes[0]}") as file:
                chosen.write(file, layout, counted(connection, layout))
    return counts


def rows(connection: Connection, layout: TableLayout, as_of: Moment) -> Iterator[list[Cell]]:
    """A row that came from ResearchArcade's tables goes back into those tables and no others."""
    paths = list(dict.fromkeys(path for column in layout.columns for path in column.paths))
    plan = [(column, [paths.index(path) for path in column.paths]) for column in layout.columns]
    found = queries.scan(
        connection, layout.kind, paths, layout.where, as_of, all_imported=not layout.is_native
    )
    for *values, imported in found:
        remembered = {} if imported is None else imported.get(layout.name)
        if remembered is not None:
            yield [_cell(c, [values[place] for place in places], remembered) for c, places in plan]


def _cell(column: Column, values: Sequence[Any], remembered: dict[str, Cell]) -> Cell:
    if column.name in remembered:
        cell = remembered[column.name]
        # The cell as it came is only right while its field has not been changed or hidden.
        if column.read is None or (column.value(cell) or None) == (values[0] or None):
            return cell
    return column.written(values)
