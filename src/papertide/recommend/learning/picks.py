"""What a day's events say about papers, and which direction each pick belongs to.

A pick is loose if it is at the edge of its direction, or fits none and is credited to none.
Loose picks that are alike become a candidate direction.
"""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from papertide.core.records.events import Event, Feedback, LibraryChange, Reading
from papertide.core.records.profile import BEGINNING, Direction, Pass, Pick, PickKind, Profile
from papertide.nlp.embedding import Affinity
from papertide.recommend.learning.belonging import belonging

STRENGTH: dict[PickKind, float] = {"opened": 0.25, "seed": 1.0, "selected": 1.0, "read": 2.0}
"""A paper that the reader went and found says more than one that was put before them."""

KEPT_SKIPS = 500
KEPT_REJECTIONS = 200
KEPT_PICKS = 400
KEPT_UNCREDITED = 100
KEPT_DAYS = 60


WINDOW = 4
"""Answered days in which picks of a new subject must meet to be noticed."""
FITS, FITS_IF_SOUGHT = -3.0, -2.0
"""With lower log odds for every direction, a pick is credited to none. A paper from a digest was
shown for one of them, while a paper that the reader went and found may be on anything."""
BELONGS = -1.0
"""With lower log odds, a pick is loose."""
CENTRAL = {"seed": 0.75, "selected": 0.75, "opened": 0.75, "read": 0.9}
"""It is also loose if less close than this, as a share of how close the direction's own are."""
WELL_KNOWN = 8
"""It takes so many papers to show how wide a direction is."""
CLEAR_LEAD = 1.0
"""An earlier pick moves to a direction whose log odds are higher by this much."""
RECONSIDERED = 20
"""Of each direction, so many of the latest picks may still move."""

ONE_SUBJECT = 0.3
FAIR_SHARE = 0.3
ENOUGH_SOUGHT = 2
ONE_FAMILY = 0.8


@dataclass(frozen=True, slots=True)
class DayEvidence:
    """What a day's events say about papers, by id."""

    picked: dict[str, PickKind]
    rejected: list[str]
    skipped: list[str]
    cleared: list[str]
    added: dict[str, Pick] = field(default_factory=dict)
    """What the reader put into their own library, on this day or on others."""

    @classmethod
    def of(cls, events: Iterable[Event], day: dt.date) -> "DayEvidence":
        """A later verdict on a paper corrects an earlier one. A skip corrects nothing.

        What is selected before the first digest is part of the start, and no day's answer.
        """
        picked: dict[str, PickKind] = {}
        rejected: dict[str, None] = {}
        cleared: list[str] = []
        added: dict[str, Pick] = {}
        answers: list[Feedback] = []

        def pick(paper: str, kind: PickKind) -> None:
            if kind != "opened" or paper not in rejected:
                picked[paper] = max(kind, picked.get(paper, kind), key=STRENGTH.__getitem__)
                rejected.pop(paper, None)

        for event in events:
            if isinstance(event, Reading):
                pick(event.paper, "read" if event.strong else "opened")
            elif isinstance(event, Feedback):
                for paper in event.selected:
                    pick(paper, "seed" if day == BEGINNING else "selected")
                for paper in (*event.rejected, *event.cleared):
                    picked.pop(paper, None)
                    added.pop(paper, None)
                rejected |= dict.fromkeys(event.rejected)
                rejected = {paper: None for paper in rejected if paper not in event.cleared}
                cleared += event.cleared
                answers.append(event)
            elif isinstance(event, LibraryChange):
                new = {one.paper: one for one in event.picks}
                cleared = [paper for paper in (*cleared, *event.withdrawn) if paper not in new]
                added |= {paper: one for paper, one in new.items() if one.kind != "seed"}
                for paper in event.withdrawn:
                    picked.pop(paper, None)
                    added.pop(paper, None)
        withdrawn = set(cleared).difference(picked, rejected)
        passed = dict.fromkeys(paper for answer in answers for paper in _skips(answer, withdrawn))
        skipped = [paper for paper in passed if paper not in rejected]
        return cls(picked, list(rejected), skipped, cleared, added)

    def by_date(self, day: dt.date) -> list[tuple[dt.date, "DayEvidence"]]:
        """In order of time, with each paper that was added as a pick of its own day."""
        days = {day: DayEvidence(dict(self.picked), self.rejected, self.skipped, self.cleared)}
        for paper, pick in self.added.items():
            days.setdefault(pick.day, DayEvidence({}, [], [], [])).picked[paper] = pick.kind
        return sorted(days.items(), key=lambda item: item[0])

    @property
    def is_answer(self) -> bool:
        """Whether the day tells what the reader wants. Merely opening papers does not."""
        wanted = set(self.picked.values()) & {"selected", "read"}
        return bool(self.rejected or self.skipped or wanted)


