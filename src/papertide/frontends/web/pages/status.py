"""How the machinery is doing, the Atom feed, and the API's manual."""

from fastapi import APIRouter, Response

from papertide.app import views
from papertide.frontends.web.request_context import Visiting

router = APIRouter()


@router.get("/status")
def status(visit: Visiting) -> Response:
    name = visit.reader.name
    found = visit.patiently("Taking stock", lambda: views.status(visit.library, name))
    return visit.page("status", status=found, usage_days=views.USAGE_DAYS)


@router.get("/feed.atom")
def feed(visit: Visiting) -> Response:
    text = visit.library.delivery.feed(visit.reader.name)
    return Response(text, media_type="application/atom+xml; charset=utf-8")


@router.get("/docs")
def manual(visit: Visiting) -> Response:
    """FastAPI's own page would load its scripts from another site."""
    return visit.page("docs", schema=visit.request.app.openapi())
