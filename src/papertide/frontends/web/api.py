"""What programs can read. What they can do is in `actions`."""

import datetime as dt
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel

from papertide.app import views
from papertide.core.errors import NotFoundError
from papertide.core.http.addresses import public_address
from papertide.core.records.digest import Entry, Verdict, Week, WeightSnapshot
from papertide.core.records.graph_results import Trend
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.records.report import ReadingListItem, Report
from papertide.core.records.search import Hit
from papertide.frontends.web.action_routes import Outcome
from papertide.frontends.web.parameters import Day, PaperId, Period
from papertide.frontends.web.request_context import Visiting

router = APIRouter(prefix="/api", generate_unique_id_function=lambda route: f"get_{route.name}")

_SLOW: dict[int | str, dict[str, Any]] = {
    202: {"model": Outcome, "description": "Not ready yet. Ask again."}
}
Limit = Annotated[int, Query(ge=1, le=200)]


class DayList(BaseModel):
    date: dt.date
    first_date: dt.date
    considered: int
    entries: list[Entry]
    verdicts: dict[str, Verdict]
    earlier: dt.date | None
    later: dt.date | None


@router.get("/digest")
def digest(visit: Visiting, date: Day | None = None) -> DayList:
    """A digest that was made, by default the newest, with the dates of those beside it."""
    sheet = visit.desk.sheet(date)
    if sheet is None:
        raise NotFoundError("That digest has not been made. POST /api/digest makes it.")
    return DayList(
        date=sheet.digest.date,
        first_date=sheet.digest.first_date,
        considered=sheet.digest.considered,
        entries=list(sheet.digest.entries),
        verdicts=sheet.verdicts,
        earlier=sheet.earlier,
        later=sheet.later,
    )


@router.get("/suggestions", responses=_SLOW)
def suggestions(visit: Visiting, limit: Limit = 10) -> list[Entry]:
    """The best of the latest papers, to pick from at the start."""
    reader = visit.reader
    return visit.patiently("Looking for papers", lambda: reader.suggestions(limit), fetches=True)


@router.get("/profile", responses=_SLOW)
def profile(visit: Visiting) -> Profile:
    """All that is known about the reader. Feeds come without their keys."""
    known = visit.patiently("Learning from your feedback", visit.reader.profile)
    return known.replace(feeds=tuple(map(public_address, known.feeds)))


@router.get("/history", responses=_SLOW)
def history(visit: Visiting) -> list[WeightSnapshot]:
    """The directions' weights and the drift state at each of the last 90 digests, and now."""
    return visit.patiently("Learning from your feedback", visit.desk.history)


@router.get("/week", responses=_SLOW)
def week(visit: Visiting, date: Day | None = None) -> Week:
    """The seven days up to a date, by default up to the newest digest."""
    reader = visit.reader
    return visit.patiently("Ranking the week", lambda: reader.week(date))


@router.get("/library")
def library(visit: Visiting, q: str = "") -> list[ReadingListItem]:
    """The reading list with read state and notes, newest first; or those with the words in q."""
    return visit.desk.shelf(q)


@router.get("/search", responses=_SLOW)
def search(
    visit: Visiting, q: str = "", author: str = "", mine: bool = False, limit: Limit = 10
) -> list[Hit]:
    """Search the stored papers, or with `mine` only the reader's own."""
    own = visit.reader if mine else None
    return visit.patiently(
        "Searching", lambda: visit.library.search(q, reader=own, author=author, limit=limit)
    )


@router.get("/paper")
def paper(paper: PaperId, visit: Visiting) -> Paper:
    """A stored paper."""
    return visit.desk.paper(paper)


@router.get("/report")
def report(paper: PaperId, visit: Visiting) -> Report:
    """The last report on a paper."""
    return views.report(visit.reader, paper)


@router.get("/graph", responses=_SLOW)
def graph(paper: PaperId, visit: Visiting) -> views.PaperNeighbours:
    """What a paper cites, what cites it, related papers, and its review threads."""
    return visit.patiently("Looking around the paper", lambda: views.around(visit.library, paper))


@router.get("/trend", responses=_SLOW)
def trend(subject: str, visit: Visiting, by: Period | None = None) -> Trend:
    """How many stored papers are on a topic or in a category, over time."""
    return visit.patiently("Counting papers", lambda: visit.library.graph.trend(subject, by))


@router.get("/status")
def status(visit: Visiting) -> views.Status:
    """Sources, runs, deliveries, token use, and disk use in bytes."""
    return views.status(visit.library, visit.reader.name)
