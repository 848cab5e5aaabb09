"""A paper's score: PaperFlow's sum of match, prior, dynamic and must-read parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from papertide.core.records.digest import Tier
from papertide.core.records.profile import Profile
from papertide.recommend.ranking.ridge import Matrix
from papertide.recommend.ranking.signals import ScoreAdjustment

TYPICAL_MATCH = 0.5
"""The match of a paper that fits as well as the reader's picks do."""
CROWDING = 0.2
"""How fast a direction's further papers yield to other directions; see `balanced`."""

# Table 8 of the paper.
HIGH, MAYBE, EDGE, LEAST_RELEVANCE = 0.40, 0.25, 0.15, 0.08
HIGH_FRACTION, MAYBE_FRACTION = 0.10, 0.40


@dataclass(frozen=True, slots=True)
class DirectionWeights:
    """What a fit to each direction adds to the score."""

    lasting: Matrix
    """At the direction's full weight: the match."""
    current: Matrix
    """At today's weight. The difference is the work of drift, and part of `dynamic`."""
    kin: Matrix

    @classmethod
    def of(cls, profile: Profile) -> "DirectionWeights":
        directions = profile.subjects
        heaviest = max((direction.weight for direction in directions), default=0) or 1
        current = np.array([each.weight / heaviest for each in directions], dtype=np.float32)
        full = np.array([each.full_weight / heaviest for each in directions], dtype=np.float32)
        lasting = full.clip(max=1)
        lasting[len(profile.directions) :] = 0
        scale = np.float32(TYPICAL_MATCH)
        return cls(scale * lasting, scale * current, kinship(profile))


@dataclass(frozen=True, slots=True)
class Scored:
    row: int
    """The paper's place in the pool."""
    parts: dict[str, float]
    relevance: float
    """The score without what any reader would get: priors of quality and the must-read bonus."""
    direction: int | None
    fit: float
    """How well it fits that direction; 1 is a typical pick."""
    notes: Sequence[ScoreAdjustment]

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
        return any(note.part == "mute" for note in self.notes)


def kinship(profile: Profile) -> Matrix:
    """1 for each pair of subjects that are of one family."""
    table = [[one.is_kin(other) for other in profile.subjects] for one in profile.subjects]
    return np.array(table, dtype=np.float32).reshape(len(table), len(table))


def score(
    row: int, fits: Matrix, gains: DirectionWeights, notes: Sequence[ScoreAdjustment]
) -> Scored:
    parts = {"match": float(fits @ gains.lasting), "prior": 0.0, "dynamic": 0.0, "must_read": 0.0}
    parts["dynamic"] = float(fits @ (gains.current - gains.lasting))
    kept = 1.0
    for note in notes:
        if note.part == "mute":
            kept *= 1 - note.value
        else:
            parts[note.part] += note.value
    parts["match"] -= (1 - kept) * max(parts["match"] + parts["prior"] + parts["dynamic"], 0)
    direction = int((fits * gains.current).argmax()) if len(fits) else None
    return Scored(
        row,
        {name: round(value, 4) + 0.0 for name, value in parts.items()},
        relevance=parts["match"] + parts["dynamic"],
        direction=direction,
        fit=0.0 if direction is None else float(max(fits[direction], fits @ gains.kin[direction])),
        notes=notes,
    )


def balanced(scored: Sequence[Scored], profile: Profile) -> list[Scored]:
    """Best first, after each paper has yielded a little for every better one of its direction.

    Directions then take turns at the top of the list. A reader's only direction yields nothing.
    """
    kin = kinship(profile)
    weights = np.array([each.weight for each in profile.subjects])
    others = 1 - kin @ weights / (weights.sum() or 1)
    ahead = np.zeros(len(weights))
    adjusted = []
    for each in sorted(scored, key=lambda each: -each.score):
        crowding = 0.0
        if each.direction is not None:
            crowding = float(CROWDING * others[each.direction] * ahead[each.direction])
            ahead += kin[each.direction]
        loss = max(each.score - each.parts["must_read"], 0) * crowding / (1 + crowding)
        dynamic = round(each.parts["dynamic"] - loss, 4) + 0.0
        adjusted.append(replace(each, parts=each.parts | {"dynamic": dynamic}))
    return sorted(adjusted, key=lambda each: -each.score)


def tier(scored: Scored, standing: float) -> Tier | None:
    """`standing` is the share of the day's relevant papers that score higher."""
    if scored.is_must_read:
        return "must_read"
    if not scored.is_relevant:
        return None
    if scored.score >= HIGH or (standing < HIGH_FRACTION and scored.score >= MAYBE):
        return "high_relevant"
    if scored.score >= MAYBE or (standing < MAYBE_FRACTION and scored.score >= EDGE):
        return "maybe_interested"
    return "edge_relevant"
