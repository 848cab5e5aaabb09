"""Whole tables as plain values, for import and export."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, and_, null, or_, select

from papertide.core.records.kinds import KINDS, Kind
from papertide.store.database import chunks
from papertide.store.graph.dating import Moment, known_values, row_known
from papertide.store.graph.reading import is_real, reading_order, stream
from papertide.store.graph.schema import IMPORTED, TABLES

Wanted = bool | str
"""A value; or True for any that is not empty, and False for an empty one."""


def scan(
    connection: Connection,
    kind: Kind,
    paths: Sequence[str],
    where: Mapping[str, Wanted],
    as_of: Moment,
    *,
    all_imported: bool,
) -> Iterator[Sequence[Any]]:
    """The values at the paths, such as `section_id.title`, and lastly the row's imported cells.

    With `all_imported`, a row that has such cells is given whatever `where` says.
    """
    table = TABLES[kind]
    joins = _Joins(kind, as_of)
    tests = (_test(joins.value(path), wanted) for path, wanted in where.items())
    chosen = and_(is_real(kind, table), *tests)
    imported: ColumnElement[Any] = null()
    if all_imported:
        imported = table.c[IMPORTED]
        chosen = or_(imported.is_not(None), chosen)
    columns = [joins.value(path).label(f"path_{place}") for place, path in enumerate(paths)]
    query = select(*columns, imported).select_from(joins.source)
    query = query.where(chosen, row_known(kind, table, as_of))
    return stream(connection, query.order_by(*reading_order(kind, table)))


def stored_values(
    connection: Connection,
    kind: Kind,
    field: str,
    values: Collection[Any],
    names: Sequence[str] = (),
) -> Iterator[dict[str, Any]]:
    """The named columns, or all, of the rows that have one of the values in a field."""
    table = TABLES[kind]
    names = names or table.c.keys()
    query = select(*(table.c[name] for name in names))
    for chunk in chunks(list(values)):
        for row in connection.execute(query.where(table.c[field].in_(chunk))):
            yield dict(zip(names, row, strict=True))


class _Joins:
    def __init__(self, kind: Kind, as_of: Moment) -> None:
        self._as_of = as_of
        self.source: FromClause = TABLES[kind]
        self._reached = {"": (kind, known_values(kind, self.source, as_of))}

    def value(self, path: str) -> ColumnElement[Any]:
        route, _, name = path.rpartition(".")
        return self._reach(route)[1][name]

    def _reach(self, route: str) -> tuple[Kind, dict[str, ColumnElement[Any]]]:
        if route not in self._reached:
            nearer, _, name = route.rpartition(".")
            kind, values = self._reach(nearer)
            target = KINDS[kind.foreign_keys[name].table]
            rows = TABLES[target].alias()
            self.source = self.source.outerjoin(rows, rows.c.id == values[name])
            self._reached[route] = target, known_values(target, rows, self._as_of)
        return self._reached[route]


def _test(value: ColumnElement[Any], wanted: Wanted) -> ColumnElement[bool]:
    if isinstance(wanted, str):
        return value == wanted
    return value != "" if wanted else or_(value.is_(None), value == "")
