"""How likely the reader is to pick a paper, and the tier that this earns it.

Scores grow with a reader's picks, and some readers pick ten times as much as others. The chance
allows for both. It is a logistic regression, whose weights `scripts/fit/tiers.py` prints.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from papertide.core.records.digest import Tier
from papertide.core.records.profile import Profile
from papertide.recommend.ranking.nearness import ALONE
from papertide.recommend.ranking.scoring import Scored

WEIGHTS = (3.5, -2.1, 2.1, -3.5)
"""For the logarithms of the score, the middle score and the pace, and for a constant."""
LEAST_HIGH = 0.2
"""The chance that a highly relevant paper has at least."""

_MIDDLE = 10
_LEAST_MIDDLE = 0.15
_LEAST_SCORE = 0.01
_RECENT_DAYS = 15
_PRIOR_PACE, _PRIOR_DAYS = 2, 2


@dataclass(frozen=True, slots=True)
class Yardstick:
    """What a score is measured against, for one reader on one day."""

    middle: float
    """The score halfway down a list of at least the usual size."""
    pace: float
    """How many papers the reader has lately picked on a day that they answered."""

    @classmethod
    def of(cls, profile: Profile, candidates: Sequence[Scored], size: int) -> Self:
        """The candidates come best first."""
        place = max(size // 2, _MIDDLE)
        middle = candidates[place - 1].score if len(candidates) >= place else 0
        days = set(profile.active_days[-_RECENT_DAYS:])
        picks = sum(pick.is_strong and pick.day in days for pick in profile.picks())
        pace = (picks + _PRIOR_PACE * _PRIOR_DAYS) / (len(days) + _PRIOR_DAYS)
        return cls(max(middle, _LEAST_MIDDLE), pace)

    def evidence(self, scored: Scored) -> list[float]:
        return [*map(math.log, (max(scored.score, _LEAST_SCORE), self.middle, self.pace)), 1]

    def chance(self, scored: Scored, nearness: float) -> float:
        terms = zip(WEIGHTS, self.evidence(scored), strict=True)
        return nearness / (1 + math.exp(-sum(weight * value for weight, value in terms)))

    def tier(self, scored: Scored, nearness: float) -> Tier:
        """Of a paper that passes the cut."""
        if scored.score < self.middle or nearness < ALONE:
            return "edge_relevant"
        is_high = scored.score > self.middle and self.chance(scored, nearness) >= LEAST_HIGH
        return "high_relevant" if is_high else "maybe_interested"
