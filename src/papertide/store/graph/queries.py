"""Reading the graph as it stood at a moment: rows, whole tables and neighbourhoods.

A fact whose time is unknown is never known to be early.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Row,
    Select,
    and_,
    case,
    exists,
    func,
    null,
    or_,
    select,
    true,
    type_coerce,
)

from papertide.core.errors import InputError
from papertide.core.records.graph import PAPERS
from papertide.core.records.graph_results import Link, Neighbourhood
from papertide.core.records.kinds import KINDS, Kind, NodeId, kind_of
from papertide.store import papers
from papertide.store.database import chunks
from papertide.store.graph.schema import IMPORTED, TABLES

Moment = dt.datetime | None
"""The time as of which the graph is read. None sees everything."""
Wanted = bool | str
"""A value; or True for any that is not empty, and False for an empty one."""
R = TypeVar("R")
_ROWS_AT_A_TIME = 500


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
    values = _known_values(kind, table, as_of)
    query = select(*values.values()).where(_row_known(kind, table, as_of))
    query = query.where(true() if placeholders else _is_real(kind, table))
    query = query.order_by(*_reading_order(kind, table))
    for conditions in _conditions(kind, values, wanted):
        for row in stream(connection, query.where(*conditions), is_long=not wanted):
            yield _to_record(kind, row)


def get(connection: Connection, record: type[R], *key: str, as_of: Moment = None) -> R | None:
    """The row with this key, even if it is only a placeholder."""
    wanted: dict[str, Any] = dict(zip(kind_of(record).key, key, strict=True))
    rows = list(find(connection, record, as_of, placeholders=True, **wanted))
    return rows[0] if rows else None


def containing(
    connection: Connection, record: type[R], field: str, text: str, limit: int
) -> list[R]:
    """The rows whose field holds the text in any case, the shortest first. It reads all rows."""
    kind = kind_of(record)
    table = TABLES[kind]
    query = select(*_known_values(kind, table, None).values()).where(_is_real(kind, table))
    query = query.where(table.c[field].icontains(text, autoescape=True))
    query = query.order_by(func.length(table.c[field]), table.c.id).limit(limit)
    return [_to_record(kind, row) for row in connection.execute(query)]


def count(connection: Connection, kind: Kind, as_of: Moment = None) -> int:
    table = TABLES[kind]
    query = select(func.count()).select_from(table)
    return (
        connection.scalar(query.where(_is_real(kind, table), _row_known(kind, table, as_of))) or 0
    )


def holders(connection: Connection, record: type, field: str, values: Collection[str]) -> set[str]:
    """Those of the values that some row has in this field, which should be indexed."""
    column = TABLES[kind_of(record)].c[field]
    query = select(column).distinct()
    return {
        value
        for chunk in chunks(list(values))
        for value in connection.scalars(query.where(column.in_(chunk)))
    }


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


def scan(
    connection: Connection,
    kind: Kind,
    paths: Sequence[str],
    where: Mapping[str, Wanted],
    as_of: Moment,
    *,
    all_imported: bool,
    placeholders: bool = False,
    or_named_in: type | None = None,
) -> Iterator[Sequence[Any]]:
    """The values at the paths, such as `section_id.title`, and lastly the row's imported cells.

    With `all_imported`, a row that has such cells is given whatever `where` says. So is one that
    an edge of the table `or_named_in` leads to.
    """
    table = TABLES[kind]
    joins = _Joins(kind, as_of)
    tests = (_matches(joins.value(path), wanted) for path, wanted in where.items())
    edges = ((edge, end) for edge, end in _edges_to(kind) if edge.record is or_named_in)
    chosen = or_(and_(true(), *tests), *(_edge_known(*edge, table, as_of) for edge in edges))
    chosen = and_(true() if placeholders else _is_real(kind, table), chosen)
    imported: ColumnElement[Any] = null()
    if all_imported:
        imported = table.c[IMPORTED]
        chosen = or_(imported.is_not(None), chosen)
    columns = [joins.value(path).label(f"path_{place}") for place, path in enumerate(paths)]
    query = select(*columns, imported).select_from(joins.source)
    query = query.where(chosen, _row_known(kind, table, as_of))
    return stream(connection, query.order_by(*_reading_order(kind, table)))


def walk(
    connection: Connection,
    start: Sequence[NodeId],
    hops: int,
    *,
    tables: Collection[str] | None,
    relations: Collection[str] | None,
    as_of: Moment,
    limit: int,
) -> Neighbourhood:
    """Breadth first and along edges in both directions, until `limit` nodes are found."""
    if unknown := set(relations or ()) - _WALKED.keys():
        raise InputError(f"There is no relation {min(unknown)!r}, only {', '.join(_WALKED)}.")
    chosen = [
        relation for name, relation in _WALKED.items() if relations is None or name in relations
    ]
    distances = dict.fromkeys(start, 0)
    links: dict[Link, None] = {}
    is_complete = True
    frontier = list(distances)
    for hop in range(1, hops + 1):
        reached = []
        for link, node in _steps(connection, frontier, chosen, tables, as_of):
            if node not in distances:
                if len(distances) >= limit:
                    is_complete = False
                    break
                distances[node] = hop
                reached.append(node)
            links[link] = None
        frontier = reached if is_complete else []
    rows = {
        NodeId(table, row.id): row
        for table, ids in _by_table(distances).items()
        for row in find(connection, KINDS[table].record, as_of, placeholders=True, id=ids)
    }
    return Neighbourhood(rows, distances, tuple(links), is_complete)


def stream(
    connection: Connection, query: Select[*tuple[Any, ...]], *, is_long: bool = True
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The rows of a query. A long result stays in the server until it is asked for."""
    options = {"yield_per": _ROWS_AT_A_TIME} if is_long else {}
    with connection.execute(query, execution_options=options) as result:
        yield from result


