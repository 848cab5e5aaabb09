"""Putting a forum together from the notes that OpenReview sends."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AliasChoices, Field, field_validator

from papertide.core.errors import InputError
from papertide.core.formats import json_list, json_text
from papertide.core.records.base import Text
from papertide.core.records.forum import (
    Decision,
    Forum,
    ForumAuthor,
    ForumNote,
    ForumRevision,
    ForumSubmission,
    NoteKind,
)
from papertide.core.text import tidy
from papertide.sources.json_models import JsonModel
from papertide.sources.openreview import venues
from papertide.sources.openreview.venues import read_decision, read_score

_PAPER_GROUP = re.compile(r"/(?:Paper|Submission)\d+$")
_LEFT_EARLY = ("withdrawn", "desk-rejected")
_UNDECIDED = ("/Submission", "/Submitted", "/Under_Review", "/Decision_Pending")
_KEYWORD_SEPARATOR = re.compile(r"\s*[,;]\s*")
# EMNLP has no overall rating; excitement is the nearest to one.
_SCORES = ("rating", "overall_recommendation", "overall_rating", "recommendation", "excitement")
_CONFIDENCES = ("confidence", "reviewer_confidence")
_NOT_PROSE = re.compile(
    r"title|decision|code_of_.*|flag_for_.*|.*(?:confirmation|acknowledge?ment|affirmation)|_.*"
)
_CHOICE = re.compile(r"-?\d\d?(?:\.\d)?(?::.*| \w+)?|yes|no|n/a|not applicable", re.IGNORECASE)
_REVIEW_FORM = re.compile(r"(?:.*/)?official[_/]review|(?:paper\d+/)?review")
_META_REVIEW_FORM = re.compile(r"meta[_/]?review$")


def _in_utc(moment: dt.datetime) -> dt.datetime:
    if not 1970 <= moment.year < 9999:
        raise ValueError("the time is out of range")
    return moment.replace(tzinfo=moment.tzinfo or dt.UTC).astimezone(dt.UTC)


Moment = Annotated[dt.datetime, AfterValidator(_in_utc)]
Id = Annotated[Text, Field(min_length=1, max_length=200)]


class Entity(JsonModel):
    """A note, edit or profile as either API sends it, with their differences evened out."""

    id: Id
    # The `t` dates are the server's own; a venue can overwrite the others.
    created: Moment | None = Field(default=None, validation_alias=AliasChoices("tcdate", "cdate"))
    modified: Moment | None = Field(default=None, validation_alias=AliasChoices("tmdate", "mdate"))
    content: dict[str, Any] = Field(default_factory=dict)

    @field_validator("content")
    @classmethod
    def _unwrapped(cls, content: dict[str, Any]) -> dict[str, Any]:
        # API v2 wraps each value, and leaves the wrapper empty if the value is hidden.
        return {
            name: field.get("value") if isinstance(field, dict) else field
            for name, field in content.items()
        }

    def text(self, *names: str) -> str:
        """The first of these fields that is filled in, whatever its case."""
        fields = {name.lower(): field for name, field in self.content.items()}
        return next(filter(None, (json_text(fields.get(name)) for name in names)), "")

    def texts(self, name: str) -> list[str]:
        return [json_text(item) for item in json_list(self.content.get(name) or [])]

    def times(self) -> tuple[dt.datetime, dt.datetime]:
        """When it was made and when it was last changed."""
        created = self.created or self.modified
        if created is None:
            raise InputError("it has no time (cdate)")
        return created, max(created, self.modified or created)


class _Details(JsonModel):
    replies: tuple[Any, ...] = ()
    direct_replies: tuple[Any, ...] = Field(default=(), alias="directReplies")


class WireNote(Entity):
    """A submission, a reply, a reference (API v1's revision) or an edit (API v2's)."""

    forum: Text = ""
    replyto: Text = ""
    number: int | None = Field(default=None, ge=0, lt=2**31)
    invitation: Text = ""
    invitations: tuple[Text, ...] = ()
    domain: Text = ""
    signatures: tuple[Text, ...] = ()
    published: Moment | None = Field(default=None, alias="pdate")
    deleted: Moment | None = Field(default=None, alias="ddate")
    details: _Details = _Details()
    referent: Text = ""
    """Of a reference: the note that it revises."""
    note: "WireNote | None" = None
    """Of an edit: the fields that it sets."""
    # What crawlers add when they save a forum.
    replies: tuple[Any, ...] = ()
    notes: tuple[Any, ...] = ()
    revisions: tuple[Any, ...] = Field(
        default=(), validation_alias=AliasChoices("revisions", "edits", "references")
    )
    withdrawn: bool = False

    @property
    def api(self) -> Literal[1, 2]:
        return 1 if self.invitation and self.note is None else 2

    @property
    def form(self) -> str:
        """The invitation's name in lower case: `official_review`, `blind_submission`."""
        return self._first_invitation.partition("/-/")[2].lower()

    @property
    def venue(self) -> str:
        return self.domain or _PAPER_GROUP.sub("", self._first_invitation.partition("/-/")[0])

    @property
    def writer(self) -> str:
        return self.signatures[0].rpartition("/")[2] if self.signatures else ""

    @property
    def is_revision(self) -> bool:
        return bool(self.note or self.referent)

    @property
    def forum_id(self) -> str:
        return self.note.forum_id if self.note else self.forum or self.referent or self.id

    @property
    def attached(self) -> tuple[Any, ...]:
        """The replies and revisions that came inside a submission, still unchecked."""
        replies = self.details.replies + self.details.direct_replies + self.replies + self.notes
        return replies + self.revisions

    @property
    def _first_invitation(self) -> str:
        return self.invitations[0] if self.invitations else self.invitation


