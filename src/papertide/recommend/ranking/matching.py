"""Scoring a pool: words choose a shortlist, then words and meaning score that."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from papertide.core.records.digest import GraphFacts
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import title_key
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.interests import Examples, InterestModel
from papertide.recommend.ranking.ridge import Matrix
from papertide.recommend.ranking.scoring import DirectionWeights, Scored, balanced, score
from papertide.recommend.ranking.signals import paper_notes, pool_notes, standing_notes, tie_notes

SHORTLIST = 3
"""Papers embedded for each place in the list. Embedding is nearly all of a day's cost."""
SAME_MEANING, SAME_WORDS = 0.93, 0.7
_FEW_PICKS = 5


class ScoredCandidates:
    def __init__(
        self,
        profile: Profile,
        papers: Mapping[str, Paper],
        pool: CandidateFeatures,
        embeddings: Embeddings,
        size: int,
        facts: Mapping[str, GraphFacts] | None = None,
    ) -> None:
        self.profile, self.pool, facts = profile, pool, facts or {}
        self._facts, self._places_named = facts, {id: f.institutions for id, f in facts.items()}
        self.notes = pool_notes(profile, pool, self._places_named)
        for row, paper in enumerate(pool.papers):
            if paper.id in facts and (ties := list(tie_notes(facts[paper.id], papers))):
                self.notes.setdefault(row, []).extend(ties)
        self._gains = DirectionWeights.of(profile)
        examples = Examples(profile, papers, pool)
        self._known = {title_key(row.paper.title) for row in examples.rows if row.paper.id}

        self._by_words = self._by_both = InterestModel(examples)
        self._word_fits = self._by_words.fit_of(pool.matrix)
        self.by_words = self._word_fits @ self._gains.current
        """Each paper's match on words alone."""
        rows = self._shortlist(size)
        fits = self._word_fits[rows]
        self.vectors: dict[int, Matrix] = {}
        vectors = embeddings.vectors([pool.papers[row].text for row in rows] + examples.texts())
        if vectors is not None:
            self.vectors = dict(zip(rows, vectors, strict=False))
            self._by_both = InterestModel(examples, vectors[len(rows) :])
            fits = self._by_both.fit_of(pool.matrix[rows], vectors[: len(rows)])
        scored = [self._score(row, fit) for row, fit in zip(rows, fits, strict=True)]
        self.shortlist = {each.row: each for each in balanced(scored, profile)}
        """By row, best first."""

    def scored(self, row: int) -> Scored:
        return self.shortlist.get(row) or self._score(row, self._word_fits[row])

    def model_of(self, row: int) -> InterestModel:
        """The one that gave this paper its score."""
        return self._by_both if row in self.shortlist else self._by_words

    def is_new(self, row: int) -> bool:
        """False for a paper that the reader has judged already, under whatever id."""
        return title_key(self.pool.papers[row].title) not in self._known

    def are_duplicates(self, first: Scored, second: Scored) -> bool:
        if first is second or first.row not in self.shortlist or second.row not in self.shortlist:
            return False
        return bool(self._duplicates[self._places[first.row], self._places[second.row]])

    @cached_property
    def _places(self) -> dict[int, int]:
        return {row: place for place, row in enumerate(self.shortlist)}

    @cached_property
    def _duplicates(self) -> NDArray[np.bool_]:
        words = self.pool.word_matrix[list(self.shortlist)]
        alike: NDArray[np.bool_] = (words @ words.T).toarray() > SAME_WORDS
        if self.vectors:
            vectors = np.array([self.vectors[row] for row in self.shortlist])
            alike |= vectors @ vectors.T > SAME_MEANING
        return alike

    def _score(self, row: int, fits: Matrix) -> Scored:
        paper = self.pool.papers[row]
        notes = [*self.notes.get(row, ()), *paper_notes(self.profile, paper, self._places_named)]
        if paper.id in self._facts:
            notes += standing_notes(self._facts[paper.id], paper)
        return score(row, fits, self._gains, notes)

    def _shortlist(self, size: int) -> list[int]:
        rough, required = self.by_words.copy(), []
        is_wanted = np.ones(len(rough), dtype=bool)
        for row, notes in self.notes.items():
            scored = score(row, self._word_fits[row], self._gains, notes)
            rough[row] = scored.score
            is_wanted[row] = not scored.is_muted
            required += [row] * scored.is_must_read
        rows = sorted(required, key=lambda row: -rough[row])[: 2 * size]
        rows += np.argsort(-rough, kind="stable")[: SHORTLIST * size].tolist()
        total = max(sum(each.weight for each in self.profile.subjects), 1)
        for column, direction in enumerate(self.profile.subjects):
            places, merit = size * direction.weight / total, self._word_fits[:, column]
            if len(direction.picks) < _FEW_PICKS:
                # A few words miss what is said in others: look further, near their best matches.
                best = np.argsort(-merit, kind="stable")[:_FEW_PICKS]
                near = self.pool.matrix @ (merit[best] @ self.pool.matrix[best])
                places, merit = 6 * places, merit + near / 2
            rows += np.argsort(-merit * is_wanted, kind="stable")[: round(places)].tolist()
        return [row for row in dict.fromkeys(rows) if self.is_new(row)]
