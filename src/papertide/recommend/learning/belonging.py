"""How surely a paper belongs to a direction, on one scale for directions with and without picks.

Any two abstracts of a field are more alike than an abstract and a few words. So a statement and
picks are judged apart, each by its own rule, or a direction with picks would take its neighbours'.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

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
_TELLTALE_POWER = 5
"""So high that only a word such as "moiré" counts, and not "materials"."""
_JOINT = re.compile(r",|/| and | or ")


@dataclass(frozen=True, slots=True)
class Weights:
    """One for each column of `Clues`. `scripts/fit/belonging.py` fits them."""

    statement: Sequence[float]
    words: Sequence[float]
    picks: Sequence[float]
    most_for_picks: float
    """The share of the verdict that many picks get beside a statement."""
    picks_for_half: float
    """So many picks get half of that share."""


WITH_MODEL = Weights(
    (-4.41, 4.43, 5.7),
    (-1.04, 1.59, 2.12, 1.07),
    (-1.51, -15.77, 10.41, 7.51, 12.45, 15.74),
    0.95,
    0.54,
)
ON_WORDS = Weights(
    (-2.82, 1.84, 4.19),
    (-0.97, 1.76, 1.96, 1.26),
    (1.39, -23.04, 2.98, 9.05, 18.21, 14.02),
    1.0,
    0.44,
)


@dataclass(frozen=True, slots=True)
class Clues:
    """Each table has a row for each paper."""

    statement: Table
    """1; then the likeness to the statement of the paper's title and of its text. All 0 if there
    is no statement."""
    words: Table
    """1; how much of the statement the title holds, and the text; and how rare the title's rarest
    word of it is. Unlike the likeness, these count in full however many picks there are."""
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
        return odds + self.words @ weights.words


def belonging(ids: Sequence[str], directions: Sequence[Direction], affinity: Affinity) -> Table:
    """The log odds that each paper (row) is of each direction (column), rather than of none."""
    found = [evidence(ids, direction, affinity) for direction in directions]
    weights = WITH_MODEL if affinity.embeddings.model else ON_WORDS
    table = np.array([each.log_odds(weights) for each in found])
    return table.reshape(len(directions), len(ids)).T


def evidence(ids: Sequence[str], direction: Direction, affinity: Affinity) -> Clues:
    members = affinity.members(direction)
    is_other = np.not_equal.outer(np.array(ids, dtype=str), np.array(members, dtype=str))
    count = is_other.sum(axis=1)
    _, cohesion = affinity.to(direction.replace(statement=""), [])
    by_picks = [np.ones(len(ids)), np.full(len(ids), cohesion)]
    for ours, theirs in zip(_parts(ids, affinity), _parts(members, affinity), strict=True):
        for alike in (similarity(affinity.embeddings, ours, theirs), word_similarity(ours, theirs)):
            by_picks.append((alike * is_other).sum(axis=1) / np.maximum(count, 1))
    by_statement, by_words = _by_statement(ids, direction.statement, affinity)
    return Clues(by_statement, by_words, np.column_stack(by_picks), count.astype(float))


def _by_statement(ids: Sequence[str], statement: str, affinity: Affinity) -> tuple[Table, Table]:
    if not (words := _telling_words(statement)):
        return np.zeros((len(ids), len(ON_WORDS.statement))), np.zeros(
            (len(ids), len(ON_WORDS.words))
        )
    # A paper on "SLAM and odometry" need be on only one of the two.
    choices = {words, *filter(None, map(_telling_words, _JOINT.split(statement)))}
    ones, (titles, texts) = np.ones(len(ids)), _parts(ids, affinity)
    alike = [similarity(affinity.embeddings, part, [statement])[:, 0] for part in (titles, texts)]
    # Half of a statement's words say far less than half as much.
    held = [
        np.max([_share_held(choice, part, affinity) for choice in choices], axis=0) ** 2
        for part in (titles, texts)
    ]
    rarity = (_rarity(words) / _rarity([""])) ** _TELLTALE_POWER
    telltale = [(rarity * _held(words, title)).max() for title in titles]
    return np.column_stack([ones, *alike]), np.column_stack([ones, *held, telltale])


def _share_held(words: tuple[str, ...], texts: Sequence[str], affinity: Affinity) -> Table:
    """A word counts by how rare it is, and by how much of the meaning of all it has."""
    meaning = similarity(affinity.embeddings, words, [" ".join(words)])[:, 0]
    worth = (meaning * _rarity(words)) ** 2
    worth /= np.sort(worth)[-_ENOUGH_WORDS:].sum() or 1
    return np.minimum([worth @ _held(words, text) for text in texts], 1)


def _parts(ids: Sequence[str], affinity: Affinity) -> tuple[list[str], list[str]]:
    """The papers' titles, and their whole texts."""
    papers = [affinity.papers[id] for id in ids]
    return [paper.title for paper in papers], [paper.text for paper in papers]


def _rarity(words: Sequence[str]) -> Table:
    """From each word's place among those of English, where the commonest come first."""
    places, _ = word_vectors()
    found = [places.get(fold(word), _RAREST) for word in words]
    return np.log1p(np.minimum(found, _RAREST) / _COMMON)


def _telling_words(text: str) -> tuple[str, ...]:
    found = (word for word in tokens(text) if word[0].isalnum())
    return tuple(word for word in found if word.lower() not in STOP_WORDS)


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
