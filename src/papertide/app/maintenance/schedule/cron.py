"""One hourly line in the user's crontab. Its other lines stay as they are, byte for byte."""

import os
import shlex

from papertide.app.maintenance.schedule.base import ScheduledJob, call, failure


def files(job: ScheduledJob) -> dict[str, str]:
    command = f"{' '.join(map(_quoted, job.command))} >> {_quoted(str(job.log))} 2>&1"
    return {"crontab": f"{job.local_minute} * * * * {command} # {job.name}\n"}


def install(job: ScheduledJob) -> None:
    _write([*_others(job), os.fsencode(files(job)["crontab"])])


def is_active(job: ScheduledJob) -> bool:
    return any(_is_ours(line, job) and not line.lstrip().startswith(b"#") for line in _lines())


def remove(job: ScheduledJob) -> None:
    if (others := _others(job)) != _lines():
        _write(others)


def _quoted(word: str) -> str:
    # Cron reads % as a line break. Some crons leave the backslash, so it stands outside quotes.
    return "\\%".join(map(shlex.quote, word.split("%")))


def _is_ours(line: bytes, job: ScheduledJob) -> bool:
    return line.rstrip().endswith(f"# {job.name}".encode())


def _others(job: ScheduledJob) -> list[bytes]:
    return [line for line in _lines() if not _is_ours(line, job)]


def _lines() -> list[bytes]:
    listed = call("crontab", "-l", check=False)
    # To take any other failure for an empty table would wipe the user's own jobs.
    is_empty = any(words in listed.stderr.lower() for words in (b"no crontab", b"no such file"))
    if listed.returncode and not is_empty:
        raise failure(listed)
    return [line.removesuffix(b"\n") + b"\n" for line in listed.stdout.splitlines(keepends=True)]


def _write(lines: list[bytes]) -> None:
    call("crontab", "-", given=b"".join(lines))
