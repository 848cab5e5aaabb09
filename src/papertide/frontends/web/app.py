"""The application: its routes, its limits, and what becomes of errors."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from anyio import to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from papertide.app.library import Library
from papertide.core.errors import InputError, NotFoundError, PapertideError, ServiceError
from papertide.core.files import MEGABYTE
from papertide.frontends.web import action_routes, api, uploads
from papertide.frontends.web.guard import HEADERS, Guard, Site
from papertide.frontends.web.jobs import UNEXPECTED, BusyError, Jobs
from papertide.frontends.web.pages import (
    entry,
    graph,
    paper,
    pdfs,
    profile,
    reading_list,
    status,
    today,
    welcome,
)
from papertide.frontends.web.request_context import NoReaderError, Pending, RequestContext

LARGEST_BODY = MEGABYTE
_THREADS = 8
"""With the jobs' workers, fewer than the store has connections: requests queue here, not there."""
_STATUSES = {InputError: 400, NotFoundError: 404, BusyError: 429, ServiceError: 502}
_NO_PAGE = "There is no such page."
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(library: Library, host: str = "127.0.0.1", reader: str | None = None) -> FastAPI:
    """Open the library with a `JobProgress`, or slow work will show no progress."""
    app = FastAPI(
        title="Papertide",
        version=version("papertide"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        max_body_size=LARGEST_BODY,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.library, app.state.jobs, app.state.default_name = library, Jobs(), reader
    app.state.site = Site(host, library.settings.web.url)
    app.add_middleware(Guard, library=library, site=app.state.site)
    for pages in (today, paper, reading_list, profile, graph, status, entry):
        app.include_router(pages.router, include_in_schema=False)
    for routes in (api, welcome, pdfs, action_routes):
        app.include_router(routes.router)
    for suffix, media_type in _STATIC_TYPES.items():  # Windows' registry may name others.
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (PapertideError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refused)
    app.add_exception_handler(Pending, _pending)
    app.add_exception_handler(Exception, lambda *_: PlainTextResponse(UNEXPECTED, 500, HEADERS))
    return app


@asynccontextmanager
async def _lifespan(_app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = _THREADS
    yield


def _pending(request: Request, pending: Exception) -> Response:
    assert isinstance(pending, Pending)
    state = pending.job.state()
    if _is_api(request):
        return JSONResponse(
            action_routes.Outcome(job=state).model_dump(), 202, {"Retry-After": "1"}
        )
    return RequestContext(request).page("work", 202, job=state)


def _refused(request: Request, error: Exception) -> Response:
    code, message = _explained(error)
    if _is_api(request):
        return JSONResponse({"error": message}, code)
    visit = RequestContext(request)
    if isinstance(error, NoReaderError):
        return visit.redirect("/welcome")
    if request.method == "POST" and "referer" in request.headers and code != 413:
        return visit.redirect(visit.back, [message], is_error=True)
    return visit.page("error", code, message=message, code=code)


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        return 400, f"{problem['loc'][-1]}: {problem['msg']}."
    if isinstance(error, HTTPException):
        limits = f"{uploads.LARGEST_UPLOAD // MEGABYTE} MB of files"
        known = {404: _NO_PAGE, 413: f"That is too large. The limit is {limits}, or else 1 MB."}
        return error.status_code, known.get(error.status_code, error.detail)
    return next((n for kind, n in _STATUSES.items() if isinstance(error, kind)), 500), str(error)


def _is_api(request: Request) -> bool:
    return request.url.path.startswith("/api/")
