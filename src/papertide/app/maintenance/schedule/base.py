"""A scheduled job, and what each scheduler provides."""

import datetime as dt
import hashlib
import subprocess
from pathlib import Path
from typing import Protocol

from papertide.core.errors import PapertideError
from papertide.core.records.base import Record
from papertide.core.text import tidy

_TIMEOUT = 60


class ScheduledJob(Record):
    """The command is told when it is due, and does nothing if it has been done since.

    So a scheduler that knows no zones, or forgets what it slept through, can call it every hour.
    """

    home: Path
    python: str
    first: dt.datetime
    """One moment at which it is due, with the zone's offset."""
    local_minute: int
    """That moment's minute on the machine's clock. Zones can differ by part of an hour."""
    zone: str = ""
    reader: str = ""
    scheduler: str = ""

    @property
    def name(self) -> str:
        owner = f"{self.home}\n{self.reader.casefold()}".encode(errors="replace")
        return f"papertide-{hashlib.sha256(owner).hexdigest()[:8]}"

    @property
    def at(self) -> str:
        return f"{self.first:%H:%M}"

    @property
    def log(self) -> Path:
        return self.home / "daily.log"

    @property
    def command(self) -> list[str]:
        options = {"home": str(self.home), "at": self.at, "zone": self.zone, "reader": self.reader}
        words = [word for key, value in options.items() if value for word in (f"--{key}", value)]
        # -P keeps whatever lies in the scheduler's folder from being imported.
        return [self.python, "-P", "-m", "papertide", "daily", *words]


class Scheduler(Protocol):
    """What the module of a scheduler provides."""

    def files(self, job: ScheduledJob, /) -> dict[str, str]:
        """The texts that it installs, by their places."""

    def install(self, job: ScheduledJob, /) -> None: ...

    def is_active(self, job: ScheduledJob, /) -> bool: ...

    def remove(self, job: ScheduledJob, /) -> None:
        """Also if it is already gone."""


def call(
    *command: str, given: bytes = b"", check: bool = True
) -> subprocess.CompletedProcess[bytes]:
    try:
        done = subprocess.run(command, input=given, capture_output=True, timeout=_TIMEOUT)
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = error.strerror if isinstance(error, OSError) else "it does not answer"
        raise PapertideError(f"Cannot run {command[0]}: {cause}.") from error
    if check and done.returncode:
        raise failure(done)
    return done


def failure(done: subprocess.CompletedProcess[bytes]) -> PapertideError:
    said = tidy((done.stderr or done.stdout).decode(errors="replace"))[:300]
    return PapertideError(f"{done.args[0]} failed: {said or f'status {done.returncode}'}")


def succeeds(*command: str) -> bool:
    return call(*command, check=False).returncode == 0
