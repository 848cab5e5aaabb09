"""Finding what keeps a home from working, and saying how to mend it."""

import datetime as dt
import os
from collections.abc import Callable, Iterator
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path

from papertide.app.event_log import event_logs
from papertide.app.home import Home
from papertide.app.maintenance import health
from papertide.app.maintenance.backups import contents_of
from papertide.core import config
from papertide.core.errors import PapertideError
from papertide.core.progress import Progress
from papertide.core.records.maintenance import Finding
from papertide.store import all_tables


def examine(
    path: Path, now: Callable[[], dt.datetime], progress: Progress, *, live: bool = False
) -> Iterator[Finding]:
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
        yield from health.of_schedule(path)
        return
    yield Finding("settings", "ok", f"The home is {path}.")
    try:
        home = Home(path, settings, progress, now)
    except PapertideError as error:
        yield Finding("store", "fault", str(error), _store_remedy(settings))
        yield from health.of_schedule(path)
        return
    with closing(home):
        try:
            yield from _store(home)
            yield from health.findings(home, event_logs(home), check=True, every_service=live)
        except PapertideError as error:
            yield Finding("store", "fault", str(error), _store_remedy(settings))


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
            text = f"{home.database.name} is damaged: {fault}."
            yield Finding("store", "fault", text, _store_remedy(home.settings))
            return
    held = contents_of(home.database, home.path)
    yield Finding("store", "ok", f"{home.database.name} holds {held.words}.")
    if not held.readers:
        remedy = 'Start with `papertide init --about "..."`.'
        yield Finding("store", "note", "There is no reader yet.", remedy)


def _store_remedy(settings: config.Settings) -> str:
    if settings.store_url.get_secret_value():
        return "Check the setting store_url, and that its server runs and lets this user in."
    return (
        "Check that the home can be written in and that this is the latest Papertide. If the "
        "file is damaged, `papertide restore --replace BACKUP` sets it aside and restores a backup."
    )
