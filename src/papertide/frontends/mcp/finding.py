"""Tools that find papers: in the library, by a query, and from another paper."""

import datetime as dt
from typing import Annotated

from pydantic import Field

from papertide import app
from papertide.core.errors import NotFoundError
from papertide.core.records.document import Reference
from papertide.core.records.paper import CITED_ONLY, Paper
from papertide.core.records.report import ReadState
from papertide.core.records.search import Hit
from papertide.core.text import shortened
from papertide.frontends.mcp.replies import ToolReply, brief, paged
from papertide.frontends.mcp.session import AssistantSession
from papertide.frontends.mcp.tool import (
    ONE_OR_MORE,
    AssistantTool,
    InLibrary,
    Limit,
    OnePaper,
    Start,
)

_NOTE, _REFERENCE = 1_500, 250
_CITING = 10


class LibraryTool(AssistantTool):
    """The papers that the researcher selected or read, newest first, with their notes.

    `search` with `in_library` also covers those that they imported or have in Zotero.
    """

    fetches = False

    query: str = ""
    """Words that must all be in the paper's title, abstract, authors or note."""
    state: ReadState | None = None
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        papers = [
            brief(item.paper)
            | {"added": item.added, "state": item.state, "note": shortened(item.note, _NOTE)}
            for item in session.reader.reading_list_items(self.query)
            if self.state in (None, item.state)
        ]
        return paged({"total": len(papers)}, "papers", papers, self.start)


class _RankingTool(AssistantTool):
    in_library: InLibrary = False
    beyond: bool = False
    """Ask OpenAlex in place of the store, within a small daily allowance. It is sent the query or
    the paper's topics, so never use words from a private draft."""
    limit: Limit = 10
    start: Start = 1

    @property
    def _asked(self) -> int:
        """One more than is shown, which tells whether there is a next page."""
        return min(self.start + self.limit, app.search.MOST_RESULTS)

    def _reader(self, session: AssistantSession) -> "app.reader.Reader | None":
        return session.reader if self.in_library else None


class SearchTool(_RankingTool):
    """Search the stored papers and submissions by words and by meaning, best first.

    The weaker hits may be beside the point. The first search in a large store can take a minute.
    """

    query: str = ""
    """A few words. A phrase in double quotes must occur. It may be empty with an `author`."""
    author: str = ""
    since: dt.date | None = None
    until: dt.date | None = None
    categories: Annotated[tuple[str, ...], Field(max_length=50), ONE_OR_MORE] = ()
    """Of arXiv, such as cs.CL or math."""
    full_text: bool = False
    """Only papers whose full text is stored."""
    paragraphs: bool = False
    """Find paragraphs of the stored full texts, not papers."""

    def run(self, session: AssistantSession) -> ToolReply:
        hits = session.library.search(
            self.query,
            reader=self._reader(session),
            limit=self._asked,
            beyond=self.beyond,
            **self.model_dump(exclude={"query", *_RankingTool.model_fields}),
        )
        unstored = {} if self.beyond else app.search.unstored(session.library, self.query)
        notes = [f"{id} is not stored; `papers` looks it up." for id in unstored]
        return paged({"notes": notes}, "papers", list(map(_hit, hits)), self.start, self.limit)


class SimilarTool(_RankingTool):
    """The stored papers that are related to one, by subject, references or authors."""

    paper: OnePaper
    works: bool = False
    """Also list cited works that are not stored."""

    def run(self, session: AssistantSession) -> ToolReply:
        paper = session.paper_or_work(self.paper)
        related = session.library.similar(
            paper.id,
            reader=self._reader(session),
            limit=self._asked,
            beyond=self.beyond,
            works=self.works,
        )
        papers = [
            brief(one.paper) | {"why": "; ".join(relation.text for relation in one.relations)}
            for one in related
        ]
        return paged({"to": brief(paper)}, "papers", papers, self.start, self.limit)


class UnreadTool(AssistantTool):
    """The works that the researcher's library cites most and they have not read.

    `judge` saves one (select), or takes it off this list (known).
    """

    fetches = False

    limit: Limit = 10
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        found = session.reader.unread_works(min(self.start + self.limit, app.search.MOST_RESULTS))
        works = [
            brief(work.paper)
            | {"url": work.paper.link, "saved": work.is_saved or None, "count": len(work.cited_by)}
            | {"cited_by": [own.id for own in work.cited_by[:_CITING]]}
            for work in found.works
        ]
        notes = [found.note, "`papertide unread --fetch` gets more." if found.can_fetch else ""]
        return paged({"notes": notes}, "works", works, self.start, self.limit)


class CitationsTool(AssistantTool):
    """The stored papers that cite a paper, and then the works that it cites.

    Only stored full texts are counted, so it is no citation count.
    """

    paper: OnePaper
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        paper = session.paper_or_work(self.paper)
        if paper.source == CITED_ONLY:
            return self._of_work(session, paper)
        paper = session.readable_paper(self.paper)
        try:
            notes = app.text_views.best_text(session.library, paper).notes
        except NotFoundError as error:  # Others may cite it all the same.
            notes = (str(error),)
        around = app.views.neighbours(session.library, paper.id)
        works = [
            *({"relation": "cites it"} | brief(other) for other in around.cited_by),
            *({"relation": "reference"} | brief(other) for other in around.cites),
            *({"relation": "reference"} | _unstored(work) for work in around.references),
        ]
        head: ToolReply = {"id": paper.id, "title": paper.title, "notes": notes}
        head |= {"cited_by": len(around.cited_by), "references": around.reference_count or None}
        return paged(head, "works", works, self.start)

    def _of_work(self, session: AssistantSession, work: Paper) -> ToolReply:
        citing = session.library.graph.overview(f"works:{work.id}").cited_by
        head: ToolReply = {"id": work.id, "title": work.title, "cited_by": len(citing)}
        head |= {"notes": ["It is not stored, so what it cites is not known."]}
        works = [{"relation": "cites it"} | brief(other) for other in citing]
        return paged(head, "works", works, self.start)


def _hit(hit: Hit) -> ToolReply:
    place = "" if hit.paragraph is None else f"{hit.section}, ¶{hit.paragraph + 1}"
    return brief(hit.paper) | {
        "score": round(hit.score, 2),
        "place": place.removeprefix(", "),
        "snippet": hit.snippet.text,
        "in_zotero": hit.in_zotero or None,
    }


def _unstored(work: Reference) -> ToolReply:
    title = work.title or shortened(work.text, _REFERENCE)
    paper = Paper(work.arxiv_id or work.doi, title, authors=work.authors)
    return brief(paper) | {"date": str(work.year or "")}