def remember(profile: Profile, evidence: DayEvidence, day: dt.date) -> tuple[Profile, list[Pick]]:
    """Record the passes and drop what they overrule. Also returns the picks to be assigned."""
    kept = (pick for pick in profile.picks() if pick.paper not in evidence.cleared)
    held = {pick.paper: STRENGTH[pick.kind] for pick in kept}
    new = [
        Pick(paper=paper, kind=kind, day=day)
        for paper, kind in evidence.picked.items()
        if STRENGTH[kind] > held.get(paper, 0)
    ]
    judged = {*evidence.rejected, *evidence.cleared, *(pick.paper for pick in new)}

    def extended(old: Sequence[Pass], papers: Iterable[str], limit: int) -> tuple[Pass, ...]:
        kept = [passed for passed in old if passed.paper not in judged]
        return (*kept, *(Pass(paper=paper, day=day) for paper in papers))[-limit:]

    known = {*held, *judged, *(passed.paper for passed in (*profile.skipped, *profile.rejected))}
    new_skips = [paper for paper in evidence.skipped if paper not in known]
    days = sorted({*profile.active_days, day}) if evidence.is_answer else profile.active_days
    remembered = profile.without_picks(judged).replace(
        skipped=extended(profile.skipped, new_skips, KEPT_SKIPS),
        rejected=extended(profile.rejected, evidence.rejected, KEPT_REJECTIONS),
        active_days=tuple(days[-KEPT_DAYS:]),
    )
    return remembered, new


def assign_picks(profile: Profile, picks: Sequence[Pick], affinity: Affinity) -> Profile:
    """Credit each pick to the subject that it most surely belongs to, if it fits any."""
    if not picks:
        return profile
    profile = profile.without_picks({pick.paper for pick in picks})
    if not profile.directions:
        return profile.replace(directions=(_new_subject(picks, picks[-1].day).replace(weight=0.2),))
    subjects, uncredited = list(profile.subjects), list(profile.uncredited)
    established = len(profile.directions)
    table = belonging([pick.paper for pick in picks], subjects, affinity)
    for pick, odds in zip(picks, table, strict=True):
        best, is_sought = int(odds.argmax()), pick.kind == "read"
        if odds[best] < (FITS_IF_SOUGHT if is_sought else FITS):
            uncredited.append(pick.replace(loose=True))
            continue
        # A candidate's few papers do not show yet how wide its subject is.
        loose = best < established and bool(
            odds[best] < BELONGS or _is_at_edge(pick, profile.subjects[best], affinity)
        )
        assigned = _by_day([*subjects[best].picks, pick.replace(loose=loose)])
        subjects[best] = subjects[best].replace(picks=assigned[-KEPT_PICKS:])
    return profile.replace(
        directions=tuple(subjects[:established]),
        candidates=tuple(subjects[established:]),
        uncredited=_by_day(uncredited)[-KEPT_UNCREDITED:],
    )


def doubtful_picks(profile: Profile, affinity: Affinity) -> list[Pick]:
    """The earlier picks to judge again, now that the directions are better known.

    They are the uncredited ones, the recent loose ones, and those that another direction has
    a clearly better claim to than the stated one that holds them.
    """
    credited = (pick for direction in profile.directions for pick in direction.picks)
    doubtful = [*profile.uncredited, *recent_picks(profile, (p for p in credited if p.loose))]
    held = {
        pick: column
        for column, direction in enumerate(profile.directions)
        for pick in direction.picks[-RECONSIDERED:]
        if direction.statement and len(profile.directions) > 1 and pick not in doubtful
    }
    table = belonging([pick.paper for pick in held], profile.directions, affinity)
    outbid = (
        pick
        for pick, odds in zip(held, table, strict=True)
        if odds.max() - odds[held[pick]] > CLEAR_LEAD
    )
    return [*doubtful, *outbid]


