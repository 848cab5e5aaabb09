"""The features of a candidate to rank: its words, its form, and its place in the graph."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from papertide.core.sentences import sentences
from papertide.core.text import words
from papertide.nlp.terms import STOP_WORDS, term_codes
from papertide.tasks.example import MASK, Example
from papertide.tasks.markers import REFERENCE
from papertide.tasks.text_helpers import phrases

Column = NDArray[np.float64]
"""A value for every node of an example."""

_HEADINGS = ("abstract", "intro", "background", "method", "result", "discussion", "conclu")
_MARKS = (". ", "(", "Figure", "Table", "http")
_MARKER = re.compile(f"{re.escape(MASK)}|{re.escape(REFERENCE)}")
_ACRONYM = re.compile(r"\b[A-Z][A-Za-z]?[A-Z]+")
_NUMBERED = re.compile(r"\b(fig|tab)[a-z]*\.? ?(\d+)")
_NAME_LENGTH, _CLAUSE_LENGTH = 40, 160
"""Characters before a marker: the name that it follows, and its clause."""
_ENTRY_LENGTH = 300
_MOST_SENTENCES = 300
_TEXTS_OF_A_PAPER = 2048


def candidate_features(example: Example) -> NDArray[np.float32]:
    """A row for each candidate: each feature, and its standard score among the candidates."""
    structure, has_mask = _Structure(example), MASK in example.query_text
    # Both give ten columns, and the first is the likeness to the whole query.
    alike = (_likeness_at_mask if has_mask else _likeness_by_sentence)(example, structure)
    forms = np.array([_form(node.text) for node in example.nodes]).T
    columns = [*alike, *structure.around(alike[0]), *structure.places(), *structure.mentions()]
    rows = np.column_stack([*columns, *forms])[list(example.candidates)]
    standard = (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 0.01)
    return np.column_stack([rows, standard, _headings(example)]).astype(np.float32)


@lru_cache(maxsize=2048)
def _form(text: str) -> tuple[float, ...]:
    size = 1 + len(text)
    shares = (sum(map(test, text)) / size for test in (str.isdigit, str.isupper))
    return (np.log(size), size**0.5 / 30, *shares, *np.log1p(list(map(text.count, _MARKS))))


def _headings(example: Example) -> list[list[bool]]:
    nodes, edges = example.nodes, example.edges
    titles = {edge.source: nodes[edge.target].text for edge in edges if edge.relation == "in"}
    headings = (titles.get(index, "").lower() for index in example.candidates)
    return [[word in heading for word in _HEADINGS] for heading in headings]


class _Structure:
    """Where each node stands in an example's graph."""

    def __init__(self, example: Example) -> None:
        places = np.arange(len(example.nodes))
        self.is_query = np.isin(places, example.query)
        self.is_candidate = np.isin(places, example.candidates)
        self._is_paragraph = np.array([node.type == "paragraph" for node in example.nodes])
        self._mentions = _from_paragraphs(example, "cites", "shows")
        self._next = _from_paragraphs(example, "next")
        self._in = _from_paragraphs(example, "in")
        self._mention_ends = self._mentions.nonzero()

    def places(self) -> Iterator[Column]:
        """Where a paragraph is in the paper, its section's length, and if it begins or ends it."""
        order, section = self._is_paragraph.cumsum(), self._in.T @ np.arange(len(self.is_query))
        yield self._is_paragraph * order / max(1, order[-1])
        yield self._in.T @ self._in.sum(axis=1) / max(1, order[-1])
        yield (self._next @ section != section).astype(float)
        yield (self._next.T @ section != section).astype(float)

    def mentions(self) -> Iterator[Column]:
        """How often a reference, a figure or a table is mentioned, and how near to the query."""
        asked, order = self.is_query.astype(float), self._is_paragraph.cumsum()
        yield np.log1p(self._mentions.sum(axis=1))
        yield self._mentions @ (self._next @ asked)
        yield self._mentions @ (self._next.T @ asked)
        yield self._mentions @ (self._in.T @ (self._in @ asked))
        yield self.greatest_mention(1 / (1 + np.abs(order - order[asked.argmax()])))
        # Mentioned elsewhere together with what the query still mentions.
        companions, sizes = self._mentions @ asked, 1 + self._mentions.sum(axis=0)
        yield self._mentions @ (self._mentions.T @ companions / sizes)

    def around(self, values: Column) -> Iterator[Column]:
        """The values of a paragraph's two neighbours, of its heading, and its section's mean."""
        yield self._next @ values + self._next.T @ values
        yield self._in.T @ values
        yield self._in.T @ (self._in @ values / np.maximum(1, self._in.sum(axis=1)))

    def greatest_mention(self, values: Column) -> Column:
        """The greatest value among the paragraphs that mention a node."""
        mentioned, paragraphs = self._mention_ends
        greatest = np.zeros(len(values))
        np.maximum.at(greatest, mentioned, values[paragraphs])
        return greatest


