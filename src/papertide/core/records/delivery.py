"""What can be shown of deliveries. None of it holds a secret, and its times are in UTC."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from papertide.core.records.digest import Entry

State = Literal["waiting", "sent", "failed", "dropped"]
"""What failed is tried again, until it is too old and is dropped."""


@dataclass(frozen=True, slots=True)
class ChannelInfo:
    name: str
    kind: str
    destination: str
    """As much of the address as is no secret."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """How far one message got on one channel."""

    channel: str
    subject: str
    state: State
    problem: str
    time: dt.datetime


@dataclass(frozen=True, slots=True)
class DailyRun:
    """One daily run, for one reader."""

    reader: str
    started: dt.datetime
    finished: dt.datetime | None = None
    """None while it runs, and if it was killed."""
    digest: dt.date | None = None
    sent: int = 0
    reports: int = 0
    problems: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SourceStatus:
    """A category or a feed that a reader follows."""

    name: str
    complete_through: dt.date | None = None
    fetched_at: dt.datetime | None = None


@dataclass(frozen=True, slots=True)
class AnswerLink:
    """What a link in a message allows: to answer for one paper of one digest."""

    reader: str
    date: dt.date
    entry: Entry
