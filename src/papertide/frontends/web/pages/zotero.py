"""The page of a reader's Zotero: connecting it, choosing its collections, and syncing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, SecretStr

from papertide.app.actions import Done, SlowWork
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.text import counted, short_title
from papertide.frontends.web.action_routes import job_for, onward
from papertide.frontends.web.request_context import CurrentContext, RequestContext
from papertide.frontends.web.templating import path_to

router = APIRouter()

_MOST_LISTED = 30


class ZoteroForm(BaseModel):
    key: SecretStr = SecretStr("")
    is_local: bool = False
    group: str = ""
    name: str = ""
    """Of a new reader."""


class CollectionsForm(BaseModel):
    interests: list[str] = []
    sends: bool = False
    send_to: str = ""


@router.get("/zotero")
def page(context: CurrentContext, new: bool = False) -> Response:
    status, is_new = None, new and bool(context.name) and not context.site.needs_secret
    if context.name and not is_new:
        with suppress(NotFoundError):
            status = context.library.zotero(context.name).status()
    return context.page("zotero", status=status, is_new=is_new)


@router.post("/do/zotero/connect")
def connect(form: Annotated[ZoteroForm, Form()], context: CurrentContext) -> Response:
    key = "" if form.is_local else form.key.get_secret_value().strip()
    if context.site.needs_secret and (form.is_local or form.name):
        # The Zotero beside a shared server is not the reader's own, and names files on its disk.
        raise InputError("On a shared server, connect your own profile with a key for zotero.org.")
    if not (key or form.is_local):
        raise InputError("Paste a key for zotero.org.")
    new = form.name.strip()
    if new.casefold() in map(str.casefold, context.library.readers()):
        raise InputError(f"There is a reader called {new} already.")
    zotero = context.library.zotero(new or context.name or context.default_name)

    def work() -> list[str]:
        return [f"Connected to {zotero.connect(key, group=form.group).library}"]

    return _run(context, "Reading your Zotero library", work, path_to("zotero", reader=new))


@router.post("/do/zotero/choose")
def choose(form: Annotated[CollectionsForm, Form()], context: CurrentContext) -> Response:
    zotero = context.library.zotero(context.reader.name)
    if form.sends and not form.send_to.strip():
        raise InputError("Name the collection that selected papers are to go to.")

    def work() -> list[str]:
        zotero.choose(interests=form.interests, send_to=form.send_to if form.sends else "")
        return ["Saved your choices"]

    return _run(context, "Learning from your collections", work)


@router.post("/do/zotero/sync")
def sync(context: CurrentContext, dry_run: Annotated[bool, Form()] = False) -> Response:
    zotero = context.library.zotero(context.reader.name)

    def work() -> list[str]:
        done = zotero.sync(dry_run=dry_run)
        if done.problems:
            raise ServiceError(" ".join([f"{done.words}.", *done.problems]))
        lines = [f"“{short_title(one.paper.title)}”: {one.words}" for one in done.writes]
        would = f"Nothing was changed. {counted(len(lines), 'paper')} would be sent"
        more = [f"And {len(lines) - _MOST_LISTED:,} more"] if lines[_MOST_LISTED:] else []
        return [would if dry_run else done.words, *lines[:_MOST_LISTED], *more]

    return _run(context, "Syncing with Zotero", work)


@router.post("/do/zotero/disconnect")
def disconnect(context: CurrentContext) -> Response:
    context.library.zotero(context.reader.name).disconnect()
    return context.redirect("/zotero", ["Disconnected. Nothing was changed in Zotero"])


def _run(
    context: RequestContext, label: str, work: Callable[[], Sequence[str]], then: str = "/zotero"
) -> Response:
    return onward(context, job_for(SlowWork(label, lambda: Done(work()), fetches=True), then))
