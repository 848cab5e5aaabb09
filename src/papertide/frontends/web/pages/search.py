"""The pages that search. One shows what words alone find while the whole search is under way."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response

from papertide.app.actions import PaperId
from papertide.app.search import MOST_PAGES, unstored
from papertide.frontends.web.request_context import CurrentContext, Pending

router = APIRouter()

PAGE_SIZE = 25


@router.get("/search")
def search(
    context: CurrentContext,
    q: str = "",
    author: str = "",
    mine: bool = False,
    beyond: bool = False,
    page: Annotated[int, Query(ge=1, le=MOST_PAGES)] = 1,
) -> Response:
    asked = {"q": q, "author": author, "mine": mine, "beyond": beyond, "page": page}
    show = partial(context.page, "search", size=PAGE_SIZE, **asked)
    if not (q.strip() or author.strip()):
        return show(hits=None, job=None, unstored={})
    library, own = context.library, context.reader if mine else None
    find = partial(library.search, q, reader=own, author=author, limit=PAGE_SIZE, page=page)
    if beyond:
        hits = context.patiently("Asking OpenAlex", partial(find, beyond=True), fetches=True)
        return show(hits=hits, job=None, unstored={})
    try:
        hits = context.patiently("Searching", find, hurried=True)
    except Pending as pending:
        if page == 1 and (first := find(quick=True)):
            return show(hits=first, job=pending.job.state(), unstored={})
        hits = context.patiently("Searching", find)
    return show(hits=hits, job=None, unstored=unstored(library, q))


@router.get("/beyond/{id:path}")
def similar_beyond(id: PaperId, context: CurrentContext) -> Response:
    paper = context.reader.stored_paper(id)
    find = partial(context.library.similar, paper.id, limit=PAGE_SIZE, beyond=True)
    found = context.patiently("Asking OpenAlex", find, fetches=True)
    return context.page("similar_beyond", paper=paper, found=found)
