"""Neighbourhoods. Every foreign key of a node, and every table with two ends, is a relation."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from papertide.core.errors import InputError
from papertide.core.records.kinds import KINDS, Kind
from papertide.core.records.neighbourhood import Link, Neighbourhood, NodeId
from papertide.store.database import chunks
from papertide.store.graph import reading
from papertide.store.graph.dating import Moment, row_known, target_known
from papertide.store.graph.schema import TABLES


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
    for kind in KINDS.values():
        if kind.ends:
            yield _Relation(kind.name, kind, kind.ends)
        for name in kind.foreign_keys if kind.is_node else ():
            yield _Relation(f"{kind.name}.{name}", kind, ("id", name))


RELATIONS = {relation.name: relation for relation in _relations()}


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
    if unknown := set(relations or ()) - RELATIONS.keys():
        raise InputError(f"There is no relation {min(unknown)!r}, only {', '.join(RELATIONS)}.")
    chosen = [each for each in RELATIONS.values() if relations is None or each.name in relations]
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
        for row in reading.find(connection, KINDS[table].record, as_of, placeholders=True, id=ids)
    }
    return Neighbourhood(rows, distances, tuple(links), is_complete)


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
            query = select(*columns).where(row_known(kind, rows, as_of)).order_by(*columns)
            if relation.columns[far] in kind.foreign_keys:
                query = query.where(target_known(kind, rows, relation.columns[far], as_of))
            for chunk in chunks(ids[ends[near]]):
                for pair in connection.execute(query.where(columns[near].in_(chunk))).all():
                    nodes = list(map(NodeId, ends, pair))
                    yield Link(relation.name, *nodes), nodes[far]


def _by_table(nodes: Collection[NodeId]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for node in nodes:
        ids[node.table].append(node.id)
    return ids
