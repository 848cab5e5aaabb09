"""The graph's front page, the map of a paper, and trends."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response

from papertide.app import views
from papertide.app.actions import PaperId
from papertide.app.graph_counts import GraphCounts
from papertide.app.paper_map import (
    LARGEST_SIZE,
    MOST_EXPANDED,
    USUAL_SIZE,
    map_around,
    starting_points,
    titled,
)
from papertide.core.text import tidy
from papertide.frontends.web import charts
from papertide.frontends.web.jobs import Job
from papertide.frontends.web.map_layout import lay_out
from papertide.frontends.web.request_context import CurrentContext
from papertide.frontends.web.templating import path_to

router = APIRouter()

_STARTING_POINTS, _FOUND = 8, 10


@router.get("/graph")
def graph(context: CurrentContext, title: Annotated[str, Query(max_length=1000)] = "") -> Response:
    reader = context.reader
    recent = starting_points(reader, _STARTING_POINTS)
    if not recent and (digest := reader.stored_digest()):
        recent = [entry.paper for entry in digest.entries]
    counts = GraphCounts(context.library).rows("papers", "paragraphs", "citations", "reviews")
    profile = reader.profile()
    words = tidy(title)
    find = partial(titled, context.library, words)
    found = context.patiently("Looking through the titles", find) if words else []
    return context.page(
        "graph",
        recent=recent[:_STARTING_POINTS],
        words=words,
        found=found[:_FOUND],
        counts=counts,
        profile=profile,
    )


@router.get("/graph/{id:path}")
def neighbourhood(
    id: PaperId,
    context: CurrentContext,
    size: Annotated[int, Query(ge=1, le=LARGEST_SIZE)] = USUAL_SIZE,
    expand: Annotated[tuple[PaperId, ...], Query(max_length=MOST_EXPANDED)] = (),
) -> Response:
    def link(expanded: Sequence[str], size: int = size) -> str:
        return path_to("graph", id, size=size != USUAL_SIZE and size, expand=expanded)

    work = partial(map_around, context.library, context.reader, id, size, expand)
    found = context.patiently("Looking around the paper", work)
    return context.page(
        "neighbourhood",
        map=found,
        layout=lay_out(found),
        counts=Counter(node.role for node in found.nodes),
        expanded=list(expand),
        most_expanded=MOST_EXPANDED,
        link=link,
        larger=link(expand, min(2 * size, LARGEST_SIZE)) if size < LARGEST_SIZE else "",
    )


@router.get("/trend")
def trend(subject: str, context: CurrentContext, by: views.TrendStep | None = None) -> Response:
    """A large store is shown by a sample, until all of it has been counted in the background."""
    counts = GraphCounts(context.library)
    first = counts.first_trend(subject, by)
    found, counting = first.trend, None
    if first.is_sample:
        work = partial(counts.trend, subject, by)
        wanted = Job("Counting papers", work, context.name, key=f"trend {by} {subject}")
        job = context.jobs.start(wanted, reuse_result=True)
        if not job.finished.is_set():
            counting = job.state()
        elif job.error:
            raise job.error
        else:
            found = job.result
    chart = charts.shares(found)
    return context.page("trend", trend=found, chart=chart, counting=counting, stored=first.stored)
