"""The routes that run actions, for forms and for programs."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from papertide.frontends.web.actions import ACTIONS, Action, Result
from papertide.frontends.web.jobs import Job, JobState
from papertide.frontends.web.request_context import RequestContext, Visiting

router = APIRouter()


class Outcome(BaseModel):
    changes: list[str] = []
    job: JobState | None = None


def outcome(visit: RequestContext, result: Result, response: Response) -> Outcome:
    """Work that is not done within moments answers 202."""
    if not isinstance(result, Job):
        return Outcome(changes=list(result))
    job = visit.start(result)
    state = job.state()
    if job.error:
        raise job.error
    response.status_code = 202 if state.state == "running" else 200
    return Outcome(changes=job.result or [], job=state)


def onward(visit: RequestContext, result: Result) -> Response:
    """Where a browser goes after a form: back to its page, or to the progress of the work."""
    if not isinstance(result, Job):
        return visit.redirect(visit.back, result)
    result.back = visit.back if "referer" in visit.request.headers else ""
    job = visit.start(result)
    if not job.finished.is_set():
        return visit.redirect(f"/work/{job.id}")
    if job.error:
        raise job.error
    return _done(visit, job)


def _done(visit: RequestContext, job: Job) -> Response:
    return visit.redirect(job.then, [*job.result, *job.notices])


@router.get("/work/{id}", include_in_schema=False)
def work(id: str, visit: Visiting) -> Response:
    job = visit.job(id)
    state = job.state()
    if state.state == "failed" and job.back:
        return visit.redirect(job.back, [state.error, *job.notices], is_error=True)
    if state.state == "done" and job.then:
        return _done(visit, job)
    return visit.page("work", job=state)


@router.get("/api/jobs/{id}")
def job(id: str, visit: Visiting) -> Outcome:
    """The progress of slow work. Once an action is done, `changes` says what it did."""
    found = visit.job(id)
    state = found.state()
    return Outcome(changes=found.result if found.then and found.result else [], job=state)


def _register(kind: type[Action]) -> None:
    def by_form(action: Annotated[kind, Form()], visit: Visiting) -> Response:  # type: ignore[valid-type]
        return onward(visit, kind.run(action, visit))

    def by_json(action: kind, visit: Visiting, response: Response) -> Outcome:  # type: ignore[valid-type]
        return outcome(visit, kind.run(action, visit), response)

    name = kind.__name__.lower()
    router.post(f"/do/{name}", include_in_schema=False)(by_form)
    router.post(f"/api/{name}", name=name, operation_id=name, description=kind.__doc__)(by_json)


for each in ACTIONS:
    _register(each)
