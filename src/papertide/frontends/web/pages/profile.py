"""The pages about a reader: their profile, their week, and how their deliveries are doing."""

from fastapi import APIRouter, Response

from papertide.app import views
from papertide.app.actions import Day, check_health
from papertide.app.digest_view import recurring_topics
from papertide.app.reader import log_of
from papertide.app.undoing import last_step
from papertide.frontends.web import charts
from papertide.frontends.web.action_routes import job_for, onward
from papertide.frontends.web.request_context import CurrentContext, download

router = APIRouter()


@router.get("/profile")
def profile(context: CurrentContext) -> Response:
    reader = context.reader
    known, history, week = context.patiently(
        "Learning from your feedback",
        lambda: (
            reader.profile(),
            reader.history(),
            reader.newest_day() and reader.week(missed=False),
        ),
    )
    chart = charts.weights(history)
    return context.page(
        "profile",
        profile=known,
        lately=recurring_topics(known),
        chart=chart,
        week=week,
        step=last_step(log_of(reader)),
        choices=views.PROFILE_CHOICES,
    )


@router.get("/profile.json")
def export(context: CurrentContext) -> Response:
    return download(context.reader.export_profile(), "papertide-profile.json", "application/json")


@router.get("/week")
def week(context: CurrentContext, date: Day | None = None) -> Response:
    reader = context.reader
    found = context.patiently("Ranking the week", lambda: reader.week(date))
    return context.page("week", week=found, newest=reader.newest_day() or found.date)


@router.get("/status")
def status(context: CurrentContext) -> Response:
    name = context.reader.name
    found = context.patiently("Taking stock", lambda: views.status(context.library, name))
    return context.page("status", status=found, usage_days=views.USAGE_DAYS)


@router.post("/do/check")
def check(context: CurrentContext) -> Response:
    return onward(context, job_for(check_health(context.library, context.reader), "/status"))


@router.get("/feed.atom")
def feed(context: CurrentContext) -> Response:
    text = context.library.delivery.feed(context.reader.name)
    return Response(text, media_type="application/atom+xml; charset=utf-8")


@router.get("/docs")
def manual(context: CurrentContext) -> Response:
    """FastAPI's own page would load its scripts from another site."""
    return context.page("docs", schema=context.request.app.openapi())
