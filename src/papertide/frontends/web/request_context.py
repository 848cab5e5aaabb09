"""One request: who is asking, and the ways to answer them."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qs, quote, unquote, urlencode, urlsplit

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from papertide.app.library import Library, in_zotero
from papertide.app.reader import Reader
from papertide.core.errors import InputError, NotFoundError, PapertideError
from papertide.core.records.paper import Paper
from papertide.frontends.web.guard import Site, page_of_form
from papertide.frontends.web.jobs import Job, Jobs
from papertide.frontends.web.notices import Notice, Notices
from papertide.frontends.web.templating import TEMPLATES

T = TypeVar("T")

READER_COOKIE = "papertide-reader"
PATIENCE = 1.5
"""Seconds that a request waits for slow work before it shows the progress instead."""
_NOTICE_COOKIE = "papertide-notice"
_STRANGER = "a stranger"
_HOUR = 3600
_YEAR = 365 * 24 * _HOUR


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
        self._waiting: Notices = request.app.state.notices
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
        return self._whole.reader(self._asked) if self._asked else self._chosen_reader()

    @property
    def _asked(self) -> str:
        """The reader whose page a form is from, or whom the address names."""
        of_page = getattr(self.request.state, "reader_of_page", "")
        return of_page or self.request.query_params.get("reader", "")

    def _chosen_reader(self) -> Reader | None:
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

    def in_zotero(self, papers: Iterable[Paper]) -> set[str]:
        return in_zotero(self.library, papers)

    def job(self, id: str) -> Job:
        return self.jobs.get(id, self.name if self.site.needs_secret else None)

    def start(self, job: Job) -> Job:
        job.reader = self.name
        job = self.jobs.start(job)
        job.finished.wait(PATIENCE)
        return job

    def patiently(
        self, label: str, work: Callable[[], T], *, fetches: bool = False, hurried: bool = False
    ) -> T:
        """The result of work that may be slow; or, while it runs in the background, `Pending`.

        A page that has something to show meanwhile is `hurried`, and waits less.
        """
        key = f"{self.request.url.path}?{self.request.url.query}"
        job = self.jobs.start(Job(label, work, self.name, key, fetches=fetches), reuse_result=True)
        if not job.finished.wait(PATIENCE / 3 if hurried else PATIENCE):
            raise Pending(job)
        self.jobs.forget(job)
        if job.error:
            raise job.error
        self._notices += job.notices
        result: T = job.result
        return result

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        """Render a page. It shows, once, what the redirect that led here had to tell."""
        token = self.request.cookies.get(_NOTICE_COOKIE, "")
        # The page of progress gives way to another before anyone can have read it.
        told = self._waiting.peek(token) if template == "work" else self._waiting.take(token)
        html = TEMPLATES.get_template(f"{template}.html").render(
            context=self,
            told=replace(told, is_brief=False) if self._notices else told,
            notices=[*told.lines, *self._notices],
            **values,
        )
        response = HTMLResponse(html, status)
        is_in_background = self.request.headers.get("sec-fetch-mode", "navigate") != "navigate"
        if "reader" in self.request.query_params and self.name and not is_in_background:
            self.remember(response, READER_COOKIE, self.name)
        return response

    def redirect(self, to: str, lines: Sequence[str] = (), **about: Any) -> Response:
        """Go on to a page of the same reader's. `about` has other fields of the `Notice`."""
        response = RedirectResponse(self._for_same_reader(to), 303)
        if lines:
            token = self._waiting.keep(Notice(lines, **about))
            self.remember(response, _NOTICE_COOKIE, token, _HOUR)
        return response

    @property
    def back(self) -> str:
        """The page that the form was on. Never another site's."""
        return page_of_form(self.request)

    def remember(self, response: Response, name: str, value: str, seconds: int = _YEAR) -> None:
        is_https = self.request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            name, quote(value, safe=""), seconds, secure=is_https, httponly=True, samesite="lax"
        )

    def _for_same_reader(self, to: str) -> str:
        if self.site.needs_secret or not self._asked or not self.name:
            return to
        chosen, query = self._chosen_reader(), urlsplit(to).query
        if (chosen and chosen.name == self.name) or "reader" in parse_qs(query):
            return to
        return f"{to}{'&' if query else '?'}{urlencode({'reader': self.name})}"


async def _current_context(request: Request) -> RequestContext:
    """A page's form, or its script, says whose page it is."""
    named = unquote(request.headers.get("papertide-reader", ""))
    if request.url.path.startswith("/do/"):
        named = str((await request.form()).get("reader", ""))
    request.state.reader_of_page = named
    owner = getattr(request.state, "reader", None)
    if named and owner and named != owner:
        raise InputError(
            f"Nothing was changed: that page was {named}'s, and you are now signed in as {owner}."
        )
    return RequestContext(request)


CurrentContext = Annotated[RequestContext, Depends(_current_context)]


def download(text: str, name: str, media_type: str) -> Response:
    safe = re.sub(r"[^A-Za-z0-9.-]+", "-", name)
    headers = {"Content-Disposition": f'attachment; filename="{safe}"'}
    # Without the byte order mark, Excel would not read it as UTF-8.
    encoding = "utf-8-sig" if media_type == "text/csv" else "utf-8"
    return Response(text.encode(encoding), headers=headers, media_type=media_type)
