"""The graph's front page, and its trends."""

from functools import partial

from fastapi import APIRouter, Response

from papertide.app import views
from papertide.app.graph_counts import GraphCounts
from papertide.frontends.web import charts
from papertide.frontends.web.jobs import Job
from papertide.frontends.web.request_context import CurrentContext

router = APIRouter()

_STARTING_POINTS = 8


@router.get("/graph")
def graph(context: CurrentContext) -> Response:
    reader = context.reader
    recent = reader.reading_list()[::-1]
    if not recent and (digest := reader.stored_digest()):
        recent = [entry.paper for entry in digest.entries]
    counts = GraphCounts(context.library).rows("papers", "paragraphs", "citations", "reviews")
    profile = reader.profile()
    return context.page("graph", recent=recent[:_STARTING_POINTS], counts=counts, profile=profile)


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
