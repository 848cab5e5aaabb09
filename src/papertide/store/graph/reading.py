"""Rows of any kind, as they stood at a moment."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, FromClause, Row, Select, func, select, true

from papertide.core.records.graph import PAPERS
from papertide.core.records.kinds import Kind, kind_of
from papertide.store import papers
from papertide.store.database import chunks
from papertide.store.graph.dating import Moment, known_values, row_known
from papertide.store.graph.schema import TABLES

R = TypeVar("R")

ROWS_AT_A_TIME = 500


def find(
    connection: Connection,
    record: type[R],
    as_of: Moment = None,
    *,
    placeholders: bool = False,
    **wanted: Any,
) -> Iterator[R]:
    """The rows whose fields have these values, or one of the values in a list or set."""
    kind = kind_of(record)
    table = TABLES[kind]
    values = known_values(kind, table, as_of)
    query = select(*values.values()).where(row_known(kind, table, as_of))
    query = query.where(true() if placeholders else is_real(kind, table))
    query = query.order_by(*reading_order(kind, table))
    for conditions in _conditions(kind, values, wanted):
        for row in stream(connection, query.where(*conditions), is_long=not wanted):
            yield _record(kind, row)


def get(connection: Connection, record: type[R], *key: str, as_of: Moment = None) -> R | None:
    """A placeholder is returned too."""
    wanted: dict[str, Any] = dict(zip(kind_of(record).key, key, strict=True))
    rows = list(find(connection, record, as_of, placeholders=True, **wanted))
    return rows[0] if rows else None


def count(connection: Connection, kind: Kind, as_of: Moment = None) -> int:
    table = TABLES[kind]
    query = select(func.count()).select_from(table)
    return connection.scalar(query.where(is_real(kind, table), row_known(kind, table, as_of))) or 0


def holders(connection: Connection, record: type, field: str, values: Collection[str]) -> set[str]:
    """Those of the values that some row has in this field, which should be indexed."""
    column = TABLES[kind_of(record)].c[field]
    query = select(column).distinct()
    return {
        value
        for chunk in chunks(list(values))
        for value in connection.scalars(query.where(column.in_(chunk)))
    }


def stream(
    connection: Connection, query: Select[*tuple[Any, ...]], *, is_long: bool = True
) -> Iterator[Row[*tuple[Any, ...]]]:
    """A long result stays in the server until it is asked for."""
    options = {"yield_per": ROWS_AT_A_TIME} if is_long else {}
    with connection.execute(query, execution_options=options) as result:
        yield from result


def is_real(kind: Kind, rows: FromClause) -> ColumnElement[bool]:
    return ~rows.c.placeholder if kind.has_placeholders else true()


def reading_order(kind: Kind, rows: FromClause) -> list[ColumnElement[Any]]:
    leading = (kind.owners[0], "position") if "position" in kind.fields else ()
    return [rows.c[name] for name in dict.fromkeys((*leading, *kind.key))]


def _conditions(
    kind: Kind, values: Mapping[str, ColumnElement[Any]], wanted: Mapping[str, Any]
) -> list[list[ColumnElement[bool]]]:
    """One list for each query that it takes."""
    queries: list[list[ColumnElement[bool]]] = [[]]
    for name, value in wanted.items():
        column = values[kind.field(name).name]
        choices: list[ColumnElement[bool]]
        if isinstance(value, list | set | frozenset):
            choices = [column.in_(chunk) for chunk in chunks(sorted(value))]
        else:
            choices = [column == value]
        queries = [[*query, choice] for query in queries for choice in choices]
    return queries


def _record(kind: Kind, row: Row[*tuple[Any, ...]]) -> Any:
    if kind is PAPERS:
        return papers.from_row(row)
    return kind.record(**dict(zip(kind.fields, row, strict=True)))
