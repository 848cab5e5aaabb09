"""Tools that study a paper: its record, a report, questions, its passages and its reviews."""

from collections import Counter
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from papertide import app
from papertide.core.records.answer import Excerpt
from papertide.core.records.graph_results import label
from papertide.core.text import shortened
from papertide.frontends.mcp.replies import LONGEST_QUOTE, ToolReply, brief, in_parts, paged, quoted
from papertide.frontends.mcp.session import AssistantSession
from papertide.frontends.mcp.tool import (
    AssistantTool,
    InLibrary,
    Limit,
    OnePaper,
    SomePapers,
    Start,
)
from papertide.reports import render

_AUTHORS, _CONTENTS = 8, 60
_ABSTRACT = 3_000


class PapersTool(AssistantTool):
    """The abstracts and links of some papers, and whether their full texts and reviews are stored.

    For a single paper it also lists the sections, figures and tables.
    """

    papers: Annotated[SomePapers, Field(min_length=1)]
    bibtex: bool = False
    """Give BibTeX in place of the abstracts."""
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        def described(typed: str) -> ToolReply:
            library, paper = session.library, session.paper_or_work(typed)
            if self.bibtex:
                return {"id": paper.id, "bibtex": app.bibtex.to_bibtex([paper])}
            text = app.text_views.best_text(library, paper, may_fetch=False)
            contents = [] if self.papers[1:] else app.text_views.contents(text)
            forums = app.views.forums_of(library, paper)
            return brief(paper, _AUTHORS) | {
                "url": paper.link,
                "abstract": shortened(paper.abstract, _ABSTRACT),
                "full_text_stored": text.document is not None,
                "contents": contents[:_CONTENTS] or None,
                "reviewed_at": [forum.submission.venue for forum in forums] or None,
            }

        return paged({}, "papers", session.each(described, self.papers), self.start)


class ReadTool(AssistantTool):
    """A reading report on a paper: its method, results and limits, each with a quote and its place.

    The full text is fetched if need be. The paper does not count as read by the researcher.
    """

    paper: OnePaper
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        reader, paper = session.known_reader, session.readable_paper(self.paper)
        report = app.text_views.report(session.library, paper, reader.profile() if reader else None)
        points = [
            {"section": section.heading} | _point(item)
            for section in render.outline(report.replace(next_actions=(), notes=()))
            for item in section.items
        ]
        head = brief(report.paper) | {"verdict": render.verdict(report), "notes": report.notes}
        return paged(head, "report", points, self.start)


class AskTool(AssistantTool):
    """Find the passages that answer a question, in papers or, if it names reviewers, in reviews.

    Ask one thing at a time. Without `papers`, the six that a search finds first are read.
    """

    question: str
    papers: SomePapers = ()
    in_library: InLibrary = False
    limit: Limit = 5
    """The number of passages."""
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        answer = session.library.ask(
            self.question,
            papers=session.each(session.readable_paper, self.papers),
            reader=session.reader if self.in_library else None,
            limit=self.limit,
        )
        said = answer.answer and shortened(answer.answer, LONGEST_QUOTE)
        head = {"answer": said, "nature": answer.heading, "notes": answer.remarks}
        return paged(head, "evidence", list(map(_evidence, answer.evidence)), self.start)


class PassagesTool(AssistantTool):
    """A paper's own text, whole or at one place. It is fetched if need be."""

    paper: OnePaper
    place: Annotated[str, Field(max_length=500)] = ""
    """A `place` from a reply, or such as "¶12-15", "Table 2", "3.1" or words of a heading."""
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        text = app.text_views.best_text(session.library, session.readable_paper(self.paper))
        passages = [
            part
            for passage in app.text_views.passages_at(text, self.place)
            for part in in_parts({"place": passage.place}, passage.text)
        ]
        head: ToolReply = {"id": text.paper.id, "title": text.paper.title, "notes": text.notes}
        if not passages:
            head["notes"] = [f"Nothing is at “{self.place}”.", *text.notes]
            head["contents"] = app.text_views.contents(text)[:_CONTENTS] or None
        return paged(head, "passages", passages, self.start)


class ReviewsTool(AssistantTool):
    """The stored peer reviews of a paper, from OpenReview, with scores, rebuttals and decision."""

    paper: OnePaper
    kind: Literal["review", "rebuttal", "comment", "meta-review", "decision"] | None = None
    """Only such notes. By default, the whole discussion in its order."""
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        paper = session.paper(self.paper)
        forums = app.views.forums_of(session.library, paper)
        notes = [note for forum in forums for _, note in forum.thread]
        posts = [
            part
            for note in notes
            if self.kind in (None, note.kind)
            for part in in_parts(
                {"id": note.id, "by": label(note), "answers": note.parent_id}, note.text
            )
        ]
        head = {"id": paper.id, "title": paper.title, "forums": list(map(_outcome, forums))}
        if not forums:
            head["notes"] = ["No reviews of it are stored, though it may have been reviewed."]
        return paged(head, "posts", posts, self.start)


def _point(item: render.OutlineItem) -> ToolReply:
    if item.only_points:
        return {"text": item.text, "place": item.place}
    evidence = [(one.quote, one.place) for one in item.evidence]
    return quoted(item.text, evidence) | {"id": item.work and item.work.paper}


def _evidence(excerpt: Excerpt) -> ToolReply:
    before, quote, after = excerpt.around_quote()
    return {
        "paper": excerpt.paper,
        "title": excerpt.title,
        "place": excerpt.place,
        "before": before.strip()[-LONGEST_QUOTE:],
        "quote": shortened(quote, LONGEST_QUOTE),
        "after": shortened(after.strip(), LONGEST_QUOTE),
    }


def _outcome(forum: "app.views.ReviewThread") -> ToolReply:
    notes = [note for _, note in forum.thread]
    shares = [note.normalised_score for note in notes if note.normalised_score is not None]
    return {
        "id": forum.submission.id,
        "venue": forum.submission.venue,
        "decision": forum.submission.decision or "none is known",
        "linked_by": forum.submission.linked_by or None,
        "scores": [note.raw_score for note in notes if note.kind == "review" and note.raw_score],
        "mean": f"{fmean(shares):.0%} of the scale" if shares else None,
        "posts": Counter(note.kind for note in notes),
    }
