"""Ranking a pool for a reader. The digest and every benchmark go through this one class."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np

from papertide.config import DigestSettings
from papertide.features.meaning import Meaning
from papertide.features.pool import Pool
from papertide.recommending import reasons
from papertide.recommending.composing import compose
from papertide.recommending.exploring import explore
from papertide.recommending.interests import Examples, Interests
from papertide.recommending.notes import paper_notes, pool_notes
from papertide.recommending.ridge import Matrix
from papertide.recommending.scoring import LEAST_RELEVANCE, Gains, Scored, score, tier
from papertide.records.digest import Entry
from papertide.records.paper import Paper
from papertide.records.profile import Profile
from papertide.records.text import title_key

SHORTLIST = 3
"""Papers embedded for each place in the list. Embedding is nearly all of a day's cost."""
SAME_MEANING, SAME_WORDS = 0.93, 0.75
_FEW_PICKS = 5


class Ranking:
    """Words choose a shortlist, words and meaning score it, and the budget is spent on that."""

    def __init__(
        self,
        profile: Profile,
        papers: Mapping[str, Paper],
        pool: Pool,
        meaning: Meaning,
        settings: DigestSettings,
    ) -> None:
        """`papers` holds at least those that the profile refers to."""
        self._profile, self._pool, self._settings = profile, pool, settings
        self._gains = Gains.of(profile)
        self._notes = pool_notes(profile, pool)
        examples = Examples(profile, papers, pool)
        self._recently_seen = [papers[each.paper] for each in profile.skipped[-100:]]
        self._judged = {title_key(row.paper.title) for row in examples.rows if row.paper.id}

        self._by_words = self._interests = Interests(examples)
        self._word_fits = self._by_words.fit_of(pool.matrix)
        rows = self._shortlist()
        fits = self._word_fits[rows]
        self._embeddings: dict[int, Matrix] = {}
        vectors = meaning.vectors([pool.papers[row].text for row in rows] + examples.texts())
        if vectors is not None:
            self._embeddings = dict(zip(rows, vectors, strict=False))
            self._interests = Interests(examples, vectors[len(rows) :])
            fits = self._interests.fit_of(pool.matrix[rows], vectors[: len(rows)])
        self._scored = {row: self._score(row, fit) for row, fit in zip(rows, fits, strict=True)}
        self._ranked = sorted(self._scored.values(), key=lambda each: -each.score)
        self._exploring: dict[int, str] = {}
        self._shown = self._spend_budget()

    def ids(self) -> list[str]:
        return [self._pool.papers[each.row].id for each in self._shown]

    def entries(self) -> list[Entry]:
        return [self._entry(each, rank) for rank, each in enumerate(self._shown, 1)]

    def explain(self, row: int) -> Entry:
        """Any paper of the pool in full, with the cause if it was not shown."""
        rank = next((rank for rank, each in enumerate(self._shown, 1) if each.row == row), None)
        scored = self._scored.get(row) or self._score(row, self._word_fits[row])
        return self._entry(scored, rank, every=True)

    def _score(self, row: int, fits: Matrix) -> Scored:
        notes = [*self._notes.get(row, ()), *paper_notes(self._profile, self._pool.papers[row])]
        return score(row, fits, self._gains, notes)

    def _is_new(self, row: int) -> bool:
        return title_key(self._pool.papers[row].title) not in self._judged

    def _shortlist(self) -> list[int]:
        size = self._settings.size
        rough = self._word_fits @ self._gains.current
        fits = self._word_fits.copy()
        required = []
        for row, notes in self._notes.items():
            scored = score(row, fits[row], self._gains, notes)
            rough[row] = scored.score
            fits[row] *= not scored.is_muted
            required += [row] * scored.is_must_read
        rows = sorted(required, key=lambda row: -rough[row])[: 2 * size]
        rows += np.argsort(-rough, kind="stable")[: SHORTLIST * size].tolist()
        directions = self._profile.subjects
        for column, direction in enumerate(directions):
            # A few words of description miss what is said in other words, so look further.
            places = (4 if len(direction.picks) < _FEW_PICKS else 1) * size * direction.weight
            places /= max(sum(each.weight for each in directions), 1)
            rows += np.argsort(-fits[:, column], kind="stable")[: round(places)].tolist()
        return [row for row in dict.fromkeys(rows) if self._is_new(row)]

    def _spend_budget(self) -> list[Scored]:
        size = self._settings.size
        weights = [each.weight for each in self._profile.subjects]
        chosen = compose(self._ranked, weights, size, self._is_duplicate)
        places = min(self._settings.explore, size // 5)
        # Only a full list explores: on a thin day it would be padding.
        if places and len(chosen) == size and not chosen[-places].is_must_read:
            self._exploring = dict(self._explore(chosen, places))
            chosen = chosen[: size - len(self._exploring)]
        trials = [self._score(row, self._word_fits[row]) for row in self._exploring]
        return sorted(chosen + trials, key=lambda each: -each.score)

    def _explore(self, chosen: Collection[Scored], places: int) -> list[tuple[int, str]]:
        rough = self._word_fits @ self._gains.current
        lowest = min(each.score for each in chosen)
        open_rows = [
            row
            for row in np.argsort(-rough, kind="stable")[:600].tolist()
            if row not in self._scored and row not in self._notes and rough[row] < lowest
        ]
        covered = [self._pool.papers[each.row] for each in chosen]
        found = explore(self._pool, open_rows, covered, self._recently_seen, places)
        return [(row, category) for row, category in found if self._is_new(row)]

    def _is_duplicate(self, first: Scored, second: Scored) -> bool:
        if first.row == second.row:
            return False
        if self._embeddings:
            return bool(self._embeddings[first.row] @ self._embeddings[second.row] > SAME_MEANING)
        return bool(self._alike_in_words[first.row][second.row] > SAME_WORDS)

    @cached_property
    def _alike_in_words(self) -> dict[int, dict[int, float]]:
        rows = list(self._scored)
        words = self._pool.matrix[rows]
        table = (words @ words.T).toarray().tolist()
        return {
            row: dict(zip(rows, line, strict=True)) for row, line in zip(rows, table, strict=True)
        }

    def _entry(self, scored: Scored, rank: int | None, *, every: bool = False) -> Entry:
        row, column = scored.row, scored.direction
        clauses = [note.text for note in scored.notes if note.part == "must_read"]
        name, phrases = "", list[str]()
        if row in self._exploring:
            clauses.append(
                f"exploring: a busy theme in {self._exploring[row]} today, outside your directions"
            )
        elif column is not None and scored.fit >= 0.15:
            interests = self._interests if row in self._scored else self._by_words
            name = interests.examples.directions[column].name
            tie, phrases = reasons.match_reason(
                self._pool, row, interests, column, self._embeddings.get(row)
            )
            is_trial = column >= len(self._profile.directions)
            clauses.append(f"{'exploring a possible new direction,' if is_trial else 'fits'} {tie}")
        clauses += reasons.note_clauses(scored.notes, every=every)
        if rank is None:
            clauses.append(f"not shown: {self._cause_of_absence(scored)}")
        relevant = [each for each in self._ranked if each.relevance >= LEAST_RELEVANCE]
        standing = sum(each.score > scored.score for each in relevant) / (len(relevant) or 1)
        is_exploring = row in self._exploring or (
            bool(name) and column is not None and column >= len(self._profile.directions)
        )
        return Entry(
            paper=self._pool.papers[row],
            rank=rank,
            tier=tier(scored, standing) or ("edge_relevant" if rank else None),
            score=scored.score,
            parts=scored.parts,
            why=reasons.sentences(*clauses) or "It is loosely tied to several of your directions.",
            direction=name,
            phrases=tuple(phrases),
            exploring=is_exploring,
        )

    def _cause_of_absence(self, scored: Scored) -> str:
        if not self._is_new(scored.row):
            return "you already know it"
        if scored.relevance < LEAST_RELEVANCE and not scored.is_must_read:
            return (
                "too little of its score is left"
                if scored.is_muted
                else "it is too far from your directions"
            )
        if scored.row not in self._scored:
            return (
                f"its words did not put it among the {len(self._scored)} that were compared closely"
            )
        for rank, other in enumerate(self._shown, 1):
            if other.row in self._scored and self._is_duplicate(scored, other):
                return f"it is nearly the same as number {rank}"
        place = 1 + sum(each.score > scored.score for each in self._ranked)
        return f"it is number {place} by score, and rules, shares and better papers filled the list"
