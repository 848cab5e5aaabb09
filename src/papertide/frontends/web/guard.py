"""What every request must pass, and what every reply carries."""

import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import quote, urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from papertide.app.library import Library

SECRET_COOKIE = "papertide-secret"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_WITHOUT_SECRET = ("/login", "/answer")


@dataclass(frozen=True, slots=True)
class Site:
    """Where the app listens, and where readers reach it."""

    host: str
    url: str

    @property
    def needs_secret(self) -> bool:
        """Also behind a proxy, which brings other machines to a loopback address."""
        return not (_is_loopback(self.host) and _is_loopback(_host_of(self.url)))

    def is_called(self, name: str, own_address: str) -> bool:
        known = (*_LOOPBACK_NAMES, self.host.lower(), _host_of(self.url), own_address)
        return bool(name) and name in known


class Guard:
    def __init__(self, app: ASGIApp, library: Library, site: Site) -> None:
        self._app, self._library, self._site = app, library, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", caching)
            await send(message)

        refusal = await self._refusal(Request(scope))
        return await (refusal or self._app)(scope, receive, send_with_headers)

    async def _refusal(self, request: Request) -> Response | None:
        """Decided before the body is read, so that a stranger cannot even upload."""
        own_address, _ = request.scope.get("server") or ("", 0)
        if not self._site.is_called(_host_of(f"//{request.headers.get('host', '')}"), own_address):
            advice = "If it is this server's, put it in the setting web.url."
            return PlainTextResponse(f"That host name is refused. {advice}", 400)
        if self._is_cross_site(request):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        path = request.scope["path"]
        if not self._site.needs_secret or path in _WITHOUT_SECRET or path.startswith("/static/"):
            return None
        owner = self._library.secrets.owner
        request.state.reader = await run_in_threadpool(owner, _secret(request))
        if request.state.reader:
            return None
        if path.startswith("/api/") or path == "/feed.atom":
            scheme = "Bearer" if path.startswith("/api/") else 'Basic realm="Papertide"'
            error = {"error": "This needs a reader's secret. `papertide secret` makes one."}
            return JSONResponse(error, 401, {"WWW-Authenticate": scheme})
        return RedirectResponse(_sign_in_page(request), 303)

    def _is_cross_site(self, request: Request) -> bool:
        """Another site may link to a page, and do nothing else. Programs send neither header."""
        headers = request.headers
        if request.method == "GET" and headers.get("sec-fetch-mode", "navigate") == "navigate":
            return False
        if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return True
        own = {f"{scheme}://{headers['host']}" for scheme in ("http", "https")}
        own.add("/".join(self._site.url.split("/")[:3]))
        return "origin" in headers and headers["origin"] not in own


def own_page(address: str) -> str:
    """The address if it is a path of this app, and else the front page."""
    # A browser reads "//" and "/\" as another host, and drops tabs and line ends before it does.
    return address if re.fullmatch(r"/(?!/)[^\\\s\x00-\x1f]*", address) else "/"


def page_of_form(request: Request) -> str:
    with suppress(ValueError):
        return _with_query(*urlsplit(request.headers.get("referer", ""))[2:4])
    return "/"


def _with_query(path: str, query: str) -> str:
    return own_page(f"{path}?{query}" if query else path)


def _sign_in_page(request: Request) -> str:
    """It leads on to the page that was asked for, or back to that of the form."""
    if request.method == "GET":
        query = {"next": _with_query(quote(request.scope["path"]), request.url.query)}
    elif request.scope["path"].startswith("/do/"):
        query = {"next": page_of_form(request), "unsaved": "true"}
    else:
        return "/login"
    return "/login" if query == {"next": "/"} else f"/login?{urlencode(query)}"


def _secret(request: Request) -> str:
    """From a program's Bearer token, a feed reader's password, or a browser's cookie."""
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(value).decode().rpartition(":")[2]
    return request.cookies.get(SECRET_COOKIE, "")


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return "" if "@" in parts.netloc else parts.hostname or ""


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
