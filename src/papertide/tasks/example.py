"""What a model sees: a small typed graph of texts, with the label hidden in it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from papertide.core.errors import needs_extra
from papertide.tasks.pool import Pool

Kind = Literal["classification", "regression", "ranking", "retrieval", "generation"]
Label = bool | float | tuple[int, ...] | tuple[str, ...] | str
"""By kind: yes or no, or a class's name; a number; the indices of the right candidates; the ids of
the right nodes; a text."""
Prediction = float | Sequence[float] | Sequence[str] | Mapping[str, float] | str
"""By kind: the chance of yes; a number; a score for each candidate, higher is better; ids of the
pool, best first; a text.

For many classes it is a chance for each of `Context.classes`, in their order or by name, or it is
one class's name. Once checked, it is always the chances by name.
"""

Relation = tuple[str, str, str]
"""The source's type, the edge's name and the target's type."""

RELATIONS: tuple[Relation, ...] = (
    ("review", "about", "paper"),
    ("paper", "has", "paragraph"),
    ("paper", "has", "figure"),
    ("paper", "has", "table"),
    ("paper", "cites", "citation"),
    ("paragraph", "in", "section"),
    ("paragraph", "next", "paragraph"),
    ("paragraph", "cites", "citation"),
    ("paragraph", "shows", "figure"),
    ("paragraph", "shows", "table"),
    ("figure", "cites", "citation"),
    ("table", "cites", "citation"),
    ("citation", "means", "work"),
    ("paper", "cites", "work"),
    ("author", "wrote", "paper"),
    ("paper", "at", "venue"),
)
"""Every edge that an example can hold, but for `near`, which may join nodes of any two types."""
NODE_TYPES = tuple(sorted({end for source, _, target in RELATIONS for end in (source, target)}))

MASK = "[MASK]"
_SHORTEST_EXCERPT = 200


class Node(NamedTuple):
    type: str
    """One of `NODE_TYPES`."""
    text: str
    hop: int = 0
    """Its distance from the query or from a candidate."""


class Edge(NamedTuple):
    """Its ends are indices into an example's nodes. It is stored in one direction only."""

    source: int
    relation: str
    target: int


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    paper: str
    """The paper or submission that it comes from. No paper is in two splits."""
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    query: tuple[int, ...]
    """The indices of the nodes that the question is about."""
    candidates: tuple[int, ...] = ()
    """The indices of the nodes to rank."""
    label: Label | None = None
    """None whenever a model is asked to predict."""
    ids: tuple[str, ...] = ()
    """The id of each node's row in the graph."""
    pool: Pool | None = field(default=None, repr=False, compare=False)
    """What a retrieval ranks."""

    @property
    def query_text(self) -> str:
        return "\n\n".join(self.nodes[index].text for index in self.query)

    @property
    def candidate_texts(self) -> list[str]:
        return [self.nodes[index].text for index in self.candidates]

    def text(self, limit: int = 12_000) -> str:
        """The text for a language model: the context, numbered candidates, and last the query.

        About `limit` characters of the nodes' text are kept. The query takes up to half, and more
        where the rest needs less. Context gives way first, the farthest before the nearest.
        """
        nodes, asked = self.nodes, {*self.query, *self.candidates}
        context = [index for index, node in enumerate(nodes) if index not in asked and node.text]
        near = {edge.target for edge in self.edges if edge.relation == "near"}
        context.sort(key=lambda index: (nodes[index].hop, index not in near))
        others = sum(len(node.text) for node in nodes) - len(self.query_text)
        kept = self._excerpts(self.query, max(limit // 2, limit - others))
        kept |= self._excerpts(self.candidates, limit - sum(map(len, kept.values())))
        left = max(0, limit - sum(map(len, kept.values())))
        around = self._excerpts(context[: left // _SHORTEST_EXCERPT], left)
        lines = [f"{nodes[index].type.title()}: {around[index]}" for index in sorted(around)]
        for number, index in enumerate(self.candidates, 1):
            lines.append(f"Candidate {number}: {kept[index]}")
        lines += (f"Given {nodes[index].type}: {kept[index]}" for index in self.query)
        return "\n\n".join(lines)

    def hetero_data(self, embed: Callable[[Sequence[str]], Any]) -> Any:
        """As PyTorch Geometric's `HeteroData`. `embed` gives a row for each text."""
        with needs_extra("ml", "HeteroData"):
            from papertide.tasks.models.neural.hetero import hetero_data
        return hetero_data(self, embed)

    def _excerpts(self, indices: Sequence[int], limit: int) -> dict[int, str]:
        """Short texts stay whole, and the long ones share the rest equally."""
        kept = {}
        by_length = sorted(indices, key=lambda index: len(self.nodes[index].text))
        for done, index in enumerate(by_length):
            kept[index] = _excerpt(self.nodes[index].text, limit // (len(indices) - done))
            limit -= len(kept[index])
        return kept


def _excerpt(text: str, length: int) -> str:
    """The start of the text, or the stretch around its mask if that would be cut off."""
    end = max(length, text.find(MASK) + len(MASK) + length // 4 if MASK in text else 0)
    end = min(end, len(text))
    return text[max(0, end - length) : end]
