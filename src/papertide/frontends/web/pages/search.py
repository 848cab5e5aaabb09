"""The search page, which shows what words alone find while the whole search is under way."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response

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
    page: Annotated[int, Query(ge=1, le=MOST_PAGES)] = 1,
) -> Response:
    show = partial(context.page, "search", q=q, author=author, mine=mine, page=page, size=PAGE_SIZE)
    if not (q.strip() or author.strip()):
        return show(hits=None, job=None, unstored={})
    library, own = context.library, context.reader if mine else None
    find = partial(library.search, q, reader=own, author=author, limit=PAGE_SIZE, page=page)
    try:
        hits = context.patiently("Searching", find, hurried=True)
    except Pending as pending:
        if page == 1 and (first := find(quick=True)):
            return show(hits=first, job=pending.job.state(), unstored={})
        hits = context.patiently("Searching", find)
    return show(hits=hits, job=None, unstored=unstored(library, q))
