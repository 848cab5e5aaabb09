"""The messages that readers are sent, and the record of their delivery.

None of these holds a secret, and their times are in UTC.
"""

import datetime as dt
from dataclasses import dataclass
from typing import Literal, Self

from papertide.core.records.base import Record, Text
from papertide.core.records.digest import Entry

DeliveryState = Literal["waiting", "sent", "failed", "dropped"]
"""What failed is tried again, until it is too old and is dropped."""


class MessageBlock(Record):
    """A long message is divided between blocks, never inside one. All of its text is plain."""

    kind: Literal["heading", "text", "warning", "paper"] = "text"
    text: Text
    """For a paper, its title."""
    paper: str = ""
    number: int | None = None
    """Only a digest numbers its papers, since feedback refers to these numbers."""
    link: str = ""
    label: Text = ""
    facts: Text = ""
    why: Text = ""
    finding: Text = ""
    reviews: Text = ""
    opening: Text = ""
    """The beginning of the abstract, for an entry that has no finding. Chat leaves it out."""
    answer: str = ""
    """The page for feedback. It is filled in for sending, and never stored."""
    share: int = 0
    """For a paper that a colleague shared, the id by which its note is filled in for sending."""

    @property
    def title(self) -> str:
        return f"{self.number}. {self.text}" if self.number else self.text

    @property
    def details(self) -> str:
        return " · ".join(filter(None, [self.label, self.facts]))


class Message(Record):
    """What is sent to a reader, in a form that every channel can set in its own way."""

    kind: Literal["digest", "week", "quiet", "failure", "test", "sent", "lab"]
    date: dt.date
    subject: Text
    blocks: tuple[MessageBlock, ...]
    considered: int | None = None
    """For a digest, how many papers it had chosen from when this was written."""
    app: str = ""
    """The web app's address. Like a block's `answer`, it is filled in for sending."""

    @property
    def key(self) -> str:
        """A reader gets one message of each kind for a date."""
        return f"{self.date} {self.kind}"

    @property
    def numbered(self) -> list[str]:
        return [block.paper for block in self.blocks if block.number]

    @property
    def is_from_lab(self) -> bool:
        return self.kind == "lab" or any(block.share for block in self.blocks)

    def part(self, start: int, end: int) -> Self:
        """Some of the blocks, as a message. Only the last part ends with the link to the app."""
        return self.replace(
            subject=f"{self.subject} (continued)" if start else self.subject,
            blocks=self.blocks[start:end],
            app=self.app if end == len(self.blocks) else "",
        )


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
    state: DeliveryState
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
    """A category, a feed, a journal or an alert that a reader follows."""

    name: str
    complete_through: dt.date | None = None
    fetched_at: dt.datetime | None = None


@dataclass(frozen=True, slots=True)
class AnswerLink:
    """What a link in a message allows: to answer for one paper of one digest."""

    reader: str
    date: dt.date
    entry: Entry
