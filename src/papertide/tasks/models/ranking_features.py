"""The features of a candidate to rank: its words, its form, and its place in the graph."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from papertide.core.text import words
from papertide.nlp.terms import STOP_WORDS, term_codes
from papertide.tasks.example import MASK, Example
from papertide.tasks.example_builder import REFERENCE
from papertide.tasks.text_helpers import phrases, sentences

_HEADINGS = ("abstract", "intro", "background", "method", "result", "discussion", "conclu")
_MARKS = (". ", "(", "Figure", "Table", "http")


def candidate_features(example: Example) -> NDArray[np.float32]:
    """A row for each candidate: each clue, and how it stands among the rivals'."""
    structure, has_mask = _Structure(example), MASK in example.query_text
    # Both give ten columns.
    alike = (_likeness_at_mask if has_mask else _likeness_by_sentence)(example, structure)
    forms = np.array([_form(node.text) for node in example.nodes]).T
    columns = [*alike, *structure.around(alike[0]), *structure.places(), *structure.mentions()]
    rows = np.column_stack([*columns, *forms])[list(example.candidates)]
    standing = (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 0.01)
    return np.column_stack([rows, standing, _headings(example)]).astype(np.float32)


@lru_cache(maxsize=2048)
def _form(text: str) -> tuple[float, ...]:
    size = 1 + len(text)
    shares = (sum(map(test, text)) / size for test in (str.isdigit, str.isupper))
    return (np.log(size), size**0.5 / 30, *shares, *np.log1p([text.count(m) for m in _MARKS]))


def _headings(example: Example) -> list[list[bool]]:
    titles = {e.source: example.nodes[e.target].text for e in example.edges if e.relation == "in"}
    return [[h in titles.get(at, "").lower() for h in _HEADINGS] for at in example.candidates]


Column = NDArray[np.float64]


class _Structure:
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
        """Of a paragraph: where it is in the paper and in its section, and how long that is."""
        order, section = self._is_paragraph.cumsum(), self._in.T @ np.arange(len(self.is_query))
        yield self._is_paragraph * order / max(1, order[-1])
        yield self._in.T @ self._in.sum(axis=1) / max(1, order[-1])
        yield 1.0 * (self._next @ section != section)
        yield 1.0 * (self._next.T @ section != section)

    def mentions(self) -> Iterator[Column]:
        """Of a reference, a figure or a table: how often it is mentioned, and how near by."""
        asked, order = 1.0 * self.is_query, self._is_paragraph.cumsum()
        yield np.log1p(self._mentions.sum(axis=1))
        yield self._mentions @ (self._next @ asked)
        yield self._mentions @ (self._next.T @ asked)
        yield self._mentions @ (self._in.T @ (self._in @ asked))
        yield self.most(1 / (1 + np.abs(order - order[asked.argmax()])))
        # Mentioned elsewhere together with what the query still mentions.
        companions, sizes = self._mentions @ asked, 1 + self._mentions.sum(axis=0)
        yield self._mentions @ (self._mentions.T @ companions / sizes)

    def around(self, values: Column) -> Iterator[Column]:
        """Those of a paragraph's two neighbours, of its heading, and of its section's others."""
        yield self._next @ values + self._next.T @ values
        yield self._in.T @ values
        yield self._in.T @ (self._in @ values / np.maximum(1, self._in.sum(axis=1)))

    def most(self, values: Column) -> Column:
        """The greatest among the paragraphs that mention a node."""
        mentioned, paragraphs = self._mention_ends
        greatest = np.zeros(len(values))
        np.maximum.at(greatest, mentioned, values[paragraphs])
        return greatest


def _from_paragraphs(example: Example, *relations: str) -> csr_array:
    """A row for each target, and a column for each source."""
    ends = [
        (target, source)
        for source, relation, target in example.edges
        if relation in relations and example.nodes[source].type == "paragraph"
    ]
    places = tuple(np.array(ends, dtype=int).reshape(-1, 2).T)
    return csr_array((np.ones(len(ends)), places), shape=(len(example.nodes),) * 2)


_MARKER = re.compile(f"{re.escape(MASK)}|{re.escape(REFERENCE)}")
_ACRONYM = re.compile(r"\b[A-Z][A-Za-z]?[A-Z]+")
_NUMBERED = re.compile(r"\b(fig|tab)[a-z]*\.? ?(\d+)")
_NAME_LENGTH, _CLAUSE_LENGTH = 40, 160
"""Characters before a marker: the name that it follows, and its clause."""
_ENTRY_LENGTH = 300
_MOST_SENTENCES = 300
_TEXTS_OF_A_PAPER = 2048


def _likeness_at_mask(example: Example, structure: _Structure) -> list[Column]:
    """To the words around the mask: of a node itself, and of the places that mention it."""
    texts = [node.text for node in example.nodes]
    before, _, after = example.query_text.partition(MASK)
    name, clause = (_MARKER.split(before[-n:])[-1] for n in (_NAME_LENGTH, _CLAUSE_LENGTH))
    probes = [example.query_text, name, clause, after[:_CLAUSE_LENGTH]]
    cosines = _cosines([*texts, *map(_before_markers, texts)], probes, len(texts))
    own, at_markers = (np.sqrt(half.T) * ~structure.is_query for half in np.split(cosines, 2))
    elsewhere = map(structure.most, [*own[:3], *at_markers[1:3]])
    return [*own, *elsewhere, _spelt_out(name, texts)]


def _likeness_by_sentence(example: Example, structure: _Structure) -> list[Column]:
    """Each sentence, as of a review, points at the candidates that it is like, quotes or names."""
    query, texts = example.query_text, [node.text for node in example.nodes]
    cosines = _cosines(texts, [query, *sentences(query)[:_MOST_SENTENCES]], len(texts))
    each = cosines[:, 1:] * structure.is_candidate[:, None]
    votes = each**3 / ((each**2).sum(axis=0) + 1e-3)
    columns = [cosines[:, 0] * ~structure.is_query, each.max(axis=1, initial=0)]
    columns += [votes.max(axis=1, initial=0), votes.sum(axis=1)]
    asked = _quotable(query)
    shared = [[len(a & b) for a, b in zip(asked, _quotable(text), strict=True)] for text in texts]
    said = " ".join(words(query))
    named = [said.count(" ".join(words(text)).rstrip("s") or "\n") for text in texts]
    return [*np.sqrt(columns), *np.log1p(shared).T, *structure.around(np.log1p(named))]


def _cosines(texts: Sequence[str], probes: Sequence[str], known: int) -> NDArray[np.float64]:
    """By TF-IDF. Rarity is judged among the first `known` texts: those of one paper."""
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
    """Its runs of three and of five words, and the figures and tables that it names."""
    tokens = words(text)
    return [phrases(tokens, 3), phrases(tokens, 5), set(_NUMBERED.findall(text.lower()))]


def _spelt_out(name: str, texts: Sequence[str]) -> Column:
    """How long an acronym before the mask is, where a text's initials hold it."""
    acronyms = [each.lower() for each in _ACRONYM.findall(name)]
    found = [max((len(a) for a in acronyms if a in _initials(text)), default=0) for text in texts]
    return np.sqrt(found)


@lru_cache(_TEXTS_OF_A_PAPER)
def _initials(text: str) -> str:
    return "".join(w[0] for w in words(text[:_ENTRY_LENGTH]) if len(w) > 2 and w not in STOP_WORDS)
