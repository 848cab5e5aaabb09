"""How surely a paper belongs to a direction, on one scale for directions with and without picks.

Any two abstracts of a field are more alike than an abstract and a few words. So a statement and
picks are judged apart, each by its own rule, or a direction with picks would take its neighbours'.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from papertide.core.records.profile import Direction
from papertide.core.text import fold
from papertide.nlp.embedding import Affinity, similarity, word_similarity
from papertide.nlp.networks import word_vectors
from papertide.nlp.terms import STOP_WORDS, stemmed, tokens
from papertide.nlp.topics import are_kindred

Table = NDArray[np.float64]

_ENOUGH_WORDS = 3
"""No paper holds all of a long statement. So many of its weightiest words count as all."""
_SHORTEST_INITIALS = 3
_COMMON, _RAREST = 500, 20_000
"""Places among the words of English. Later ones came from the days that benchmarks replay."""


@dataclass(frozen=True, slots=True)
class Weights:
    """One for each column of `Evidence`. `scripts/fit/belonging.py` fits them."""

    statement: Sequence[float]
    picks: Sequence[float]
    most_for_picks: float
    """The share of the verdict that many picks get beside a statement."""
    picks_for_half: float
    """So many picks get half of that share."""


WITH_MODEL = Weights(
    (-6.09, 5.3, 3.3, 5.62, 4.01), (-1.26, -18.49, 11.58, 10.82, 14.01, 18.83), 0.75, 0.55
)
ON_WORDS = Weights(
    (-3.75, 1.51, 4.99, 2.35, 4.09), (2.29, -27.89, 5.7, 8.06, 21.21, 15.71), 0.78, 0.5
)


@dataclass(frozen=True, slots=True)
class Evidence:
    """Each table has a row for each paper."""

    statement: Table
    """1; then for the paper's title and for its text, the likeness to the statement and how much
    of that it holds. All 0 if there is no statement."""
    picks: Table
    """1; the picks' likeness to each other; then for the paper's title and for its text, the
    likeness to theirs in meaning and in words."""
    count: Table
    """Of the picks, without the paper itself."""

    def log_odds(self, weights: Weights) -> Table:
        share = weights.most_for_picks * self.count / (self.count + weights.picks_for_half)
        share = np.where(self.statement[:, 0] > 0, share, 1)
        by_statement, by_picks = self.statement @ weights.statement, self.picks @ weights.picks
        odds: Table = (1 - share) * by_statement + share * by_picks
        return odds


def belonging(ids: Sequence[str], directions: Sequence[Direction], affinity: Affinity) -> Table:
    """The log odds that each paper (row) is of each direction (column), rather than of none."""
    found = [evidence(ids, direction, affinity) for direction in directions]
    weights = WITH_MODEL if affinity.embeddings.model else ON_WORDS
    table = np.array([each.log_odds(weights) for each in found])
    return table.reshape(len(directions), len(ids)).T


def evidence(ids: Sequence[str], direction: Direction, affinity: Affinity) -> Evidence:
    members = affinity.members(direction)
    is_other = np.not_equal.outer(np.array(ids, dtype=str), np.array(members, dtype=str))
    count = is_other.sum(axis=1)
    _, cohesion = affinity.to(direction.replace(statement=""), [])
    by_picks = [np.ones(len(ids)), np.full(len(ids), cohesion)]
    for ours, theirs in zip(_parts(ids, affinity), _parts(members, affinity), strict=True):
        for alike in (similarity(affinity.embeddings, ours, theirs), word_similarity(ours, theirs)):
            by_picks.append((alike * is_other).sum(axis=1) / np.maximum(count, 1))
    by_statement = _by_statement(ids, direction.statement, affinity)
    return Evidence(by_statement, np.column_stack(by_picks), count.astype(float))


def _by_statement(ids: Sequence[str], statement: str, affinity: Affinity) -> Table:
    if not statement:
        return np.zeros((len(ids), len(WITH_MODEL.statement)))
    words = tuple(word for word in tokens(statement) if _is_telling(word))
    # A word counts by how rare it is, and by how much of the statement's meaning it has.
    worth = (similarity(affinity.embeddings, words, [statement])[:, 0] * _rarity(words)) ** 2
    worth /= np.sort(worth)[-_ENOUGH_WORDS:].sum() or 1
    columns: list[ArrayLike] = [np.ones(len(ids))]
    for texts in _parts(ids, affinity):
        held = np.minimum([worth @ _held(words, text) for text in texts], 1)
        # Half of a statement's words say far less than half as much.
        columns += [similarity(affinity.embeddings, texts, [statement])[:, 0], held**2]
    return np.column_stack(columns)


def _parts(ids: Sequence[str], affinity: Affinity) -> tuple[list[str], list[str]]:
    """The papers' titles, and their whole texts."""
    papers = [affinity.papers[id] for id in ids]
    return [paper.title for paper in papers], [paper.text for paper in papers]


def _rarity(words: Sequence[str]) -> Table:
    """From each word's place among those of English, where the commonest come first."""
    places, _ = word_vectors()
    found = [places.get(fold(word), _RAREST) for word in words]
    return np.log1p(np.minimum(found, _RAREST) / _COMMON)


def _is_telling(word: str) -> bool:
    return word[0].isalnum() and word.lower() not in STOP_WORDS


@lru_cache(maxsize=10_000)
def _held(words: tuple[str, ...], text: str) -> list[bool]:
    """Which of the words the text has in some form. Their initials, as "RAG", stand for all."""
    stems, initials = set(stemmed(text).split()), "".join(word[0] for word in words).upper()
    if len(initials) >= _SHORTEST_INITIALS and initials in text and initials.lower() in stems:
        return [True] * len(words)
    wanted = (stemmed(word).strip() for word in words)
    return [
        any(are_kindred(word, stem) for stem in stems if stem[:2] == word[:2]) for word in wanted
    ]
