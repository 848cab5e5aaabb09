"""The first visit: what the reader brings, and papers to pick from."""

from functools import partial
from typing import Annotated

from fastapi import Form, Response, UploadFile
from pydantic import BaseModel, ConfigDict

from papertide.app.actions import start_reader
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE
from papertide.frontends.web import uploads
from papertide.frontends.web.action_routes import ActionOutcome, onward, outcome
from papertide.frontends.web.jobs import Job
from papertide.frontends.web.request_context import READER_COOKIE, CurrentContext, RequestContext

_SUGGESTIONS = 12

router = uploads.router_for_uploads()


class StartForm(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, str_strip_whitespace=True)

    about: str = ""
    """What you work on, in your words."""
    files: list[UploadFile] = []
    """PDFs, the exports of reference managers and databases, and feeds as OPML."""
    papers: list[str] = []
    """The ids or links of papers that you like."""
    page: str = ""
    """The public address of your home page."""
    categories: str = ""
    """Such as "cs.CL, astro-ph". By default they are suggested."""
    name: str = ""
    """The reader. Not where secrets are needed: there it is always the secret's."""


Starting = Annotated[StartForm, Form(media_type="multipart/form-data")]


@router.get("/welcome", include_in_schema=False)
def welcome(context: CurrentContext, new: bool = False) -> Response:
    is_another = new and bool(context.name) and not context.site.needs_secret
    limits = f"{uploads.MOST_FILES} files and {uploads.LARGEST_UPLOAD // MEGABYTE} MB"
    return context.page("welcome", is_another=is_another, limits=limits)


@router.post("/do/start", include_in_schema=False)
def by_form(start: Starting, context: CurrentContext) -> Response:
    only_picks = not (start.about or start.page or uploads.sent(start.files))
    then = "/" if only_picks and context.name and not start.name else "/welcome/papers"
    if only_picks and not any(start.papers) and context.back == "/welcome/papers":
        return context.redirect("/")
    response = onward(context, _job(start, context, then))
    if start.name:
        context.remember(response, READER_COOKIE, start.name)
    return response


@router.post("/api/start", name="start", operation_id="start")
def by_program(start: Starting, context: CurrentContext, response: Response) -> ActionOutcome:
    """Make a reader from any mix of evidence, or add it to one who exists. Send a form."""
    return outcome(context, _job(start, context, "/"), response)


@router.get("/welcome/papers", include_in_schema=False)
def suggestions(context: CurrentContext) -> Response:
    reader = context.reader
    entries, profile = context.patiently(
        "Looking for papers that you may like",
        lambda: (reader.suggestions(_SUGGESTIONS), reader.profile()),
        fetches=True,
    )
    return context.page("suggestions", entries=entries, profile=profile)


def _job(start: StartForm, context: RequestContext, then: str) -> Job:
    if context.site.needs_secret and start.name not in ("", context.name):
        raise InputError("Your secret opens only your own profile.")
    action = partial(
        start_reader,
        context.library,
        start.name or context.name or context.default_name,
        about=start.about,
        papers=start.papers,
        page=start.page,
        categories=start.categories,
    )
    files = uploads.sent(start.files)
    return uploads.job_with_uploads(files, lambda paths: action(uploads=paths), then)
