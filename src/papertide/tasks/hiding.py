"""What an example leaves out, so that its label cannot be read from it.

What goes follows from the types that a question joins, and never from which answer is right.
Otherwise the gaps would tell it.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from papertide.core.records.graph import Citation, Figure, Section, Table, Work
from papertide.core.text import stable_hash, words
from papertide.tasks.example import RELATIONS, Relation
from papertide.tasks.markers import Mentioned
from papertide.tasks.paper_graph import (
    EDGES,
    HUBS,
    PAPER,
    TYPES,
    Key,
    PaperGraph,
    RowLink,
    key_of,
    link_of,
)
from papertide.tasks.snapshot import Venue
from papertide.tasks.task import Question, Row, Task, target_id
from papertide.tasks.text_helpers import phrases

_PHRASE_LENGTH = 5
_SHARE_OF_A_COPY = 0.5
_NODES_OF_A_FIELD = {"heading": Section, "section_id": Section, "venue": Venue}
"""The fields whose value is also a node."""
_CHAINS = ("in", "next")
"""These follow the order of the text, so a neighbour's link tells a paragraph's own."""
_MARKED = (Citation, Figure, Table)


class Hidden:
    """The nodes and the links that one example must not show, and the markers to mask in it."""

    def __init__(
        self, task: Task, target: Row, question: Question, graph: PaperGraph, query: Sequence[Key]
    ) -> None:
        self._graph, self._query, self._seed = graph, query, target_id(target)
        self.nodes = {key_of(row) for row in question.hide if hasattr(row, "id")}
        self.links = {link_of(row) for row in question.hide if type(row) in EDGES}
        self.markers: set[type[Any]] = set()
        """The classes whose markers are masked in every paragraph."""
        self.answers: list[Mentioned] = []
        """Their markers become `[MASK]` in the query."""
        self.source: Key | None = None
        """Where the target is an edge, the one node of the query that holds those markers."""
        self.hides_order = False
        self.answer_nodes: set[Key] = set()
        """They stay out even if the question names them as `near`."""

        if record := _NODES_OF_A_FIELD.get(task.label):
            self.nodes.update(key for key in graph.rows if key[0] is record)
        if task.label and (type(target) is Citation or task.label == "number"):
            self.markers.add(type(target))
        label = question.label if isinstance(question.label, Collection) else ()
        right = [row for row in label if hasattr(row, "id")]
        rivals = [key_of(row) for row in (*question.candidates, *right)]
        if task.kind in ("classification", "regression"):
            rivals += query[1:]  # The question may be whether they are linked.
        self._cut_links_to(list(dict.fromkeys(rivals)))
        self._hide_hubs({key for key in rivals if key[0] in HUBS}, set(map(key_of, right)))
        self.nodes |= self.answer_nodes
        if type(target) in EDGES:
            link = link_of(target)
            self.links.add(link)
            self.source = link.source
            self.markers.add(link.target[0])
            self.answers = [graph.rows[link.target]] if link.target in graph.rows else []
        else:
            self.answers += (row for row in right if isinstance(row, _MARKED))
        self.markers.intersection_update(_MARKED)

    def _cut_links_to(self, rivals: Sequence[Key]) -> None:
        """The links between the query and what it might be linked to."""
        for relation in _relations_between(self._query, rivals):
            source, name, end = relation
            if name in _CHAINS:
                every = (link for links in self._graph.links.values() for link in links)
                self.links.update(link for link in every if link.relation == name)
                self.hides_order |= source == end
                continue
            self.markers.update(record for record in _MARKED if TYPES[record] == end)
            for key in rivals:
                self.links.update(self._one_link_or_the_direct(key, relation))

    def _one_link_or_the_direct(self, key: Key, relation: Relation) -> list[RowLink]:
        """Each rival loses a link, or the answer would stand out as the one that lost its own."""
        links = [link for link in self._graph.links.get(key, ()) if _relation_of(link) == relation]
        direct = [link for link in links if set(link.nodes) - {key} <= set(self._query)]
        return direct or (links and [links[stable_hash(self._seed, key[1]) % len(links)]])

    def _hide_hubs(self, hubs: set[Key], right: set[Key]) -> None:
        """The paper's own way to a hub that is asked for. Other papers' ways to it may show."""
        for key in hubs:
            self.links.update(self._graph.links.get(key, ()))
        if any(record is Work for record, _ in hubs):
            self.markers.add(Citation)
            for row in self._graph.paper.all(Citation):
                if (Work, row.work_id) in hubs:
                    self.answer_nodes.add(key_of(row))
                if (Work, row.work_id) in right:
                    self.answers.append(row)


def copies(label: str, texts: dict[Key, str]) -> set[Key]:
    """The nodes whose text is mostly part of the label, or contains most of it."""
    secret = _phrases(label)
    return {
        key
        for key, text in texts.items()
        if (own := _phrases(text))
        and (shared := len(own & secret))
        and shared >= _SHARE_OF_A_COPY * min(len(own), len(secret))
    }


def _phrases(text: str) -> set[tuple[str, ...]]:
    tokens = words(text)
    return phrases(tokens, _PHRASE_LENGTH) or {tuple(tokens)}


def _relations_between(query: Sequence[Key], rivals: Sequence[Key]) -> Iterator[Relation]:
    """Not those with the paper, which is linked to all its parts alike."""
    pairs = {
        (TYPES[one[0]], TYPES[other[0]])
        for one in query
        for other in rivals
        if one != other and PAPER not in (one, other)
    }
    return (way for way in RELATIONS if way[::2] in pairs or way[::-2] in pairs)


def _relation_of(link: RowLink) -> Relation:
    return TYPES[link.source[0]], link.relation, TYPES[link.target[0]]
