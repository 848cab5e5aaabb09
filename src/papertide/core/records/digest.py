"""A day's list."""

import datetime as dt
from typing import Literal, NamedTuple

from pydantic import Field

from papertide.core.records.base import Record
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile

Tier = Literal["must_read", "high_relevant", "maybe_interested", "edge_relevant"]
Arm = Literal["papertide", "static", "listing"]


class Entry(Record):
    """A paper as it was judged for one reader on one day."""

    paper: Paper
    rank: int | None = None
    """Its number in the digest; None if it was not shown."""
    tier: Tier | None = None
    """None if it is too far from the reader's interests for any tier."""
    score: float
    parts: dict[str, float]
    """`match`, `prior`, `dynamic` and `must_read`. They add up to the score."""
    why: str
    direction: str = ""
    phrases: tuple[str, ...] = ()
    exploring: bool = False


class Digest(Record):
    date: dt.date
    first_date: dt.date
    """Earlier than `date` when the digest covers several days."""
    considered: int
    entries: tuple[Entry, ...]
    model: str = ""
    """The embedder; empty if the papers were ranked on words alone."""
    arm: Arm | None = None
    """In the pilot study, the method behind the list. Front ends must not show it."""

    def ids(self) -> list[str]:
        return [entry.paper.id for entry in self.entries]


class GraphFacts(Record):
    """What the graph knows of a paper, for one reader. A default stands for what is unknown."""

    cites: tuple[str, ...] = ()
    """Picks of the reader's."""
    shares_with: str = ""
    """The pick whose references are most like its own."""
    shared: int = 0
    closeness: float = 0.0
    """Of those two lists of references, from 0 to 1."""
    citations: int = 0
    review_score: float | None = None
    """The mean, from 0 to 1."""
    accepted: bool = False
    institutions: tuple[str, ...] = ()


class DigestInputs(Record):
    """What a digest was made from, so that any paper of its day can be explained later."""

    profile: Profile
    pool: tuple[str, ...]
    background: tuple[str, ...]
    size: int
    explore: int
    facts: dict[str, GraphFacts] = Field(default_factory=dict)


class Coverage(NamedTuple):
    """A digest considered what had arrived by `last_arrival` for the days of this range."""

    first_day: dt.date
    day: dt.date
    last_arrival: int
