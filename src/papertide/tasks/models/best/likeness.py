"""How like the query each node is, by its words. The first column is for the whole query."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from papertide.core.text import words
from papertide.nlp.terms import STOP_WORDS, term_codes
from papertide.tasks.example import MASK, Example
from papertide.tasks.markers import REFERENCE
from papertide.tasks.models.best.structure import Column, Structure
from papertide.tasks.prose import phrases, sentences

_MARKER = re.compile(f"{re.escape(MASK)}|{re.escape(REFERENCE)}")
_ACRONYM = re.compile(r"\b[A-Z][A-Za-z]?[A-Z]+")
_NUMBERED = re.compile(r"\b(fig|tab)[a-z]*\.? ?(\d+)")
_NAME_LENGTH, _CLAUSE_LENGTH = 40, 160
"""Characters before a marker: the name that it follows, and its clause."""
_ENTRY_LENGTH = 300
_MOST_SENTENCES = 300
_TEXTS_OF_A_PAPER = 2048


def at_the_mask(example: Example, structure: Structure) -> list[Column]:
    """To the words around the mask: of a node itself, and of the places that mention it."""
    texts = [node.text for node in example.nodes]
    before, _, after = example.query_text.partition(MASK)
    name, clause = (_MARKER.split(before[-n:])[-1] for n in (_NAME_LENGTH, _CLAUSE_LENGTH))
    probes = [example.query_text, name, clause, after[:_CLAUSE_LENGTH]]
    cosines = _cosines([*texts, *map(_before_markers, texts)], probes, len(texts))
    own, at_markers = (np.sqrt(half.T) * ~structure.is_query for half in np.split(cosines, 2))
    elsewhere = map(structure.most, [*own[:3], *at_markers[1:3]])
    return [*own, *elsewhere, _spelt_out(name, texts)]


def by_sentence(example: Example, structure: Structure) -> list[Column]:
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
