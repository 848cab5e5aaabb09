"""What an example leaves out, so that its label cannot be read from it.

What goes follows from the types that a question joins, and never from which answer is right.
Otherwise the gaps would tell it.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from papertide.core.records.graph import Citation, Figure, Review, Section, Submission, Table, Work
from papertide.core.text import stable_hash, words
from papertide.tasks.example import RELATIONS, Relation
from papertide.tasks.labels import VALUE_KINDS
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
_SECTION_FIELDS = ("heading", "section_id")
_CHAINS = ("in", "next")
"""These follow the order of the text, so a neighbour's link tells a paragraph's own."""
_AROUND_PARAGRAPHS = {"section", "figure", "table", "citation"}
"""A section is linked to each of these by way of its paragraphs."""
_MARKED = (Citation, Figure, Table)


def hidden_types(task: Task) -> set[type[Any]]:
    """The classes that no walk reaches, in this paper or in others."""
    tells = {
        Review: task.target is Submission,
        Venue: task.label == "venue",
        Work: task.target is Citation and task.label,  # A work repeats its entry's fields.
    }
    return {record for record, does in tells.items() if does}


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
        self.partners = list(query[1:]) if task.kind in VALUE_KINDS else []
        """The later rows of a query, of which the question may be how they relate to the first."""

        if task.label in _SECTION_FIELDS:
            self.nodes.update(key for key in graph.rows if key[0] is Section)
        if task.label and (type(target) is Citation or task.label == "number"):
            self.markers.add(type(target))
        label = question.label if isinstance(question.label, Collection) else ()
        right = [row for row in label if hasattr(row, "id")]
        rivals = [key_of(row) for row in (*question.candidates, *right)] + self.partners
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
                self.hides_order |= source == end
                names = _CHAINS if source == end else (name,)  # Sections tell the order too.
                every = (link for links in self._graph.links.values() for link in links)
                self.links.update(link for link in every if link.relation in names)
                continue
            self.markers.update(record for record in _MARKED if TYPES[record] == end)
            for key in rivals:
                self.links.update(self._one_link_or_the_direct(key, relation))
            if self.partners:  # Or a yes would leave it one link short of its markers.
                self.links.update(self._links_of(self._query[0], relation))

    def _links_of(self, key: Key, relation: Relation) -> list[RowLink]:
        return [link for link in self._graph.links.get(key, ()) if _relation_of(link) == relation]

    def _one_link_or_the_direct(self, key: Key, relation: Relation) -> list[RowLink]:
        """Each rival loses a link, or the answer would stand out as the one that lost its own."""
        links = self._links_of(key, relation)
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
    if any("section" in pair and {*pair} <= _AROUND_PARAGRAPHS for pair in pairs):
        pairs.add(("paragraph", "section"))
    return (way for way in RELATIONS if way[::2] in pairs or way[::-2] in pairs)


def _relation_of(link: RowLink) -> Relation:
    return TYPES[link.source[0]], link.relation, TYPES[link.target[0]]
