"""The routes that run actions: each is a form at /do/NAME, and JSON at /api/NAME."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, create_model

from papertide.app.actions import (
    ACTIONS,
    FetchReferences,
    GiveFeedback,
    MakeDigest,
    ReaderAction,
    SaveWork,
    SlowWork,
)
from papertide.app.lab.actions import LAB_ACTIONS, AddToClub, SendPaper
from papertide.app.reader import log_of
from papertide.frontends.web.jobs import Job, JobState
from papertide.frontends.web.request_context import CurrentContext, RequestContext
from papertide.frontends.web.templating import path_to

router = APIRouter()


class ActionOutcome(BaseModel):
    changes: list[str] = []
    job: JobState | None = None


def job_for(work: SlowWork, then: str, uploads: TemporaryDirectory[str] | None = None) -> Job:
    """`then` is the page to go on to, unless the work writes a report, which has its own."""

    def run() -> list[str]:
        done = work.run()
        if done.report_on:
            job.then = path_to("paper", done.report_on)
        job.draft, job.undo = done.draft, done.event
        return list(done.changes)

    job = Job(work.label, run, key=work.key, then=then, fetches=work.fetches, uploads=uploads)
    return job


def outcome(
    context: RequestContext, result: Sequence[str] | Job, response: Response
) -> ActionOutcome:
    """The answer to a program. Work that is not done within moments answers 202."""
    if not isinstance(result, Job):
        return ActionOutcome(changes=list(result))
    job = context.start(result)
    state = job.state()
    if job.error:
        raise job.error
    response.status_code = 202 if state.state == "running" else 200
    return ActionOutcome(changes=job.result or [], job=state)


def onward(context: RequestContext, result: Sequence[str] | Job) -> Response:
    """Where a browser goes after a form: back to its page, or to the progress of the work."""
    if not isinstance(result, Job):
        undo = log_of(context.reader).recorded
        return context.redirect(context.back, result, undo=undo, is_brief=True)
    result.back = context.back if "referer" in context.request.headers else ""
    job = context.start(result)
    if not job.finished.is_set():
        return context.redirect(f"/work/{job.id}")
    if job.error and not job.back:
        raise job.error
    return _ended(context, job)


def _ended(context: RequestContext, job: Job) -> Response:
    if job.error:
        return context.redirect(job.back, [str(job.error), *job.notices], is_error=True)
    is_brief = bool(job.undo) and not job.notices and job.draft is None
    lines = [*job.result, *job.notices]
    return context.redirect(job.then, lines, draft=job.draft, undo=job.undo, is_brief=is_brief)


@router.get("/work/{id}", include_in_schema=False)
def work(id: str, context: CurrentContext) -> Response:
    job = context.job(id)
    state = job.state()
    if (state.state == "failed" and job.back) or (state.state == "done" and job.then):
        return _ended(context, job)
    return context.page("work", job=state)


@router.get("/api/jobs/{id}", name="job")
def job_state(id: str, context: CurrentContext) -> ActionOutcome:
    """The progress of slow work. Once an action is done, `changes` says what it did."""
    found = context.job(id)
    state = found.state()
    return ActionOutcome(changes=found.result if found.then and found.result else [], job=state)


def _run(action: ReaderAction, context: RequestContext) -> Sequence[str] | Job:
    result = action.run(context.reader)
    if not isinstance(result, SlowWork):
        return result
    if isinstance(action, MakeDigest):
        return job_for(result, f"/day/{action.date}" if action.date else "/")
    stays = isinstance(action, GiveFeedback | SendPaper | AddToClub | SaveWork | FetchReferences)
    return job_for(result, context.back if stays else "/library")


def _register(name: str, kind: type[ReaderAction]) -> None:
    form = create_model(kind.__name__, __base__=kind, reader=(str, ""))

    def by_form(action: Annotated[form, Form()], context: CurrentContext) -> Response:  # type: ignore[valid-type]
        return onward(context, _run(action, context))

    def by_json(action: kind, context: CurrentContext, response: Response) -> ActionOutcome:  # type: ignore[valid-type]
        return outcome(context, _run(action, context), response)

    router.post(f"/do/{name}", include_in_schema=False)(by_form)
    router.post(f"/api/{name}", name=name, operation_id=name, description=kind.__doc__)(by_json)


for name, kind in (ACTIONS | LAB_ACTIONS).items():
    _register(name, kind)
