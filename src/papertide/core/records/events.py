"""What a reader did. The log of these is the source of truth for the profile."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from papertide.core.records.base import Record, Text
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Pick, Profile
from papertide.core.records.subscription import Subscription

Action = Literal["set", "remove", "rename", "confirm", "dismiss"]
Part = Literal[
    "direction",
    "topic",
    "author",
    "institution",
    "must-read",
    "method",
    "application",
    "paper-type",
    "muted",
    "category",
    "feed",
    "journal",
    "alert",
    "report",
    "digest-size",
]


class Edit(Record):
    """One change to a profile. It names its outcome, so replaying it cannot compound."""

    action: Action
    part: Part
    value: Text
    """The item. For a direction that exists, a journal or an alert, its key."""
    weight: float | None = None
    detail: Text = ""
    """A rule's kind, a report preference's value, a direction's statement, or a new name."""
    until: dt.date | None = None
    """The last day of a direction's weight, if that is only for a time."""


class Start(Record):
    """A cold start or an imported profile. It replaces all that was learned before."""

    kind: Literal["start"] = "start"
    profile: Profile


class Feedback(Record):
    kind: Literal["feedback"] = "feedback"
    text: Text = ""
    digest: dt.date | None = None
    selected: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    cleared: tuple[str, ...] = ()
    """Papers whose selection, reading or rejection is withdrawn."""
    skipped: tuple[str, ...] = ()
    """The rest of the digest. Empty unless the reader judged its papers."""
    known: tuple[str, ...] = ()
    """The names of a cited work that the reader knows already."""
    edits: tuple[Edit, ...] = ()
    changes: tuple[Text, ...] = ()
    """The edits, as the reader was told them."""


class Reading(Record):
    """A paper read (strong evidence) or merely opened (weak)."""

    kind: Literal["reading"] = "reading"
    paper: str
    strong: bool = True


class Survey(Record):
    """Answers to the pilot study's questions on one digest, from 1 to 5. They teach nothing."""

    kind: Literal["survey"] = "survey"
    digest: dt.date
    answers: dict[str, Annotated[int, Field(ge=1, le=5)]]


class LibraryChange(Record):
    """What was found in the reader's own library. They did not do it here, so undo passes it."""

    kind: Literal["library"] = "library"
    picks: tuple[Pick, ...] = ()
    """Each with the day on which it was added there, if that is known."""
    withdrawn: tuple[str, ...] = ()
    interests: tuple[Direction, ...] = ()
    """New directions, which stand for collections."""
    categories: tuple[Text, ...] = ()
    alerts: tuple[Subscription, ...] = ()
    """With the categories, what is to be followed for their sake."""
    filed: dict[str, str] = Field(default_factory=dict)
    """The key of such a direction, for its collection's papers; empty for those that left it."""
    ended: tuple[str, ...] = ()
    """The keys of those that are no longer wanted."""
    start: int = 0
    """The event that brought the library, if it is a file. This is taken back with that."""


class Undo(Record):
    kind: Literal["undo"] = "undo"
    event: int


Event = Start | Feedback | Reading | Survey | LibraryChange | Undo


@dataclass(frozen=True, slots=True)
class Logged:
    id: int
    day: dt.date
    """The date of the reader's newest digest at the time: the clock that adapting runs on."""
    event: Event
    at: dt.datetime | None = None
    """When it really happened. A simulated event has no such time."""


def standing(log: Iterable[Logged]) -> list[Logged]:
    """The entries that were not taken back."""
    entries = list(log)
    undone = {entry.event.event for entry in entries if isinstance(entry.event, Undo)}
    undone |= {
        entry.id
        for entry in entries
        if isinstance(entry.event, LibraryChange) and entry.event.start in undone
    }
    return [entry for entry in entries if not (entry.id in undone or isinstance(entry.event, Undo))]


def papers_in(events: Iterable[Event]) -> set[str]:
    ids: set[str] = set()
    for event in events:
        if isinstance(event, Start):
            ids |= event.profile.paper_ids()
        elif isinstance(event, Feedback):
            ids.update(event.selected, event.rejected, event.skipped)
        elif isinstance(event, Reading):
            ids.add(event.paper)
        elif isinstance(event, LibraryChange):
            ids.update(pick.paper for pick in event.picks)
    return ids


@dataclass(frozen=True, slots=True)
class Reply:
    """What was made of a piece of feedback."""

    selected: tuple[Paper, ...]
    rejected: tuple[Paper, ...]
    changes: tuple[str, ...]
    not_understood: tuple[str, ...]
    """The parts that changed nothing, each with the cause if there is one to tell."""
    answers: tuple[str, ...] = ()
    """To questions such as "why is 7 here?"."""
    unclear_text: str = ""
    """The parts that were not understood, as they were typed, to correct and send again."""
    guess: str = ""
    """A reply that may say what those parts meant. It has not been acted on."""