def build_forum(wires: Sequence[WireNote], faults: list[str]) -> Forum:
    """`wires` belong to one forum. A reply or revision that is left out is named in `faults`."""
    attached = dated_notes((item for wire in wires for item in wire.attached), faults)
    latest = {
        (wire.is_revision, wire.id): wire
        for wire in sorted(chain(attached, wires), key=lambda wire: wire.times()[1])
    }
    undeleted = sorted(
        (wire for wire in latest.values() if not wire.deleted),
        key=lambda wire: (wire.times()[0], wire.id),
    )
    forum_id = wires[0].forum_id
    replies = [wire for wire in undeleted if not wire.is_revision and wire.id != forum_id]
    uploads = [wire for wire in undeleted if _revises(wire, forum_id)]
    root = latest.get((False, forum_id))
    if root and not root.text("title"):
        raise InputError("it has no title")
    submission = _submission(root or _from_revisions(uploads), replies)
    notes = tuple(read_note(wire, submission.venue) for wire in replies)
    return Forum(submission, notes, revisions_among(uploads), partial=root is None)


def dated_note(value: object) -> WireNote:
    wire = WireNote.of(value)
    wire.times()  # Raises if it has none.
    return wire


def dated_notes(values: Iterable[object], faults: list[str]) -> Iterator[WireNote]:
    for number, value in enumerate(values, 1):
        try:
            yield dated_note(value)
        except InputError as error:
            faults.append(f"note {number} was left out: {error}")


def revisions_among(wires: Iterable[WireNote]) -> tuple[ForumRevision, ...]:
    """Leaves out the edits that only change who may read the paper, or its venue line."""
    revisions = []
    for wire in wires:
        fields = wire.note or wire
        pdf, title, abstract = map(fields.text, ("pdf", "title", "abstract"))
        if (pdf or title or abstract) and not wire.deleted:
            revisions.append(
                ForumRevision(wire.id, wire.times()[0], pdf, title, abstract, wire.api)
            )
    return tuple(sorted(revisions, key=lambda revision: (revision.time, revision.id)))


def _revises(wire: WireNote, forum_id: str) -> bool:
    return wire.note.id == forum_id if wire.note else bool(wire.referent and not wire.replyto)


def _from_revisions(uploads: list[WireNote]) -> WireNote:
    """The submission as these revisions leave it."""
    if not uploads:
        raise InputError("it is a reply, and its submission is not beside it")
    last = uploads[-1]
    content = {
        name: field
        for wire in uploads
        for name, field in (wire.note or wire).content.items()
        if field is not None
    }
    fields = {"id": last.forum_id, "number": (last.note or last).number, "content": content}
    return last.model_copy(update=fields | {"created": uploads[0].times()[0]})


def _submission(root: WireNote, replies: list[WireNote]) -> ForumSubmission:
    named = (wire.venue for wire in (root, *replies))
    venue = next(filter(None, named), "") or venues.venue_in_line(root.text("venue"))
    if not venue:
        raise InputError("it names no venue (domain or invitation)")
    created, modified = root.times()
    keywords = (word for line in root.texts("keywords") for word in _KEYWORD_SEPARATOR.split(line))
    return ForumSubmission(
        root.id,
        venue,
        root.text("title"),
        created,
        modified,
        abstract=root.text("abstract"),
        authors=_authors(root),
        number=root.number,
        keywords=tuple(filter(None, keywords)),
        area=root.text("primary_area"),
        pdf=root.text("pdf"),
        decision=_early_exit(root, replies)
        or _posted_decision(replies)
        or _implied_decision(root, venue),
        api=root.api,
    )


