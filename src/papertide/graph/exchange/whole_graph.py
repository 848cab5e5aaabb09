"""The whole graph as numbered nodes and pairs of numbers, which is what graph libraries take."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from papertide.core.errors import InputError
from papertide.core.records.kinds import KINDS, Kind, kind_of
from papertide.graph.dates import start_of
from papertide.store.database import Connection
from papertide.store.graph import queries
from papertide.store.graph.queries import Moment

_TELLING_FIELDS = ("title", "abstract", "name", "caption", "text", "description")


@dataclass(slots=True)
class NodeTable:
    places: dict[str, int] = field(default_factory=dict)
    """By id, in the order in which the table is exported."""
    times: list[dt.datetime | None] = field(default_factory=list)


class EdgeTable(NamedTuple):
    source: str
    relation: str
    target: str
    pairs: list[tuple[int, int]]


class _Route(NamedTuple):
    """A relation, as the paths that lead from the rows of a table to its two ends."""

    name: str
    kind: Kind
    paths: tuple[str, ...]
    tables: Sequence[str]


class WholeGraph:
    """The nodes of the chosen tables as they stood at a moment, and the edges among them."""

    def __init__(
        self, connection: Connection, as_of: Moment, types: Collection[type | str] | None
    ) -> None:
        self._connection, self._as_of = connection, as_of
        self.nodes = {kind.name: self._read_nodes(kind) for kind in _node_kinds(types)}

    def edges(self) -> Iterator[EdgeTable]:
        for route in _routes():
            source, target = route.tables
            if source in self.nodes and target in self.nodes:
                starts, ends = self.nodes[source].places, self.nodes[target].places
                pairs = dict.fromkeys(
                    (starts[start], ends[end])
                    for start, end in self._scan(route.kind, route.paths)
                    if start in starts and end in ends
                )
                yield EdgeTable(source, route.name, target, list(pairs))

    def texts(self, table: str) -> Iterator[str]:
        """What each node says, in the order of the nodes."""
        kind = KINDS[table]
        names = [name for name in _TELLING_FIELDS if name in kind.fields]
        for id, *parts in self._scan(kind, ["id", *names]):
            if id in self.nodes[table].places:
                # An entry of a bibliography has its title in its text.
                whole = (
                    part for at, part in enumerate(parts) if part not in "".join(parts[at + 1 :])
                )
                yield "\n".join(whole)

    def _read_nodes(self, kind: Kind) -> NodeTable:
        """A placeholder is a node only where it joins rows to what they belong to."""
        nodes, paths = NodeTable(), _time_paths(kind)
        first_met = {} if paths else self._first_met(kind)
        marks = ["placeholder", *kind.owners] if kind.has_placeholders else []
        for id, *values in self._scan(kind, ["id", *marks, *paths]):
            if marks and values[0] and not any(values[1 : len(marks)]):
                continue
            nodes.places[id] = len(nodes.places)
            nodes.times.append(_latest(values[len(marks) :]) if paths else first_met.get(id))
        return nodes

    def _first_met(self, kind: Kind) -> dict[str, dt.datetime]:
        """Authors and categories have no time of their own: they date from their first edge."""
        first: dict[str, dt.datetime] = {}
        for route in _routes():
            if route.tables[1] == kind.name:
                for id, *times in self._scan(
                    route.kind, [route.paths[1], *_time_paths(route.kind)]
                ):
                    if time := _latest(times):
                        first[id] = min(time, first.get(id, time))
        return first

    def _scan(self, kind: Kind, paths: Sequence[str]) -> Iterator[Sequence[Any]]:
        rows = queries.scan(
            self._connection, kind, paths, {}, self._as_of, all_imported=False, placeholders=True
        )
        return (row[:-1] for row in rows)


def _node_kinds(types: Collection[type | str] | None) -> list[Kind]:
    chosen = KINDS.values() if types is None else list(map(kind_of, types))
    if types is not None and (edges := [kind.name for kind in chosen if not kind.is_node]):
        raise InputError(f"{edges[0]} is a table of edges. Name the tables at its two ends.")
    return [kind for kind in KINDS.values() if kind.is_node and kind in chosen]


def _routes() -> Iterator[_Route]:
    """The schema's relations, and `cites`, which spares the way through versions and entries."""
    for relation in queries.RELATIONS.values():
        yield _Route(relation.name, relation.kind, relation.columns, relation.tables)
    for owner, to in KINDS["versions"].foreign_keys.items():
        paths = f"version_id.{owner}", "work_id"
        yield _Route("cites", KINDS["citations"], paths, (to.table, "works"))


def _time_paths(kind: Kind) -> list[str]:
    """The paths to the times by all of which a row is known."""
    own = [kind.time] if kind.time else []
    owners = () if own and kind.is_node else kind.owners
    return own + [
        f"{name}.{path}"
        for name in owners
        for path in _time_paths(KINDS[kind.foreign_keys[name].table])
    ]


def _latest(times: Sequence[dt.date | None]) -> dt.datetime | None:
    known = [time if isinstance(time, dt.datetime) else start_of(time) for time in times if time]
    return max(known) if len(known) == len(times) else None
