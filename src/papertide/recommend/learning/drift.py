"""Following a reader whose interests move: the state of drift, and the directions' weights.

The states are PaperFlow's. A profile is *stable* until a candidate direction appears, and is then
*observing*. A candidate that proves itself is locked as the anchor, to which the profile is
*shifting* for a few answered days. It is *recovered* for a few more, and then stable again.
"""

import datetime as dt
from collections import defaultdict

from papertide.core.records.profile import (
    BEGINNING,
    Direction,
    Drift,
    DriftState,
    Pick,
    Profile,
    Transition,
    by_weight,
    state_in_words,
)
from papertide.core.text import counted
from papertide.nlp.embedding import Affinity
from papertide.recommend.learning.picks import (
    STRENGTH,
    WINDOW,
    dissolve,
    recent_picks,
    stands_out,
    strength,
)

LOCK_DAYS, LOCK_PICKS = 2, 3
COMMITMENT_DAYS = 3
RECOVERY_DAYS = 3
ANCHOR_WEIGHT = 0.9
MOST_LEARNED = 8
_KEPT_HISTORY = 50


DAILY_BOUND = 0.25
"""The most that learning changes a weight in one day: the paper's epsilon."""
LEAST_WEIGHT = 0.05
GAIN_PER_PICK = 0.03
CANDIDATE_WEIGHT = 0.5
GRACE_DAYS = 5
"""A direction with a pick in so many answered days does not fade, however rare its picks are."""
PATIENCE = 5.0
"""With this many picks overdue, a direction is at half its weight."""
RELIEF = 0.3
"""What one pick leaves of the overdue picks."""
_PRIOR_PACE, _PRIOR_DAYS = 0.5, 2


def advance(profile: Profile, day: dt.date, affinity: Affinity) -> Profile:
    """One answered day on: lock or give up candidates, and move the state along."""
    for candidate in profile.candidates:
        if not recent_picks(profile, candidate.picks, WINDOW + 1):
            profile = dissolve(profile, candidate, affinity)
    drift = profile.drift.replace(days_in_state=profile.drift.days_in_state + 1)
    profile = profile.replace(drift=drift.replace(score=_divergence(profile)))
    for candidate in profile.candidates:
        if _is_proven(profile, candidate):
            return _lock(profile, candidate, day, affinity)
    if drift.state == "shifting" and drift.days_in_state >= COMMITMENT_DAYS:
        return _enter(profile, "recovered", drift.anchor, day)
    if drift.state == "recovered" and drift.days_in_state >= RECOVERY_DAYS:
        return _observe_or_rest(profile, day)
    return reconcile(profile, day)


def reconcile(profile: Profile, day: dt.date) -> Profile:
    """Make the state agree with the directions, which edits may have confirmed or removed."""
    drift = profile.drift
    is_established = any(direction.key == drift.anchor for direction in profile.directions)
    if drift.state == "observing" and is_established:
        return _enter(profile, "shifting", drift.anchor, day)
    return profile if is_established else _observe_or_rest(profile, day)


def reweigh(profile: Profile, day: dt.date) -> Profile:
    """Raise the weights of directions with picks, and lower those whose picks are overdue.

    Support is relative: when every direction has a quiet week, none of them fades.
    """
    committed = profile.drift.anchor if profile.drift.state == "shifting" else None
    support = {
        subject.key: 1 / (1 + (_overdue(subject, profile) / PATIENCE) ** 2)
        for subject in profile.subjects
    }
    best = max(support.values(), default=1)
    directions = []
    for subject in profile.directions:
        today = strength(pick for pick in _own_picks(subject) if pick.day == day)
        full = round(min(1, subject.full_weight + GAIN_PER_PICK * today), 3)
        is_alive = subject.key == committed or _is_picked_from(subject, profile)
        share = 1 if is_alive else support[subject.key] / best
        target = max(full * share, min(LEAST_WEIGHT, full))
        directions.append(_towards(subject.replace(full_weight=full), target))
    candidates = [
        _towards(subject, CANDIDATE_WEIGHT * support[subject.key] / best)
        for subject in profile.candidates
    ]
    return profile.replace(directions=by_weight(directions), candidates=tuple(candidates))


def with_evidence(profile: Profile) -> Profile:
    """Put the grounds for the state into words."""
    total = len(recent_picks(profile, profile.picks()))
    lines = []
    for subject in profile.subjects:
        if subject in profile.candidates or subject.key == profile.drift.anchor:
            lately = len(recent_picks(profile, subject.picks))
            days = counted(len({pick.day for pick in subject.picks}), "day")
            lines.append(
                f"“{subject.name}”: {counted(len(subject.picks), 'pick')} on {days}, "
                f"{lately} of your latest {total}"
            )
        elif subject.weight < subject.full_weight / 2:
            last = max((pick.day for pick in _own_picks(subject)), default=None)
            since = (
                f"your last pick there was on {last}" if last else "you have picked nothing there"
            )
            lines.append(f"“{subject.name}” is fading: {since}")
    return profile.replace(drift=profile.drift.replace(evidence=tuple(lines)))


