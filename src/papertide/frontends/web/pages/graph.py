"""A paper's neighbourhood, and trends."""

from fastapi import APIRouter, Response

from papertide.app import views
from papertide.frontends.web import charts
from papertide.frontends.web.parameters import PaperId, Period
from papertide.frontends.web.request_context import Visiting

router = APIRouter()

_STARTING_POINTS = 8


@router.get("/graph")
def start(visit: Visiting) -> Response:
    reader = visit.reader
    recent = reader.reading_list()[::-1]
    if not recent and (digest := reader.desk.digest()):
        recent = [entry.paper for entry in digest.entries]
    counts, profile = visit.patiently(
        "Linking new papers", lambda: (visit.library.graph.stats(), reader.profile())
    )
    return visit.page("graph", recent=recent[:_STARTING_POINTS], counts=counts, profile=profile)


@router.get("/graph/{id:path}")
def neighbourhood(id: PaperId, visit: Visiting) -> Response:
    found = visit.patiently("Looking around the paper", lambda: views.around(visit.library, id))
    return visit.page("neighbourhood", around=found)


@router.get("/trend")
def trend(subject: str, visit: Visiting, by: Period | None = None) -> Response:
    found = visit.patiently("Counting papers", lambda: visit.library.graph.trend(subject, by))
    return visit.page("trend", trend=found, chart=charts.shares(found))
