"""A report on a PDF that the reader has."""

from fastapi import Response, UploadFile

from papertide.core.errors import InputError
from papertide.frontends.web.action_routes import Outcome, onward, outcome
from papertide.frontends.web.actions import reading
from papertide.frontends.web.jobs import Job
from papertide.frontends.web.request_context import RequestContext, Visiting
from papertide.frontends.web.uploads import router_for_uploads, saved

router = router_for_uploads()


@router.post("/do/read", include_in_schema=False)
def by_form(file: UploadFile, visit: Visiting) -> Response:
    return onward(visit, _job(file, visit))


@router.post("/api/read", name="read", operation_id="read")
def by_program(file: UploadFile, visit: Visiting, response: Response) -> Outcome:
    """Write a report on a PDF, which then leads the reading list. Send a form."""
    return outcome(visit, _job(file, visit), response)


def _job(file: UploadFile, visit: RequestContext) -> Job:
    if not (file.filename or "").lower().endswith(".pdf"):
        raise InputError("Choose a PDF.")
    reader = visit.reader
    folder, [path] = saved([file])
    job = reading(reader, path)
    job.uploads = folder
    return job