def _authors(root: WireNote) -> tuple[ForumAuthor, ...]:
    """Each is a name with an id in `authorids`, or since June 2026 an object that has both."""
    entries, ids = json_list(root.content.get("authors") or []), root.texts("authorids")
    if len(ids) != len(entries):  # Only its position says whose an id is.
        ids = [""] * len(entries)
    authors = map(_author, entries, ids)
    return tuple(
        one for one in authors if one.name and not one.name.lower().startswith("anonymous")
    )


def _author(entry: object, profile_id: str) -> ForumAuthor:
    fields = entry if isinstance(entry, dict) else {"fullname": entry}
    name, id = json_text(fields.get("fullname")), json_text(fields.get("username")) or profile_id
    return ForumAuthor(name, id if id.startswith("~") else "")


def _early_exit(root: WireNote, replies: list[WireNote]) -> Decision | None:
    """A withdrawal or desk rejection. Its note only dates it, since it can be undone."""
    marks = [root.text("venue"), root.text("venueid"), root.form]
    if root.withdrawn:
        marks.append("Withdrawn")
    for mark in map(read_decision, marks):
        if mark.outcome in _LEFT_EARLY:
            notices = [wire for wire in replies if read_decision(wire.form).outcome == mark.outcome]
            return replace(mark, time=notices[-1].times()[0] if notices else root.times()[1])
    return None


def _posted_decision(replies: list[WireNote]) -> Decision | None:
    # In API v1, some venues have no decision notes, and the meta-review decides.
    meta_reviews = [wire for wire in replies if wire.api == 1 and wire.form.endswith("meta_review")]
    for field, wires in (("decision", replies), ("recommendation", meta_reviews)):
        for wire in reversed(wires):
            if raw := wire.text(field):
                return read_decision(raw, wire.times()[0])
    return None


def _implied_decision(root: WireNote, venue: str) -> Decision | None:
    """The decision that the submission's own venue fields give away."""
    line, group = root.text("venue"), root.text("venueid")
    if group.endswith(_UNDECIDED):
        return None
    decision = read_decision(line or group, root.published or root.times()[1])
    if decision.outcome != "other":
        return decision
    if group.endswith("/Rejected_Submission"):
        return replace(decision, outcome="rejected")
    # API v1 gives the venue's own id to rejected papers too.
    return replace(decision, outcome="accepted") if group == venue and root.api == 2 else None


def read_note(wire: WireNote, venue: str) -> ForumNote:
    """A reply in a forum: what kind it is, its prose and its scores."""
    created, modified = wire.times()
    kind = _kind(wire)
    score = wire.text(*_SCORES) if kind == "review" else ""
    confidence = wire.text(*_CONFIDENCES) if kind == "review" else ""
    return ForumNote(
        wire.id,
        kind,
        reply_to=wire.replyto or wire.forum,
        writer=wire.writer,
        created=created,
        modified=modified,
        title=wire.text("title"),
        text=prose_of(wire.content),
        content=wire.content,
        score=read_score(score, venues.score_scale(venue)) if score else None,
        confidence=read_score(confidence, venues.confidence_scale(venue)) if confidence else None,
    )


def _kind(wire: WireNote) -> NoteKind:
    if _META_REVIEW_FORM.search(wire.form):
        return "meta-review"
    if wire.form.endswith(("decision", "acceptance")):
        return "decision"
    if _REVIEW_FORM.fullmatch(wire.form):
        return "review"
    from_authors = wire.writer == "Authors" or wire.form.endswith("rebuttal")
    return "rebuttal" if from_authors and "withdraw" not in wire.form else "comment"


def prose_of(content: Mapping[str, Any]) -> str:
    """Field names change from year to year, so prose is whatever is not known to be a choice."""
    parts = {
        tidy(name).replace("_", " ").capitalize(): text
        for name, field in content.items()
        if isinstance(field, str)
        and (text := "\n".join(map(tidy, field.splitlines())).strip())
        and (name == "comment" or not (_NOT_PROSE.fullmatch(name) or _CHOICE.fullmatch(text)))
    }
    if len(parts) == 1:
        return parts.popitem()[1]
    return "\n\n".join(f"{heading}:\n{text}" for heading, text in parts.items())
