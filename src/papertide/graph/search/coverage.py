"""How much of a query a text says: in its words, in other forms of them, or in like words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from papertide.core.sentences import sentences
from papertide.core.text import fold
from papertide.graph.search.bm25 import WordSearch
from papertide.nlp.networks import word_vectors
from papertide.nlp.terms import STOP_WORDS, WORD, stem
from papertide.store.search_index import IndexedText

Numbers = NDArray[np.float64]

_BEGINNING, _SAME_BEGINNING = 5, 0.6
"""Words that begin with the same five letters, as "inhibit" and "inhibitor" do, count so much."""
_UNLIKE = 0.35
"""The cosine of two words' vectors up to which they have nothing in common."""


@dataclass(frozen=True, slots=True)
class QueryCoverage:
    """For each text. The shares are from 0 to 1, and rare words count for more."""

    whole: Numbers
    together: Numbers
    """In the title and one sentence. What most of the texts say counts for little here."""
    best_parts: list[str]
    """The title or sentence that says the most."""


def coverage(
    search: WordSearch, terms: Sequence[str], rows: Sequence[int], texts: Sequence[IndexedText]
) -> QueryCoverage:
    term_of = {word: term for term in terms for word in _telling_words(term)}
    weights = np.array(list(map(search.weight, term_of)))
    weights /= weights.sum()
    parts = [(text.title, *_sentences(text.body)) for text in texts]
    sizes = list(map(len, parts))
    titles = np.cumsum([0, *sizes[:-1]])
    said = _said(list(term_of), [part for own in parts for part in own])
    # The index also knows authors, headings, abbreviations and LaTeX. They count as the title.
    held = np.array([search.holds(term, rows) for term in term_of.values()])
    said[:, titles] += held & (np.maximum.reduceat(said, titles, axis=1) < _SAME_BEGINNING)
    said = said.clip(max=1)
    in_text = np.maximum.reduceat(said, titles, axis=1)
    most = len(texts) + 1
    telling = weights * np.log(most / (in_text.sum(axis=1) + 0.5)) / np.log(2 * most)
    with_title = telling @ np.maximum(said, said[:, titles].repeat(sizes, axis=1))
    alone = np.split(telling @ said, titles[1:])
    return QueryCoverage(
        weights @ in_text,
        np.maximum.reduceat(with_title, titles),
        [own[shares.argmax()] for own, shares in zip(parts, alone, strict=True)],
    )


def _said(wanted: Sequence[str], parts: Sequence[str]) -> Numbers:
    """For each wanted word and each part, the likeness of the part's closest word."""
    written = [_words(part) or ("",) for part in parts]
    places: dict[str, int] = {}
    columns = [places.setdefault(word, len(places)) for words in written for word in words]
    starts = np.cumsum([0, *map(len, written[:-1])])
    likeness = _likeness(list(map(fold, wanted)), list(places))
    return np.maximum.reduceat(likeness[:, columns], starts, axis=1)


def _likeness(wanted: Sequence[str], written: Sequence[str]) -> Numbers:
    ours, theirs = (np.array(list(map(_keys, words))).T for words in (wanted, written))
    first, second = (word_vectors()[1][rows] for rows in (ours[0], theirs[0]))
    sizes = np.outer(np.linalg.norm(first, axis=1), np.linalg.norm(second, axis=1))
    cosines = first @ second.T / np.maximum(sizes, 1e-9)
    same_stem, same_beginning = (ours[key][:, None] == theirs[key] for key in (1, 2))
    by_form = np.maximum(same_stem, _SAME_BEGINNING * same_beginning)
    found: Numbers = np.maximum(by_form, (cosines - _UNLIKE) / (1 - _UNLIKE))
    return found


@lru_cache(maxsize=1 << 16)
def _keys(word: str) -> tuple[int, int, int]:
    """Its row among the word vectors, and numbers for its stem and for its beginning."""
    rows = word_vectors()[0]
    return rows.get(word) or rows.get(stem(word), 0), hash(stem(word)), hash(word[:_BEGINNING])


def _telling_words(term: str) -> list[str]:
    words = WORD.findall(term)
    return [word for word in words if word not in STOP_WORDS] or words


@lru_cache(maxsize=4_000)
def _words(text: str) -> tuple[str, ...]:
    return tuple(map(fold, WORD.findall(text)))


@lru_cache(maxsize=400)
def _sentences(text: str) -> list[str]:
    return sentences(text)
