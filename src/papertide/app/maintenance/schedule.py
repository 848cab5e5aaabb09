"""The daily run in the platform's scheduler. The home keeps a file on each job it installed."""

import datetime as dt
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from papertide.app import subscriptions
from papertide.app.maintenance import job_environment
from papertide.app.maintenance.schedulers import SCHEDULERS, ScheduledJob, system_scheduler
from papertide.app.typed_times import read_time, read_zone
from papertide.core.config import KEYS, variable
from papertide.core.errors import InputError, PapertideError
from papertide.core.files import read_bytes, replacing
from papertide.core.records.maintenance import Scheduled
from papertide.core.records.profile import Profile
from papertide.sources.arxiv import fetching as arxiv
from papertide.sources.arxiv.replies import HEAD_START, feed_arrival

_FOLDER = "schedule"
# Off the hour and the half hour, when chat services are at their busiest.
_MORNING = dt.time(7, 17)
_MARGIN = dt.timedelta(minutes=17)


def plan(home: Path, now: dt.datetime, at: str, zone: str = "", reader: str = "") -> ScheduledJob:
    """The job for that time of day. With a `reader`, it serves that reader alone."""
    place = read_zone(zone)
    if not str(home).isprintable():
        raise InputError("No scheduler can take a home with control characters in its path.")
    now = now.astimezone(place)
    first = dt.datetime.combine(now.date(), read_time(at), now.tzinfo)
    return ScheduledJob(
        home=home.resolve(),
        python=sys.executable,
        first=first,
        local_minute=first.astimezone().minute,
        zone=place.key if place else "",
        reader=reader,
        environment=job_environment.captured(),
    )


def needs_arxiv(profiles: Sequence[Profile]) -> bool:
    """Unless all that these readers follow so far is elsewhere."""
    followed = [key for profile in profiles for key in subscriptions.followed(profile)]
    return not followed or any(map(arxiv.SOURCE.accepts, followed))


def usual_time(now: dt.datetime, zone: str = "", *, after_arxiv: bool = True) -> str:
    """The morning or, where arXiv's list arrives later in the day, just after that all year."""
    days = [dt.date(now.year, month, 15) for month in range(1, 13) if after_arxiv]
    after = [(feed_arrival(day) + _MARGIN).astimezone(read_zone(zone)) for day in days]
    same_day = (
        moment.time() for day, moment in zip(days, after, strict=True) if moment.date() == day
    )
    return f"{max([_MORNING, *same_day]):%H:%M}"


def note_on_arxiv(job: ScheduledJob) -> str:
    """When arXiv's list arrives by the job's clock, and whether the job comes too early for it."""
    day = job.first.date()
    arrival = feed_arrival(day).astimezone(read_zone(job.zone))
    eve = " on the evening before" if arrival.date() < day else ""
    note = f"arXiv's list of a day arrives by {arrival:%H:%M} ({job.zone or 'local time'}){eve}."
    is_early = job.first < arrival - HEAD_START
    return f"{note} A run at {job.at} gets that of the day before." if is_early else note


def preview(job: ScheduledJob, scheduler: str = "") -> dict[str, str]:
    return SCHEDULERS[_chosen(scheduler)].files(job)


def install(job: ScheduledJob, scheduler: str = "") -> Scheduled:
    """It takes the place of the job for the same reader, in whichever scheduler that was."""
    job = job.replace(scheduler=_chosen(scheduler))
    old = next((other for other in _jobs(job.home) if other.name == job.name), None)
    try:
        SCHEDULERS[job.scheduler].install(job)
    except PapertideError:
        if not (old and old.scheduler == job.scheduler):
            with suppress(PapertideError):
                SCHEDULERS[job.scheduler].remove(job)
        raise
    with replacing(_job_file(job.home, job)) as file:
        Path(file.name).chmod(0o600)  # A proxy's address may hold a password.
        file.write(job.model_dump_json(indent=2))
    if old and old.scheduler != job.scheduler:
        SCHEDULERS[old.scheduler].remove(old)
    return _described(job, _problem(job, job.home))


def installed(home: Path) -> list[Scheduled]:
    return [_described(job, _problem(job, home)) for job in _jobs(home)]


def remove(home: Path, reader: str | None = None) -> list[Scheduled]:
    """All of the home's jobs, or one reader's own."""
    wanted = reader and reader.strip().casefold()
    jobs = [job for job in _jobs(home) if not wanted or job.reader.casefold() == wanted]
    for job in jobs:
        is_copy = job.home != home.resolve() and _job_file(job.home, job).exists()
        if not is_copy:  # A copy spares its original.
            SCHEDULERS[job.scheduler].remove(job)
        _job_file(home, job).unlink()
    return list(map(_described, jobs))


def caveats(scheduled: Scheduled) -> list[str]:
    """What the user should know about a job that was just installed."""
    found = []
    if unseen := [name for name in map(variable, KEYS) if os.environ.get(name, "").strip()]:
        names = ", ".join(unseen)
        found.append(f"The scheduled run will not see {names}. Use `papertide config set`.")
    if scheduled.scheduler == "systemd":
        found.append("For it to run while you are logged out: loginctl enable-linger")
    return found


def notes_on(job: ScheduledJob, scheduler: str = "") -> list[str]:
    """What the job takes along, and what may keep it from running."""
    kept = [f"The scheduled run keeps {', '.join(job.environment)} as now set."]
    return (kept if job.environment else []) + SCHEDULERS[_chosen(scheduler)].caveats(job)


def adopt_environment(home: Path, reader: str = "") -> None:
    """Give this process the variables that the reader's job, or everyone's, was installed with."""
    with suppress(InputError):  # `doctor` reports a damaged job, and the run may work without.
        for job in _jobs(home):
            if job.reader.casefold() == reader.casefold():
                job_environment.adopt(job.environment)


def _chosen(typed: str) -> str:
    name = typed.strip().lower() or system_scheduler()
    if name not in SCHEDULERS:
        raise InputError(f"The scheduler is one of {', '.join(SCHEDULERS)}; not {typed[:40]!r}.")
    return name


def _job_file(home: Path, job: ScheduledJob) -> Path:
    return home / _FOLDER / f"{job.name}.json"


def _jobs(home: Path) -> list[ScheduledJob]:
    jobs = []
    for path in sorted((home / _FOLDER).glob("*.json")):
        try:
            jobs.append(ScheduledJob.model_validate_json(read_bytes(path)))
        except ValidationError as error:
            raise InputError(f"{path} is damaged. Delete it, and install again.") from error
    return jobs


def _problem(job: ScheduledJob, home: Path) -> str:
    """Why the job will not run for this home; empty if it will."""
    if job.home != home.resolve():
        return f"It runs the home at {job.home}, not this one."
    if not Path(job.python).exists():
        return f"Its Python, {job.python}, is gone."
    try:
        return "" if SCHEDULERS[job.scheduler].is_active(job) else "It is not active there."
    except PapertideError as error:
        return str(error)


def _described(job: ScheduledJob, problem: str = "") -> Scheduled:
    return Scheduled(job.scheduler, job.at, job.zone, job.reader, problem)
