"""How a direction's weight follows the reader: up with picks, down when they stop coming."""

import datetime as dt
from collections import defaultdict

from papertide.core.records.profile import Direction, Profile
from papertide.recommend.learning.evidence import STRENGTH, strength
from papertide.recommend.profile.edits import by_weight

DAILY_BOUND = 0.25
"""The most that learning changes a weight in one day: the paper's epsilon."""
LEAST_WEIGHT = 0.05
GAIN_PER_PICK = 0.03
CANDIDATE_WEIGHT = 0.5
PATIENCE = 5.0
"""With this many picks overdue, a direction is at half its weight."""
RELIEF = 0.3
"""What one pick leaves of the overdue picks."""
_PRIOR_PACE, _PRIOR_DAYS = 0.5, 2


def overdue(direction: Direction, profile: Profile) -> float:
    """Picks that the direction's own pace promised and that have not come.

    Four empty days mean little for a subject that yields a paper a week, and much for one that
    yielded three a day.
    """
    hits: dict[dt.date, float] = defaultdict(float)
    kin = filter(direction.is_kin, profile.subjects)
    for pick in (pick for each in kin for pick in each.picks):
        if not pick.loose and pick.kind != "seed":
            hits[pick.day] += min(STRENGTH[pick.kind], 1)
    daily = [hits[day] for day in profile.active_days if day >= direction.since]
    lively = max((index + 1 for index, count in enumerate(daily) if count >= 1), default=0)
    pace = (sum(daily) + _PRIOR_PACE * _PRIOR_DAYS) / (lively + _PRIOR_DAYS)
    missing = 0.0
    for count in daily:
        missing = missing * RELIEF**count + pace * (count < 1)
    return missing


def reweigh(profile: Profile, day: dt.date) -> Profile:
    """Support is relative: when every direction has a quiet week, none of them fades."""
    committed = profile.drift.anchor if profile.drift.state == "shifting" else None
    support = {
        each.key: 1 / (1 + (overdue(each, profile) / PATIENCE) ** 2) for each in profile.subjects
    }
    best = max(support.values(), default=1)
    directions = []
    for each in profile.directions:
        today = strength(
            pick
            for pick in each.picks
            if pick.day == day and not pick.loose and pick.kind != "seed"
        )
        full = round(min(1, each.full_weight + GAIN_PER_PICK * today), 3)
        share = 1 if each.key == committed else support[each.key] / best
        target = max(full * share, min(LEAST_WEIGHT, full))
        directions.append(_towards(each.replace(full_weight=full), target))
    candidates = [
        _towards(each, CANDIDATE_WEIGHT * support[each.key] / best) for each in profile.candidates
    ]
    return profile.replace(directions=by_weight(directions), candidates=tuple(candidates))


def _towards(direction: Direction, target: float) -> Direction:
    step = max(-DAILY_BOUND, min(DAILY_BOUND, target - direction.weight))
    return direction.replace(weight=round(direction.weight + step, 3))
