"""One daily run at a time. The system frees the locks of a run that was killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from papertide.app.home import Home
from papertide.core.errors import PapertideError
from papertide.core.files import file_errors
from papertide.core.progress import Progress
from papertide.store import outbox

_LOCK_FILE = "daily.lock"
_LONGEST_WAIT_SECONDS = 30 * 60


@contextmanager
def alone(home: Home) -> Iterator[None]:
    with locked(home.path, home.progress), outbox.daily_run_lock(home.database):
        yield


@contextmanager
def locked(home: Path, progress: Progress) -> Iterator[None]:
    lock = FileLock(home / _LOCK_FILE)
    with file_errors(home / _LOCK_FILE, "lock"):
        if not _acquire(lock, 0):
            progress.notice("Waiting for the daily run that is under way.")
            if not _acquire(lock, _LONGEST_WAIT_SECONDS):
                raise PapertideError("The other daily run has still not finished.")
    try:
        yield
    finally:
        lock.release()


def _acquire(lock: FileLock, seconds: float) -> bool:
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        return False
    return True
