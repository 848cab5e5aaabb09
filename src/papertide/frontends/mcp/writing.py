"""Tools for writing about papers: comparing them, and finding what a draft could cite."""

from typing import Annotated

from pydantic import Field

from papertide.core.records.comparison import ComparisonCell
from papertide.frontends.mcp.replies import ToolReply, brief, paged, quoted
from papertide.frontends.mcp.session import AssistantSession
from papertide.frontends.mcp.tool import ONE_OR_MORE, AssistantTool, InLibrary, SomePapers, Start


class CompareTool(AssistantTool):
    """Papers side by side: for each paper and aspect, such as its method, a quote and its place."""

    papers: Annotated[SomePapers, Field(min_length=1)]
    questions: Annotated[tuple[str, ...], ONE_OR_MORE] = ()
    """Each is put to every paper, as a further aspect."""
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        papers = session.each(session.readable_paper, self.papers)
        table = session.library.compare(papers, questions=self.questions)
        cells = [
            {"paper": row.paper.id, "aspect": column} | _cell(cell)
            for row in table.rows
            for column, cell in zip(table.columns, row.cells, strict=True)
        ]
        titles = {row.paper.id: row.paper.title for row in table.rows}
        return paged({"titles": titles, "notes": table.remarks}, "cells", cells, self.start)


class RelatedTool(AssistantTool):
    """For each paragraph of a draft, stored papers that may fit and that it does not cite yet.

    Nothing of the draft is stored.
    """

    fetches = False

    text: str
    """The draft itself, in plain text, Markdown or LaTeX. No file is opened."""
    in_library: InLibrary = False
    limit: Annotated[int, Field(ge=1, le=10)] = 3
    """The most papers for one paragraph."""
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        reader = session.reader if self.in_library else None
        found = session.library.related(self.text, reader=reader, limit=self.limit)
        passages = [
            {
                "place": passage.place,
                "opening": passage.opening,
                "papers": [
                    brief(one.paper) | {"score": round(one.score, 2)} for one in passage.papers
                ],
            }
            for passage in found.passages
        ]
        return paged({"summary": found.summary}, "passages", passages, self.start)


def _cell(cell: ComparisonCell | None) -> ToolReply:
    if cell is None:
        return {"text": "None was recognised, though the paper may have one."}
    return quoted(cell.text, [(excerpt.quote, excerpt.place) for excerpt in cell.evidence])
