"""The pages for someone who writes about papers: a comparison, and related work for a draft."""

from functools import partial
from typing import Annotated, Literal, NamedTuple

from fastapi import Form, Query, Response, UploadFile

from papertide.app import drafts, views
from papertide.app.actions import PaperId
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.comparison import EMPTY_CELL, ComparisonTable
from papertide.core.records.document import Document
from papertide.core.records.draft import RelatedWork
from papertide.frontends.web.jobs import Job
from papertide.frontends.web.request_context import (
    CurrentContext,
    Pending,
    RequestContext,
    download,
)
from papertide.frontends.web.uploads import router_for_uploads, saved_uploads, sent
from papertide.reports.render.comparison import comparison_csv, comparison_markdown

router = router_for_uploads()

_Papers = Annotated[tuple[PaperId, ...], Query()]
_Questions = Annotated[tuple[str, ...], Query()]
_FINDING = "Looking for related work"


class _Searched(NamedTuple):
    draft: Document
    queries: list[str]
    """For looking beyond the store."""
    found: RelatedWork


@router.get("/compare")
def compare(context: CurrentContext, paper: _Papers = (), ask: _Questions = ()) -> Response:
    if not paper:
        return context.redirect("/library", ["Tick the papers to compare"], is_error=True)
    table = _table(context, paper, ask)
    return context.page("compare", table=table, papers=paper, questions=ask, empty=EMPTY_CELL)


@router.get("/compare.{form}")
def export(
    form: Literal["md", "csv"], context: CurrentContext, paper: _Papers = (), ask: _Questions = ()
) -> Response:
    table = _table(context, paper, ask)
    if form == "md":
        return download(comparison_markdown(table), "comparison.md", "text/markdown")
    return download(comparison_csv(table), "comparison.csv", "text/csv")


@router.get("/related")
def draft_form(context: CurrentContext) -> Response:
    assert context.reader
    return context.page("related", found=None)


@router.post("/related")
def search_for_draft(
    context: CurrentContext, text: Annotated[str, Form()] = "", file: list[UploadFile] | None = None
) -> Response:
    """The draft is in no address, so it reaches no log and no history."""
    library, files = context.library, sent(file or ())
    if bool(files) == bool(text.strip()):
        raise InputError("Either choose a file or paste a text.")
    folder, paths = saved_uploads(files[:1])

    def find() -> _Searched:
        draft = drafts.read(paths[0] if paths else text)
        return _Searched(draft, library.draft_queries(draft), library.related(draft))

    return context.redirect(f"/related/{context.start(Job(_FINDING, find, uploads=folder)).id}")


@router.post("/related/{id}")
def search_beyond(
    id: str, context: CurrentContext, queries: Annotated[str, Form()] = ""
) -> Response:
    """Exactly the queries that the page showed, as the reader left them."""
    library, draft, lines = context.library, _searched(context, id).draft, queries.splitlines()

    def find() -> _Searched:
        return _Searched(draft, lines, library.related(draft, beyond=lines))

    return context.redirect(f"/related/{context.start(Job(_FINDING, find, fetches=True)).id}")


@router.get("/related/{id}")
def related(id: str, context: CurrentContext) -> Response:
    searched = _searched(context, id)
    return context.page("related", found=searched.found, queries=searched.queries, id=id)


@router.get("/related/{id}/bibtex")
def bibtex(id: str, context: CurrentContext) -> Response:
    return download(_searched(context, id).found.bibtex, "related.bib", "text/x-bibtex")


def _table(
    context: RequestContext, papers: tuple[str, ...], questions: tuple[str, ...]
) -> ComparisonTable:
    work = partial(views.comparison, context.library, context.reader, papers, questions)
    return context.patiently("Comparing the papers", work, fetches=True)


def _searched(context: RequestContext, id: str) -> _Searched:
    """It is only in the server's memory, and only for the reader who asked."""
    job = context.jobs.get(id, context.name)
    if job.label != _FINDING:
        raise NotFoundError("There is no such draft.")
    if not job.finished.is_set():
        raise Pending(job)
    if job.error:
        raise job.error
    searched: _Searched = job.result
    return searched
