"""Finding what keeps a home from working, and saying how to mend it."""

import datetime as dt
import os
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path
from uuid import uuid4

from papertide.app.delivery.channels import LOCAL_KINDS, channel_for
from papertide.app.event_log import event_logs
from papertide.app.home import Home, open_embeddings
from papertide.app.maintenance.backups import contents_of
from papertide.app.maintenance.schedule import installed
from papertide.core import config
from papertide.core.errors import PapertideError
from papertide.core.files import MEGABYTE
from papertide.core.progress import Progress
from papertide.core.records.maintenance import Finding
from papertide.core.text import by_cause, counted
from papertide.sources.registry import fetch_new
from papertide.store import all_tables, outbox, papers

_LEAST_FREE = 200 * MEGABYTE
_OVERDUE = dt.timedelta(days=2)
_MOST_PROBLEMS = 5
_LATEST_DELIVERIES = 200


def examine(path: Path, now: Callable[[], dt.datetime], progress: Progress) -> Iterator[Finding]:
    """Sends no message and fetches nothing into the store. Needs no working settings or store."""
    yield from _stray_variables()
    try:
        settings = config.load_settings(path)
    except PapertideError as error:
        remedy = (
            "Correct it in the file or the environment; `papertide config unset KEY` drops a "
            "setting. The store, models, sources and channels can be checked after that."
        )
        yield Finding("settings", "fault", str(error), remedy)
        yield from _schedule(path)
        return
    yield Finding("settings", "ok", f"The home is {path}.")
    try:
        home = Home(path, settings, progress, now)
    except PapertideError as error:
        yield Finding("store", "fault", str(error), _store_remedy(settings))
        yield from _schedule(path)
        return
    with closing(home):
        steps = {
            "store": _store,
            "embedder": _embedder,
            "language model": _language_model,
            "sources": _sources,
            "channels": _channels,
            "schedule": _daily_runs,
        }
        for area, check in steps.items():
            try:
                yield from check(home)
            except PapertideError as error:
                yield Finding(area, "fault", str(error), _store_remedy(settings))


def _stray_variables() -> Iterator[Finding]:
    known = ["PAPERTIDE_HOME", *map(config.variable, config.KEYS)]
    for name in sorted(os.environ):
        if name.startswith("PAPERTIDE_") and name not in known:
            [close] = get_close_matches(name, known, n=1, cutoff=0)
            text = f"{name} is set, but is no setting."
            yield Finding("settings", "note", text, f"Unset it, or did you mean {close}?")


def _store(home: Home) -> Iterator[Finding]:
    with home.database.reading() as connection:
        if fault := all_tables.damage(connection):
            raise PapertideError(f"{home.database.name} is damaged: {fault}.")
    held = contents_of(home.database, home.path)
    yield Finding("store", "ok", f"{home.database.name} holds {held.words}.")
    if not held.readers:
        remedy = 'Start with `papertide init --about "..."`.'
        yield Finding("store", "note", "There is no reader yet.", remedy)
    if home.path.exists() and (free := shutil.disk_usage(home.path).free) < _LEAST_FREE:
        remedy = f"Free some space. All in {home.path / 'cache'} can be deleted."
        yield Finding("store", "fault", f"The disk has {free // MEGABYTE} MB left.", remedy)


def _store_remedy(settings: config.Settings) -> str:
    if settings.store_url.get_secret_value():
        return "Check the setting store_url, and that its server runs and lets this user in."
    return (
        "Check that the home can be written in and that this is the latest Papertide. If the "
        "file is damaged, `papertide restore --replace BACKUP` sets it aside and restores a backup."
    )


class _LastNotice(Progress):
    def __init__(self) -> None:
        self.last = ""

    def notice(self, message: str) -> None:
        self.last = message


def _embedder(home: Home) -> Iterator[Finding]:
    settings, notices = home.settings.embedder, _LastNotice()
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


def _language_model(home: Home) -> Iterator[Finding]:
    try:
        if model := home.language_model:
            model.write("doctor", "Reply with the one word: ready", _uncached("Check"))
    except PapertideError as error:
        remedy = "Check the `llm` settings and their server, or `papertide config unset llm.model`."
        yield Finding("language model", "fault", str(error), remedy)
    else:
        text = f"{model.name} answers." if model else "None is set, and none is needed."
        yield Finding("language model", "ok", text)


