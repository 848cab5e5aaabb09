"""How well papers belong to a direction, measured against how well its own papers do."""

from collections.abc import Mapping, Sequence

from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction
from papertide.nlp.embedding.local import Vectors
from papertide.nlp.embedding.vectors import Embeddings
from papertide.nlp.similarity import similarity

USUAL_COHESION = 0.4
_PRIOR_PAIRS = 6
_SAMPLE = 60


class Affinity:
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
        return self._texts(members) + [direction.statement] * bool(direction.statement)

    def _texts(self, ids: Sequence[str]) -> list[str]:
        return [self.papers[each].text for each in ids]
