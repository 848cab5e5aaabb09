"""From a question to an example: walk its neighbourhood, and hide what gives the label away."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from papertide.core.errors import InputError
from papertide.core.records.graph import Citation, Figure, Paragraph, Review, Submission, Table
from papertide.core.records.kinds import kind_of
from papertide.core.text import stable_hash, words
from papertide.tasks.example import MASK, Edge, Example, Label, Node
from papertide.tasks.labels import VALUE_KINDS, value_of
from papertide.tasks.paper_graph import MENTIONS, TYPES, Key, PaperGraph, RowLink, key_of, text_of
from papertide.tasks.snapshot import PaperSnapshot
from papertide.tasks.task import Row, Task, ends
from papertide.tasks.text_helpers import phrases

_Mentioned = Citation | Figure | Table

_PHRASE_LENGTH = 5
_SHARE_OF_A_COPY = 0.5

REFERENCE = "[REF]"
# Private-use characters stand for the markers until adjacent ones have been joined.
_OTHER, _MASKED = "\ue000", "\ue001"
_MARK = f"[{_OTHER}{_MASKED}]"
_RUN = rf"{_MARK}(?:[\s,;–-]*{_MARK})*"
_GROUP = re.compile(rf"\[\s*{_RUN}\s*\]|\(\s*{_RUN}\s*\)|{_RUN}")
# Imported paragraphs have no mentions, and keep their LaTeX.
_COMMANDS = {
    "citation": re.compile(r"\\[a-zA-Z]*[cC]ite[a-zA-Z]*\*?(?:\[[^\]]*\])*\{([^}]*)\}"),
    "figure": (_REF := re.compile(r"\\[a-zA-Z]*ref\*?\{([^}]*)\}")),
    "table": _REF,
}
_NAME = r"[A-ZÀ-Þ][\w'’-]+"
_YEAR = r",? ?\(?(?:19|20)\d\d[a-z]?\b\)?"
_PRINTED = {
    "citation": re.compile(
        rf"\[\d+(?:[,–-] ?\d+)*\](?![^$]*\$(?:[^$]*\$[^$]*\$)*[^$]*$)"
        rf"|{_NAME} et\.?[ ~]al\.?(?:{_YEAR})?|{_NAME}(?: (?:and|&) {_NAME})?(?:, ?| \()"
        rf"(?:19|20)\d\d[a-z]?\b\)?"
    ),
    "figure": re.compile(r"(?<=\bFigure )\d+|(?<=\bFig\. )\d+"),
    "table": re.compile(r"(?<=\bTable )\d+"),
}


def target_id(target: Row) -> str:
    return " ".join(getattr(target, name) for name in kind_of(type(target)).key)


class ExampleBuilder:
    """Makes the examples of one paper."""

    def __init__(
        self, task: Task, paper: PaperSnapshot, hops: int, without: Collection[type[Any]]
    ) -> None:
        self._task, self._graph, self._hops = task, PaperGraph(paper), hops
        self._without = set(without)
        self._types = set(task.types) - self._without
        if task.target is Submission:
            self._types.discard(Review)
        self._masked_texts: dict[Key, str] = {}

    def example(self, target: Row) -> Example:
        graph, id = self._graph, target_id(target)
        question = self._task.question(target, graph.paper)
        asked = [row for row in question.query if type(row) not in self._without]
        near = [row for row in question.near if type(row) not in self._without]
        given = {key_of(row): row for row in (*question.candidates, *near, *asked)}
        query = list(dict.fromkeys(map(key_of, asked))) or [key_of(graph.paper.version)]
        candidates = _shuffled(list(map(key_of, question.candidates)), id)
        label = self._label(question.label, candidates)

        joins = [RowLink(start, "near", key_of(row)) for start in query for row in near]
        cut = self._links_to_cut(target, query, candidates)
        hidden = set(map(key_of, question.hide))
        # Where the target is in the query, the other nodes only locate it, and start no walk.
        own = [key for key in query if type(target) in TYPES and key == key_of(target)]
        hops = self._walk(query + candidates, (own or query) + candidates, joins, cut, hidden)
        texts = {key: self._text(key, given.get(key), target, key in query) for key in hops}
        if isinstance(label, str) and not isinstance(target, Review) and type(target) in TYPES:
            for key in _copies(label, texts) - set(query):
                del hops[key]

        # Candidates go last, in their own order: their place in the paper may be the answer.
        ranked = set(candidates)
        order = [key for key in graph.rows | given if key in hops and key not in ranked]
        indices = {key: index for index, key in enumerate(order + candidates)}
        return Example(
            id=id,
            paper=graph.paper.id,
            nodes=tuple(Node(TYPES[key[0]], texts[key], hops[key]) for key in indices),
            edges=self._edges(indices, joins, cut) if self._hops else (),
            query=tuple(indices[key] for key in query),
            candidates=tuple(indices[key] for key in candidates),
            label=label,
            ids=tuple(key[1] or graph.paper.version.id for key in indices),
        )

    def _edges(
        self, indices: dict[Key, int], joins: list[RowLink], cut: set[RowLink]
    ) -> tuple[Edge, ...]:
        links = {link for key in indices for link in self._graph.links.get(key, ())}
        edges = (
            Edge(indices[source], relation, indices[end])
            for source, relation, end in (links - cut) | set(joins)
            if source in indices and end in indices
        )
        return tuple(sorted(edges))

    def _label(self, given: object, candidates: list[Key]) -> Label | None:
        kind = self._task.kind
        if kind in VALUE_KINDS:
            return value_of(given, kind, self._task.name)
        if kind == "generation" and isinstance(given, str):
            return given
        if kind == "ranking" and isinstance(given, Collection) and not isinstance(given, str):
            right = set(map(key_of, given))
            if right and right <= set(candidates):
                return tuple(index for index, key in enumerate(candidates) if key in right)
        wanted = "a text" if kind == "generation" else "some of its candidates"
        raise InputError(f"A label of {self._task.name} must be {wanted}.")

    def _links_to_cut(self, target: Row, query: list[Key], candidates: list[Key]) -> set[RowLink]:
        """The edge to the answer, and one edge of the same kind to every other candidate.

        With only the first cut, the answer would stand out as the reference that nothing cites.
        """
        if type(target) not in MENTIONS:
            return set()
        source, end = ends(target)
        cut = {RowLink(source, MENTIONS[type(target)], end)}
        for key in candidates:
            links = [
                link
                for link in self._graph.links[key]
                if (link.source[0], link.target[0]) == (source[0], end[0])
            ]
            direct = [link for link in links if link.source in query or link.target in query]
            if direct:
                cut.update(direct)
            elif links:
                cut.add(links[stable_hash(target_id(target), key[1]) % len(links)])
        return cut

    def _walk(
        self,
        given: list[Key],
        frontier: list[Key],
        joins: list[RowLink],
        cut: set[RowLink],
        hidden: set[Key],
    ) -> dict[Key, int]:
        """The nodes of the neighbourhood, each with its distance in hops.

        The walk continues only from paragraphs: through a paper or a section, every node would be
        two hops away.
        """
        hops = dict.fromkeys(given, 0)
        joined = [link.target for link in joins]
        for hop in range(1, self._hops + 1):
            links = (link for key in frontier for link in self._graph.links.get(key, ()))
            uncut = (link for link in links if link not in cut)
            reached = [end for link in uncut for end in (link.source, link.target)]
            allowed = [key for key in reached if key[0] in self._types and key not in hidden]
            fresh = dict.fromkeys((key for key in joined + allowed if key not in hops), hop)
            hops |= fresh
            frontier = [key for key in fresh if key[0] is Paragraph]
        return hops

    def _text(self, key: Key, given: Row, target: Row, is_asked: bool) -> str:
        """A node's text, with the label or the markers that would give it away masked."""
        paper, row = self._graph.paper, given or self._graph.rows[key]
        if self._task.label and type(target) in TYPES and key == key_of(target):
            field = kind_of(type(row)).field(self._task.label)
            row = replace(row, **{field.name: MASK if field.type is str else field.default})
            return text_of(row, paper)
        if type(target) not in MENTIONS or not isinstance(row, Paragraph):
            return text_of(row, paper)
        source, (record, id) = ends(target)
        if is_asked and key == source:
            return _mask_markers(row, record, paper.get(record, id))
        if key not in self._masked_texts:
            self._masked_texts[key] = _mask_markers(row, record)
        return self._masked_texts[key]


