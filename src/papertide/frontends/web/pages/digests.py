"""The digests."""

import json
from itertools import groupby

from fastapi import APIRouter, Response

from papertide.app.actions import Day
from papertide.app.paper_map import with_references
from papertide.app.reader import log_of
from papertide.app.undoing import last_step
from papertide.core.records.digest import DigestView, Entry, by_group
from papertide.frontends.web.pages.lab import news_on
from papertide.frontends.web.request_context import CurrentContext, RequestContext

router = APIRouter()

_TIERS = {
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
    groups = []
    for heading, members in by_group(entries):
        if heading:
            groups.append((f"from-{members[0].rank}", heading, members))
        else:  # The digests of earlier releases are not numbered in the order of their tiers.
            members.sort(key=lambda entry: list(_TIERS).index(_tier(entry)))
            groups += [(key, _TIERS[key], list(its)) for key, its in groupby(members, _tier)]
    return context.page(
        "today",
        view=view,
        lab=news_on(context, view.digest),
        mapped=with_references(context.library, view.digest.ids()),
        groups=groups,
        direction=direction,
        in_view=json.dumps({entry.rank: entry.paper.id for entry in entries}),
        step=last_step(log_of(context.reader)),
    )


def _tier(entry: Entry) -> str:
    return "exploring" if entry.exploring else entry.tier or "edge_relevant"
