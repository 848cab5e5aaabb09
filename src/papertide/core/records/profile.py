"""What is known about a reader. Letters in brackets are PaperFlow's (its equation 1)."""

import datetime as dt
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, Literal, Self

from pydantic import Field

from papertide.core.records.base import Record, Text, Weight
from papertide.core.records.subscription import Subscription
from papertide.core.text import stable_hash

BEGINNING = dt.date.min
"""The day of everything that happens before a reader's first digest."""

STATED_WEIGHT = 0.7
"""The weight of a direction named once. Repeated evidence raises it."""

LARGEST_DIGEST = 200

CONFIRMED = "your confirmation"
"""Among the origins of a learned direction that the reader has accepted."""

RENAMED = "your name for it"
"""Among the origins of a learned direction that the reader renamed while it was observed."""

PickKind = Literal["seed", "selected", "read", "opened"]
DriftState = Literal["stable", "observing", "shifting", "recovered"]
RuleKind = Literal["author", "institution", "keyword", "task", "dataset"]
Liking = Annotated[float, Field(ge=-1, le=1)]


class Pick(Record):
    """A paper that is evidence of an interest."""

    paper: str
    kind: PickKind
    day: dt.date = BEGINNING
    loose: bool = False
    """It is at the edge of its direction, and may yet prove to be of a new one."""

    @property
    def is_strong(self) -> bool:
        """Whether the reader did more than open the paper."""
        return self.kind != "opened"


class Pass(Record):
    """A paper that the reader was shown and did not want."""

    paper: str
    day: dt.date = BEGINNING


class Direction(Record):
    """One interest [D] with its weight [T]. Its statement and picks make its vector [v]."""

    key: Text = Field(min_length=1)
    """Stays the same when the name changes."""
    name: Text = Field(min_length=1)
    weight: Weight = STATED_WEIGHT
    full_weight: Weight = STATED_WEIGHT
    """What the weight returns to while the reader keeps picking from it."""
    statement: Text = ""
    """The reader's own words for it, if any."""
    origins: tuple[Text, ...] = ()
    phrases: tuple[Text, ...] = ()
    """What sets its papers apart, most telling first."""
    categories: tuple[Text, ...] = ()
    """Where its papers mostly appear."""
    picks: tuple[Pick, ...] = ()
    since: dt.date = BEGINNING
    family: str = ""
    """Shared by directions whose papers proved to be one subject. They rise and fade together."""
    until: dt.date | None = None
    """The last day of an interest that the reader has only for a time."""
    usual_weight: Weight = 0.0
    """What the weight drops to after `until`. With 0, the direction ends then."""

    @property
    def is_confirmed(self) -> bool:
        return CONFIRMED in self.origins

    def has_lapsed(self, day: dt.date) -> bool:
        return self.until is not None and self.until < day

    def same_family(self, other: "Direction") -> bool:
        return self.key == other.key or self.family == other.family != ""

    is_kin = same_family


class Rule(Record):
    kind: RuleKind
    value: Text = Field(min_length=1)


class Preferences(Record):
    """[τ] From -1 (avoid) to 1 (prefer)."""

    methods: dict[Text, Liking] = Field(default_factory=dict)
    applications: dict[Text, Liking] = Field(default_factory=dict)
    paper_types: dict[Text, Liking] = Field(default_factory=dict)


class ReportPreferences(Record):
    """[Q] Kept apart from the interests, which feedback on reports never touches."""

    length: Literal["short", "standard", "long"] = "standard"
    focus: Literal["balanced", "method", "results", "background", "limitations"] = "balanced"
    evidence: Literal["less", "standard", "more"] = "standard"


class Signal(Record):
    """[B] A topic that recent reading keeps returning to."""

    topic: Text
    kind: Literal["weak", "strong"]
    count: int
    strength: Weight


class Transition(Record):
    day: dt.date
    state: DriftState
    direction: Text = ""


class Drift(Record):
    """[d] Whether the reader's interests are moving, and where to."""

    state: DriftState = "stable"
    score: Weight = 0.0
    """How far recent picks are from the long-term weights."""
    anchor: str = ""
    """The key of the direction that is being observed, or shifted to."""
    days_in_state: int = Field(default=0, ge=0)
    evidence: tuple[Text, ...] = ()
    history: tuple[Transition, ...] = ()


