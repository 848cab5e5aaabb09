"""A scheduled job, and how systemd, cron, launchd and Windows are told about it."""

import datetime as dt
import hashlib
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from platformdirs.unix import Unix
from pydantic import Field

from papertide.core.errors import PapertideError
from papertide.core.files import write_text
from papertide.core.records.base import Record
from papertide.core.text import tidy

_TIMEOUT = 60
_GUARDED_ON_MACOS = ("Documents", "Desktop", "Downloads", "Library/Mobile Documents")
_SYSTEMCTL = ("systemctl", "--user")
_SYSTEMD_SERVICE = """\
[Unit]
Description=Papertide's daily run

[Service]
Type=oneshot
ExecStart={command}
Restart=on-failure
RestartSec=1h
"""
_SYSTEMD_TIMER = """\
[Unit]
Description=Papertide's daily run

[Timer]
OnCalendar=*-*-* {time}
Persistent=true

[Install]
WantedBy=timers.target
"""
_WINDOWS_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Papertide's daily run</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <StartBoundary>{first}</StartBoundary>
      <Repetition><Interval>PT1H</Interval></Repetition>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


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
    environment: dict[str, str] = Field(default_factory=dict, repr=False)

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


class Scheduler(ABC):
    @abstractmethod
    def files(self, job: ScheduledJob) -> dict[str, str]:
        """The texts that it installs, by their places."""

    @abstractmethod
    def install(self, job: ScheduledJob) -> None: ...

    @abstractmethod
    def is_active(self, job: ScheduledJob) -> bool: ...

    @abstractmethod
    def remove(self, job: ScheduledJob) -> None:
        """A job that is already gone is no error."""

    def caveats(self, job: ScheduledJob) -> list[str]:
        """What may keep the job from running although it is installed."""
        return []


class Systemd(Scheduler):
    """A timer in the user's own systemd, which knows zones and catches up by itself."""

    def files(self, job: ScheduledJob) -> dict[str, str]:
        program, *arguments = job.command
        words = [program, *(argument.replace("$", "$$") for argument in arguments)]
        unit = Unix().user_config_path / "systemd" / "user" / job.name
        return {
            f"{unit}.service": _SYSTEMD_SERVICE.format(command=" ".join(map(self._quoted, words))),
            f"{unit}.timer": _SYSTEMD_TIMER.format(time=f"{job.at}:00 {job.zone}".rstrip()),
        }

    def install(self, job: ScheduledJob) -> None:
        for path, text in self.files(job).items():
            write_text(Path(path), text)
        _call(*_SYSTEMCTL, "daemon-reload")
        _call(*_SYSTEMCTL, "enable", "--now", f"{job.name}.timer")

    def is_active(self, job: ScheduledJob) -> bool:
        return _succeeds(*_SYSTEMCTL, "is-active", f"{job.name}.timer")

    def remove(self, job: ScheduledJob) -> None:
        _succeeds(*_SYSTEMCTL, "disable", "--now", f"{job.name}.timer")
        _succeeds(*_SYSTEMCTL, "stop", f"{job.name}.service")  # It may be waiting to try again.
        for path in self.files(job):
            Path(path).unlink(missing_ok=True)
        _succeeds(*_SYSTEMCTL, "daemon-reload")

    def _quoted(self, word: str) -> str:
        escaped = re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%")
        return escaped if re.fullmatch(r"[\w/:.-]+", word, re.ASCII) else f'"{escaped}"'


class Cron(Scheduler):
    """One hourly line in the user's crontab. Its other lines stay as they are, byte for byte."""

    def files(self, job: ScheduledJob) -> dict[str, str]:
        command = f"{' '.join(map(self._quoted, job.command))} >> {self._quoted(str(job.log))} 2>&1"
        return {"crontab": f"{job.local_minute} * * * * {command} # {job.name}\n"}

    def install(self, job: ScheduledJob) -> None:
        others = [line for line in self._lines() if not self._runs(line, job)]
        _call("crontab", "-", given=b"".join(others) + os.fsencode(self.files(job)["crontab"]))

    def is_active(self, job: ScheduledJob) -> bool:
        ours = (line for line in self._lines() if self._runs(line, job))
        return any(not line.lstrip().startswith(b"#") for line in ours)

    def remove(self, job: ScheduledJob) -> None:
        lines = self._lines()
        others = [line for line in lines if not self._runs(line, job)]
        if others != lines:
            _call("crontab", "-", given=b"".join(others))

    def _quoted(self, word: str) -> str:
        # Cron reads % as a line break. Some crons leave the backslash, so it stands outside quotes.
        return "\\%".join(map(shlex.quote, word.split("%")))

    def _runs(self, line: bytes, job: ScheduledJob) -> bool:
        return line.rstrip().endswith(f"# {job.name}".encode())

    def _lines(self) -> list[bytes]:
        listed = _call("crontab", "-l", check=False)
        # To take any other failure for an empty table would wipe the user's own jobs.
        is_empty = any(words in listed.stderr.lower() for words in (b"no crontab", b"no such file"))
        if listed.returncode and not is_empty:
            raise _failure(listed)
        lines = listed.stdout.splitlines(keepends=True)
        return [line.removesuffix(b"\n") + b"\n" for line in lines]


