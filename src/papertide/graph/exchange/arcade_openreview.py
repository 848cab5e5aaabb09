"""ResearchArcade's ten OpenReview tables, each after those that it refers to."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from papertide.core.records.graph import (
    Author,
    Review,
    Revision,
    Submission,
    SubmissionAuthor,
)
from papertide.core.records.kinds import KINDS
from papertide.graph.exchange import cells, layout
from papertide.graph.exchange.layout import Column, IncomingRow, TableLayout, derived, text
from papertide.sources.openreview import venues
from papertide.sources.openreview.forums import prose_of
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import queries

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
_REPLY_TO_THE_PAPER = ("review", "meta-review", "decision")


def attach_papers(connection: Connection, entries: Sequence[IncomingRow]) -> None:
    known = papers.resolve(connection, (entry.values.get("arxiv_id", "") for entry in entries))
    for entry in entries:
        if paper_id := known.get(entry.values.get("arxiv_id", "")):
            entry.values["paper_id"] = paper_id


def _thread_reviews(connection: Connection, entries: Sequence[IncomingRow]) -> None:
    """One column names what a note replies to, be that the submission or another note."""
    targets = [(entry.cells.get("replyto_openreview_id") or "").strip() for entry in entries]
    submissions = queries.holders(connection, Submission, "id", targets)
    for entry, target in zip(entries, targets, strict=True):
        is_top = target in submissions or entry.values["kind"] in _REPLY_TO_THE_PAPER
        entry.values["submission_id" if is_top else "parent_id"] = target or None


def _name_authors(connection: Connection, entries: Sequence[IncomingRow]) -> None:
    found = queries.find(connection, Author, id={entry.values["author_id"] for entry in entries})
    names = {author.id: author.name for author in found}
    for entry in entries:
        entry.values["name"] = names.get(entry.values["author_id"], "")


def _layout(name: str, kind: str, *columns: Column, **options: Any) -> TableLayout:
    return TableLayout(f"openreview_{name}", KINDS[kind], columns, **options)


def _id(noun: str, field: str = "id") -> Column:
    return layout.key(f"{noun}_openreview_id", field, str.strip)


def _note_title(title: str, kind: str, writer: str) -> str:
    return _TITLES[kind].format(writer) if kind in _TITLES else title


def _writer(cell: str) -> str:
    """Published tables repeat the note's content here."""
    return "" if cell.startswith("{") else cell


def _note(entry: IncomingRow) -> dict[str, Any]:
    title, venue = entry.values.get("title", ""), entry.cells.get("venue") or ""
    kinds = (kind for kind in _TITLES if title.startswith(_TITLES[kind].removesuffix(" by {}")))
    kind = next(kinds, "comment")
    content = {name.lower(): field for name, field in entry.values.get("content", {}).items()}
    scores = content if kind == "review" else {}
    rating = str(scores.get("rating", scores.get("recommendation", "")))
    confidence = str(scores.get("confidence", ""))
    score = venues.read_score(rating, venues.score_scale(venue))
    certainty = venues.read_score(confidence, venues.confidence_scale(venue))
    # A manuscript's note has its prose under `text`, and may have any other fields beside it.
    prose = {"comment": content["text"]} if content.get("text") else content
    return {
        "kind": kind,
        "text": prose_of(prose),
        "raw_score": rating,
        "score": score.value,
        "normalised_score": score.normalised,
        "raw_confidence": confidence,
        "normalised_confidence": certainty.normalised,
        "modified": entry.values.get("time"),
    }


def _outcome(entry: IncomingRow) -> dict[str, Any]:
    if "decision" not in entry.values:
        return {}
    decision = venues.read_decision(entry.values["decision"])
    return {"outcome": decision.outcome, "presentation": decision.presentation}


def _categories(cell: str) -> tuple[str, ...]:
    if cell.lstrip().startswith("["):
        return tuple(map(str, cells.structure(cell)))
    return tuple(part.strip() for part in cell.split(","))


_TIME = Column("time", ("time",), cells.moment, cells.time_text, spells=dt.datetime)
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
        or_named_in=SubmissionAuthor,
        complete=lambda _: {"source": "openreview"},
    ),
    _layout(
        "papers_authors",
        "submission_authors",
        _VENUE,
        _id("paper", "submission_id"),
        _id("author", "author_id"),
        steps=(_name_authors,),
    ),
    _layout(
        "reviews",
        "reviews",
        _VENUE,
        _id("review"),
        derived(
            "replyto_openreview_id",
            "parent_id",
            "submission_id",
            write=lambda note, paper: note or paper,
        ),
        Column("writer", ("writer",), _writer),
        _NOTE_TITLE,
        layout.structure("content", Review, "content"),
        _TIME,
        complete=_note,
        steps=(_thread_reviews,),
    ),
    _layout(
        "papers_reviews",
        "reviews",
        _VENUE,
        _id("paper", "submission_id"),
        _id("review"),
        _NOTE_TITLE,
        _TIME,
        where={"submission_id": True},
        defines=False,
    ),
    _layout(
        "revisions",
        "revisions",
        _VENUE,
        _id("original", "before_id"),
        _id("revision"),
        layout.structure("content", Revision, "hunks"),
        _TIME,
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
        _TIME,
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
        layout.position("paragraph_idx", "position", 1, required=True),
        text("section", "heading"),
        text("content", "text"),
        where={"version_id.submission_id": True},
        complete=lambda entry: {"id": "{version_id}/p{position}".format_map(entry.values)},
        version=_PAPER,
    ),
)
