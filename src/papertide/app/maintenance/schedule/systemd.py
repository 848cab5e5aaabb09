"""A timer in the user's own systemd, which knows zones and catches up by itself."""

import re
from pathlib import Path

from platformdirs.unix import Unix

from papertide.app.maintenance.schedule.base import ScheduledJob, call, succeeds
from papertide.core.files import write_text

_SYSTEMCTL = ("systemctl", "--user")


def is_running() -> bool:
    return succeeds(*_SYSTEMCTL, "show-environment")


def files(job: ScheduledJob) -> dict[str, str]:
    program, *arguments = job.command
    words = [program, *(each.replace("$", "$$") for each in arguments)]
    service = [
        "[Unit]",
        "Description=Papertide's daily run",
        "",
        "[Service]",
        "Type=oneshot",
        f"ExecStart={' '.join(map(_quoted, words))}",
        "Restart=on-failure",
        "RestartSec=1h",
    ]
    timer = [
        "[Unit]",
        "Description=Papertide's daily run",
        "",
        "[Timer]",
        f"OnCalendar=*-*-* {job.at}:00 {job.zone}".rstrip(),
        "Persistent=true",
        "",
        "[Install]",
        "WantedBy=timers.target",
    ]
    unit = Unix().user_config_path / "systemd" / "user" / job.name
    return {f"{unit}.service": "\n".join([*service, ""]), f"{unit}.timer": "\n".join([*timer, ""])}


def install(job: ScheduledJob) -> None:
    for path, text in files(job).items():
        write_text(Path(path), text)
    call(*_SYSTEMCTL, "daemon-reload")
    call(*_SYSTEMCTL, "enable", "--now", f"{job.name}.timer")


def is_active(job: ScheduledJob) -> bool:
    return succeeds(*_SYSTEMCTL, "is-active", f"{job.name}.timer")


def remove(job: ScheduledJob) -> None:
    succeeds(*_SYSTEMCTL, "disable", "--now", f"{job.name}.timer")
    succeeds(*_SYSTEMCTL, "stop", f"{job.name}.service")  # It may be waiting to try again.
    for path in files(job):
        Path(path).unlink(missing_ok=True)
    succeeds(*_SYSTEMCTL, "daemon-reload")


def _quoted(word: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%")
    return escaped if re.fullmatch(r"[\w/:.-]+", word, re.ASCII) else f'"{escaped}"'
