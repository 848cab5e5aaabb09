"""The doctor's checks of what a home relies on: models, sources, channels and the schedule."""

import datetime as dt
import shlex
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from papertide.app.delivery.channels import carrier_for, is_local
from papertide.app.event_log import event_logs
from papertide.app.home import Home, open_embeddings
from papertide.app.maintenance.schedule import installed
from papertide.core.errors import PapertideError
from papertide.core.records.progress import Progress
from papertide.core.records.upkeep import Finding
from papertide.core.records.wording import by_cause
from papertide.core.text import counted
from papertide.sources.registry import fetch_new
from papertide.store import channels as saved_channels
from papertide.store import listings, outbox, runs

_OVERDUE = dt.timedelta(days=2)
_MOST_PROBLEMS = 5
_LATEST_DELIVERIES = 200


class _Notices(Progress):
    def __init__(self) -> None:
        self.last = ""

    def notice(self, message: str) -> None:
        self.last = message


def embedder(home: Home) -> Iterator[Finding]:
    settings, notices = home.settings.embedder, _Notices()
    if not settings.enabled:
        remedy = "`papertide config set embedder.enabled true` ranks better."
        yield Finding("embedder", "note", "It is off, so papers are ranked on words alone.", remedy)
        return
    try:
        with open_embeddings(home.path, home.settings, notices) as embeddings:
            if embeddings.vectors([_uncached("A check")]) is None:
                raise PapertideError(notices.last)
    except PapertideError as error:
        remedy = "Check the `embedder` settings. The default model needs the network once."
        yield Finding("embedder", "fault", str(error), remedy)
    else:
        yield Finding("embedder", "ok", f"{settings.model} works.")


def language_model(home: Home) -> Iterator[Finding]:
    try:
        if model := home.language_model:
            model.write("doctor", "Reply with the one word: ready", _uncached("Check"))
    except PapertideError as error:
        remedy = "Check the `llm` settings and their server, or `papertide config unset llm.model`."
        yield Finding("language model", "fault", str(error), remedy)
    else:
        text = f"{model.name} answers." if model else "None is set, and none is needed."
        yield Finding("language model", "ok", text)


def sources(home: Home) -> Iterator[Finding]:
    followed: dict[str, dt.date | None] = {}
    for name, journal in event_logs(home).items():
        profile = journal.profile()
        own = dict.fromkeys([*profile.followed_categories(), *profile.feeds])
        followed |= own
        if not own:
            remedy = "Add a category with `papertide profile add category CODE`."
            yield Finding("sources", "note", f"{name} follows no source.", remedy)
    with home.database.reading() as connection:
        last = listings.last_day(connection)
    stored = f"The newest stored papers are of {last}." if last else "No papers are stored."
    if home.settings.offline:
        remedy = "To fetch and to send, unset `offline` and PAPERTIDE_OFFLINE."
        yield Finding("sources", "note", f"Offline, so none was tried. {stored}", remedy)
    elif followed:
        batches = fetch_new(home.http, followed, home.now().date())
        # A batch that brings papers has at most left out an entry.
        problems = by_cause(each for one in batches if not one.new for each in one.problems)
        remedy = "Check the network and the `sources` settings. The next run catches up."
        for problem in problems[:_MOST_PROBLEMS]:
            yield Finding("sources", "fault", problem, remedy)
        if not problems:
            yield Finding("sources", "ok", f"{counted(len(followed), 'source')} answered. {stored}")


def channels(home: Home) -> Iterator[Finding]:
    everyone = event_logs(home)
    for name, journal in everyone.items():
        option = f" --reader {shlex.quote(name)}" * (len(everyone) > 1)
        with home.database.reading() as connection:
            found = saved_channels.of(connection, journal.reader_id)
            attempts = outbox.attempts(connection, journal.reader_id, _LATEST_DELIVERIES)
        if not found:
            remedy = f"Add one with `papertide deliver add{option}`."
            yield Finding("channels", "note", f"{name} has no channel.", remedy)
        for saved in found:
            channel = saved.channel
            tried = (a for a in attempts if a.channel == channel.name and a.state != "waiting")
            last = next((each for each in tried if each.state != "dropped"), None)
            problem = last.problem if last else ""
            try:
                carrier_for(saved.address, journal)
            except PapertideError as error:
                problem = str(error)
            subject, naming = f"{name}'s {channel.name}", channel.name + option
            yield _channel(subject, naming, problem, is_tried=bool(last))
            if home.settings.offline and not is_local(channel.kind):
                text = f"Offline, so nothing is sent to {channel.name}."
                yield Finding("channels", "note", text, "Unset `offline` and PAPERTIDE_OFFLINE.")


def schedule(path: Path) -> Iterator[Finding]:
    remedy = "Run `papertide schedule install`."
    try:
        jobs = installed(path)
    except PapertideError as error:
        yield Finding("schedule", "fault", str(error), remedy)
        return
    if not jobs:
        yield Finding("schedule", "note", "The daily run is not scheduled.", remedy)
    for job in jobs:
        if job.problem:
            again = "Run `papertide schedule remove`, then `papertide schedule install`."
            yield Finding("schedule", "fault", f"It should run {job.words}. {job.problem}", again)
        else:
            yield Finding("schedule", "ok", f"It runs {job.words}.")


def daily_runs(home: Home) -> Iterator[Finding]:
    findings = list(schedule(home.path))
    yield from findings
    is_scheduled = any(each.state == "ok" for each in findings)
    remedy = "Run `papertide daily`, and read what it says."
    for name, journal in event_logs(home).items():
        with home.database.reading() as connection:
            last = runs.latest(connection, journal.reader_id, 1)
        for run in last:
            said = f"The last run for {name}, on {run.started:%Y-%m-%d},"
            if is_scheduled and home.now() - run.started > _OVERDUE:
                yield Finding("schedule", "fault", f"{said} is too long ago.", remedy)
            elif run.problems or not run.finished:
                end = f"had problems. {run.problems[0]}" if run.problems else "has not finished."
                yield Finding("schedule", "note", f"{said} {end}", remedy)


def _channel(subject: str, naming: str, problem: str, *, is_tried: bool) -> Finding:
    test = f"`papertide deliver --test --channel {naming}`"
    if problem:
        remedy = (
            f"Try it with {test}. `papertide deliver add --name {naming}` changes its address, "
            "and `papertide daily` then sends what is waiting."
        )
        return Finding("channels", "fault", f"{subject}: {problem}", remedy)
    if is_tried:
        return Finding("channels", "ok", f"{subject} took its last message.")
    return Finding("channels", "note", f"{subject} has had no digest yet.", f"Try it with {test}.")


def _uncached(text: str) -> str:
    """A text that no cache can answer for."""
    return f"{text} {uuid4().hex[:8]}"
