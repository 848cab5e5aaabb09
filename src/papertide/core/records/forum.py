"""An OpenReview forum: a submission, its discussion and its revisions.

Times are in UTC and carry their zone. What is unknown is empty or None.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

NoteKind = Literal["review", "rebuttal", "comment", "meta-review", "decision"]
Outcome = Literal["accepted", "rejected", "withdrawn", "desk-rejected", "other"]
"""`other` is a decision that is none of these, such as an invitation to a workshop."""
Presentation = Literal["oral", "spotlight", "poster", ""]


@dataclass(frozen=True, slots=True)
class ForumAuthor:
    name: str
    profile_id: str = ""
    """Such as `~Ada_Quill1`. Empty for an author who is listed by e-mail address."""


@dataclass(frozen=True, slots=True)
class AuthorProfile:
    id: str
    name: str = ""
    email: str = ""
    """As the service shows it, which is usually masked."""
    affiliation: str = ""
    homepage: str = ""
    dblp: str = ""
    aliases: tuple[str, ...] = ()
    """Other profile ids of the same person. A submission may use any of them."""
    created: dt.datetime | None = None
    modified: dt.datetime | None = None


@dataclass(frozen=True, slots=True)
class ForumScore:
    raw: str
    """As the reviewer gave it: `8: accept, good paper`, or `8`."""
    value: float | None = None
    normalised: float | None = None
    """From 0 to 1 on the venue's scale. None where that scale is not known."""


@dataclass(frozen=True, slots=True)
class Decision:
    raw: str
    outcome: Outcome
    presentation: Presentation = ""
    time: dt.datetime | None = None
    """When it was posted. If no note says so, a time by which it was known."""


@dataclass(frozen=True, slots=True)
class ForumNote:
    id: str
    kind: NoteKind
    reply_to: str
    """The submission's id or another note's. That note may be hidden, and so absent."""
    writer: str
    """The last part of the signature: `Reviewer_7nj6`, `Authors`, `~Ada_Quill1`."""
    created: dt.datetime
    modified: dt.datetime
    """Text and scores are those of this moment; they may have differed before it."""
    title: str = ""
    text: str = ""
    """The prose, without scores, the decision or ticked boxes."""
    content: Mapping[str, Any] = field(default_factory=dict)
    """Every field as sent, without API v2's `{"value": ...}` wrappers."""
    score: ForumScore | None = None
    confidence: ForumScore | None = None


@dataclass(frozen=True, slots=True)
class ForumRevision:
    """One upload of the submission. Title and abstract are empty if it did not set them."""

    id: str
    time: dt.datetime
    pdf: str = ""
    """Such as `/pdf/<hash>.pdf`, so equal for equal files. Empty if hidden or not replaced."""
    title: str = ""
    abstract: str = ""
    api: Literal[1, 2] = 2
    """The version of the API that serves its PDF."""


@dataclass(frozen=True, slots=True)
class ForumSubmission:
    id: str
    venue: str
    """Such as `ICLR.cc/2025/Conference`."""
    title: str
    created: dt.datetime
    modified: dt.datetime
    """Title, abstract, authors and PDF are those of this moment, perhaps camera-ready."""
    abstract: str = ""
    authors: tuple[ForumAuthor, ...] = ()
    """Empty while the submission is anonymous."""
    number: int | None = None
    keywords: tuple[str, ...] = ()
    area: str = ""
    pdf: str = ""
    """Such as `/pdf/<hash>.pdf`, to compare with a revision's."""
    decision: Decision | None = None
    """None while the paper is under review."""
    api: Literal[1, 2] = 2

    @property
    def withdrawn(self) -> bool:
        return self.decision is not None and self.decision.outcome == "withdrawn"

    @property
    def pdf_url(self) -> str:
        """The link for people to follow."""
        return f"https://openreview.net/pdf?id={self.id}" if self.pdf else ""


@dataclass(frozen=True, slots=True)
class Forum:
    submission: ForumSubmission
    notes: tuple[ForumNote, ...] = ()
    """Oldest first, each once, in its latest wording."""
    revisions: tuple[ForumRevision, ...] = ()
    """Oldest first."""
    profiles: tuple[AuthorProfile, ...] = ()
    partial: bool = False
    """Made from saved revisions alone. Its revisions join those already stored; its submission
    should be stored only where there is none yet, and give way to a complete one."""


@dataclass(frozen=True, slots=True)
class ForumBatch:
    """What the client or a saved file yields at a time."""

    forums: tuple[Forum, ...] = ()
    problems: tuple[str, ...] = ()
    """Forums and notes that were left out, each with its place and cause."""
    cursor: str = ""
    """From the client: once this batch is stored, a later run may resume from here."""