def _is_real(kind: Kind, rows: FromClause) -> ColumnElement[bool]:
    return ~rows.c.placeholder if kind.has_placeholders else true()


def _reading_order(kind: Kind, rows: FromClause) -> list[ColumnElement[Any]]:
    leading = (kind.owners[0], "position") if "position" in kind.fields else ()
    return [rows.c[name] for name in dict.fromkeys((*leading, *kind.key))]


def _conditions(
    kind: Kind, values: Mapping[str, ColumnElement[Any]], wanted: Mapping[str, Any]
) -> list[list[ColumnElement[bool]]]:
    """The conditions of each query to run: a long list of values takes several queries."""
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


def _to_record(kind: Kind, row: Row[*tuple[Any, ...]]) -> Any:
    if kind is PAPERS:
        return papers.from_row(row)
    return kind.record(**dict(zip(kind.fields, row, strict=True)))


class _Joins:
    """The outer joins that reach paths such as `section_id.title`, each made once."""

    def __init__(self, kind: Kind, as_of: Moment) -> None:
        self._as_of = as_of
        self.source: FromClause = TABLES[kind]
        self._reached = {"": (kind, _known_values(kind, self.source, as_of))}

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
            self._reached[route] = target, _known_values(target, rows, self._as_of)
        return self._reached[route]


def _matches(value: ColumnElement[Any], wanted: Wanted) -> ColumnElement[bool]:
    if isinstance(wanted, str):
        return value == wanted
    return value != "" if wanted else or_(value.is_(None), value == "")


@dataclass(frozen=True, slots=True)
class _Relation:
    name: str
    kind: Kind
    columns: tuple[str, str]

    @property
    def tables(self) -> list[str]:
        keys = self.kind.foreign_keys
        return [keys[name].table if name in keys else self.kind.name for name in self.columns]


def _relations() -> Iterator[_Relation]:
    """Every foreign key of a node, and every table with two ends, is a relation."""
    for kind in KINDS.values():
        if kind.ends:
            yield _Relation(kind.name, kind, kind.ends)
        for name in kind.foreign_keys if kind.is_node else ():
            yield _Relation(f"{kind.name}.{name}", kind, ("id", name))


RELATIONS = {relation.name: relation for relation in _relations()}
_WALKED = RELATIONS | {"cites": _Relation("cites", KINDS["citations"], ("version_id", "work_id"))}
"""With a short cut from a version to the works that it cites."""


