"""How well papers belong to a direction, measured against how well its own papers do."""

from collections.abc import Mapping, Sequence

import numpy as np

from papertide.features.meaning import Meaning
from papertide.features.similarity import similarity
from papertide.providers.embedder import Vectors
from papertide.records.paper import Paper
from papertide.records.profile import Direction

USUAL_COHESION = 0.4
_PRIOR_PAIRS = 6
_SAMPLE = 60


class Affinity:
    def __init__(self, papers: Mapping[str, Paper], meaning: Meaning) -> None:
        self.papers = papers
        self._meaning = meaning

    def between(self, rows: Sequence[str], columns: Sequence[str]) -> Vectors:
        """The similarity of each pair of papers, given by their ids."""
        return similarity(self._meaning, self._texts(rows), self._texts(columns))

    def to(self, direction: Direction, ids: Sequence[str]) -> tuple[Vectors, float]:
        """Each paper's mean similarity to the direction, and that among its own papers."""
        members = [pick.paper for pick in direction.picks if not pick.loose][-_SAMPLE:]
        texts = self._texts(members) + [direction.statement] * bool(direction.statement)
        table = similarity(self._meaning, self._texts(ids) + texts, texts)
        outer, inner = table[: len(ids)], table[len(ids) :]
        is_other = np.ones(outer.shape, dtype=np.float32)
        is_other[:, : len(members)] = np.array(ids, dtype=str)[:, None] != np.array(
            members, dtype=str
        )
        closeness = (outer * is_other).sum(axis=1) / np.maximum(is_other.sum(axis=1), 1)
        pairs = len(texts) * (len(texts) - 1)
        cohesion = (inner.sum() - inner.trace() + _PRIOR_PAIRS * USUAL_COHESION) / (
            pairs + _PRIOR_PAIRS
        )
        return closeness, float(cohesion)

    def _texts(self, ids: Sequence[str]) -> list[str]:
        return [self.papers[each].text for each in ids]
