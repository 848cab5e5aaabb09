"""The web application: its routes and limits, what becomes of errors, and its socket."""

import mimetypes
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from anyio import to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from papertide.app.library import Library
from papertide.core.errors import InputError, NotFoundError, PapertideError, ServiceError
from papertide.core.files import MEGABYTE
from papertide.frontends.web import action_routes, api, uploads
from papertide.frontends.web.background import embedding_meanwhile
from papertide.frontends.web.guard import HEADERS, Guard, Site
from papertide.frontends.web.jobs import UNEXPECTED, BusyError, Jobs
from papertide.frontends.web.notices import Notices
from papertide.frontends.web.pages import (
    digests,
    graph,
    lab,
    login,
    papers,
    profile,
    search,
    welcome,
    writing,
    zotero,
)
from papertide.frontends.web.request_context import NoReaderError, Pending, RequestContext
from papertide.frontends.web.visits import Visits

DEFAULT_PORT = 8642
LARGEST_BODY = MEGABYTE
_THREADS = 8
"""With the jobs' workers, fewer than the store has connections: requests queue here, not there."""
_STATUSES = {InputError: 400, NotFoundError: 404, BusyError: 429, ServiceError: 502}
_NO_PAGE = "There is no such page."
_TOO_LARGE = (
    f"That is too large. The limit is {uploads.LARGEST_UPLOAD // MEGABYTE} MB for the files of "
    f"one upload, and {LARGEST_BODY // MEGABYTE} MB for anything else."
)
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
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.library, app.state.jobs, app.state.default_name = library, Jobs(), reader
    app.state.notices, app.state.visits = Notices(), Visits()
    app.state.site = Site(host, library.settings.web.url)
    app.add_middleware(_limited)
    app.add_middleware(Guard, library=library, site=app.state.site)
    for pages in (digests, papers, graph, lab, profile, search, writing, zotero, login):
        app.include_router(pages.router, include_in_schema=False)
    for routes in (api, welcome, uploads, action_routes):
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


def _limited(app: ASGIApp) -> ASGIApp:
    """Starlette's limit on a request's size, whose bare refusal is replaced with ours."""
    limited = RequestBodyLimitMiddleware(app, max_body_size=LARGEST_BODY)

    async def explaining(scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = False

        async def unless_refused(message: Message) -> None:
            nonlocal is_refused
            is_refused = is_refused or message.get("status") == 413
            if not is_refused:
                await send(message)

        await limited(scope, receive, unless_refused)
        if is_refused:
            refusal = await run_in_threadpool(_refused, Request(scope), HTTPException(413))
            await refusal(scope, receive, send)

    return explaining


def _pending(request: Request, pending: Exception) -> Response:
    assert isinstance(pending, Pending)
    state = pending.job.state()
    if _is_api(request):
        outcome = action_routes.ActionOutcome(job=state)
        return JSONResponse(outcome.model_dump(), 202, {"Retry-After": "1"})
    return RequestContext(request).page("work", 202, job=state)


def _refused(request: Request, error: Exception) -> Response:
    code, message = _explained(error)
    if _is_api(request):
        return JSONResponse({"error": message}, code)
    context = RequestContext(request)
    if isinstance(error, NoReaderError):
        return context.redirect("/welcome")
    if request.method == "POST" and "referer" in request.headers and code != 413:
        return context.redirect(context.back, [message], is_error=True)
    return context.page("error", code, message=message, code=code)


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        return 400, f"{problem['loc'][-1]}: {problem['msg']}."
    if isinstance(error, HTTPException):
        known = {404: _NO_PAGE, 413: _TOO_LARGE}
        return error.status_code, known.get(error.status_code, error.detail)
    codes = (code for kind, code in _STATUSES.items() if isinstance(error, kind))
    return next(codes, 500), str(error)


def _is_api(request: Request) -> bool:
    return request.url.path.startswith("/api/")


def serve(
    library: Library, host: str, port: int | None, reader: str | None, ready: Callable[[str], None]
) -> None:
    """Until interrupted. `ready` is given the address, once requests are accepted there."""
    site = Site(host, library.settings.web.url)
    if site.needs_secret and not library.secrets.holders():
        raise InputError(
            "Other machines could reach this server (see --host and web.url), so readers need "
            "secrets. Make one with `papertide secret`."
        )
    app = create_app(library, host, reader)
    # No log of requests: links from messages hold tokens.
    config = uvicorn.Config(
        app,
        log_config=None,  # Its own would close the handlers of a program that calls this.
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    with (
        _listening(host, _port_of(site.url) if port is None else port) as listener,
        embedding_meanwhile(library, app.state.jobs.is_busy),
    ):
        ready(_address(listener))
        uvicorn.Server(config).run([listener])


def _port_of(url: str) -> int:
    try:
        return urlsplit(url).port or DEFAULT_PORT
    except ValueError as error:
        raise InputError(f"web.url is no valid address: {error}.") from error


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
