"""A reply in a forum: what kind it is, its prose and its scores."""

import re

from papertide.core.records.forum import ForumNote, ForumScore, NoteKind
from papertide.core.text import tidy
from papertide.sources.openreview.venues import Scale, confidence_scale, score_scale
from papertide.sources.openreview.verdicts import read_score
from papertide.sources.openreview.wire import WireNote

# EMNLP has no overall rating; excitement is the nearest to one.
_SCORES = ("rating", "overall_recommendation", "overall_rating", "recommendation", "excitement")
_CONFIDENCES = ("confidence", "reviewer_confidence")
_NOT_PROSE = re.compile(
    r"title|decision|code_of_.*|flag_for_.*|.*(?:confirmation|acknowledge?ment|affirmation)|_.*"
)
_CHOICE = re.compile(r"-?\d\d?(?:\.\d)?(?::.*| \w+)?|yes|no|n/a|not applicable", re.IGNORECASE)
_REVIEW_FORM = re.compile(r"(?:.*/)?official[_/]review|(?:paper\d+/)?review")
_META_REVIEW_FORM = re.compile(r"meta[_/]?review$")


def read_note(wire: WireNote, venue: str) -> ForumNote:
    created, modified = wire.times()
    kind = _kind(wire)
    is_review = kind == "review"
    return ForumNote(
        wire.id,
        kind,
        reply_to=wire.replyto or wire.forum,
        writer=wire.writer,
        created=created,
        modified=modified,
        title=wire.text("title"),
        text=_prose(wire),
        content=wire.content,
        score=_score(wire.text(*_SCORES), score_scale(venue)) if is_review else None,
        confidence=_score(wire.text(*_CONFIDENCES), confidence_scale(venue)) if is_review else None,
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


def _score(raw: str, scale: Scale | None) -> ForumScore | None:
    return read_score(raw, scale) if raw else None


def _prose(wire: WireNote) -> str:
    """Field names change from year to year, so prose is whatever is not known to be a choice."""
    parts = {
        tidy(name).replace("_", " ").capitalize(): text
        for name, field in wire.content.items()
        if isinstance(field, str)
        and (text := "\n".join(map(tidy, field.splitlines())).strip())
        and (name == "comment" or not (_NOT_PROSE.fullmatch(name) or _CHOICE.fullmatch(text)))
    }
    if len(parts) == 1:
        return parts.popitem()[1]
    return "\n\n".join(f"{heading}:\n{text}" for heading, text in parts.items())
