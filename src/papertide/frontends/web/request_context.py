"""One request: who is asking, and the ways to answer them."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, TypeVar
from urllib.parse import quote, unquote, urlsplit

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from papertide.app.library import Library
from papertide.app.reader import Reader
from papertide.core.errors import InputError, NotFoundError, PapertideError
from papertide.frontends.web.guard import Site
from papertide.frontends.web.jobs import Job, Jobs
from papertide.frontends.web.templating import TEMPLATES

T = TypeVar("T")

READER_COOKIE = "papertide-reader"
PATIENCE = 1.5
"""Seconds that a request waits for slow work before it shows the progress instead."""
_NOTICE_COOKIE = "papertide-notice"
_LONGEST_COOKIE = 3_800
_LONGEST_NOTICE = 300
_STRANGER = "a stranger"
_YEAR = 365 * 24 * 3600


class NoReaderError(NotFoundError):
    """It is the first visit."""


class Pending(Exception):
    """The answer is not ready. Asking again later gets it."""

    def __init__(self, job: Job) -> None:
        self.job = job


class RequestContext:
    def __init__(self, request: Request) -> None:
        self.request = request
        self._whole: Library = request.app.state.library
        self.jobs: Jobs = request.app.state.jobs
        self.site: Site = request.app.state.site
        self.default_name: str | None = request.app.state.default_name
        self._notices: list[str] = []

    @cached_property
    def library(self) -> Library:
        """Without the manuscripts of other readers than the one who is asking."""
        return self._whole.seen_by(self.name or _STRANGER)

    @cached_property
    def known_reader(self) -> Reader | None:
        """The owner of the secret. Where none is needed: the one asked for, or chosen before."""
        if self.site.needs_secret:
            owner = getattr(self.request.state, "reader", None)
            return self._whole.reader(owner) if owner else None
        if asked := self.request.query_params.get("reader"):
            return self._whole.reader(asked)
        if chosen := self.request.cookies.get(READER_COOKIE):
            with suppress(NotFoundError, InputError):
                return self._whole.reader(unquote(chosen))
        with suppress(NotFoundError):
            return self._whole.reader(self.default_name)
        others = [] if self.default_name else self._whole.readers()
        return self._whole.reader(others[0]) if others else None

    @property
    def reader(self) -> Reader:
        if self.known_reader is None:
            raise NoReaderError("There is no reader yet. POST /api/start makes one.")
        return self.known_reader

    @property
    def name(self) -> str:
        """Empty if there is no such reader, so that even an error page can ask."""
        with suppress(PapertideError):
            return self.reader.name
        return ""

    def job(self, id: str) -> Job:
        return self.jobs.get(id, self.name if self.site.needs_secret else None)

    def start(self, job: Job) -> Job:
        job.reader = self.name
        job = self.jobs.start(job)
        job.finished.wait(PATIENCE)
        return job

    def patiently(self, label: str, work: Callable[[], T], *, fetches: bool = False) -> T:
        """The result of work that may be slow; or, while it runs in the background, `Pending`."""
        key = f"{self.request.url.path}?{self.request.url.query}"
        job = self.jobs.start(Job(label, work, self.name, key, fetches=fetches), reuse_result=True)
        if not job.finished.wait(PATIENCE):
            raise Pending(job)
        self.jobs.forget(job)
        if job.error:
            raise job.error
        self._notices += job.notices
        result: T = job.result
        return result

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        """Render a page. It shows, once, what the redirect that led here had to tell."""
        told, is_error, draft = self._told()
        html = TEMPLATES.get_template(f"{template}.html").render(
            context=self, notices=told + self._notices, is_error=is_error, draft=draft, **values
        )
        response = HTMLResponse(html, status)
        if told:
            response.delete_cookie(_NOTICE_COOKIE)
        if "reader" in self.request.query_params and status == 200 and self.name:
            self.remember(response, READER_COOKIE, self.name)
        return response

    def redirect(
        self,
        to: str,
        notices: Sequence[str] = (),
        *,
        is_error: bool = False,
        draft: str | None = None,
    ) -> Response:
        response = RedirectResponse(to, 303)
        kept = list(map(_cut, notices))
        if draft and len(quote(json.dumps(draft))) > _LONGEST_COOKIE // 2:
            draft = ""  # The notices must still fit.
        while len(quote(value := json.dumps([kept, is_error, draft]))) > _LONGEST_COOKIE:
            kept.pop()
        if kept:
            self.remember(response, _NOTICE_COOKIE, value, seconds=60)
        return response

    @property
    def back(self) -> str:
        """The page that the form was on. Never another site's."""
        with suppress(ValueError):
            parts = urlsplit(self.request.headers.get("referer", ""))
            path = "/" + parts.path.lstrip("/\\")
            return f"{path}?{parts.query}" if parts.query else path
        return "/"

    def remember(self, response: Response, name: str, value: str, seconds: int = _YEAR) -> None:
        is_https = self.request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            name, quote(value, safe=""), seconds, secure=is_https, httponly=True, samesite="lax"
        )

    def _told(self) -> tuple[list[str], bool, str | None]:
        with suppress(ValueError, TypeError, RecursionError):
            cookie = unquote(self.request.cookies.get(_NOTICE_COOKIE, ""))
            notices, is_error, draft = json.loads(cookie)
            return list(map(str, notices)), bool(is_error), None if draft is None else str(draft)
        return [], False, None


def _cut(notice: str) -> str:
    return notice if len(notice) <= _LONGEST_NOTICE else notice[:_LONGEST_NOTICE] + "…"


async def _current_context(request: Request) -> RequestContext:
    return RequestContext(request)


CurrentContext = Annotated[RequestContext, Depends(_current_context)]


def download(text: str, name: str, media_type: str) -> Response:
    safe = re.sub(r"[^A-Za-z0-9.-]+", "-", name)
    headers = {"Content-Disposition": f'attachment; filename="{safe}"'}
    return Response(text, headers=headers, media_type=media_type)