def _from_paragraphs(example: Example, *relations: str) -> csr_array:
    """The edges that start at paragraphs: a row for each target, and a column for each source."""
    ends = [
        (target, source)
        for source, relation, target in example.edges
        if relation in relations and example.nodes[source].type == "paragraph"
    ]
    places = tuple(np.array(ends, dtype=int).reshape(-1, 2).T)
    return csr_array((np.ones(len(ends)), places), shape=(len(example.nodes),) * 2)


def _likeness_at_mask(example: Example, structure: _Structure) -> list[Column]:
    """How like the words around the mask a node is, and the paragraphs that mention it."""
    texts = [node.text for node in example.nodes]
    before, _, after = example.query_text.partition(MASK)
    name, clause = (_MARKER.split(before[-size:])[-1] for size in (_NAME_LENGTH, _CLAUSE_LENGTH))
    probes = [example.query_text, name, clause, after[:_CLAUSE_LENGTH]]
    cosines = _cosines([*texts, *map(_before_markers, texts)], probes, len(texts))
    own, at_markers = (np.sqrt(half.T) * ~structure.is_query for half in np.split(cosines, 2))
    elsewhere = map(structure.greatest_mention, [*own[:3], *at_markers[1:3]])
    return [*own, *elsewhere, _spelt_out(name, texts)]


def _likeness_by_sentence(example: Example, structure: _Structure) -> list[Column]:
    """Each sentence, as of a review, points at the candidates that it is like, quotes or names."""
    query, texts = example.query_text, [node.text for node in example.nodes]
    cosines = _cosines(texts, [query, *sentences(query)[:_MOST_SENTENCES]], len(texts))
    by_sentence = cosines[:, 1:] * structure.is_candidate[:, None]
    votes = by_sentence**3 / ((by_sentence**2).sum(axis=0) + 1e-3)
    columns = [cosines[:, 0] * ~structure.is_query, by_sentence.max(axis=1, initial=0)]
    columns += [votes.max(axis=1, initial=0), votes.sum(axis=1)]
    asked = _quotable(query)
    shared = [
        [len(ours & theirs) for ours, theirs in zip(asked, _quotable(text), strict=True)]
        for text in texts
    ]
    # How often the query names a heading, as a substring: "Results" is found in "the result".
    said = " ".join(words(query))
    named = [said.count(" ".join(words(text)).rstrip("s") or "\n") for text in texts]
    return [*np.sqrt(columns), *np.log1p(shared).T, *structure.around(np.log1p(named))]


def _cosines(texts: Sequence[str], probes: Sequence[str], known: int) -> NDArray[np.float64]:
    """TF-IDF cosines, texts by probes. Rarity is judged among the first `known` texts."""
    terms = [_terms(text) for text in (*texts, *probes)]
    codes, which = np.unique(np.concatenate(terms), return_inverse=True)
    starts = np.cumsum([0, *map(len, terms)])
    holders = np.bincount(which[: starts[known]], minlength=len(codes))
    weights = np.log((2 + known) / (1 + holders))[which]
    rows: Any = csr_array((weights, which, starts), (len(terms), 1 + len(codes)))
    norms = np.sqrt(rows.power(2).sum(axis=1)) + 1e-9
    products = (rows[len(texts) :] @ rows[: len(texts)].T).toarray().T
    return np.asarray(products / np.outer(norms[: len(texts)], norms[len(texts) :]))


@lru_cache(_TEXTS_OF_A_PAPER)
def _terms(text: str) -> NDArray[np.int64]:
    return np.unique(term_codes([_MARKER.sub(".", text)]))


@lru_cache(_TEXTS_OF_A_PAPER)
def _before_markers(text: str) -> str:
    return " . ".join(piece[-_NAME_LENGTH:] for piece in _MARKER.split(text)[:-1])


def _quotable(text: str) -> list[set[tuple[str, ...]]]:
    """A text's runs of three and of five words, and the figures and tables that it names."""
    tokens = words(text)
    return [phrases(tokens, 3), phrases(tokens, 5), set(_NUMBERED.findall(text.lower()))]


def _spelt_out(name: str, texts: Sequence[str]) -> Column:
    """How long an acronym before the mask is, where a text's initials hold it."""
    acronyms = [acronym.lower() for acronym in _ACRONYM.findall(name)]
    found = ([word for word in acronyms if word in _initials(text)] for text in texts)
    return np.sqrt([max(map(len, held), default=0) for held in found])


@lru_cache(_TEXTS_OF_A_PAPER)
def _initials(text: str) -> str:
    tokens = words(text[:_ENTRY_LENGTH])
    return "".join(word[0] for word in tokens if len(word) > 2 and word not in STOP_WORDS)
