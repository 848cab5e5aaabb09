"""Following a reader whose interests move."""

import datetime as dt
from collections import defaultdict

from papertide.core.records.profile import (
    Direction,
    Drift,
    DriftState,
    Profile,
    Transition,
    state_in_words,
)
from papertide.core.text import counted
from papertide.nlp.similarity import Affinity
from papertide.recommend.learning.picks import (
    STRENGTH,
    WINDOW,
    dissolve,
    recent_picks,
    stands_out,
    strength,
)
from papertide.recommend.profile.edits import by_weight

LOCK_DAYS, LOCK_PICKS = 2, 3
COMMITMENT_DAYS = 3
RECOVERY_DAYS = 3
ANCHOR_WEIGHT = 0.9
MOST_LEARNED = 8
_KEPT_HISTORY = 50


def divergence(profile: Profile) -> float:
    """The total variation between the long-term and the recent distribution of picks."""
    subjects = profile.subjects
    lately = [strength(recent_picks(profile, each.picks, WINDOW)) for each in subjects]
    before = [
        strength(each.picks) - now + bool(each.statement)
        for each, now in zip(subjects, lately, strict=True)
    ]
    if not sum(lately) or not sum(before):
        return 0.0
    gaps = (abs(a / sum(lately) - b / sum(before)) for a, b in zip(lately, before, strict=True))
    return round(min(sum(gaps) / 2, 1), 3)


def advance(profile: Profile, day: dt.date, affinity: Affinity) -> Profile:
    """One answered day on: lock or give up candidates, and move the state along."""
    for candidate in profile.candidates:
        if not recent_picks(profile, candidate.picks, WINDOW + 1):
            profile = dissolve(profile, candidate, affinity)
    drift = profile.drift.replace(days_in_state=profile.drift.days_in_state + 1)
    profile = profile.replace(drift=drift.replace(score=divergence(profile)))
    if anchor := next((each for each in profile.candidates if _is_proven(profile, each)), None):
        return _lock(profile, anchor, day, affinity)
    if drift.state == "shifting" and drift.days_in_state >= COMMITMENT_DAYS:
        return enter(profile, "recovered", drift.anchor, day)
    if drift.state == "recovered" and drift.days_in_state >= RECOVERY_DAYS:
        return _rest(profile, day)
    return reconcile(profile, day)


def reconcile(profile: Profile, day: dt.date) -> Profile:
    """Make the state agree with the directions, which edits may have confirmed or removed."""
    drift = profile.drift
    is_established = any(each.key == drift.anchor for each in profile.directions)
    if drift.state == "observing" and is_established:
        return enter(profile, "shifting", drift.anchor, day)
    return profile if is_established else _rest(profile, day)


def enter(profile: Profile, state: DriftState, anchor: str, day: dt.date) -> Profile:
    drift = profile.drift
    if (state, anchor) == (drift.state, drift.anchor):
        return profile
    subjects = profile.subjects
    name = next((each.name for each in subjects if each.key == anchor), "")
    history = (*drift.history, Transition(day=day, state=state, direction=name))[-_KEPT_HISTORY:]
    return profile.replace(
        drift=Drift(state=state, anchor=anchor, score=drift.score, history=history)
    )


def with_evidence(profile: Profile) -> Profile:
    """Put the grounds for the state into words."""
    total = len(recent_picks(profile, profile.picks(), WINDOW))
    lines = []
    for each in profile.subjects:
        if each in profile.candidates or each.key == profile.drift.anchor:
            lately = len(recent_picks(profile, each.picks, WINDOW))
            days = counted(len({pick.day for pick in each.picks}), "day")
            lines.append(
                f"“{each.name}”: {counted(len(each.picks), 'pick')} on {days}, "
                f"{lately} of your latest {total}"
            )
        elif each.weight < each.full_weight / 2:
            last = max(
                (p.day for p in each.picks if not p.loose and p.kind != "seed"), default=None
            )
            since = (
                f"your last pick there was on {last}" if last else "you have picked nothing there"
            )
            lines.append(f"“{each.name}” is fading: {since}")
    return profile.replace(drift=profile.drift.replace(evidence=tuple(lines)))


def _rest(profile: Profile, day: dt.date) -> Profile:
    if profile.candidates:
        return enter(profile, "observing", profile.candidates[0].key, day)
    return enter(profile, "stable", "", day)


def _is_proven(profile: Profile, candidate: Direction) -> bool:
    picks = [pick for pick in candidate.picks if pick.is_strong]
    if len(picks) < LOCK_PICKS or len({pick.day for pick in picks}) < LOCK_DAYS:
        return False
    # It is observed for a day first, so that the reader can dismiss it.
    return candidate.weight > 0 and stands_out(profile, candidate)


def _lock(profile: Profile, anchor: Direction, day: dt.date, affinity: Affinity) -> Profile:
    learned = [each for each in profile.directions if not each.statement]
    if len(learned) >= MOST_LEARNED:
        profile = dissolve(profile, learned[-1], affinity)
    anchor = next(each for each in profile.candidates if each.key == anchor.key)
    profile = profile.replace(
        directions=(*profile.directions, anchor.replace(full_weight=ANCHOR_WEIGHT)),
        candidates=tuple(each for each in profile.candidates if each.key != anchor.key),
        categories=tuple(dict.fromkeys((*profile.categories, *anchor.categories))),
    )
    return enter(profile, "shifting", anchor.key, day)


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
    kin = filter(direction.same_family, profile.subjects)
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


def drift_messages(before: Profile, after: Profile) -> list[str]:
    is_news = _position(before.drift) != _position(after.drift)
    return (
        [state_in_words(after)]
        if is_news and after.drift.state in ("observing", "shifting")
        else []
    )


def _position(drift: Drift) -> tuple[str, str]:
    return drift.state, drift.anchor
