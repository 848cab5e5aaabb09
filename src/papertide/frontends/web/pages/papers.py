"""The pages about papers: a report beside its text, the reading list, and questions."""

from collections import Counter, defaultdict
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from papertide.app import views
from papertide.app.actions import PaperId
from papertide.app.bibtex import to_bibtex
from papertide.app.questions import MOST_EARLIER
from papertide.app.reading_list import to_csv
from papertide.app.search import MOST_RESULTS
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper, arxiv_id, forum_id
from papertide.core.records.report import ReadingListItem, ReadState
from papertide.frontends.web.pages.lab import overview_of
from papertide.frontends.web.request_context import CurrentContext, download
from papertide.reports.render import outline, verdict
from papertide.reports.render.html import to_html
from papertide.reports.render.links import LinkedText
from papertide.reports.render.markdown import to_markdown

router = APIRouter()

PAGE_SIZE = 40
_PageNumber = Annotated[int, Field(ge=1, le=100_000)]
StateOrAll = ReadState | Literal[""]


@router.get("/paper/{id:path}")
def paper(id: PaperId, context: CurrentContext) -> Response:
    reader = context.reader
    found = views.paper_or_submission(context.library, id)
    view = context.patiently(
        "Opening the paper", lambda: views.paper_view(context.library, reader, found)
    )
    evidence = view.report.evidence() if view.report else []
    anchors = {quoted: f"evidence-{number}" for number, quoted in enumerate(evidence, 1)}
    quotes: dict[int | None, dict[str, str]] = defaultdict(dict)
    for quoted, anchor in anchors.items():
        quotes[quoted.paragraph][anchor] = quoted.quote
    return context.page(
        "paper",
        paper=found,
        outline=outline,
        verdict=verdict,
        anchors=anchors,
        quotes=quotes,
        linked=LinkedText(view.document or Document("pdf")),
        pdf=_pdf_link(found),
        lab=overview_of(context, found),
        **vars(view),
    )


@router.get("/report.{form}")
def export(form: Literal["md", "html"], paper: PaperId, context: CurrentContext) -> Response:
    report = views.stored_report(context.reader, paper)
    write, media_type = (to_html, "text/html") if form == "html" else (to_markdown, "text/markdown")
    return download(write(report), f"{report.paper.id}.{form}", media_type)


@router.get("/figure")
def figure(
    id: PaperId, context: CurrentContext, panel: Annotated[int, Query(ge=0)] = 0
) -> Response:
    caching = {"Cache-Control": "private, max-age=86400"}
    return Response(views.figure_png(context.library, id, panel), 200, caching, "image/png")


@router.get("/library")
def reading_list(
    context: CurrentContext, q: str = "", state: StateOrAll = "", page: _PageNumber = 1
) -> Response:
    found = context.reader.reading_list_items(q)
    chosen = _in_state(found, state)
    return context.page(
        "library",
        items=chosen[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        has_more=len(chosen) > page * PAGE_SIZE,
        counts=Counter(item.state for item in found),
        q=q,
        state=state,
        page=page,
    )


@router.get("/unread")
def unread(
    context: CurrentContext, limit: Annotated[int, Query(ge=1, le=MOST_RESULTS)] = 25
) -> Response:
    found = context.patiently("Counting references", partial(context.reader.unread_works, limit))
    return context.page("unread", found=found, limit=limit, most=MOST_RESULTS)


@router.get("/library.bib")
def as_bibtex(context: CurrentContext, q: str = "", state: StateOrAll = "") -> Response:
    items = _in_state(context.reader.reading_list_items(q), state)
    text = to_bibtex((item.paper for item in items), {item.paper.id: item.note for item in items})
    return download(text, "papertide.bib", "text/x-bibtex")


@router.get("/library.csv")
def as_csv(context: CurrentContext, q: str = "", state: StateOrAll = "") -> Response:
    text = to_csv(_in_state(context.reader.reading_list_items(q), state))
    return download(text, "papertide.csv", "text/csv")


@router.get("/ask")
def ask(
    context: CurrentContext,
    q: str = "",
    paper: Annotated[tuple[PaperId, ...], Query()] = (),
    mine: bool = False,
    earlier: Annotated[tuple[str, ...], Query()] = (),
) -> Response:
    library, reader = context.library, context.reader
    work = partial(views.answer, library, reader, q, paper, mine=mine, earlier=earlier)
    answer = context.patiently("Looking for the answer", work, fetches=True) if q.strip() else None
    papers = list(map(reader.stored_paper, paper))
    recent = list(earlier[-MOST_EARLIER:])
    return context.page("ask", answer=answer, q=q.strip(), papers=papers, mine=mine, earlier=recent)


def _pdf_link(paper: Paper) -> str:
    """Where the reader can open the paper's PDF, if that is known."""
    if arxiv_id(paper.id) == paper.id:
        return f"https://arxiv.org/pdf/{paper.id}"
    if forum := forum_id(paper.url):
        return f"https://openreview.net/pdf?id={forum}"
    return paper.pdf_url if paper.pdf_url.startswith(("https://", "http://")) else ""


def _in_state(items: list[ReadingListItem], state: StateOrAll) -> list[ReadingListItem]:
    return [item for item in items if state in ("", item.state)]
