"""What the readers of one home show each other."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from papertide.core.records.delivery import ChannelInfo
from papertide.core.records.paper import Paper

Consent = Literal["reachable", "picks"]


@dataclass(frozen=True, slots=True)
class SentPaper:
    """A paper that one reader sent to another."""

    paper: Paper
    sender: str
    recipient: str
    note: str
    time: dt.datetime
    is_new: bool
    """It still waits in your digest. False for what you sent, since that is not yours to know."""


@dataclass(frozen=True, slots=True)
class ClubPaper:
    """A paper on the journal club's list."""

    paper: Paper
    proposer: str
    """Empty for a colleague who has given no consent."""
    note: str
    date: dt.date | None
    """The day on which it is discussed."""
    is_past: bool


@dataclass(frozen=True, slots=True)
class LabPick:
    paper: Paper
    readers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class LabNews:
    """What the lab adds to a digest."""

    received: tuple[SentPaper, ...]
    also_picked_by: dict[str, tuple[str, ...]]
    """By id, for the papers that a colleague picked."""
    colleagues: tuple[str, ...]
    """Those who can be sent papers."""


@dataclass(frozen=True, slots=True)
class LabOverview:
    """The lab as one reader sees it."""

    consents: tuple[Consent, ...]
    """Those that this reader has given."""
    colleagues: tuple[str, ...]
    """Those who can be sent papers."""
    received: tuple[SentPaper, ...]
    sent: tuple[SentPaper, ...]
    club: tuple[ClubPaper, ...]
    """First by their coming dates, then those without one, and then the past ones."""
    picks: tuple[LabPick, ...]
    """What colleagues picked in the last seven days; for one paper, at any time."""
    channel: ChannelInfo | None
    """Where the weekly lab digest goes."""
    channel_keeper: str
    """The reader who set that channel."""


def names_in_words(names: tuple[str, ...], most: int = 4) -> str:
    """Such as "Ada, Bo and Cy". Past `most`, the others are counted."""
    if len(names) > most + 1:
        names = (*names[:most], f"{len(names) - most} others")
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def club_date_in_words(entry: ClubPaper) -> str:
    if not (day := entry.date):
        return "No date yet"
    return f"{'Was on' if entry.is_past else 'On'} {day:%A} {day.day} {day:%B} {day.year}"
