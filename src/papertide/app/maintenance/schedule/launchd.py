"""A launch agent on macOS. It is called every hour, on waking and at login."""

import plistlib
from pathlib import Path

from papertide.app.maintenance.schedule.base import ScheduledJob, call, succeeds
from papertide.core.files import write_text


def files(job: ScheduledJob) -> dict[str, str]:
    agent = {
        "Label": job.name,
        "ProgramArguments": job.command,
        "StartCalendarInterval": {"Minute": job.local_minute},
        "RunAtLoad": True,
        "StandardOutPath": str(job.log),
        "StandardErrorPath": str(job.log),
    }
    return {str(_path(job)): plistlib.dumps(agent).decode()}


def install(job: ScheduledJob) -> None:
    write_text(_path(job), *files(job).values())
    succeeds("launchctl", "unload", str(_path(job)))
    call("launchctl", "load", "-w", str(_path(job)))


def is_active(job: ScheduledJob) -> bool:
    return succeeds("launchctl", "list", job.name)


def remove(job: ScheduledJob) -> None:
    succeeds("launchctl", "remove", job.name)
    _path(job).unlink(missing_ok=True)


def _path(job: ScheduledJob) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{job.name}.plist"
