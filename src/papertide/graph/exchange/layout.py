"""How a table in a file maps onto a kind of row."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, get_args, get_origin

from papertide.core.records.forum import NoteKind, Outcome, Presentation
from papertide.core.records.kinds import Field, Kind, kind_of
from papertide.core.text import fold
from papertide.graph.exchange import cells
from papertide.sources.metadata import with_lost_zeros
from papertide.store.database import Connection
from papertide.store.graph.queries import Wanted

Cell = str | int | float | bool | None

AS_READ = " as read"
"""After a column's name among a row's remembered cells: the text that its LaTeX was read as."""

_KEYWORDS = {
    ("reviews", "kind"): get_args(NoteKind),
    ("submissions", "outcome"): get_args(Outcome),
    ("submissions", "presentation"): get_args(Presentation),
}


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    paths: tuple[str, ...]
    """The fields that it is written from; `section_id.title` follows a foreign key."""
    read: Callable[[Any], Any] | None = str
    """From a cell to the first path's value. None for a column that is only written."""
    write: Callable[..., Cell] | None = None
    type: type = str
    required: bool = False
    remembered: bool = True
    """Whether an imported cell that the fields would not give back is kept for export."""
    source: str = ""
    """The field that keeps the cell's LaTeX, once the first path holds it as plain text."""
    spells: Any = None
    """The type of the time or the list that the cell's text stands for. Parquet has that type."""

    def value(self, cell: Cell) -> Any:
        is_blank = cell is None or (isinstance(cell, str) and not cell.strip())
        return None if is_blank or self.read is None else self.read(cell)

    def written(self, values: Sequence[Any]) -> Cell:
        return self.write(*values) if self.write else values[0]


@dataclass(slots=True)
class IncomingRow:
    """A row being imported: where it stands in its file, its cells, and the fields they give."""

    place: str
    cells: dict[str, Any]
    values: dict[str, Any]


BatchStep = Callable[[Connection, Sequence[IncomingRow]], None]


@dataclass(frozen=True, slots=True)
class TableLayout:
    name: str
    kind: Kind
    columns: tuple[Column, ...]
    where: Mapping[str, Wanted] = field(default_factory=dict)
    """Which of the rows that were made here belong in it."""
    or_named_in: type | None = None
    """An edge table. The rows that it leads to belong in it too."""
    complete: Callable[[IncomingRow], Mapping[str, Any]] | None = None
    """It gives the further fields that follow from a row alone."""
    steps: tuple[BatchStep, ...] = ()
    """They fill in fields that depend on what is stored."""
    version: str = ""
    """The column that names the version of a row that parsing would also have made."""
    defines: bool = True
    """False for a table that only adds to rows which another one defines."""
    overrides: tuple[str, ...] = ()
    """An import only fills gaps, but for these fields."""

    @property
    def is_native(self) -> bool:
        return self.name == self.kind.name


def native_columns(kind: Kind) -> tuple[Column, ...]:
    fields = (field for field in kind.fields.values() if field.name != "placeholder")
    return tuple(_native_column(kind, field) for field in fields)


def _native_column(kind: Kind, field: Field) -> Column:
    required = field.name in kind.key
    column = partial(Column, field.name, (field.name,), required=required)
    if field.type in (int, float, bool):
        return column(field.checked, type=field.type)
    if field.type is dt.datetime:
        return column(cells.moment, _iso, spells=dt.datetime)
    if field.type is dt.date:
        return column(lambda text: cells.moment(text).date(), _iso, spells=dt.date)
    own_table = kind.name if required else ""
    table = field.to.table if field.to else own_table
    if table in ("papers", "versions") or field.name == "arxiv_id":
        return column(lambda text: with_lost_zeros(text.strip()))
    if keywords := _KEYWORDS.get((kind.name, field.name)):
        return column(lambda text: word if (word := fold(text).strip(" .")) in keywords else text)
    if field.type is str:
        return column(str.strip if required or field.to else field.checked)
    return column(_structure_of(field), cells.json_text, spells=_list_type(field))


def _structure_of(field: Field) -> Callable[[str], Any]:
    has_mappings = _item_type(field) is dict

    def read(text: str) -> Any:
        value = cells.structure(text)
        if has_mappings and isinstance(value, list):  # In Parquet, each of them is JSON text.
            value = [cells.structure(item) if isinstance(item, str) else item for item in value]
        return field.checked(value)

    return read


def _list_type(field: Field) -> Any:
    return field.annotation if field.type is tuple else None


def _item_type(field: Field) -> Any:
    return get_origin(get_args(field.annotation)[0]) if field.type is tuple else None


def _iso(value: dt.date | None) -> str | None:
    return value.isoformat() if value else None


# The sorts of column that recur in ResearchArcade's tables. `name` is the column's, in the file.


def text(name: str, field: str = "") -> Column:
    return Column(name, (field or name,))


def key(name: str, field: str, read: Callable[[str], str] = cells.identifier) -> Column:
    return Column(name, (field,), read, required=True)


def number(name: str, field: str, *, required: bool = True) -> Column:
    """An id, or a foreign key, which ResearchArcade counts in integers."""
    return Column(name, (field,), cells.identifier, cells.as_number, required=required)


def position(name: str, field: str, first: int, *, required: bool = False) -> Column:
    def write(value: int | None) -> int | None:
        return None if value is None else value + first

    return Column(name, (field,), lambda cell: cell - first, write, int, required)


def structure(name: str, record: type, field: str) -> Column:
    """A column of JSON. One that holds mappings is text in Parquet too."""
    declared = kind_of(record).field(field)
    spells = None if _item_type(declared) is dict else _list_type(declared)
    return Column(name, (field,), _structure_of(declared), cells.json_text, spells=spells)


def derived(
    name: str, *paths: str, write: Callable[..., Cell] | None = None, **options: Any
) -> Column:
    """A column that is written from other fields, and fills none on import."""
    return Column(name, paths, None, write, **options)


def row_number(*paths: str) -> Column:
    """The leading `id` of a row whose key is something else."""
    return derived("id", *paths, write=lambda *key: cells.as_number(" ".join(("row", *key))))
