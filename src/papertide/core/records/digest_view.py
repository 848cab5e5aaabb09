"""A digest as a page shows it, and how the profile moved from digest to digest."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from papertide.core.records.base import Record
from papertide.core.records.digest import Digest
from papertide.core.records.profile import DriftState, Profile

Verdict = Literal["selected", "rejected"]


@dataclass(frozen=True, slots=True)
class DigestView:
    digest: Digest
    verdicts: dict[str, Verdict]
    """By paper. One that was read counts as selected."""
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
    """The last day for which papers are stored."""


class WeightSnapshot(Record):
    """The weights that one digest was made with."""

    date: dt.date | None
    """None for the profile as it is now."""
    state: DriftState
    weights: dict[str, float]
    """By the key of the direction."""
    names: dict[str, str]