def _sources(home: Home) -> Iterator[Finding]:
    followed: dict[str, dt.date | None] = {}
    for name, log in event_logs(home).items():
        profile = log.profile()
        own = dict.fromkeys([*profile.followed_categories(), *profile.feeds])
        followed |= own
        if not own:
            remedy = "Add a category with `papertide profile add category CODE`."
            yield Finding("sources", "note", f"{name} follows no source.", remedy)
    with home.database.reading() as connection:
        last = papers.last_listing_day(connection)
    stored = f"The newest stored papers are of {last}." if last else "No papers are stored."
    if home.settings.offline:
        remedy = "To fetch and to send, unset `offline` and PAPERTIDE_OFFLINE."
        yield Finding("sources", "note", f"Offline, so none was tried. {stored}", remedy)
    elif followed:
        batches = fetch_new(home.http, followed, home.now().date())
        # A batch that brings papers has at most left out an entry.
        empty = (batch for batch in batches if not batch.new)
        problems = by_cause(problem for batch in empty for problem in batch.problems)
        remedy = "Check the network and the `sources` settings. The next run catches up."
        for problem in problems[:_MOST_PROBLEMS]:
            yield Finding("sources", "fault", problem, remedy)
        if not problems:
            yield Finding("sources", "ok", f"{counted(len(followed), 'source')} answered. {stored}")


def _channels(home: Home) -> Iterator[Finding]:
    everyone = event_logs(home)
    for name, log in everyone.items():
        option = f" --reader {shlex.quote(name)}" if len(everyone) > 1 else ""
        with home.database.reading() as connection:
            found = outbox.channels_of(connection, log.reader_id)
            attempts = outbox.attempts(connection, log.reader_id, _LATEST_DELIVERIES)
        tried = [attempt for attempt in attempts if attempt.state not in ("waiting", "dropped")]
        if not found:
            remedy = f"Add one with `papertide deliver add{option}`."
            yield Finding("channels", "note", f"{name} has no channel.", remedy)
        for saved in found:
            channel = saved.channel
            last = next((attempt for attempt in tried if attempt.channel == channel.name), None)
            problem = last.problem if last else ""
            try:
                channel_for(saved.address, home, log.reader_id)
            except PapertideError as error:
                problem = str(error)
            subject, arguments = f"{name}'s {channel.name}", channel.name + option
            yield _channel_finding(subject, arguments, problem, is_tried=bool(last))
            if home.settings.offline and channel.kind not in LOCAL_KINDS:
                text = f"Offline, so nothing is sent to {channel.name}."
                yield Finding("channels", "note", text, "Unset `offline` and PAPERTIDE_OFFLINE.")


def _channel_finding(subject: str, arguments: str, problem: str, *, is_tried: bool) -> Finding:
    test = f"`papertide deliver --test --channel {arguments}`"
    if problem:
        remedy = (
            f"Try it with {test}. `papertide deliver add --name {arguments}` changes its address, "
            "and `papertide daily` then sends what is waiting."
        )
        return Finding("channels", "fault", f"{subject}: {problem}", remedy)
    if is_tried:
        return Finding("channels", "ok", f"{subject} took its last message.")
    return Finding("channels", "note", f"{subject} has had no digest yet.", f"Try it with {test}.")


def _schedule(path: Path) -> Iterator[Finding]:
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


def _daily_runs(home: Home) -> Iterator[Finding]:
    findings = list(_schedule(home.path))
    yield from findings
    is_scheduled = any(finding.state == "ok" for finding in findings)
    remedy = "Run `papertide daily`, and read what it says."
    for name, log in event_logs(home).items():
        with home.database.reading() as connection:
            last = outbox.latest_runs(connection, log.reader_id, 1)
        for run in last:
            said = f"The last run for {name}, on {run.started:%Y-%m-%d},"
            if is_scheduled and home.now() - run.started > _OVERDUE:
                yield Finding("schedule", "fault", f"{said} is too long ago.", remedy)
            elif run.problems or not run.finished:
                end = f"had problems. {run.problems[0]}" if run.problems else "has not finished."
                yield Finding("schedule", "note", f"{said} {end}", remedy)


def _uncached(text: str) -> str:
    """A text that no cache can answer for."""
    return f"{text} {uuid4().hex[:8]}"
