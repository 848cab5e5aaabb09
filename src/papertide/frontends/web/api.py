"""What programs can read. What they can do is in `action_routes`."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from papertide.app import views
from papertide.app.actions import Day, PaperId
from papertide.app.graph_counts import GraphCounts
from papertide.app.search import MOST_PAGES, MOST_RESULTS
from papertide.app.views import TrendStep
from papertide.core.errors import NotFoundError
from papertide.core.records.answer import Answer
from papertide.core.records.comparison import ComparisonTable
from papertide.core.records.digest import Entry, Week, WeightSnapshot
from papertide.core.records.graph_results import Trend
from papertide.core.records.lab import LabNews, LabOverview
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.records.report import ReadingListItem, Report
from papertide.core.records.search import Hit
from papertide.core.records.unread import UnreadWorks
from papertide.frontends.views import DayList, day_list
from papertide.frontends.web.action_routes import ActionOutcome
from papertide.frontends.web.pages.lab import news_on
from papertide.frontends.web.request_context import CurrentContext

router = APIRouter(prefix="/api", generate_unique_id_function=lambda route: f"get_{route.name}")

_SLOW: dict[int | str, dict[str, Any]] = {
    202: {"model": ActionOutcome, "description": "Not ready yet. Ask again."}
}
Limit = Annotated[int, Query(ge=1, le=MOST_RESULTS)]


class DayListWithLab(DayList):
    lab: LabNews | None = Field(exclude_if=lambda lab: lab is None)


@router.get("/digest")
def digest(context: CurrentContext, date: Day | None = None) -> DayListWithLab:
    """A digest that was made, by default the newest, with the dates of those beside it."""
    view = context.reader.digest_view(date)
    if view is None:
        raise NotFoundError("That digest has not been made. POST /api/digest makes it.")
    return DayListWithLab(**dict(day_list(view)), lab=news_on(context, view.digest))


@router.get("/suggestions", responses=_SLOW)
def suggestions(context: CurrentContext, limit: Limit = 10) -> list[Entry]:
    """The best of the latest papers, to pick from at the start."""
    reader = context.reader
    return context.patiently("Looking for papers", lambda: reader.suggestions(limit), fetches=True)


@router.get("/profile", responses=_SLOW)
def profile(context: CurrentContext) -> Profile:
    """All that is known about the reader. Feeds come without their keys."""
    reader = context.reader
    return context.patiently("Learning from your feedback", lambda: views.profile(reader))


@router.get("/history", responses=_SLOW)
def history(context: CurrentContext) -> list[WeightSnapshot]:
    """The directions' weights and the drift state at each of the last 90 digests, and now."""
    return context.patiently("Learning from your feedback", context.reader.history)


@router.get("/week", responses=_SLOW)
def week(context: CurrentContext, date: Day | None = None) -> Week:
    """The seven days up to a date, by default up to the newest digest."""
    reader = context.reader
    return context.patiently("Ranking the week", lambda: reader.week(date))


@router.get("/library")
def library(context: CurrentContext, q: str = "") -> list[ReadingListItem]:
    """The reading list with read state and notes, newest first; or those with the words in q."""
    return context.reader.reading_list_items(q)


@router.get("/unread", responses=_SLOW)
def unread(context: CurrentContext, limit: Limit = 20) -> UnreadWorks:
    """The works that the reader's library cites most and they have not read."""
    return context.patiently("Counting references", partial(context.reader.unread_works, limit))


@router.get("/search", responses=_SLOW)
def search(
    context: CurrentContext,
    q: str = "",
    author: str = "",
    mine: bool = False,
    limit: Limit = 10,
    page: Annotated[int, Query(ge=1, le=MOST_PAGES)] = 1,
    beyond: bool = False,
) -> list[Hit]:
    """Search the stored papers, or with `mine` only the reader's own. A page has `limit` hits.

    With `beyond`, the query is sent to OpenAlex, and the hits are its papers.
    """
    own = context.reader if mine else None
    find = partial(context.library.search, q, reader=own, author=author, limit=limit, page=page)
    return context.patiently("Searching", partial(find, beyond=beyond), fetches=beyond)


@router.get("/ask", responses=_SLOW)
def ask(
    context: CurrentContext,
    q: str,
    paper: Annotated[tuple[PaperId, ...], Query()] = (),
    mine: bool = False,
    earlier: Annotated[tuple[str, ...], Query()] = (),
    limit: Limit = 5,
) -> Answer:
    """Ask stored papers; or, if none is named, the reader's own with `mine`, and else all.

    `earlier` has the questions that this one follows up.
    """
    library, reader = context.library, context.reader
    work = partial(views.answer, library, reader, q, paper, mine=mine, earlier=earlier, limit=limit)
    return context.patiently("Looking for the answer", work, fetches=True)


@router.get("/compare", responses=_SLOW)
def compare(
    context: CurrentContext,
    paper: Annotated[tuple[PaperId, ...], Query()],
    ask: Annotated[tuple[str, ...], Query()] = (),
) -> ComparisonTable:
    """Stored papers side by side. Each `ask` is a question for a further column."""
    work = partial(views.comparison, context.library, context.reader, paper, ask)
    return context.patiently("Comparing the papers", work, fetches=True)


@router.get("/paper")
def paper(paper: PaperId, context: CurrentContext) -> Paper:
    """A stored paper."""
    return context.reader.stored_paper(paper)


@router.get("/report")
def report(paper: PaperId, context: CurrentContext) -> Report:
    """The last report on a paper."""
    return views.stored_report(context.reader, paper)


@router.get("/graph", responses=_SLOW)
def graph(paper: PaperId, context: CurrentContext) -> views.PaperNeighbours:
    """What a paper cites, what cites it, related papers, and its review threads."""
    return context.patiently(
        "Looking around the paper", lambda: views.neighbours(context.library, paper)
    )


@router.get("/trend", responses=_SLOW)
def trend(subject: str, context: CurrentContext, by: TrendStep | None = None) -> Trend:
    """How many stored papers are on a topic or in a category, over time."""
    counts = GraphCounts(context.library)
    return context.patiently("Counting papers", lambda: counts.trend(subject, by))


@router.get("/lab")
def lab(context: CurrentContext, paper: PaperId | None = None) -> LabOverview:
    """What the readers of this home have shared: all of it, or what concerns one stored paper."""
    reader = context.reader
    return reader.lab.overview(None if paper is None else reader.stored_paper(paper).id)


@router.get("/status")
def status(context: CurrentContext) -> views.Status:
    """Sources, runs, deliveries, token use, and disk use in bytes."""
    return views.status(context.library, context.reader.name)
