"""Which direction a pick belongs to, and the subjects hidden among those that fit none."""

import datetime as dt
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from papertide.core.records.profile import BEGINNING, Direction, Pick, Profile
from papertide.nlp.affinity import Affinity
from papertide.recommend.learning.evidence import KEPT_PICKS, recent, strength

WINDOW = 4
"""Answered days in which picks of a new subject must meet to be noticed."""
BELONGS = {"seed": 0.75, "selected": 0.75, "opened": 0.75, "read": 0.9}
"""A pick belongs where it is this close, as a share of how close the direction's own are."""
LEAST_CLOSENESS = 0.2
ONE_SUBJECT = 0.3
FAIR_SHARE = 0.3
SOUGHT = 2
KIN = 0.8


def file_picks(profile: Profile, picks: Sequence[Pick], affinity: Affinity) -> Profile:
    """File new picks, and give recent loose ones another chance at a direction."""
    again = recent(profile, (pick for pick in profile.picks() if pick.loose), WINDOW)
    picks = [*again, *picks]
    if not picks:
        return profile
    profile = profile.without_picks({pick.paper for pick in again})
    if not profile.directions:
        return profile.replace(directions=(_subject(picks, picks[-1].day).replace(weight=0.2),))
    directions = [*profile.directions, *profile.candidates]
    ids = [pick.paper for pick in picks]
    measured = [affinity.to(direction, ids) for direction in directions]
    closeness = np.array([each for each, _ in measured])
    established = len(profile.directions)
    for index, pick in enumerate(picks):
        best = int(closeness[:, index].argmax())
        loose = closeness[best, index] < max(
            BELONGS[pick.kind] * measured[best][1], LEAST_CLOSENESS
        )
        if loose and best >= established:
            # A candidate's few papers do not show yet how wide its subject is.
            loose = closeness[best, index] < ONE_SUBJECT
            best = int(closeness[:established, index].argmax()) if loose else best
        filed = sorted(
            (*directions[best].picks, pick.replace(loose=bool(loose))), key=lambda p: p.day
        )
        directions[best] = directions[best].replace(picks=tuple(filed[-KEPT_PICKS:]))
    return profile.replace(
        directions=tuple(directions[:established]), candidates=tuple(directions[established:])
    )


def discover(profile: Profile, day: dt.date, affinity: Affinity) -> Profile:
    """Make a candidate of loose picks that are closer to each other than to any direction."""
    loose = recent(profile, (p for p in profile.picks() if p.loose and p.kind != "opened"), WINDOW)
    for unwanted in profile.dismissed:
        closeness, _ = affinity.to(unwanted, [pick.paper for pick in loose])
        loose = [pick for pick, close in zip(loose, closeness, strict=True) if close < ONE_SUBJECT]
    if len(loose) < 2:
        return profile
    ids = [pick.paper for pick in loose]
    elsewhere = np.max([affinity.to(each, ids)[0] for each in profile.directions], axis=0)
    needed = np.maximum(elsewhere, ONE_SUBJECT)
    alike = affinity.between(ids, ids)
    margins = alike - np.maximum.outer(needed, needed)
    np.fill_diagonal(margins, -1)
    if margins.max() <= 0:
        return profile
    group = [int(index) for index in np.unravel_index(margins.argmax(), margins.shape)]
    for index in np.argsort(-alike[group].mean(axis=0), kind="stable").tolist():
        if index not in group and alike[index, group].mean() > needed[index]:
            group.append(index)
    candidate = _subject([loose[index] for index in group], day)
    if not stands_out(profile, candidate):
        return profile
    profile = profile.without_picks({pick.paper for pick in candidate.picks})
    return profile.replace(candidates=(*profile.candidates, candidate))


def stands_out(profile: Profile, subject: Direction) -> bool:
    """Whether it is a fair share of the recent picks, or the reader went looking for it.

    A broad reader always has a few picks at the edge of their field. These are no new interest.
    """
    lately = recent(profile, subject.picks, WINDOW)
    sought = sum(pick.kind == "read" for pick in subject.picks)
    window = strength(recent(profile, profile.picks(), WINDOW))
    return bool(lately) and (sought >= SOUGHT or strength(lately) >= FAIR_SHARE * window)


def find_families(profile: Profile, affinity: Affinity) -> Profile:
    """A reader may name one subject in several ways, and picks then fall among them by chance.

    Later directions stay apart: they were added, or found, because the others did not serve.
    """
    first = [each for each in profile.directions if each.since == BEGINNING]
    family = {each.key: each.key for each in first}
    for one, other in combinations(first, 2):
        kept, joined = sorted((family[one.key], family[other.key]))
        if kept != joined and affinity.overlap(one, other) >= KIN:
            family = {key: kept if name == joined else name for key, name in family.items()}
    return profile.replace(
        directions=tuple(
            each.replace(family=family.get(each.key, "")) for each in profile.directions
        )
    )


def dissolve(profile: Profile, direction: Direction, affinity: Affinity) -> Profile:
    """Give up a subject. Its picks stay evidence, under the directions nearest to them."""
    profile = profile.replace(
        directions=tuple(each for each in profile.directions if each.key != direction.key),
        candidates=tuple(each for each in profile.candidates if each.key != direction.key),
    )
    return file_picks(profile, direction.picks, affinity)


def _subject(picks: Sequence[Pick], day: dt.date) -> Direction:
    """Its name comes later, from its papers."""
    ordered = sorted((pick.replace(loose=False) for pick in picks), key=lambda pick: pick.day)
    key = f"{day}:{ordered[0].paper}"
    return Direction(
        key=key,
        name=key,
        weight=0.0,
        picks=tuple(ordered),
        since=ordered[0].day,
        origins=("your reading",),
    )
