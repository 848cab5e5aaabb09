"""The digests."""

from itertools import groupby

from fastapi import APIRouter, Response

from papertide.app.actions import Day
from papertide.core.records.digest import DigestView, Entry
from papertide.frontends.web.request_context import CurrentContext, RequestContext

router = APIRouter()

_GROUPS = {
    "must_read": "Must read",
    "high_relevant": "Highly relevant",
    "maybe_interested": "Maybe of interest",
    "edge_relevant": "At the edge",
    "exploring": "Exploring",
}


@router.get("/")
def latest(context: CurrentContext, direction: str = "") -> Response:
    reader = context.reader
    if newest := reader.newest_day():
        reader.count_as_shown(newest)
    else:
        context.patiently("Making your first digest", reader.digest, fetches=True)
    return _page(context, reader.digest_view(), None, direction)


@router.get("/day")
def chosen(date: Day, context: CurrentContext) -> Response:
    return context.redirect(f"/day/{date}")


@router.get("/day/{date}")
def day(date: Day, context: CurrentContext, direction: str = "") -> Response:
    return _page(context, context.reader.digest_view(date), date, direction)


def _page(
    context: RequestContext, view: DigestView | None, date: Day | None, direction: str
) -> Response:
    if view is None:
        return context.page("no_digest", 404, date=date)
    entries = [entry for entry in view.digest.entries if direction in ("", entry.direction)]
    in_order = sorted(entries, key=lambda entry: list(_GROUPS).index(_group(entry)))
    groups = [(key, _GROUPS[key], list(members)) for key, members in groupby(in_order, _group)]
    return context.page("today", view=view, groups=groups, direction=direction)


def _group(entry: Entry) -> str:
    return "exploring" if entry.exploring else entry.tier or "edge_relevant"
