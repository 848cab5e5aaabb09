"""How a paper fared in review, as a digest and a report tell it."""

import datetime as dt
import re

from papertide.core.records.base import Record
from papertide.core.text import counted, shortened

MATCHED_BY_ABSTRACT = "Matched to this paper by its abstract"

_MAIN_TRACK = re.compile(r"(?i)([a-z]+)(?:\.cc)?/(\d{4})/conference")
_LONGEST_BRIEF_CONCERN = 260


class Concern(Record):
    quote: str
    review: str
    writer: str = ""
    score: str = ""


class Reviewing(Record):
    submission: str
    venue: str
    decision: str = ""
    scores: tuple[str, ...] = ()
    concerns: tuple[Concern, ...] = ()
    scale: str = ""
    """Such as `1–10`. Empty if the venue's is not known."""
    reviews: int = 0
    """How many there are. A past day may know of one whose score it does not know."""
    date: dt.date | None = None
    """When the last review was written or edited."""
    linked_by: str = ""
    """As for a submission."""
    title: str = ""
    """The submission's, which may differ from the paper's."""


def venue_name(venue: str) -> str:
    """`ICLR 2026` for a main track's id. Any other is left as it is."""
    track = _MAIN_TRACK.fullmatch(venue)
    return f"{track[1]} {track[2]}" if track else venue or "an unnamed venue"


def scores_in_words(found: Reviewing) -> str:
    """Such as "4, 6, 6 on a scale of 0–10 (Nov 2025)"."""
    reviews = counted(found.reviews, "review") if found.reviews else "no review"
    scale = f" on a scale of {found.scale}" if found.scale else ""
    notes = [reviews] if 0 < len(found.scores) < found.reviews else []
    notes += [f"{found.date:%b %Y}"] if found.date else []
    scores = f"{', '.join(found.scores)}{scale}" if found.scores else reviews
    return f"{scores} ({', '.join(notes)})" if notes else scores


def reviewer_of(concern: Concern) -> str:
    name = concern.writer.replace("_", " ") or "A reviewer"
    return f"{name}, who gave {concern.score}" if concern.score else name


def reviews_in_brief(found: Reviewing | None) -> str:
    """A digest's line: the scores, any decision, and the concern of the harshest reviewer."""
    if found is None:
        return ""
    parts = [f"Reviews at {venue_name(found.venue)}: {scores_in_words(found)}."]
    parts += [f"Decision: {found.decision}."] if found.decision else []
    parts += [f"{MATCHED_BY_ABSTRACT}."] if found.linked_by == "abstract" else []
    for concern in found.concerns[:1]:
        quote = shortened(concern.quote, _LONGEST_BRIEF_CONCERN)
        parts.append(f"{reviewer_of(concern)}: “{quote}”")
    return " ".join(parts)