def _steps(
    connection: Connection,
    frontier: Sequence[NodeId],
    relations: Sequence[_Relation],
    tables: Collection[str] | None,
    as_of: Moment,
) -> Iterator[tuple[Link, NodeId]]:
    """Each link that leaves the frontier, with its far end."""
    ids = _by_table(frontier)
    for relation in relations:
        kind, ends = relation.kind, relation.tables
        for near, far in ((0, 1), (1, 0)):
            if ends[near] not in ids or (tables is not None and ends[far] not in tables):
                continue
            rows = TABLES[kind]
            columns = [rows.c[name] for name in relation.columns]
            query = select(*columns).where(_row_known(kind, rows, as_of)).order_by(*columns)
            if relation.columns[far] in kind.foreign_keys:
                query = query.where(_target_known(kind, rows, relation.columns[far], as_of))
            for chunk in chunks(ids[ends[near]]):
                for pair in connection.execute(query.where(columns[near].in_(chunk))).all():
                    nodes = list(map(NodeId, ends, pair))
                    yield Link(relation.name, *nodes), nodes[far]


def _by_table(nodes: Collection[NodeId]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for node in nodes:
        ids[node.table].append(node.id)
    return ids


def _row_known(kind: Kind, rows: FromClause, moment: Moment) -> ColumnElement[bool]:
    if moment is None:
        return true()
    if _is_shared(kind):
        return or_(*(_edge_known(edge, end, rows, moment) for edge, end in _edges_to(kind)))
    conditions = [_known_by(kind, rows, kind.time, moment)] if kind.time else []
    if not (kind.time and kind.is_node):
        owners = (name for name in kind.owners if not _is_shared(_target(kind, name)))
        conditions += (_target_known(kind, rows, name, moment) for name in owners)
    return and_(*conditions)


def _target_known(kind: Kind, rows: FromClause, name: str, moment: Moment) -> ColumnElement[bool]:
    """Whether the row that a foreign key points to was known."""
    if moment is None:
        return rows.c[name].is_not(None)
    target = _target(kind, name)
    targets = TABLES[target].alias()
    known = exists().where(targets.c.id == rows.c[name], _row_known(target, targets, moment))
    return known.correlate(rows)


def _known_values(kind: Kind, rows: FromClause, moment: Moment) -> dict[str, ColumnElement[Any]]:
    """Each field of a known row, or its default where the value came later."""
    values: dict[str, ColumnElement[Any]] = {name: rows.c[name] for name in kind.fields}
    if moment is None:
        return values
    for name, field in kind.fields.items():
        dates_itself = field.type is dt.datetime or (field.to and not field.to.owner)
        if since := field.since or (name if dates_itself and name != kind.time else None):
            column = rows.c[name]
            absent = None if field.default is None else type_coerce(field.default, column.type)
            values[name] = case((_known_by(kind, rows, since, moment), column), else_=absent).label(
                name
            )
    if kind is PAPERS:
        values |= {name: _earlier_wording(rows, name, moment) for name in ("title", "abstract")}
    return values


def _earlier_wording(rows: FromClause, name: str, moment: dt.datetime) -> ColumnElement[Any]:
    """A paper's row has its latest wording. Before that, it is its version's, if one is stored."""
    earlier, later = (TABLES[KINDS["versions"]].alias() for _ in range(2))
    is_revised = exists().where(later.c.paper_id == rows.c.id, later.c.time > moment)
    wording = (
        select(earlier.c[name])
        .where(earlier.c.paper_id == rows.c.id, earlier.c.time <= moment, earlier.c[name] != "")
        .order_by(earlier.c.time.desc(), func.coalesce(earlier.c.number, 0).desc())
        .limit(1)
    )
    then = case((is_revised.correlate(rows), wording.correlate(rows).scalar_subquery()))
    return func.coalesce(then, rows.c[name]).label(name)


def _known_by(kind: Kind, rows: FromClause, name: str, moment: dt.datetime) -> ColumnElement[bool]:
    field = kind.fields[name]
    if field.to:
        return _target_known(kind, rows, name, moment)
    return rows.c[name] <= (moment.date() if field.type is dt.date else moment)


def _edge_known(edge: Kind, end: str, nodes: FromClause, moment: Moment) -> ColumnElement[bool]:
    edges = TABLES[edge].alias()
    known = exists().where(edges.c[end] == nodes.c.id, _row_known(edge, edges, moment))
    return known.correlate(nodes)


def _edges_to(kind: Kind) -> list[tuple[Kind, str]]:
    return [
        (edge, name)
        for edge in KINDS.values()
        for name, to in edge.foreign_keys.items()
        if to.table == kind.name
    ]


def _is_shared(kind: Kind) -> bool:
    """Whether its rows, like authors, have no time and no owner, and so date from their edges."""
    return not kind.time and not kind.owners


def _target(kind: Kind, name: str) -> Kind:
    return KINDS[kind.foreign_keys[name].table]
