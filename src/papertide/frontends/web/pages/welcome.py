"""The first visit: what the reader brings, and papers to pick from."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from secrets import token_urlsafe
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Form, Response, UploadFile
from pydantic import BaseModel, ConfigDict

from papertide.app.actions import Done, SlowWork, start_reader
from papertide.app.corrections import can_correct
from papertide.app.feedback import select_first_papers
from papertide.app.own_papers import is_name
from papertide.app.reader import log_of
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE
from papertide.frontends.web import uploads
from papertide.frontends.web.action_routes import ActionOutcome, job_for, onward, outcome
from papertide.frontends.web.request_context import CurrentContext, RequestContext
from papertide.frontends.web.templating import path_to
from papertide.frontends.web.visits import Visit, Visits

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
    journals: str = ""
    """Their names or ISSNs, with semicolons between them."""
    author: str = ""
    """Your ORCID, or your ids at OpenAlex. A name is answered with the ids that it may mean."""
    name: str = ""
    """The reader. Not where secrets are needed: there it is always the secret's."""


class PageForm(StartForm):
    visit: str = ""
    new: bool = False
    """Whether the page offered to make a reader."""
    kept: list[str] = []
    """The names of the files that were sent before, and are still wanted."""
    selves: list[str] = []
    """The ids of those among the namesakes who are the reader."""
    picked: bool = False
    """Whether the papers were ticked among the suggestions."""


@router.get("/welcome", include_in_schema=False)
def welcome(context: CurrentContext, new: bool = False, visit: str = "") -> Response:
    """Its address gets a token, by which going back to it is told from opening it anew."""
    known = _visits(context).get(_owner(context), visit)
    if not visit or (known and known.event and not _can_correct(context, known)):
        return context.redirect(path_to("welcome", new=new and "true", visit=token_urlsafe(9)))
    shown = known or Visit(not context.site.needs_secret and (new or not context.name))
    is_first = bool(shown.event) and not shown.typed["name"]
    return context.page(
        "welcome",
        token=visit,
        visit=shown,
        asks_name=shown.makes_reader and bool(context.name) and not is_first,
        limits=f"{uploads.MOST_FILES} files and {uploads.LARGEST_UPLOAD // MEGABYTE} MB",
    )


@router.post("/do/start", include_in_schema=False)
def by_form(
    start: Annotated[PageForm, Form(media_type="multipart/form-data")], context: CurrentContext
) -> Response:
    files = uploads.sent(start.files)
    only_papers = not (start.about or start.author or start.page or files or start.kept)
    if start.picked or (only_papers and urlsplit(context.back).path == "/welcome/papers"):
        return context.redirect("/", select_first_papers(log_of(context.reader), start.papers))
    is_new = not context.site.needs_secret and (start.new or bool(start.name) or not context.name)
    token = start.visit or token_urlsafe(9)
    visit = _visits(context).open(_owner(context), token, makes_reader=is_new)
    visit.typed = start.model_dump(
        include={"about", "page", "categories", "journals", "name", "author"}
    )
    visit.typed["papers"] = " ".join(start.papers)
    visit.keep_files(start.kept, files)
    name = _name(start, context, is_new=is_new)
    if is_name(start.author):
        if start.author != visit.asked:
            return _ask_which(context, visit, token)
        start.author = visit.typed["selves"] = ",".join(start.selves)

    def action(paths: list[Path]) -> SlowWork:
        work = _start(start, context, name, paths, is_new=is_new, corrects=visit.event)

        def run() -> Done:
            done = work.run()
            visit.reader, visit.event = context.library.reader(name).name, done.event
            return replace(done, event=0) if is_new else done

        return replace(work, run=run, key=f"start {token} {visit.typed}")

    then = "/" if only_papers and not is_new else path_to("welcome/papers", reader=start.name)
    return onward(context, uploads.job_with_uploads(visit.files, action, then))


@router.post("/api/start", name="start", operation_id="start")
def by_program(
    start: Annotated[StartForm, Form(media_type="multipart/form-data")],
    context: CurrentContext,
    response: Response,
) -> ActionOutcome:
    """Make a reader from any mix of evidence, or add it to one who exists. Send a form."""
    action = partial(_start, start, context, _name(start, context, is_new=False))
    job = uploads.job_with_uploads(uploads.sent(start.files), action, "/")
    return outcome(context, job, response)


@router.get("/welcome/papers", include_in_schema=False)
def suggestions(context: CurrentContext) -> Response:
    reader = context.reader
    entries, profile = context.patiently(
        "Looking for papers that you may like",
        lambda: (reader.suggestions(_SUGGESTIONS), reader.profile()),
        fetches=True,
    )
    step_one = path_to("welcome", visit=_visits(context).latest_token(reader.name))
    return context.page("suggestions", entries=entries, profile=profile, step_one=step_one)


def _ask_which(context: RequestContext, visit: Visit, token: str) -> Response:
    """Back to the form, which then lists the bearers of the name."""
    library, typed = context.library, visit.typed["author"]

    def find() -> Done:
        visit.namesakes, visit.asked = library.find_authors(typed), typed
        return Done()

    work = SlowWork("Looking for your name", find, fetches=True)
    return onward(context, job_for(work, path_to("welcome", visit=token)))


def _name(start: StartForm, context: RequestContext, *, is_new: bool) -> str | None:
    if context.site.needs_secret and start.name not in ("", context.name):
        raise InputError("Your secret opens only your own profile.")
    return start.name or ("" if is_new else context.name) or context.default_name


def _start(
    start: StartForm,
    context: RequestContext,
    name: str | None,
    paths: list[Path],
    *,
    is_new: bool = False,
    corrects: int = 0,
) -> SlowWork:
    return start_reader(
        context.library,
        name,
        about=start.about,
        papers=start.papers,
        page=start.page,
        categories=start.categories,
        journals=start.journals,
        author=start.author,
        uploads=paths,
        is_new=is_new,
        corrects=corrects,
    )


def _visits(context: RequestContext) -> Visits:
    visits: Visits = context.request.app.state.visits
    return visits


def _owner(context: RequestContext) -> str:
    return context.name if context.site.needs_secret else ""


def _can_correct(context: RequestContext, visit: Visit) -> bool:
    is_there = visit.reader in context.library.readers()
    return is_there and can_correct(context.library.reader(visit.reader), visit.event)
