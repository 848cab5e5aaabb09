"""A paper's report, beside its text."""

from collections import defaultdict
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from papertide.app import views
from papertide.core.errors import NotFoundError
from papertide.core.records.graph import Figure
from papertide.core.records.paper import Paper
from papertide.core.records.report import HEADINGS
from papertide.frontends.web.downloads import download
from papertide.frontends.web.parameters import PaperId
from papertide.frontends.web.request_context import RequestContext, Visiting
from papertide.graph.graph import Graph
from papertide.reports.render import verdict
from papertide.reports.render.html import to_html
from papertide.reports.render.markdown import to_markdown

router = APIRouter()


@router.get("/paper/{id:path}")
def paper(id: PaperId, visit: Visiting) -> Response:
    found, _ = visit.desk.paper(id), visit.reader
    values = visit.patiently("Opening the paper", lambda: _gathered(visit, found))
    return visit.page("paper", paper=found, headings=HEADINGS, verdict=verdict, **values)


@router.get("/report.{form}")
def export(form: Literal["md", "html"], paper: PaperId, visit: Visiting) -> Response:
    report = views.report(visit.reader, paper)
    write, media_type = (to_html, "text/html") if form == "html" else (to_markdown, "text/markdown")
    return download(write(report), f"{report.paper.id}.{form}", media_type)


@router.get("/figure")
def picture(id: PaperId, visit: Visiting, panel: Annotated[int, Query(ge=0)] = 0) -> Response:
    figure = visit.library.graph.get(Figure, id)
    if figure is None:
        raise NotFoundError("There is no such figure.")
    caching = {"Cache-Control": "private, max-age=86400"}
    return Response(visit.desk.gallery().png(figure, panel), 200, caching, "image/png")


def _gathered(visit: RequestContext, paper: Paper) -> dict[str, Any]:
    graph, report = visit.library.graph, visit.reader.stored_report(paper.id)
    # Evidence counts the paragraphs of the version that the report was written on.
    version = report.version if report else _newest_text(graph, paper)
    document = None
    with suppress(NotFoundError):
        document = graph.document(f"versions:{version}") if version else None
    figures = list(graph.find(Figure, version_id=version))
    evidence = report.evidence() if report else []
    anchors = {each: f"evidence-{number}" for number, each in enumerate(evidence, 1)}
    quotes: dict[int | None, dict[str, str]] = defaultdict(dict)
    for each, anchor in anchors.items():
        quotes[each.paragraph][anchor] = each.quote
    forums = views.forums(visit.library, paper)
    return {
        "report": report,
        "document": document,
        "anchors": anchors,
        "quotes": quotes,
        "figures": {each.position: each for each in figures},
        "panels": visit.desk.gallery().panels(version, figures) if figures else {},
        "forums": forums,
        "revisions": views.revisions(visit.library, paper.id, forums),
        "shelved": next((each for each in visit.desk.shelf() if each.paper.id == paper.id), None),
    }


def _newest_text(graph: Graph, paper: Paper) -> str:
    return next((each.id for each in reversed(graph.versions(paper)) if each.format), "")
