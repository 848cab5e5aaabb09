"""A paper's score: PaperFlow's sum of match, prior, dynamic and must-read parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from papertide.core.records.profile import Profile
from papertide.recommend.ranking.matching import Matrix, family_matrix
from papertide.recommend.ranking.signals import PoolSignals, ScoreAdjustment

TYPICAL_MATCH = 0.5
"""The match of a paper that fits as well as the reader's picks do."""
CROWDING = 0.2
"""How fast a direction's further papers yield to other directions; see `balance`."""
LEAST_RELEVANCE = 0.08
"""From Table 8 of the paper."""


@dataclass(frozen=True, slots=True)
class Scored:
    row: int
    """The paper's place in the pool."""
    parts: dict[str, float]
    relevance: float
    """The score without what any reader would get: priors of quality and the must-read bonus."""
    direction: int | None
    """The place, among the profile's subjects, of the one that adds most."""
    fit: float
    """How well it fits that direction; 1 is a typical pick."""
    adjustments: Sequence[ScoreAdjustment]

    @property
    def score(self) -> float:
        return round(sum(self.parts.values()), 4)

    @property
    def is_must_read(self) -> bool:
        return self.parts["must_read"] > 0

    @property
    def is_relevant(self) -> bool:
        return self.relevance >= LEAST_RELEVANCE

    @property
    def is_muted(self) -> bool:
        return any(adjustment.part == "mute" for adjustment in self.adjustments)


@dataclass(frozen=True, slots=True)
class DirectionWeights:
    """What a fit to each direction adds to the score."""

    lasting: Matrix
    """At the direction's full weight: the match."""
    current: Matrix
    """At today's weight. The difference is the work of drift, and part of `dynamic`."""
    families: Matrix


def direction_weights(profile: Profile) -> DirectionWeights:
    subjects = profile.subjects
    heaviest = max((subject.weight for subject in subjects), default=0) or 1
    current = np.array([subject.weight / heaviest for subject in subjects], dtype=np.float32)
    full = np.array([subject.full_weight / heaviest for subject in subjects], dtype=np.float32)
    lasting = full.clip(max=1)
    lasting[len(profile.directions) :] = 0  # All that a candidate adds is dynamic.
    scale = np.float32(TYPICAL_MATCH)
    return DirectionWeights(scale * lasting, scale * current, family_matrix(profile))


@dataclass(frozen=True, slots=True)
class Scorer:
    """Turns a paper's fit to each direction, and what the signals say of it, into its score."""

    weights: DirectionWeights
    signals: PoolSignals

    def score(self, row: int, fits: Matrix) -> Scored:
        return self._add_up(row, fits, self.signals.of(row))

    def rough_score(self, row: int, fits: Matrix) -> Scored:
        """Without the signals that only reorder the shortlist."""
        return self._add_up(row, fits, self.signals.shortlisting.get(row, ()))

    def _add_up(self, row: int, fits: Matrix, adjustments: Sequence[ScoreAdjustment]) -> Scored:
        weights = self.weights
        parts = {
            "match": float(fits @ weights.lasting),
            "prior": 0.0,
            "dynamic": float(fits @ (weights.current - weights.lasting)),
            "must_read": 0.0,
        }
        kept = 1.0
        for adjustment in adjustments:
            if adjustment.part == "mute":
                kept *= 1 - adjustment.value
            else:
                parts[adjustment.part] += adjustment.value
        parts["match"] -= (1 - kept) * max(parts["match"] + parts["prior"] + parts["dynamic"], 0)

        direction, fit = None, 0.0
        if len(fits):
            direction = int((fits * weights.current).argmax())
            fit = float(max(fits[direction], fits @ weights.families[direction]))
        rounded = {name: _rounded(value) for name, value in parts.items()}
        return Scored(row, rounded, parts["match"] + parts["dynamic"], direction, fit, adjustments)


def balance(candidates: Sequence[Scored], profile: Profile, days: int = 1) -> list[Scored]:
    """Best first, after each paper has yielded a little for every better one of its direction.

    Directions then take turns at the top of the list. A reader's only direction yields nothing.
    A paper among those of several `days` yields as much as it would on one of them.
    """
    families = family_matrix(profile)
    weights = np.array([subject.weight for subject in profile.subjects])
    share_of_others = 1 - families @ weights / (weights.sum() or 1)
    papers_ahead = np.zeros(len(weights))
    balanced = []
    for scored in sorted(candidates, key=lambda scored: -scored.score):
        crowding = 0.0
        if (direction := scored.direction) is not None:
            crowding = float(CROWDING * share_of_others[direction] * papers_ahead[direction])
            papers_ahead += families[direction] / days
        loss = max(scored.score - scored.parts["must_read"], 0) * crowding / (1 + crowding)
        parts = scored.parts | {"dynamic": _rounded(scored.parts["dynamic"] - loss)}
        balanced.append(replace(scored, parts=parts))
    return sorted(balanced, key=lambda scored: -scored.score)


def _rounded(part: float) -> float:
    return round(part, 4) + 0.0  # Adding zero turns -0.0 into 0.0.
