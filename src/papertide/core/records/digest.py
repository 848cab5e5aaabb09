"""A day's list of papers, what it was made from, and the views of a day and of a week."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from pydantic import Field

from papertide.core.records.base import Record
from papertide.core.records.paper import Paper
from papertide.core.records.profile import DriftState, Profile, Transition
from papertide.core.records.reviewing import Reviewing
from papertide.core.text import counted, short_title

Tier = Literal["must_read", "high_relevant", "maybe_interested", "edge_relevant"]
Arm = Literal["papertide", "static", "listing"]
Verdict = Literal["selected", "rejected"]

MORE, FURTHER = "More papers", "Further from your interests"
"""The groups of the papers that a reader asked for after the day's list."""
LATE = "Arrived later"
"""The group of the papers that came after the day's list was made."""
CITING = "Citing your papers"
"""The group of the papers that are listed only because they cite the reader's own."""

_TIER_LABELS: dict[Tier | None, str] = {
    "must_read": "must read",
    "high_relevant": "high",
    "maybe_interested": "maybe",
    "edge_relevant": "edge",
    None: "no tier",
}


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
    finding: str = ""
    """One sentence of the abstract on what the paper found; empty if there is no abstract."""
    direction: str = ""
    phrases: tuple[str, ...] = ()
    exploring: bool = False
    group: str = ""
    """The heading that it stands under, in a list of several days or after `digest --more`."""
    reviewing: Reviewing | None = None
    """The reviews of its latest submission, as they stood on the digest's date."""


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
    fetch_failed: bool = False
    """Some of the papers that it should have considered could not be fetched."""
    lapsed: tuple[str, ...] = ()
    """A sentence on each interest whose time has run out since the digest before."""
    citing: tuple[str, ...] = ()
    """Sentences on the papers that cite the reader's and are not in the list."""
    after: int | None = None
    """If it holds only the papers that `digest --more` added, how many were shown before."""

    def ids(self) -> list[str]:
        return [entry.paper.id for entry in self.entries]


class GraphFacts(Record):
    """What the graph knows of a paper, for one reader. A default stands for what is unknown."""

    cites: tuple[str, ...] = ()
    """The reader's picks that it cites."""
    cites_own: tuple[str, ...] = ()
    """The titles of the reader's own papers that it cites. They are not among `cites`."""
    shares_with: str = ""
    """The pick whose references are most like its own."""
    shared: int = 0
    """The number of references that the two have in common."""
    closeness: float = 0.0
    """How alike those two lists of references are, from 0 to 1."""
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
    upvotes: dict[str, int] = Field(default_factory=dict)
    """By id, as they stood on Hugging Face's daily list when the digest was made."""
    cut: bool = False
    """Whether the list was limited to papers near the reader's interests."""
    days: int = 1
    """How many days' worth of papers the pool holds."""


class Coverage(NamedTuple):
    """A digest considered what had arrived by `last_arrival` for the days of this range."""

    first_day: dt.date
    day: dt.date
    last_arrival: int
    caught_up: bool = False
    """It also considered all that had been fetched by then, of whatever day."""

    def joined(self, later: "Coverage") -> "Coverage":
        """After the digest has taken in more papers."""
        return later._replace(first_day=min(self.first_day, later.first_day))


@dataclass(frozen=True, slots=True)
class DigestView:
    """A digest as a page shows it."""

    digest: Digest
    verdicts: dict[str, Verdict]
    """By paper id. A paper that was read counts as selected."""
    topics: dict[str, list[str]]
    """What sets each paper apart from the rest of the list: the things to offer for muting."""
    followed: frozenset[str]
    """The authors whom a must-read rule names, as these papers spell them."""
    profile: Profile
    """With every edit, but perhaps without what the latest verdicts teach."""
    month: tuple[dt.date, ...]
    """The days of its month that have a digest."""
    earlier: dt.date | None
    later: dt.date | None
    newest_papers: dt.date | None
    """The last day for which papers are stored, unless this digest has considered them."""
    failures: tuple[str, ...] = ()
    """For the newest digest, why the last fetch brought less than it should have."""
    in_zotero: frozenset[str] = frozenset()
    """The ids of the papers that have come into the reader's Zotero library since."""


class WeightSnapshot(Record):
    """The weights that one digest was made with."""

    date: dt.date | None
    """None for the profile as it is now."""
    state: DriftState
    weights: dict[str, float]
    """By the key of the direction."""
    names: dict[str, str]


class Move(Record):
    """A direction's weight at both ends of the week; None where it was no direction."""

    name: str
    before: float | None
    after: float | None


class Week(Record):
    """A week in review."""

    first_date: dt.date
    date: dt.date
    digests: int
    answered: int
    read: tuple[Paper, ...]
    moves: tuple[Move, ...]
    transitions: tuple[Transition, ...]
    state: DriftState
    missed: tuple[Entry, ...]


def digest_heading(digest: Digest) -> str:
    days = (
        f"{digest.first_date} to {digest.date}" if digest.first_date < digest.date else digest.date
    )
    count = f"{len(digest.entries)} more" if digest.after else len(digest.entries)
    words = f"{days}: {count} of {counted(digest.considered, 'new paper')}"
    return words if digest.model else f"{words}, ranked on words alone"


def digest_note(digest: Digest) -> str:
    """What every format says above a list, which is mostly nothing."""
    return " ".join([_shortfall(digest), *digest.lapsed, *digest.citing]).strip()


def _shortfall(digest: Digest) -> str:
    if digest.fetch_failed:
        return "Not all papers could be fetched, so this list may be incomplete."
    if digest.after is not None:
        return "" if digest.entries else "No other paper seems to be on your subjects."
    if any(entry.group != FURTHER for entry in digest.entries):
        return ""
    if not digest.considered:
        return "No paper was new on this day."
    return "Nothing for you today: no new paper is close enough to your interests."


def own_papers_named(titles: Sequence[str]) -> str:
    own = "your paper" if len(titles) == 1 else f"{len(titles)} of your papers, among them"
    return f"{own} “{short_title(titles[0])}”"


def by_group(entries: Sequence[Entry]) -> list[tuple[str, list[Entry]]]:
    """The entries in their order, under their headings. An ordinary day's heading is empty."""
    return [(group, list(its)) for group, its in groupby(entries, lambda entry: entry.group)]


def tier_label(entry: Entry) -> str:
    return "exploring" if entry.exploring else _TIER_LABELS[entry.tier]


def paper_facts(paper: Paper, is_in_zotero: bool = False) -> list[str]:
    """Its id, its category or venue, and its first authors, as far as they are known."""
    authors = ", ".join(paper.authors[:3])
    if len(paper.authors) > 3:
        authors += " et al."
    category = paper.categories[0] if paper.categories else ""
    held = "in your Zotero" if is_in_zotero else ""
    return list(filter(None, [paper.id, category or paper.venue, authors, held]))