class Profile(Record):
    about: Text = ""
    directions: tuple[Direction, ...] = ()
    """Heaviest first."""
    candidates: tuple[Direction, ...] = ()
    """Subjects under observation. With more evidence, one becomes a direction."""
    dismissed: tuple[Direction, ...] = ()
    uncredited: tuple[Pick, ...] = ()
    """The picks that fit no direction. They teach none, but may start a new one."""
    topics: dict[Text, Weight] = Field(default_factory=dict)
    """Secondary topics."""
    authors: dict[Text, Weight] = Field(default_factory=dict)
    """[A] The weight of each author."""
    institutions: dict[Text, Weight] = Field(default_factory=dict)
    """[I] The weight of each institution."""
    must_read: tuple[Rule, ...] = ()
    """[M] A paper that meets one of these is a must-read."""
    preferences: Preferences = Preferences()
    muted: dict[Text, Weight] = Field(default_factory=dict)
    """Topics, and the share of a matching paper's score that they take away."""
    report: ReportPreferences = ReportPreferences()
    digest_size: int | None = Field(default=None, ge=1, le=LARGEST_DIGEST)
    """The most papers that this reader wants in a digest, in place of the home's setting."""
    signals: tuple[Signal, ...] = ()
    drift: Drift = Drift()
    categories: tuple[Text, ...] = ()
    categories_chosen: bool = False
    """Chosen categories limit a digest. Suggested ones only say what to fetch."""
    feeds: tuple[Text, ...] = ()
    subscriptions: tuple[Subscription, ...] = ()
    """Journals and alerts."""
    skipped: tuple[Pass, ...] = ()
    rejected: tuple[Pass, ...] = ()
    active_days: tuple[dt.date, ...] = ()
    """The latest days with evidence. Interests age by these, so an absence fades nothing."""

    @property
    def subjects(self) -> tuple[Direction, ...]:
        """The directions, then the candidates."""
        return (*self.directions, *self.candidates)

    def picks(self) -> Iterator[Pick]:
        for direction in self.subjects:
            yield from direction.picks
        yield from self.uncredited

    def followed_categories(self) -> tuple[str, ...]:
        """The reader's categories, and those in which a subject under observation appears."""
        found = (code for candidate in self.candidates for code in candidate.categories)
        return tuple(dict.fromkeys((*self.categories, *found)))

    def without_picks(self, papers: Collection[str]) -> Self:
        def cleared(direction: Direction) -> Direction:
            kept = tuple(pick for pick in direction.picks if pick.paper not in papers)
            return direction.replace(picks=kept)

        return self.replace(
            directions=tuple(map(cleared, self.directions)),
            candidates=tuple(map(cleared, self.candidates)),
            uncredited=tuple(pick for pick in self.uncredited if pick.paper not in papers),
        )

    def paper_ids(self) -> set[str]:
        """Every paper that the profile refers to."""
        evidence: list[Pick | Pass] = [*self.picks(), *self.skipped, *self.rejected]
        evidence += [pick for direction in self.dismissed for pick in direction.picks]
        return {item.paper for item in evidence}


def subscribed(profile: Profile, part: str) -> list[Subscription]:
    """The subscriptions of one part: "journal" or "alert"."""
    return [one for one in profile.subscriptions if one.part == part]


def without_lapsed(profile: Profile, day: dt.date) -> Profile:
    """The profile on that day, when the interests that were only for a time are over."""
    if not any(each.has_lapsed(day) for each in profile.directions):
        return profile
    kept, uncredited = [], list(profile.uncredited)
    for direction in profile.directions:
        if not direction.has_lapsed(day):
            kept.append(direction)
        elif usual := direction.usual_weight:
            weights = {"weight": min(direction.weight, usual), "full_weight": usual}
            kept.append(direction.replace(until=None, usual_weight=0.0, **weights))
        else:  # Picks that it took over from other directions may go back to them.
            uncredited += (pick for pick in direction.picks if pick.day < direction.since)
    return profile.replace(directions=by_weight(kept), uncredited=tuple(uncredited))


def lapses_in_words(profile: Profile, day: dt.date, first_day: dt.date) -> tuple[str, ...]:
    """What `without_lapsed` does to this profile on that day, for a list from `first_day` on."""
    return tuple(
        f"You asked for more on “{each.name}” until {each.until}, so it is "
        + ("back at its usual weight." if each.usual_weight else "no longer a direction.")
        + ("" if each.has_lapsed(first_day) else " It counts one last time, for this list.")
        for each in profile.directions
        if each.has_lapsed(day)
    )


def state_in_words(profile: Profile) -> str:
    anchors = (subject for subject in profile.subjects if subject.key == profile.drift.anchor)
    name = next((anchor.name for anchor in anchors), "")
    return {
        "stable": "Your picks show no new direction",
        "observing": f"Observing “{name}”, a possible new direction",
        "shifting": f"Shifting towards the new direction “{name}”",
        "recovered": f"Settling with “{name}” beside your other directions",
    }[profile.drift.state]


def item_handle(identity: str) -> str:
    """Names an item by its exact words, or a direction by its key. Nothing else answers to it."""
    return f"item-{stable_hash(identity):016x}"


def is_item_handle(text: str) -> bool:
    return bool(re.fullmatch("item-[0-9a-f]{16}", text))


def by_weight(directions: Iterable[Direction]) -> tuple[Direction, ...]:
    return tuple(sorted(directions, key=lambda direction: -direction.weight))
