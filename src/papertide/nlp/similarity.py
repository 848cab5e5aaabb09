"""How alike texts are, on one scale with or without a model."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction
from papertide.nlp.embedding import Embeddings, Vectors
from papertide.nlp.terms import runs, word_code

USUAL_COHESION = 0.4
_PRIOR_PAIRS = 6
_SAMPLE = 60
_WORD_DIMENSIONS = 4096


def similarity(embeddings: Embeddings, rows: Sequence[str], columns: Sequence[str]) -> Vectors:
    """About 0.1 between two sciences, 0.3 within one, and 0.5 within a subject."""
    if not rows or not columns:
        return np.zeros((len(rows), len(columns)), dtype=np.float32)
    vectors = embeddings.vectors([*rows, *columns])
    if vectors is not None:
        return vectors[: len(rows)] @ vectors[len(rows) :].T
    vectors = np.array([_word_vector(text) for text in (*rows, *columns)])
    cosines = vectors[: len(rows)] @ vectors[len(rows) :].T
    # Texts on one subject share few words; this stretches their cosines to the model's scale.
    stretched: Vectors = np.maximum(cosines, 0) ** np.float32(0.5)
    return stretched


@lru_cache(maxsize=2_000)
def _word_vector(text: str) -> Vectors:
    codes = np.array([word_code(word) for run in runs(text) for word in run], dtype=np.int64)
    codes, counts = np.unique(codes, return_counts=True)
    signs = 1 - 2 * (codes // _WORD_DIMENSIONS % 2)  # Collisions then cancel on average.
    vector = np.bincount(codes % _WORD_DIMENSIONS, signs * (1 + np.log(counts)), _WORD_DIMENSIONS)
    return (vector / max(float(np.linalg.norm(vector)), 1e-9)).astype(np.float32)


class Affinity:
    """How well papers belong to a direction, measured against how well its own papers do."""

    def __init__(self, papers: Mapping[str, Paper], embeddings: Embeddings) -> None:
        self.papers = papers
        self._embeddings = embeddings

    def between(self, rows: Sequence[str], columns: Sequence[str]) -> Vectors:
        """The similarity of each pair of papers, given by their ids."""
        return similarity(self._embeddings, self._texts(rows), self._texts(columns))

    def to(self, direction: Direction, ids: Sequence[str]) -> tuple[Vectors, float]:
        """Each paper's mean similarity to the direction, and that among its own papers."""
        own = self._own_texts(direction)
        table = similarity(self._embeddings, self._texts(ids) + own, own)
        outer, inner = table[: len(ids)], table[len(ids) :]
        pairs = len(own) * (len(own) - 1)
        total = inner.sum() - inner.trace() + _PRIOR_PAIRS * USUAL_COHESION
        return outer.sum(axis=1) / max(len(own), 1), float(total / (pairs + _PRIOR_PAIRS))

    def overlap(self, first: Direction, second: Direction) -> float:
        """1 if their papers are as like each other's as the looser one's are among themselves."""
        table = similarity(self._embeddings, self._own_texts(first), self._own_texts(second))
        cohesion = min(self.to(first, [])[1], self.to(second, [])[1])
        return float(table.mean()) / cohesion if table.size and cohesion > 0 else 0.0

    def _own_texts(self, direction: Direction) -> list[str]:
        members = [pick.paper for pick in direction.picks if not pick.loose][-_SAMPLE:]
        return self._texts(members) + ([direction.statement] if direction.statement else [])

    def _texts(self, ids: Sequence[str]) -> list[str]:
        return [self.papers[paper].text for paper in ids]