class Launchd(Scheduler):
    """A launch agent on macOS. It is called every hour, on waking and at login."""

    def files(self, job: ScheduledJob) -> dict[str, str]:
        agent = {
            "Label": job.name,
            "ProgramArguments": job.command,
            "StartCalendarInterval": {"Minute": job.local_minute},
            "RunAtLoad": True,
            "StandardOutPath": str(job.log),
            "StandardErrorPath": str(job.log),
        }
        path = Path.home() / "Library" / "LaunchAgents" / f"{job.name}.plist"
        return {str(path): plistlib.dumps(agent).decode()}

    def install(self, job: ScheduledJob) -> None:
        [(path, text)] = self.files(job).items()
        write_text(Path(path), text)
        _succeeds("launchctl", "unload", path)
        _call("launchctl", "load", "-w", path)

    def is_active(self, job: ScheduledJob) -> bool:
        return _succeeds("launchctl", "list", job.name)

    def remove(self, job: ScheduledJob) -> None:
        _succeeds("launchctl", "remove", job.name)
        [path] = self.files(job)
        Path(path).unlink(missing_ok=True)

    def caveats(self, job: ScheduledJob) -> list[str]:
        needed = {"Python": Path(job.python), "home": job.home, "package": Path(__file__)}
        found = []
        for folder in (Path.home().resolve() / name for name in _GUARDED_ON_MACOS):
            if inside := [name for name, path in needed.items() if _is_in(path, folder)]:
                found.append(
                    f"macOS keeps scheduled jobs out of {folder}, which holds the "
                    f"{' and the '.join(inside)}. Install Papertide and keep its home elsewhere, "
                    "or give that Python Full Disk Access in System Settings."
                )
        return found


class TaskScheduler(Scheduler):
    """A task in Windows' Task Scheduler. It is called every hour, and on waking."""

    def files(self, job: ScheduledJob) -> dict[str, str]:
        python, *arguments = job.command
        program = python.replace("python.exe", "pythonw.exe")  # It opens no window.
        task = _WINDOWS_TASK.format(
            first=job.first.isoformat(),
            program=escape(f'"{program}"'),
            arguments=escape(subprocess.list2cmdline(arguments)),
        )
        return {job.name: task}

    def install(self, job: ScheduledJob) -> None:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "task.xml"
            path.write_text(self.files(job)[job.name], encoding="utf-16")
            _call("schtasks", "/Create", "/F", "/TN", job.name, "/XML", str(path))

    def is_active(self, job: ScheduledJob) -> bool:
        return _succeeds("schtasks", "/Query", "/TN", job.name)

    def remove(self, job: ScheduledJob) -> None:
        if self.is_active(job):
            _call("schtasks", "/Delete", "/F", "/TN", job.name)


SCHEDULERS = {
    "systemd": Systemd(),
    "cron": Cron(),
    "launchd": Launchd(),
    "windows": TaskScheduler(),
}


def system_scheduler() -> str:
    if name := {"darwin": "launchd", "win32": "windows"}.get(sys.platform):
        return name
    has_systemd = shutil.which("systemctl") and _succeeds(*_SYSTEMCTL, "show-environment")
    return "systemd" if has_systemd else "cron"


def _is_in(path: Path, folder: Path) -> bool:
    """An environment's Python is a link, and both of its ends must be readable."""
    return any(end.is_relative_to(folder) for end in (path.parent.resolve(), path.resolve()))


def _call(
    *command: str, given: bytes = b"", check: bool = True
) -> subprocess.CompletedProcess[bytes]:
    try:
        done = subprocess.run(command, input=given, capture_output=True, timeout=_TIMEOUT)
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = error.strerror if isinstance(error, OSError) else "it does not answer"
        raise PapertideError(f"Cannot run {command[0]}: {cause}.") from error
    if check and done.returncode:
        raise _failure(done)
    return done


def _failure(done: subprocess.CompletedProcess[bytes]) -> PapertideError:
    said = tidy((done.stderr or done.stdout).decode(errors="replace"))[:300]
    return PapertideError(f"{done.args[0]} failed: {said or f'status {done.returncode}'}")


def _succeeds(*command: str) -> bool:
    return _call(*command, check=False).returncode == 0
