"""What works and what does not. `doctor` and the page Status both show these findings.

Each use of a source, a model or a channel leaves its outcome in `Home.outcomes`, whichever front
end caused it. A check is one more use, and the findings only read what is on record.
"""

import datetime as dt
import shlex
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from papertide.app import subscriptions
from papertide.app.delivery.channels import LOCAL_KINDS, channel_for
from papertide.app.event_log import EventLog, event_logs
from papertide.app.home import Home, open_embeddings
from papertide.app.inbox import horizon
from papertide.app.maintenance import live
from papertide.app.maintenance.schedule import installed
from papertide.app.zotero import checks
from papertide.core.errors import ModelError, PapertideError
from papertide.core.files import MEGABYTE
from papertide.core.progress import SILENT
from papertide.core.records.maintenance import Finding
from papertide.core.text import counted
from papertide.nlp.model_files import forget_silence
from papertide.sources.arxiv.replies import newest_list, weekdays_before
from papertide.sources.registry import fetch_new
from papertide.sources.source import Present
from papertide.store import outbox, papers
from papertide.store.outcomes import Outcome

Readers = Mapping[str, EventLog]

_LEAST_FREE = 200 * MEGABYTE
_OVERDUE = dt.timedelta(days=2)
_LONGEST_GAP_CHECKED = dt.timedelta(days=4)
_UNSET_OFFLINE = "To fetch and to send, unset `offline` and PAPERTIDE_OFFLINE."


def findings(
    home: Home, readers: Readers, *, check: bool, every_service: bool = False
) -> Iterator[Finding]:
    """With `check`, the models and sources are tried first. No message is sent, no paper stored.

    With `every_service` as well, each service gets one request, in place of a trial fetch.
    """
    yield from _disk(home)
    if every_service:
        yield from live.try_all(home, readers)
    elif check and home.settings.embedder.enabled:
        forget_silence()
    if check:
        _try_embedder(home)
    yield _embedder(home)
    if check:
        _try_language_model(home)
    yield _language_model(home)
    if check and not every_service:
        _try_sources(home, readers)
    yield from _sources(home, readers)
    if not every_service:
        yield from live.recorded(home, readers, check=check)
    for name, log in readers.items():
        yield from _channels(home, name, log)
        yield from checks.findings(name, log)
    yield from _daily_runs(home, readers)


def _disk(home: Home) -> Iterator[Finding]:
    if home.path.exists() and (free := shutil.disk_usage(home.path).free) < _LEAST_FREE:
        remedy = f"Free some space. All in {home.path / 'cache'} can be deleted."
        yield Finding("store", "fault", f"The disk has {free // MEGABYTE} MB left.", remedy)


def _try_embedder(home: Home) -> None:
    with open_embeddings(home.path, home.settings, SILENT) as embeddings:
        if embeddings.vectors([_uncached("A check")]) is not None:
            home.embeddings.try_again()


def _try_language_model(home: Home) -> None:
    if model := home.open_model(home.settings.llm.model, cached=False):
        with suppress(ModelError):
            model.write("doctor", "Reply with the one word: ready", "Check")


def _try_sources(home: Home, readers: Readers) -> None:
    """As the next fetch would, but for a few days at most."""
    keys = _followed(readers)
    if home.settings.offline or not keys:
        return
    with home.database.reading() as connection:
        reached = {key: day for key, (day, _) in papers.get_cursors(connection, keys).items()}
    eve = weekdays_before(newest_list(home.now()), 1)
    cursors = {
        key: min(max(reached.get(key, eve), eve - _LONGEST_GAP_CHECKED), eve) for key in keys
    }
    home.http.forget_outages()
    batches = fetch_new(home.http, cursors, Present(home.now()))
    failures = {key: failure for batch in batches for key, failure in batch.failures.items()}
    subscriptions.note_fetch(home, keys, failures)


def _embedder(home: Home) -> Finding:
    settings = home.settings.embedder
    if not settings.enabled:
        remedy = "`papertide config set embedder.enabled true` ranks better."
        return Finding(
            "embedder", "note", "It is off, so papers are ranked on words alone.", remedy
        )
    remedy = "Check the `embedder` settings. The default model needs the network once."
    return _of_model(
        "embedder", settings.model, home.outcomes.get("embedder", settings.model), remedy
    )


def _language_model(home: Home) -> Finding:
    if not (name := home.settings.llm.model):
        return Finding("language model", "ok", "None is set, and none is needed.")
    remedy = "Check the `llm` settings and their server, or `papertide config unset llm.model`."
    return _of_model("language model", name, home.outcomes.get("language model", name), remedy)


