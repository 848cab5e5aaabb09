"""The digests."""

from itertools import groupby

from fastapi import APIRouter, Response

from papertide.core.records.digest import DigestView, Entry
from papertide.frontends.web.parameters import Day
from papertide.frontends.web.request_context import RequestContext, Visiting

router = APIRouter()

_GROUPS = {
    "must_read": "Must read",
    "high_relevant": "Highly relevant",
    "maybe_interested": "Maybe of interest",
    "edge_relevant": "At the edge",
    "exploring": "Exploring",
}


@router.get("/")
def latest(visit: Visiting, direction: str = "") -> Response:
    reader = visit.reader
    if newest := reader.desk.newest_day():
        reader.desk.count_as_shown(newest)
    else:
        visit.patiently("Making your first digest", reader.digest, fetches=True)
    return _page(visit, reader.desk.sheet(), None, direction)


@router.get("/day")
def chosen(date: Day, visit: Visiting) -> Response:
    return visit.redirect(f"/day/{date}")


@router.get("/day/{date}")
def day(date: Day, visit: Visiting, direction: str = "") -> Response:
    return _page(visit, visit.desk.sheet(date), date, direction)


def _page(
    visit: RequestContext, sheet: DigestView | None, date: Day | None, direction: str
) -> Response:
    if sheet is None:
        return visit.page("no_digest", 404, date=date)
    entries = [each for each in sheet.digest.entries if direction in ("", each.direction)]
    in_order = sorted(entries, key=lambda entry: list(_GROUPS).index(_group(entry)))
    groups = [(key, _GROUPS[key], list(members)) for key, members in groupby(in_order, _group)]
    return visit.page("today", sheet=sheet, groups=groups, direction=direction)


def _group(entry: Entry) -> str:
    return "exploring" if entry.exploring else entry.tier or "edge_relevant"
