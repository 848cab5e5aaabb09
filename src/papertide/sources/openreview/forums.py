"""Putting a forum together from its submission, replies and revisions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from papertide.core.errors import InputError
from papertide.core.records.forum import (
    Decision,
    Forum,
    ForumAuthor,
    ForumRevision,
    ForumSubmission,
)
from papertide.sources.openreview.notes import read_note
from papertide.sources.openreview.venues import venue_in_line
from papertide.sources.openreview.verdicts import read_decision
from papertide.sources.openreview.wire import WireNote

_LEFT_EARLY = ("withdrawn", "desk-rejected")
_UNDECIDED = ("/Submission", "/Submitted", "/Under_Review", "/Decision_Pending")
_KEYWORD_SEPARATOR = re.compile(r"\s*[,;]\s*")


def build_forum(wires: Sequence[WireNote], faults: list[str]) -> Forum:
    """`wires` belong to one forum. A reply or revision that is left out is named in `faults`."""
    attached = dated_notes((each for wire in wires for each in wire.attached), faults)
    latest = {
        (wire.is_revision, wire.id): wire
        for wire in sorted(chain(attached, wires), key=lambda wire: wire.times()[1])
    }
    standing = sorted(
        (wire for wire in latest.values() if not wire.deleted),
        key=lambda wire: (wire.times()[0], wire.id),
    )
    forum_id = wires[0].forum_id
    replies = [wire for wire in standing if not wire.is_revision and wire.id != forum_id]
    uploads = [wire for wire in standing if _revises(wire, forum_id)]
    root = latest.get((False, forum_id))
    if root and not root.text("title"):
        raise InputError("it has no title")
    submission = _submission(root or _from_revisions(uploads), replies)
    notes = tuple(read_note(wire, submission.venue) for wire in replies)
    return Forum(submission, notes, revisions_among(uploads), partial=root is None)


def dated_note(value: object) -> WireNote:
    wire = WireNote.of(value)
    wire.times()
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
    venues = (wire.venue for wire in (root, *replies))
    venue = next(filter(None, venues), "") or venue_in_line(root.text("venue"))
    if not venue:
        raise InputError("it names no venue (domain or invitation)")
    created, modified = root.times()
    keywords = (word for each in root.texts("keywords") for word in _KEYWORD_SEPARATOR.split(each))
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
        decision=_departure(root, replies) or _posted(replies) or _implied(root, venue),
        api=root.api,
    )


def _authors(root: WireNote) -> tuple[ForumAuthor, ...]:
    names, ids = root.texts("authors"), root.texts("authorids")
    if len(ids) != len(names):  # Only its position says whose an id is.
        ids = [""] * len(names)
    return tuple(
        ForumAuthor(name, profile_id if profile_id.startswith("~") else "")
        for name, profile_id in zip(names, ids, strict=True)
        if name and not name.lower().startswith("anonymous")
    )


def _departure(root: WireNote, replies: list[WireNote]) -> Decision | None:
    """A withdrawal or desk rejection. Its note only dates it, since it can be undone."""
    marks = (root.text("venue"), root.text("venueid"), root.form, "Withdrawn" * root.withdrawn)
    for mark in map(read_decision, marks):
        if mark.outcome in _LEFT_EARLY:
            notices = [wire for wire in replies if read_decision(wire.form).outcome == mark.outcome]
            return replace(mark, time=notices[-1].times()[0] if notices else root.times()[1])
    return None


def _posted(replies: list[WireNote]) -> Decision | None:
    # In API v1, some venues have no decision notes, and the meta-review decides.
    meta_reviews = [wire for wire in replies if wire.api == 1 and wire.form.endswith("meta_review")]
    for field, wires in (("decision", replies), ("recommendation", meta_reviews)):
        for wire in reversed(wires):
            if raw := wire.text(field):
                return read_decision(raw, wire.times()[0])
    return None


def _implied(root: WireNote, venue: str) -> Decision | None:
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
