"""ResearchArcade's ten OpenReview tables, each after those that it refers to."""

import re
from typing import Any

from papertide.core.records.graph import Review, Revision
from papertide.core.records.kinds import KINDS
from papertide.graph.exchange import cells
from papertide.graph.exchange.columns import derived, key, position, structure, text, time
from papertide.graph.exchange.layout import Column, Entry, Layout
from papertide.graph.exchange.steps import attach_papers, place_versions, thread_reviews
from papertide.sources.openreview.venues import (
    confidence_scale,
    read_decision,
    read_score,
    score_scale,
)

_PAPER = "paper_openreview_id"
_VENUE = derived("venue", "submission_id.venue")
# These tables tell a note's kind only by the title that they give it.
_TITLES = {
    "review": "Official Review by {}",
    "meta-review": "Meta Review by {}",
    "decision": "Paper Decision",
    "rebuttal": "Response by Authors",
    "comment": "Response by {}",
}


def _layout(name: str, kind: str, *columns: Column, **options: Any) -> Layout:
    return Layout(f"openreview_{name}", KINDS[kind], columns, **options)


def _id(noun: str, field: str = "id") -> Column:
    return key(f"{noun}_openreview_id", field, str.strip)


def _note_title(title: str, kind: str, writer: str) -> str:
    return _TITLES[kind].format(writer) if kind in _TITLES else title


def _writer(cell: str) -> str:
    """Published tables repeat the note's content here."""
    return "" if cell.startswith("{") else cell


def _note(entry: Entry) -> dict[str, Any]:
    title, venue = entry.values.get("title", ""), entry.cells.get("venue") or ""
    openings = {kind: form.removesuffix(" by {}") for kind, form in _TITLES.items()}
    kind = next(
        (kind for kind, opening in openings.items() if title.startswith(opening)), "comment"
    )
    content = {name.lower(): field for name, field in entry.values.get("content", {}).items()}
    rating, confidence = (
        str(next((content[name] for name in names if name in content), "")) * (kind == "review")
        for names in (("rating", "recommendation"), ("confidence",))
    )
    score = read_score(rating, score_scale(venue))
    prose = (f for name, f in content.items() if name != "title" and isinstance(f, str))
    return {
        "kind": kind,
        "text": "\n\n".join(part for part in prose if not re.match(r"-?\d+(?::|$)|$", part)),
        "raw_score": rating,
        "score": score.value,
        "normalised_score": score.normalised,
        "raw_confidence": confidence,
        "normalised_confidence": read_score(confidence, confidence_scale(venue)).normalised,
        "modified": entry.values.get("time"),
    }


def _outcome(entry: Entry) -> dict[str, Any]:
    if "decision" not in entry.values:
        return {}
    decision = read_decision(entry.values["decision"])
    return {"outcome": decision.outcome, "presentation": decision.presentation}


def _categories(cell: str) -> tuple[str, ...]:
    if cell.lstrip().startswith("["):
        return tuple(map(str, cells.structure(cell)))
    return tuple(part.strip() for part in cell.split(","))


_NOTE_TITLE = Column("title", ("title", "kind", "writer"), write=_note_title)

LAYOUTS = (
    _layout(
        "papers",
        "submissions",
        text("venue"),
        _id("paper"),
        text("title"),
        text("abstract"),
        Column("paper_decision", ("decision", "outcome"), write=lambda raw, said: raw or said),
        text("paper_pdf_link", "pdf"),
        complete=_outcome,
    ),
    _layout(
        "arxiv",
        "submissions",
        text("venue"),
        _id("paper"),
        Column("arxiv_id", ("arxiv_id",), cells.paper_id),
        text("title"),
        where={"arxiv_id": True},
        steps=(attach_papers,),
        defines=False,
    ),
    _layout(
        "authors",
        "authors",
        text("venue"),
        _id("author"),
        text("author_full_name", "name"),
        *map(text, ("email", "affiliation", "homepage", "dblp")),
        where={"venue": True},
        complete=lambda _: {"source": "openreview"},
    ),
    _layout(
        "papers_authors",
        "submission_authors",
        _VENUE,
        _id("paper", "submission_id"),
        _id("author", "author_id"),
    ),
    _layout(
        "reviews",
        "reviews",
        _VENUE,
        _id("review"),
        derived("replyto_openreview_id", "parent_id", "submission_id", write=lambda a, b: a or b),
        Column("writer", ("writer",), _writer),
        _NOTE_TITLE,
        structure("content", Review, "content"),
        time(),
        complete=_note,
        steps=(thread_reviews,),
    ),
    _layout(
        "papers_reviews",
        "reviews",
        _VENUE,
        _id("paper", "submission_id"),
        _id("review"),
        _NOTE_TITLE,
        time(),
        where={"submission_id": True},
        defines=False,
    ),
    _layout(
        "revisions",
        "revisions",
        _VENUE,
        _id("original", "before_id"),
        _id("revision"),
        structure("content", Revision, "hunks"),
        time(),
        Column("category", ("categories",), _categories, lambda names: ", ".join(names or ())),
        where={"submission_id": True},
        complete=lambda entry: {"after_id": entry.values["id"]},
    ),
    _layout(
        "papers_revisions",
        "revisions",
        _VENUE,
        _id("paper", "submission_id"),
        _id("revision"),
        derived("title", write=lambda: "Revision"),
        time(),
        where={"submission_id": True},
        defines=False,
    ),
    _layout(
        "revisions_reviews",
        "revision_reviews",
        derived("venue", "revision_id.submission_id.venue"),
        _id("revision", "revision_id"),
        _id("review", "review_id"),
    ),
    _layout(
        "paragraphs",
        "paragraphs",
        derived("venue", "version_id.submission_id.venue"),
        _id("paper", "version_id"),
        position("paragraph_idx", "position", 1, required=True),
        text("section", "heading"),
        text("content", "text"),
        where={"version_id.submission_id": True},
        complete=lambda entry: {"id": "{version_id}/p{position}".format_map(entry.values)},
        steps=(place_versions,),
        version=_PAPER,
    ),
)
