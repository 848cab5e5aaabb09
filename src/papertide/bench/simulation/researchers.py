"""The simulated researchers, their drift plans, and the hidden labels that follow from both."""

import random
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from papertide.core.categories import archive_of
from papertide.nlp.terms import mentions
from papertide.recommend.ranking.features import CandidateFeatures

DIRECTION_WEIGHTS = (1.0, 0.8, 0.6)
SECONDARY_WEIGHT = 0.4
SUPPRESSED_WEIGHT = 0.2
DRIFT_PROBABILITY = 0.5
LOCK_AFTER = 2
"""Days from the first pull of a new topic until it has fully replaced the main one."""
MUST_READ_BONUS, NOISE = 0.25, 0.025
LABELS = (("strong_relevant", 0.72), ("relevant", 0.48), ("weak_relevant", 0.25))

_FULL_EVIDENCE = 4.5
_OTHER_FIELD = 0.7


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    categories: frozenset[str]
    cues: Sequence[str]

    def degrees(self, pool: CandidateFeatures) -> dict[int, float]:
        """How much each paper is about this, from 0 to 1. The name is one cue among many, and
        alone it earns no label above weak: matching the profile's words is not enough."""
        evidence: Counter[int] = Counter()
        for cue in (self.name, *self.cues):
            for row in pool.mentioning(cue):
                evidence[row] += 1 + mentions(pool.papers[row].title, cue)
        degrees = {}
        for row, found in evidence.items():
            codes = pool.papers[row].categories
            at_home = self.categories.intersection((*codes, *map(archive_of, codes)))
            degrees[row] = min(found / _FULL_EVIDENCE, 1) * (1 if at_home else _OTHER_FIELD)
        return degrees


@dataclass(frozen=True, slots=True)
class Researcher:
    id: str
    field: str
    directions: Mapping[str, float]
    secondary: str
    must_read: str
    moves_to: str
    moves_on: int | None
    """The position among the days where the drift begins, if it has one."""

    def interests(self, day: int) -> dict[str, float]:
        weights = {self.secondary: SECONDARY_WEIGHT, **self.directions}
        if self.moves_on is not None and day >= self.moves_on:
            progress = min((day - self.moves_on + 1) / (LOCK_AFTER + 1), 1)
            weights[next(iter(self.directions))] = 1 - (1 - SUPPRESSED_WEIGHT) * progress
            weights[self.moves_to] = 0.6 + 0.4 * progress
        return weights

    def oracle_scores(
        self,
        day: int,
        pool: CandidateFeatures,
        degrees: Mapping[str, Mapping[int, float]],
        seed: int,
    ) -> list[float]:
        pulls: dict[int, list[float]] = {}
        for topic, weight in self.interests(day).items():
            for row, degree in degrees[topic].items():
                pulls.setdefault(row, []).append(weight * degree)
        required = set(pool.mentioning(self.must_read))
        noise = random.Random(f"{seed}:{self.id}:{day}")
        scores = []
        for row in range(len(pool.papers)):
            best, second, *_ = [*sorted(pulls.get(row, ()), reverse=True), 0, 0]
            score = 0.9 * best + 0.25 * second + MUST_READ_BONUS * (row in required)
            scores.append(round(min(max(score + noise.uniform(-NOISE, NOISE), 0), 1), 3))
        return scores


def label_of(score: float) -> str:
    return next((label for label, least in LABELS if score >= least), "irrelevant")


def load(seed: int, days: int) -> tuple[list[Researcher], dict[str, Topic]]:
    """Half of the researchers drift, each from a day in the middle of the run."""
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    topics = {
        name: Topic(name, frozenset(categories.split()), cues.split(", "))
        for name, (categories, cues) in written["topics"].items()
    }
    chance = random.Random(seed)
    fields = list(written["researchers"])
    drifting = set(chance.sample(fields, round(DRIFT_PROBABILITY * len(fields))))
    researchers = [
        Researcher(
            id=f"user_role{number}",
            field=field,
            directions=dict(zip(entry["directions"], DIRECTION_WEIGHTS, strict=True)),
            secondary=entry["secondary"],
            must_read=entry["must_read"],
            moves_to=entry["moves_to"],
            moves_on=chance.randint(days // 4, days * 2 // 3) if field in drifting else None,
        )
        for number, (field, entry) in enumerate(written["researchers"].items(), 1)
    ]
    return researchers, topics
