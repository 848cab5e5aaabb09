"""The profile and the week."""

from typing import get_args

from fastapi import APIRouter, Response

from papertide.core.categories import CATEGORIES
from papertide.core.records.profile import ReportPreferences, RuleKind
from papertide.frontends.web import charts
from papertide.frontends.web.downloads import download
from papertide.frontends.web.parameters import Day
from papertide.frontends.web.request_context import Visiting
from papertide.nlp.traits import PAPER_TYPES

router = APIRouter()

_CHOICES = {
    "rules": get_args(RuleKind),
    "paper_types": PAPER_TYPES,
    "categories": CATEGORIES,
    "report": {
        k: get_args(field.annotation) for k, field in ReportPreferences.model_fields.items()
    },
}


@router.get("/profile")
def profile(visit: Visiting) -> Response:
    reader = visit.reader
    known, history, week = visit.patiently(
        "Learning from your feedback",
        lambda: (
            reader.profile(),
            reader.desk.history(),
            reader.desk.newest_day() and reader.week(missed=False),
        ),
    )
    chart = charts.weights(history)
    return visit.page("profile", profile=known, chart=chart, week=week, choices=_CHOICES)


@router.get("/profile.json")
def export(visit: Visiting) -> Response:
    return download(visit.reader.export_profile(), "papertide-profile.json", "application/json")


@router.get("/week")
def week(visit: Visiting, date: Day | None = None) -> Response:
    reader = visit.reader
    found = visit.patiently("Ranking the week", lambda: reader.week(date))
    return visit.page("week", week=found, newest=reader.desk.newest_day() or found.date)