def discover(profile: Profile, day: dt.date, affinity: Affinity) -> Profile:
    """Make a candidate of loose picks that are closer to each other than to any direction."""
    loose = recent_picks(
        profile, (pick for pick in profile.picks() if pick.loose and pick.is_strong)
    )
    for unwanted in profile.dismissed:
        closeness, _ = affinity.to(unwanted, [pick.paper for pick in loose])
        loose = [pick for pick, close in zip(loose, closeness, strict=True) if close < ONE_SUBJECT]
    if len(loose) < 2:
        return profile
    ids = [pick.paper for pick in loose]
    elsewhere = np.max([affinity.to(direction, ids)[0] for direction in profile.directions], axis=0)
    needed = np.maximum(elsewhere, ONE_SUBJECT)
    alike = affinity.between(ids, ids)
    margins = alike - np.maximum.outer(needed, needed)
    np.fill_diagonal(margins, -1)
    if margins.max() <= 0:
        return profile
    # The closest pair begins the group. Another pick joins if it is close enough to those in it.
    group = [int(index) for index in np.unravel_index(margins.argmax(), margins.shape)]
    for index in np.argsort(-alike[group].mean(axis=0), kind="stable").tolist():
        if index not in group and alike[index, group].mean() > needed[index]:
            group.append(index)
    candidate = _new_subject([loose[index] for index in group], day)
    if not stands_out(profile, candidate):
        return profile
    profile = profile.without_picks({pick.paper for pick in candidate.picks})
    return profile.replace(candidates=(*profile.candidates, candidate))


def stands_out(profile: Profile, subject: Direction) -> bool:
    """Whether it is a fair share of the recent picks, or the reader went looking for it.

    A broad reader always has a few picks at the edge of their field. These are no new interest.
    """
    lately = recent_picks(profile, subject.picks)
    sought = sum(pick.kind == "read" for pick in subject.picks)
    window = strength(recent_picks(profile, profile.picks()))
    return bool(lately) and (sought >= ENOUGH_SOUGHT or strength(lately) >= FAIR_SHARE * window)


def find_families(profile: Profile, affinity: Affinity) -> Profile:
    """Give one family to those of the first directions whose papers prove to be one subject.

    A reader may name one subject in several ways, and picks then fall among them by chance.
    Later directions stay apart: they were added, or found, because the others did not serve.
    """
    first = [direction for direction in profile.directions if direction.since == BEGINNING]
    family = {direction.key: direction.key for direction in first}
    for one, other in combinations(first, 2):
        kept, joined = sorted((family[one.key], family[other.key]))
        if kept != joined and affinity.overlap(one, other) >= ONE_FAMILY:
            family = {key: kept if name == joined else name for key, name in family.items()}
    return profile.replace(
        directions=tuple(
            direction.replace(family=family.get(direction.key, ""))
            for direction in profile.directions
        )
    )


def dissolve(profile: Profile, direction: Direction, affinity: Affinity) -> Profile:
    """Give up a subject. Its picks stay evidence, for the directions that they fit."""
    profile = profile.replace(
        directions=tuple(other for other in profile.directions if other.key != direction.key),
        candidates=tuple(other for other in profile.candidates if other.key != direction.key),
    )
    return assign_picks(profile, direction.picks, affinity)


def recent_picks(profile: Profile, picks: Iterable[Pick], days: int = WINDOW) -> list[Pick]:
    """The picks of the last few days on which the reader answered."""
    start = profile.active_days[-days:][0] if profile.active_days else dt.date.max
    return [pick for pick in picks if pick.day >= start and pick.kind != "seed"]


def strength(picks: Iterable[Pick]) -> float:
    return sum(STRENGTH[pick.kind] for pick in picks)


def _is_at_edge(pick: Pick, direction: Direction, affinity: Affinity) -> bool:
    """Whether the paper is unlike the direction's own, if those are enough to show its width."""
    [closeness], cohesion = affinity.to(direction, [pick.paper])
    is_known = len(affinity.members(direction)) >= WELL_KNOWN
    return is_known and bool(closeness < CENTRAL[pick.kind] * cohesion)


def _skips(answer: Feedback, withdrawn: set[str]) -> tuple[str, ...]:
    """A click that was taken back says nothing of the papers around it either."""
    judged = {*answer.selected, *answer.rejected}
    return () if judged and judged <= withdrawn else answer.skipped


def _new_subject(picks: Sequence[Pick], day: dt.date) -> Direction:
    """A direction made of these picks. `describe_directions` names it from their papers."""
    ordered = _by_day(pick.replace(loose=False) for pick in picks)
    key = f"{day}:{ordered[0].paper}"
    return Direction(
        key=key,
        name=key,
        weight=0.0,
        picks=ordered,
        since=ordered[0].day,
        origins=("your reading",),
    )


def _by_day(picks: Iterable[Pick]) -> tuple[Pick, ...]:
    return tuple(sorted(picks, key=lambda pick: pick.day))
