"""Slow work in threads of its own, each with its own progress."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from secrets import token_urlsafe
from tempfile import TemporaryDirectory
from threading import Event, Lock, Semaphore, Thread
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from papertide.core.errors import NotFoundError, PapertideError
from papertide.core.progress import Progress
from papertide.frontends.web.advice import for_a_page

T = TypeVar("T")

MOST_JOBS = 64
"""That one reader can have running or waiting."""
UNEXPECTED = "Something went wrong inside Papertide. The terminal that runs it shows what."
_WORKERS = 4
_KEPT = 200
_KEPT_NOTICES = 20
_RESULT_LIFE = 60
"""Seconds that a result waits for the page that asked for it. After that it may be stale."""


class BusyError(PapertideError):
    """Too much work is running."""


class JobState(BaseModel):
    id: str
    label: str
    state: Literal["running", "done", "failed"]
    step: str
    done: int
    total: int | None
    notices: list[str]
    error: str


@dataclass(eq=False)
class Job:
    label: str
    work: Callable[[], Any]
    reader: str = ""
    key: str = ""
    """Asking again for the same key finds this job."""
    then: str = ""
    """For an action, the page to go on to."""
    back: str = ""
    """For a form, its page, which tells of a failure."""
    draft: str | None = None
    """What the page's feedback box is to hold afterwards."""
    undo: int = 0
    """The event that it logged, for the page's Undo."""
    fetches: bool = False
    """Such jobs take turns, so that they keep to the pauses that services ask for."""
    uploads: TemporaryDirectory[str] | None = None
    id: str = field(default_factory=lambda: token_urlsafe(12))
    step: str = ""
    done: int = 0
    total: int | None = None
    notices: list[str] = field(default_factory=list)
    result: Any = None
    error: PapertideError | None = None
    finished: Event = field(default_factory=Event)
    finished_at: float = float("inf")

    def state(self) -> JobState:
        return JobState(
            id=self.id,
            label=self.label,
            state=("failed" if self.error else "done") if self.finished.is_set() else "running",
            step=self.step,
            done=self.done,
            total=self.total,
            notices=self.notices,
            error=str(self.error or ""),
        )

    def without_upload_folder(self, message: str) -> str:
        """An upload is called by its name, not by where the server put it."""
        return message.replace(self.uploads.name + os.sep, "") if self.uploads else message


_current: ContextVar[Job | None] = ContextVar("job", default=None)


class JobProgress(Progress):
    """A library has one `Progress`. This one hands each word to the job whose thread said it."""

    def notice(self, message: str) -> None:
        if (job := _current.get()) and len(job.notices) < _KEPT_NOTICES:
            job.notices.append(for_a_page(job.without_upload_folder(message)))

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        job = _current.get()
        return _counted(job, items, label, total) if job else items


def _counted(job: Job, items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    job.step, job.done, job.total = label, 0, total
    for done, item in enumerate(items, 1):
        yield item
        job.step, job.done, job.total = label, done, total
    job.step, job.done, job.total = "", 0, None


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()
        self._turn, self._workers = Lock(), Semaphore(_WORKERS)

    def start(self, job: Job, *, reuse_result: bool = False) -> Job:
        """Run it, unless the same work is running already. Returns the job that does it."""
        since = time.monotonic() - _RESULT_LIFE if reuse_result else float("inf")
        with self._lock:
            own = [other for other in self._jobs.values() if other.reader == job.reader]
            for other in own:
                if job.key and other.key == job.key and other.finished_at >= since:
                    return other
            if sum(not other.finished.is_set() for other in own) >= MOST_JOBS:
                raise BusyError(f"You have {MOST_JOBS} jobs under way. Wait for one to finish.")
            self._jobs[job.id] = job
            finished = [other for other in self._jobs.values() if other.finished.is_set()]
            for old in finished[:-_KEPT]:
                del self._jobs[old.id]
        # A daemon, so that Ctrl+C ends the server at once. The store's transactions allow that.
        Thread(target=self._run, args=(job,), daemon=True).start()
        return job

    def get(self, id: str, reader: str | None) -> Job:
        """If a reader is named, only one of theirs."""
        job = self._jobs.get(id)
        if job is None or reader not in (None, job.reader):
            raise NotFoundError("That work is no longer known; the server may have restarted.")
        return job

    def is_busy(self) -> bool:
        with self._lock:
            return any(not job.finished.is_set() for job in self._jobs.values())

    def forget(self, job: Job) -> None:
        with self._lock:
            self._jobs.pop(job.id, None)

    def _run(self, job: Job) -> None:
        _current.set(job)
        job.step = "Waiting for other work"
        try:
            with self._turn if job.fetches else self._workers, job.uploads or nullcontext():
                job.step = ""
                job.result = job.work()
        except PapertideError as error:
            error.args = (job.without_upload_folder(str(error)),)
            job.error = error
        except Exception:
            logging.getLogger(__name__).exception("%s failed", job.label)
            job.error = PapertideError(UNEXPECTED)
        job.finished_at = time.monotonic()
        job.finished.set()
