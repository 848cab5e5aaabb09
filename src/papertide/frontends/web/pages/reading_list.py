"""The reading list, and search."""

from collections import Counter
from typing import Literal

from fastapi import APIRouter, Response

from papertide.app.reading_list import to_bibtex, to_csv
from papertide.core.records.report import ReadingListItem, ReadState
from papertide.frontends.web.downloads import download
from papertide.frontends.web.parameters import Count
from papertide.frontends.web.request_context import Visiting

router = APIRouter()

PAGE_SIZE = 40
_HITS = 30
StateOrAll = ReadState | Literal[""]


@router.get("/library")
def shelf(visit: Visiting, q: str = "", state: StateOrAll = "", page: Count = 1) -> Response:
    found = visit.desk.shelf(q)
    chosen = _in_state(found, state)
    return visit.page(
        "library",
        items=chosen[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        has_more=len(chosen) > page * PAGE_SIZE,
        counts=Counter(item.state for item in found),
        q=q,
        state=state,
        page=page,
    )


@router.get("/library.bib")
def as_bibtex(visit: Visiting, q: str = "", state: StateOrAll = "") -> Response:
    items = _in_state(visit.desk.shelf(q), state)
    text = to_bibtex((item.paper for item in items), {item.paper.id: item.note for item in items})
    return download(text, "papertide.bib", "text/x-bibtex")


@router.get("/library.csv")
def as_csv(visit: Visiting, q: str = "", state: StateOrAll = "") -> Response:
    # Without the byte order mark, Excel would not read it as UTF-8.
    text = "\ufeff" + to_csv(_in_state(visit.desk.shelf(q), state))
    return download(text, "papertide.csv", "text/csv")


@router.get("/search")
def search(visit: Visiting, q: str = "", author: str = "", mine: bool = False) -> Response:
    own = visit.reader if mine else None
    hits = None
    if q.strip() or author.strip():
        hits = visit.patiently(
            "Searching", lambda: visit.library.search(q, reader=own, author=author, limit=_HITS)
        )
    return visit.page("search", hits=hits, q=q, author=author, mine=mine)


def _in_state(items: list[ReadingListItem], state: StateOrAll) -> list[ReadingListItem]:
    return [item for item in items if state in ("", item.state)]
