"""The first visit: what the reader brings, and papers to pick from."""

from typing import Annotated

from fastapi import Form, Response, UploadFile
from pydantic import BaseModel, ConfigDict

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE
from papertide.core.http.addresses import public_only
from papertide.frontends.web.action_routes import Outcome, onward, outcome
from papertide.frontends.web.jobs import Job
from papertide.frontends.web.request_context import READER_COOKIE, RequestContext, Visiting
from papertide.frontends.web.uploads import (
    LARGEST_UPLOAD,
    MOST_FILES,
    router_for_uploads,
    saved,
    sent,
)

_SUGGESTIONS = 12

router = router_for_uploads()


class Start(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, str_strip_whitespace=True)

    about: str = ""
    """What you work on, in your words."""
    files: list[UploadFile] = []
    """PDFs, and libraries as BibTeX, RIS, CSL-JSON or Zotero CSV."""
    papers: list[str] = []
    """The ids or links of papers that you like."""
    page: str = ""
    """The public address of your home page."""
    categories: str = ""
    """Such as "cs.CL, astro-ph". By default they are suggested."""
    name: str = ""
    """The reader. Not where secrets are needed: there it is always the secret's."""


Starting = Annotated[Start, Form(media_type="multipart/form-data")]


@router.get("/welcome", include_in_schema=False)
def welcome(visit: Visiting, new: bool = False) -> Response:
    is_another = new and bool(visit.name) and not visit.site.needs_secret
    limits = f"{MOST_FILES} files and {LARGEST_UPLOAD // MEGABYTE} MB"
    return visit.page("welcome", is_another=is_another, limits=limits)


@router.post("/do/start", include_in_schema=False)
def by_form(start: Starting, visit: Visiting) -> Response:
    only_picks = not (start.about or start.page or sent(start.files))
    then = "/" if only_picks and visit.name and not start.name else "/welcome/papers"
    if only_picks and not any(start.papers) and visit.back == "/welcome/papers":
        return visit.redirect("/")
    response = onward(visit, _job(start, visit, then))
    if start.name:
        visit.remember(response, READER_COOKIE, start.name)
    return response


@router.post("/api/start", name="start", operation_id="start")
def by_program(start: Starting, visit: Visiting, response: Response) -> Outcome:
    """Make a reader from any mix of evidence, or add it to one who exists. Send a form."""
    return outcome(visit, _job(start, visit, "/"), response)


@router.get("/welcome/papers", include_in_schema=False)
def suggestions(visit: Visiting) -> Response:
    reader = visit.reader
    entries, profile = visit.patiently(
        "Looking for papers that you may like",
        lambda: (reader.suggestions(_SUGGESTIONS), reader.profile()),
        fetches=True,
    )
    return visit.page("suggestions", entries=entries, profile=profile)


def _job(start: Start, visit: RequestContext, then: str) -> Job:
    if visit.site.needs_secret and start.name not in ("", visit.name):
        raise InputError("Your secret opens only your own profile.")
    if not (start.about or start.page or any(start.papers) or sent(start.files)):
        raise InputError("Say what you work on, or add a library or a few papers.")
    name = start.name or visit.name or visit.default_name
    # Anything but an address would be taken for a file of the server's.
    pages = [public_only(start.page)] if start.page else []
    folder, paths = saved(start.files)
    pdfs = [path for path in paths if path.suffix.lower() == ".pdf"]

    def work() -> list[str]:
        visit.library.start(
            start.about,
            name=name,
            categories=[start.categories] * bool(start.categories),
            papers=start.papers,
            libraries=[path for path in paths if path not in pdfs],
            pdfs=pdfs,
            pages=pages,
        )
        return []

    return Job("Making your profile", work, then=then, uploads=folder)