def drift_messages(before: Profile, after: Profile) -> list[str]:
    """What to tell the reader, if a new direction has come to be observed or shifted to."""
    old, new = before.drift, after.drift
    has_moved = (old.state, old.anchor) != (new.state, new.anchor)
    return [state_in_words(after)] if has_moved and new.state in ("observing", "shifting") else []


def _divergence(profile: Profile) -> float:
    """The total variation between the long-term and the recent distribution of picks."""
    subjects = profile.subjects
    lately = [strength(recent_picks(profile, subject.picks)) for subject in subjects]
    before = [
        strength(subject.picks) - now + (1 if subject.statement else 0)
        for subject, now in zip(subjects, lately, strict=True)
    ]
    if not sum(lately) or not sum(before):
        return 0.0
    gaps = (
        abs(now / sum(lately) - then / sum(before))
        for now, then in zip(lately, before, strict=True)
    )
    return round(min(sum(gaps) / 2, 1), 3)


def _enter(profile: Profile, state: DriftState, anchor: str, day: dt.date) -> Profile:
    drift = profile.drift
    if (state, anchor) == (drift.state, drift.anchor):
        return profile
    name = next((subject.name for subject in profile.subjects if subject.key == anchor), "")
    history = (*drift.history, Transition(day=day, state=state, direction=name))[-_KEPT_HISTORY:]
    return profile.replace(
        drift=Drift(state=state, anchor=anchor, score=drift.score, history=history)
    )


def _observe_or_rest(profile: Profile, day: dt.date) -> Profile:
    if profile.candidates:
        return _enter(profile, "observing", profile.candidates[0].key, day)
    return _enter(profile, "stable", "", day)


def _is_proven(profile: Profile, candidate: Direction) -> bool:
    picks = [pick for pick in candidate.picks if pick.is_strong]
    if len(picks) < LOCK_PICKS or len({pick.day for pick in picks}) < LOCK_DAYS:
        return False
    # It is observed for a day first, so that the reader can dismiss it.
    return candidate.weight > 0 and stands_out(profile, candidate)


def _lock(profile: Profile, anchor: Direction, day: dt.date, affinity: Affinity) -> Profile:
    """Make a candidate a direction. If there are too many learned ones, the lightest goes."""
    learned = [subject for subject in profile.directions if not subject.statement]
    if len(learned) >= MOST_LEARNED:
        profile = dissolve(profile, learned[-1], affinity)
    anchor = next(subject for subject in profile.candidates if subject.key == anchor.key)
    profile = profile.replace(
        directions=(*profile.directions, anchor.replace(full_weight=ANCHOR_WEIGHT)),
        candidates=tuple(subject for subject in profile.candidates if subject.key != anchor.key),
        categories=tuple(dict.fromkeys((*profile.categories, *anchor.categories))),
    )
    return _enter(profile, "shifting", anchor.key, day)


def _is_picked_from(direction: Direction, profile: Profile) -> bool:
    """While the reader seems to be moving to a new subject, only picks since then count."""
    anchors = (subject for subject in profile.subjects if subject.key == profile.drift.anchor)
    since = next((anchor.since for anchor in anchors), BEGINNING)
    strong = (pick for pick in direction.picks if pick.is_strong and pick.day >= since)
    return bool(recent_picks(profile, strong, GRACE_DAYS))


def _overdue(direction: Direction, profile: Profile) -> float:
    """Picks that the direction's own pace promised and that have not come.

    Four empty days mean little for a subject that yields a paper a week, and much for one that
    yielded three a day.
    """
    hits: dict[dt.date, float] = defaultdict(float)
    for relative in filter(direction.same_family, profile.subjects):
        for pick in _own_picks(relative):
            hits[pick.day] += min(STRENGTH[pick.kind], 1)
    daily = [hits[day] for day in profile.active_days if day >= direction.since]
    days_to_last_hit = max(
        (index + 1 for index, count in enumerate(daily) if count >= 1), default=0
    )
    pace = (sum(daily) + _PRIOR_PACE * _PRIOR_DAYS) / (days_to_last_hit + _PRIOR_DAYS)
    missing = 0.0
    for count in daily:
        missing *= RELIEF**count
        if count < 1:
            missing += pace
    return missing


def _towards(direction: Direction, target: float) -> Direction:
    step = max(-DAILY_BOUND, min(DAILY_BOUND, target - direction.weight))
    return direction.replace(weight=round(direction.weight + step, 3))


def _own_picks(direction: Direction) -> list[Pick]:
    """The picks since the start that belong to it, rather than being merely nearest to it."""
    return [pick for pick in direction.picks if not pick.loose and pick.kind != "seed"]
