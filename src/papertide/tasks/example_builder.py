"""From a question to an example: walk its neighbourhood, and leave out what is hidden."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from papertide.core.errors import InputError
from papertide.core.records.graph import Citation, Figure, Paragraph, Review, Submission, Table
from papertide.core.records.kinds import kind_of
from papertide.core.text import stable_hash
from papertide.tasks.example import MASK, Edge, Example, Label, Node
from papertide.tasks.hiding import Hidden, copies, hidden_types
from papertide.tasks.labels import VALUE_KINDS, value_of
from papertide.tasks.markers import mask_markers
from papertide.tasks.outside import Outside, Surroundings
from papertide.tasks.paper_graph import (
    PAPER,
    PARTS,
    TYPES,
    Key,
    PaperGraph,
    RowLink,
    key_of,
    text_of,
)
from papertide.tasks.snapshot import PaperSnapshot
from papertide.tasks.task import Question, Row, Task, ask, target_id

_OUTSIDE_NODES_A_HOP = 100


class ExampleBuilder:
    """Makes the examples of one paper."""

    def __init__(
        self,
        task: Task,
        paper: PaperSnapshot,
        outside: Outside,
        hops: int,
        without: Collection[type[Any]],
    ) -> None:
        self._task, self._hops, self._without = task, hops, set(without)
        self._types = set(task.types) - self._without - hidden_types(task)
        self._graph = PaperGraph(paper, self._types)
        self._around = Surroundings(outside, paper, self._types)
        self._masked_texts: dict[tuple[Key, frozenset[type[Any]]], str] = {}

    def example(self, target: Row) -> Example:
        task, graph, id = self._task, self._graph, target_id(target)
        question = ask(task, target, graph.paper)
        self._check(question)
        asked = [row for row in question.query if type(row) not in self._without]
        near = [row for row in question.near if type(row) not in self._without]
        given = {key_of(row): row for row in (*question.candidates, *near, *asked)}
        query = list(dict.fromkeys(map(key_of, asked))) or [PAPER]
        hidden = Hidden(task, target, question, graph, query)
        candidates = self._in_neutral_order(question.candidates, id, hidden)
        label = self._label(question.label, candidates, id)
        if isinstance(target, Submission) and task.label in ("title", "abstract"):
            target = graph.paper.version  # The row that shows these fields.

        ranked = set(candidates)
        joined = [key for key in map(key_of, near) if key not in ranked | hidden.answer_nodes]
        # Where the target is in the query, the other nodes only locate it, and start no walk.
        own = [key for key in query if type(target) in PARTS and key == key_of(target)]
        hops, crossed = self._walk(query + candidates, (own or query) + candidates, joined, hidden)
        rows = {
            key: given.get(key) or graph.rows.get(key) or self._around.rows[key] for key in hops
        }
        texts = {key: self._text(row, target, hidden, key in query) for key, row in rows.items()}
        if isinstance(label, str) and not isinstance(target, Review) and type(target) in PARTS:
            for key in copies(label, texts) - set(query):
                del hops[key]

        # These go last, in their own order: their place in the paper may be the answer.
        last = dict.fromkeys(candidates + hidden.partners)
        order = [key for key in graph.rows | given | rows if key in hops and key not in last]
        indices = {key: index for index, key in enumerate([*order, *last])}
        links = {link for key in indices for link in graph.links.get(key, ())} - hidden.links
        links |= {*crossed, *(RowLink(start, "near", key) for start in query for key in joined)}
        return Example(
            id=id,
            paper=graph.paper.id,
            nodes=tuple(Node(TYPES[key[0]], texts[key], hops[key]) for key in indices),
            edges=_edges(links, indices) if self._hops else (),
            query=tuple(indices[key] for key in query),
            candidates=tuple(indices[key] for key in candidates),
            label=label,
            ids=tuple(key[1] or graph.paper.version.id for key in indices),
            pool=self._around.pool(task.among) if task.kind == "retrieval" else None,
        )

    def _check(self, question: Question) -> None:
        for row in (*question.query, *question.candidates, *question.near):
            if type(row) not in TYPES and not isinstance(row, Submission):
                raise InputError(
                    f"A question of {self._task.name} holds {row!r:.60}, which is not a node "
                    f"that an example can show: {', '.join(record.__name__ for record in TYPES)}."
                )

    def _in_neutral_order(self, rows: Sequence[Row], seed: str, hidden: Hidden) -> list[Key]:
        """Never as a question lists them, which may be with the right one first.

        Only paragraphs keep the paper's order: the other nodes are numbered as they are mentioned.
        """
        keys = sorted(map(key_of, rows), key=lambda key: stable_hash("order", seed, key[1]))
        if keys and not hidden.hides_order and all(record is Paragraph for record, _ in keys):
            places = {key: place for place, key in enumerate(self._graph.rows)}
            keys.sort(key=lambda key: places.get(key, len(places)))
        return keys

    def _label(self, given: object, candidates: list[Key], id: str) -> Label | None:
        task, kind = self._task, self._task.kind
        if kind in VALUE_KINDS:
            return value_of(given, kind, task.name)
        if kind == "generation" and isinstance(given, str):
            return given
        if kind != "generation" and given is None:
            return None
        rows = given if isinstance(given, Collection) else ()
        right = [key_of(row) for row in rows if hasattr(row, "id")]
        if rows and len(right) == len(rows):
            if kind == "ranking" and set(right) <= set(candidates):
                return tuple(index for index, key in enumerate(candidates) if key in right)
            if kind == "retrieval" and all(record is task.among for record, _ in right):
                return tuple(sorted({id for _, id in right}))
        wanted = {
            "generation": "a text. `targets` can leave out the rows that have none",
            "ranking": "a list of some of its candidates",
            "retrieval": f"a list of {task.among.__name__} rows",
        }
        raise InputError(f"The label of {id} in {task.name} must be {wanted[kind]}.")

    def _walk(
        self, given: list[Key], starts: list[Key], joined: list[Key], hidden: Hidden
    ) -> tuple[dict[Key, int], list[RowLink]]:
        """The neighbourhood's nodes with their distances, and the links to other papers in it.

        Within the paper the walk continues only from paragraphs and towards hubs: through the
        paper or a section, every node would be two hops away.
        """
        hops, crossed, frontier = dict.fromkeys(given, 0), [], starts

        def unmet(links: Sequence[RowLink]) -> list[Key]:
            ends = (end for link in links for end in link.nodes if end not in hops)
            return [key for key in ends if key[0] in self._types and key not in hidden.nodes]

        for hop in range(1, self._hops + 1):
            inside = [
                link
                for key in frontier
                for link in self._graph.links.get(key, ())
                if hop == 1 or key[0] is Paragraph or link.has_hub
                if link not in hidden.links
            ]
            outside = self._around.links(frontier)
            crossed += outside
            most_linked = Counter(unmet(outside)).most_common(_OUTSIDE_NODES_A_HOP)
            reached = [*joined, *unmet(inside), *(key for key, _ in most_linked)]
            fresh = dict.fromkeys((key for key in reached if key not in hops), hop)
            hops |= fresh
            frontier = list(fresh)
        return hops, crossed

    def _text(self, row: Row, target: Row, hidden: Hidden, is_asked: bool) -> str:
        """A node's text, with the label or the markers that would give it away masked."""
        paper, key = self._graph.paper, key_of(row)
        if self._task.label and type(target) in PARTS and key == key_of(target):
            shown = paper.version if isinstance(row, Submission) else row
            return text_of(_without_field(shown, self._task.label), paper)
        if is_asked and isinstance(row, Figure | Table) and Citation in hidden.markers:
            return mask_markers(Paragraph("", "", text=text_of(row, paper)), [Citation])
        if not isinstance(row, Paragraph) or not hidden.markers:
            return text_of(row, paper)
        if is_asked and key == (hidden.source or key):
            return mask_markers(row, hidden.markers, hidden.answers)
        if (masking := (key, frozenset(hidden.markers))) not in self._masked_texts:
            self._masked_texts[masking] = mask_markers(row, hidden.markers)
        return self._masked_texts[masking]


def _edges(links: Collection[RowLink], indices: dict[Key, int]) -> tuple[Edge, ...]:
    edges = (
        Edge(indices[source], relation, indices[end])
        for source, relation, end in links
        if source in indices and end in indices
    )
    return tuple(sorted(edges))


def _without_field(row: Row, name: str) -> Row:
    field, value = kind_of(type(row)).field(name), getattr(row, name) or MASK
    changes = {name: MASK if field.type is str else field.default}
    if isinstance(row, Citation):  # Its text spells its fields out, and so does the cited paper's.
        text = row.text
        for part in value if isinstance(value, tuple) else [value]:
            text = text.replace(str(part), MASK)
        changes = {"id": "", "text": text} | changes
    return replace(row, **changes)
