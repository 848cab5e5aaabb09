"""Files that a browser sends, kept until their job is done, and the routes that read one."""

import re
import shutil
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from papertide.app.actions import SlowWork, report_on_upload
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE
from papertide.frontends.web.action_routes import ActionOutcome, job_for, onward, outcome
from papertide.frontends.web.jobs import Job
from papertide.frontends.web.request_context import CurrentContext, RequestContext

LARGEST_UPLOAD = 100 * MEGABYTE
MOST_FILES = 50


def router_for_uploads() -> APIRouter:
    return APIRouter(max_body_size=LARGEST_UPLOAD, form_limits={"max_files": MOST_FILES})


def sent(files: Iterable[UploadFile]) -> list[UploadFile]:
    """A browser sends a nameless file if none was chosen."""
    return [file for file in files if file.filename]


def job_with_uploads(
    files: Iterable[UploadFile], action: Callable[[list[Path]], SlowWork], then: str
) -> Job:
    """Save the files and hand them to the action. If it refuses them, they are deleted at once."""
    folder, paths = saved_uploads(files)
    try:
        return job_for(action(paths), then, folder)
    except InputError:
        folder.cleanup()
        raise


def saved_uploads(files: Iterable[UploadFile]) -> tuple[TemporaryDirectory[str], list[Path]]:
    """The job that is given the folder deletes it."""
    folder = TemporaryDirectory(prefix="papertide-upload-")
    return folder, [_saved(file, Path(folder.name)) for file in files]


def _saved(upload: UploadFile, folder: Path) -> Path:
    name = re.sub(r"[^\w .-]+", "-", upload.filename or "")[-60:].strip(" .") or "upload"
    paths = (folder / (f"{number}-{name}" if number else name) for number in count())
    path = next(path for path in paths if not path.exists())
    with path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path


router = router_for_uploads()
Learn = Annotated[bool, Form(description="If false, the paper does not count as read.")]
Meant = Annotated[
    str, Form(max_length=500, description="The stored paper that the file must be, if any.")
]


@router.post("/do/read", include_in_schema=False)
def by_form(
    file: UploadFile, context: CurrentContext, learn: Learn = True, paper: Meant = ""
) -> Response:
    return onward(context, _job(file, context, paper, learn=learn))


@router.post("/api/read", name="read", operation_id="read")
def by_program(
    file: UploadFile,
    context: CurrentContext,
    response: Response,
    learn: Learn = True,
    paper: Meant = "",
) -> ActionOutcome:
    """Write a report on a PDF, which then leads the reading list. Send a form."""
    return outcome(context, _job(file, context, paper, learn=learn), response)


def _job(file: UploadFile, context: RequestContext, paper: str, *, learn: bool) -> Job:
    reader = context.reader
    return job_with_uploads(
        [file],
        lambda paths: report_on_upload(reader, paths[0], learn=learn, paper=paper),
        "/library",
    )
