"""What was known at a moment, as SQL. A fact whose time is unknown is never known to be early."""

import datetime as dt
from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    and_,
    case,
    exists,
    func,
    or_,
    select,
    true,
    type_coerce,
)

from papertide.core.records.graph import PAPERS
from papertide.core.records.kinds import KINDS, Kind
from papertide.store.graph.schema import TABLES

Moment = dt.datetime | None
"""None sees everything."""


def row_known(kind: Kind, rows: FromClause, moment: Moment) -> ColumnElement[bool]:
    if moment is None:
        return true()
    if _is_shared(kind):
        return or_(*(_edge_known(edge, end, rows, moment) for edge, end in _edges_to(kind)))
    conditions = [_by(kind, rows, kind.time, moment)] if kind.time else []
    if not (kind.time and kind.is_node):
        owners = (name for name in kind.owners if not _is_shared(_target(kind, name)))
        conditions += (target_known(kind, rows, name, moment) for name in owners)
    return and_(*conditions)


def target_known(kind: Kind, rows: FromClause, name: str, moment: Moment) -> ColumnElement[bool]:
    """Whether the row that a foreign key points to was known."""
    if moment is None:
        return rows.c[name].is_not(None)
    target = _target(kind, name)
    targets = TABLES[target].alias()
    known = exists().where(targets.c.id == rows.c[name], row_known(target, targets, moment))
    return known.correlate(rows)


def known_values(kind: Kind, rows: FromClause, moment: Moment) -> dict[str, ColumnElement[Any]]:
    """Each field of a known row, or its default where the value came later."""
    values: dict[str, ColumnElement[Any]] = {name: rows.c[name] for name in kind.fields}
    if moment is None:
        return values
    for name, field in kind.fields.items():
        dates_itself = field.type is dt.datetime or (field.to and not field.to.owner)
        if since := field.since or (name if dates_itself and name != kind.time else None):
            column = rows.c[name]
            absent = None if field.default is None else type_coerce(field.default, column.type)
            values[name] = case((_by(kind, rows, since, moment), column), else_=absent).label(name)
    if kind is PAPERS:
        values |= {name: _earlier_wording(rows, name, moment) for name in ("title", "abstract")}
    return values


def _earlier_wording(papers: FromClause, name: str, moment: dt.datetime) -> ColumnElement[Any]:
    """A paper's row has its latest wording. Before that, it is its version's, if one is stored."""
    earlier, later = (TABLES[KINDS["versions"]].alias() for _ in range(2))
    is_revised = exists().where(later.c.paper_id == papers.c.id, later.c.time > moment)
    wording = (
        select(earlier.c[name])
        .where(earlier.c.paper_id == papers.c.id, earlier.c.time <= moment, earlier.c[name] != "")
        .order_by(earlier.c.time.desc(), func.coalesce(earlier.c.number, 0).desc())
        .limit(1)
    )
    then = case((is_revised.correlate(papers), wording.correlate(papers).scalar_subquery()))
    return func.coalesce(then, papers.c[name]).label(name)


def _by(kind: Kind, rows: FromClause, name: str, moment: dt.datetime) -> ColumnElement[bool]:
    field = kind.fields[name]
    if field.to:
        return target_known(kind, rows, name, moment)
    return rows.c[name] <= (moment.date() if field.type is dt.date else moment)


def _edge_known(edge: Kind, end: str, nodes: FromClause, moment: Moment) -> ColumnElement[bool]:
    edges = TABLES[edge].alias()
    known = exists().where(edges.c[end] == nodes.c.id, row_known(edge, edges, moment))
    return known.correlate(nodes)


def _edges_to(kind: Kind) -> list[tuple[Kind, str]]:
    return [
        (edge, name)
        for edge in KINDS.values()
        for name, to in edge.foreign_keys.items()
        if to.table == kind.name
    ]


def _is_shared(kind: Kind) -> bool:
    return not kind.time and not kind.owners


def _target(kind: Kind, name: str) -> Kind:
    return KINDS[kind.foreign_keys[name].table]
