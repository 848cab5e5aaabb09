"""A day's events, boiled down to what they say about papers."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from papertide.core.records.events import Event, Feedback, Reading
from papertide.core.records.profile import Pass, Pick, PickKind, Profile

STRENGTH: dict[PickKind, float] = {"opened": 0.25, "seed": 1.0, "selected": 1.0, "read": 2.0}
"""A paper that the reader went and found says more than one that was put before them."""

KEPT_SKIPS = 500
KEPT_REJECTIONS = 200
KEPT_PICKS = 400
KEPT_DAYS = 60


@dataclass(frozen=True, slots=True)
class DayEvidence:
    picked: dict[str, PickKind]
    rejected: list[str]
    skipped: list[str]
    cleared: list[str]

    @classmethod
    def of(cls, events: Iterable[Event]) -> "DayEvidence":
        """A later verdict on a paper corrects an earlier one. A skip corrects nothing."""
        picked: dict[str, PickKind] = {}
        rejected: dict[str, None] = {}
        cleared: list[str] = []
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
                    pick(paper, "selected")
                for paper in (*event.rejected, *event.cleared):
                    picked.pop(paper, None)
                rejected |= dict.fromkeys(event.rejected)
                rejected = {paper: None for paper in rejected if paper not in event.cleared}
                cleared += event.cleared
                answers.append(event)
        withdrawn = set(cleared).difference(picked, rejected)
        skipped = dict.fromkeys(p for each in answers for p in _skips(each, withdrawn))
        return cls(picked, list(rejected), [p for p in skipped if p not in rejected], cleared)

    @property
    def is_answer(self) -> bool:
        """Whether the day tells what the reader wants. Merely opening papers does not."""
        return bool(self.rejected or self.skipped or set(self.picked.values()) - {"opened"})


def _skips(answer: Feedback, withdrawn: set[str]) -> tuple[str, ...]:
    """A click that was taken back says nothing of the papers around it either."""
    judged = {*answer.selected, *answer.rejected}
    return () if judged and judged <= withdrawn else answer.skipped


def remember(profile: Profile, evidence: DayEvidence, day: dt.date) -> tuple[Profile, list[Pick]]:
    """Record the passes and drop what they overrule. Returns the picks still to be filed."""
    kept = (pick for pick in profile.picks() if pick.paper not in evidence.cleared)
    held = {pick.paper: STRENGTH[pick.kind] for pick in kept}
    new = [
        Pick(paper=paper, kind=kind, day=day)
        for paper, kind in evidence.picked.items()
        if STRENGTH[kind] > held.get(paper, 0)
    ]
    judged = {*evidence.rejected, *evidence.cleared, *(pick.paper for pick in new)}

    def extended(old: Sequence[Pass], papers: Iterable[str], limit: int) -> tuple[Pass, ...]:
        kept = [each for each in old if each.paper not in judged]
        return (*kept, *(Pass(paper=paper, day=day) for paper in papers))[-limit:]

    known = {*held, *judged, *(each.paper for each in (*profile.skipped, *profile.rejected))}
    days = sorted({*profile.active_days, day}) if evidence.is_answer else profile.active_days
    remembered = profile.without_picks(judged).replace(
        skipped=extended(
            profile.skipped, (p for p in evidence.skipped if p not in known), KEPT_SKIPS
        ),
        rejected=extended(profile.rejected, evidence.rejected, KEPT_REJECTIONS),
        active_days=tuple(days[-KEPT_DAYS:]),
    )
    return remembered, new


def recent(profile: Profile, picks: Iterable[Pick], days: int) -> list[Pick]:
    """The picks of the last few days on which the reader answered."""
    start = profile.active_days[-days:][0] if profile.active_days else dt.date.max
    return [pick for pick in picks if pick.day >= start and pick.kind != "seed"]


def strength(picks: Iterable[Pick]) -> float:
    return sum(STRENGTH[pick.kind] for pick in picks)
