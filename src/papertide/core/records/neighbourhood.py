"""A part of the graph around some nodes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from papertide.core.records.graph import Node
from papertide.core.records.paper import Paper

R = TypeVar("R")


class NodeId(NamedTuple):
    table: str
    id: str

    def __str__(self) -> str:
        return f"{self.table}:{self.id}"


class Link(NamedTuple):
    relation: str
    """A table of edges (`paragraph_figures`) or a foreign key (`paragraphs.section_id`)."""
    source: NodeId
    target: NodeId


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    nodes: Mapping[NodeId, Node | Paper]
    hops: Mapping[NodeId, int]
    """How far each node is from the start, nearest first."""
    links: tuple[Link, ...]
    """Those that were walked: two of the farthest nodes may be linked without being listed."""
    is_complete: bool
    """False if the limit on nodes cut the walk short."""

    def of(self, record: type[R]) -> list[R]:
        """The nodes of one class, in reading order."""
        return [row for row in self.nodes.values() if isinstance(row, record)]