def _shuffled(candidates: list[Key], seed: str) -> list[Key]:
    """Only paragraphs keep their order: the other nodes are numbered as they are mentioned."""
    if all(record is Paragraph for record, _ in candidates):
        return candidates
    return sorted(candidates, key=lambda key: stable_hash("order", seed, key[1]))


def _copies(label: str, texts: dict[Key, str]) -> set[Key]:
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


def _mask_markers(
    paragraph: Paragraph, record: type[_Mentioned], answer: _Mentioned | None = None
) -> str:
    """Replace the citation, figure or table markers by `[REF]`, and the answer's by `[MASK]`.

    All must go: numbers that neighbour the answer's, or recur elsewhere, would name it.
    """
    kind, text = record.__name__.lower(), paragraph.text
    parts, reached = [], 0
    for start, end, is_answer in sorted(_marker_spans(paragraph, kind, answer)):
        parts += [text[reached:start], _MASKED if is_answer else _OTHER]
        reached = max(reached, end)
    text = _PRINTED[kind].sub(_OTHER, "".join(parts) + text[reached:])
    text = _GROUP.sub(lambda run: MASK if _MASKED in run[0] else REFERENCE, text)
    return f"{text} {MASK}" if answer and MASK not in text else text


def _marker_spans(
    paragraph: Paragraph, kind: str, answer: _Mentioned | None
) -> Iterator[tuple[int, int, bool]]:
    """The start and the end of each marker, and whether it points to the answer."""
    key = (answer.key if isinstance(answer, Citation) else answer.label) if answer else ""
    for mention in paragraph.mentions:
        if mention.kind == kind:
            is_placed = answer and mention.target is not None and mention.target == answer.position
            yield mention.start, mention.end, bool(is_placed or (key and mention.key == key))
    for command in _COMMANDS[kind].finditer(paragraph.text):
        yield *command.span(), bool(key) and key in map(str.strip, command[1].split(","))