def _of_model(area: str, name: str, outcome: Outcome | None, remedy: str) -> Finding:
    if outcome is None:
        return Finding(area, "note", f"{name} has not been tried.", "`papertide doctor` tries it.")
    if outcome.problem:
        return Finding(area, "fault", outcome.problem, remedy)
    return Finding(area, "ok", f"{name} works.")


def _sources(home: Home, readers: Readers) -> Iterator[Finding]:
    for name, log in readers.items():
        if not subscriptions.followed(log.profile()):
            remedy = "`papertide profile add` takes a category, a journal, an alert or a feed."
            yield Finding("sources", "note", f"{name} follows no source.", remedy)
    with home.database.reading() as connection:
        last = papers.last_listing_day(connection, horizon(home))
    stored = f"The newest stored papers are of {last}." if last else "No listing is stored yet."
    if home.settings.offline:
        yield Finding("sources", "note", f"Offline, so none was tried. {stored}", _UNSET_OFFLINE)
        return
    keys = _followed(readers)
    failures = subscriptions.last_failures(home, keys)
    for cause in failures.passing:
        remedy = "Check the network and the `sources` settings. The next run catches up."
        yield Finding("sources", "fault", cause, remedy)
    for cause in dict.fromkeys(outcome.problem for outcome in failures.lasting.values()):
        remedy = "It is tried once a day. If it stays so, remove it from your profile."
        yield Finding("sources", "fault", cause, remedy)
    answered = sum(home.outcomes.get("source", key) == Outcome() for key in keys)
    if answered and not failures.outcomes:
        yield Finding("sources", "ok", f"{counted(answered, 'source')} answered. {stored}")


def _channels(home: Home, name: str, log: EventLog) -> Iterator[Finding]:
    option = f" --reader {shlex.quote(name)}" if len(event_logs(home)) > 1 else ""
    with home.database.reading() as connection:
        found = outbox.channels_of(connection, log.reader_id)
    if not found:
        remedy = f"Add one with `papertide deliver add{option}`."
        yield Finding("channels", "note", f"{name} has no channel.", remedy)
    for saved in found:
        channel, outcome = saved.channel, home.outcomes.get("channel", saved.address)
        try:
            channel_for(saved.address, home, log.reader_id)
        except PapertideError as error:
            outcome = Outcome(problem=str(error))
        yield _of_channel(f"{name}'s {channel.name}", channel.name + option, outcome)
        if home.settings.offline and channel.kind not in LOCAL_KINDS:
            text = f"Offline, so nothing is sent to {channel.name}."
            yield Finding("channels", "note", text, _UNSET_OFFLINE)


def _of_channel(subject: str, arguments: str, outcome: Outcome | None) -> Finding:
    test = f"Try it with `papertide deliver --test --channel {arguments}`."
    if outcome is None:
        return Finding("channels", "note", f"It is not known whether {subject} works.", test)
    if outcome.problem:
        remedy = (
            f"{test} `papertide deliver add --name {arguments}` changes its address. "
            "The next daily run sends what is waiting."
        )
        return Finding("channels", "fault", f"{subject}: {outcome.problem}", remedy)
    return Finding("channels", "ok", f"{subject} took its last message.")


def of_schedule(path: Path, readers: Readers | None = None) -> Iterator[Finding]:
    """With `readers`, only of the jobs that serve them. It needs no settings and no store."""
    remedy = "Run `papertide schedule install`."
    try:
        jobs = [job for job in installed(path) if readers is None or job.reader in ("", *readers)]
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


def _daily_runs(home: Home, readers: Readers) -> Iterator[Finding]:
    jobs = list(of_schedule(home.path, readers))
    yield from jobs
    is_scheduled = any(finding.state == "ok" for finding in jobs)
    remedy = "Run `papertide daily`, and read what it says."
    failed = subscriptions.last_failures(home, _followed(readers)).outcomes.values()
    shown = {outcome.problem for outcome in failed}
    for name, log in readers.items():
        with home.database.reading() as connection:
            last = outbox.latest_runs(connection, log.reader_id, 1)
        for run in last:
            said = f"The last run for {name}, on {run.started:%Y-%m-%d},"
            if is_scheduled and home.now() - run.started > _OVERDUE:
                yield Finding("schedule", "fault", f"{said} is too long ago.", remedy)
            elif (
                problems := [one for one in run.problems if one not in shown]
            ) or not run.finished:
                end = f"had problems. {problems[0]}" if problems else "has not finished."
                yield Finding("schedule", "note", f"{said} {end}", remedy)


def _followed(readers: Readers) -> list[str]:
    keys = (key for log in readers.values() for key in subscriptions.followed(log.profile()))
    return list(dict.fromkeys(keys))


def _uncached(text: str) -> str:
    """A text that no cache can answer for."""
    return f"{text} {uuid4().hex[:8]}"
