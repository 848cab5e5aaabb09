"""A reader's link to Zotero in use: by one process at a time, with its outcome on record."""

import datetime as dt
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal

from filelock import FileLock, Timeout

from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.errors import NotFoundError, PapertideError, ServiceError
from papertide.core.files import file_errors
from papertide.sources.zotero.client import ZoteroApi
from papertide.store import holdings, zotero
from papertide.store.database import Connection
from papertide.store.outcomes import Outcome
from papertide.store.zotero import SavedLink

Way = Literal["reading", "writing"]

NOT_CONNECTED = "Zotero is not connected. Start with `papertide zotero connect`."
_WAIT_FOR_LOCK = 5
_HURRY = {"timeout": 20, "attempts": 2}


class Session:
    def __init__(self, log: EventLog, saved: SavedLink, *, is_hurried: bool) -> None:
        self.log, self.home, self.reader_id = log, log.home, log.reader_id
        self.link, self.api = saved.link, api_for(log.home, saved, is_hurried=is_hurried)

    @contextmanager
    def saving(self, **changes: Any) -> Iterator[Connection]:
        """One transaction, which also makes these changes to the link."""
        link = self.link.replace(**changes)
        with self.home.database.writing() as connection:
            yield connection
            zotero.put_link(connection, self.reader_id, link, self.api.key)
        self.link = link

    def save(self, **changes: Any) -> None:
        with self.saving(**changes):
            pass

    @contextmanager
    def on_record(self, way: Way) -> Iterator[None]:
        """Status and `doctor` show how this went."""
        try:
            yield
        except ServiceError as error:
            note_outcome(self.log, way, str(error))
            raise
        note_outcome(self.log, way, "")


@contextmanager
def opened(log: EventLog, *, is_hurried: bool = False) -> Iterator[Session]:
    """A session that a digest waits for `is_hurried`, and gives up sooner."""
    with alone(log):
        session = Session(log, required_link(log), is_hurried=is_hurried)
        with closing(session.api):
            try:
                yield session
            finally:
                if wait := session.api.quiet_for:
                    session.save(quiet_until=log.home.now() + dt.timedelta(seconds=wait))


@contextmanager
def alone(log: EventLog) -> Iterator[None]:
    path = log.home.path / f"cache/zotero-{log.reader_id}.lock"
    lock = FileLock(path)
    with file_errors(path, "lock"):
        try:
            lock.acquire(timeout=_WAIT_FOR_LOCK)
        except Timeout:
            raise PapertideError("A sync with Zotero is under way. Wait for it.") from None
    try:
        yield
    finally:
        lock.release()


def saved_link(log: EventLog) -> SavedLink | None:
    with log.home.database.reading() as connection:
        return zotero.get_link(connection, log.reader_id)


def required_link(log: EventLog) -> SavedLink:
    if saved := saved_link(log):
        return saved
    raise NotFoundError(NOT_CONNECTED)


def api_for(home: Home, saved: SavedLink, *, is_hurried: bool = False) -> ZoteroApi:
    link, settings = saved.link, home.settings
    if is_hurried:
        limits = {name: min(getattr(settings.sources, name), most) for name, most in _HURRY.items()}
        sources = settings.sources.model_copy(update=limits)
        settings = settings.model_copy(update={"sources": sources})
    wait = (link.quiet_until - home.now()).total_seconds() if link.quiet_until else 0
    return ZoteroApi(settings, link.library, saved.key, is_local=link.is_local, quiet_for=wait)


def forget_items(connection: Connection, reader_id: int) -> None:
    """For another database, whose lack of a paper does not mean that the reader has dropped it."""
    zotero.drop_items(connection, reader_id)
    held = holdings.find(connection, reader_id, start=holdings.IN_ZOTERO)
    holdings.remove(connection, reader_id, held)


def outcome_name(log: EventLog, way: Way) -> str:
    return f"zotero {log.reader_id} {way}"


def note_outcome(log: EventLog, way: Way, problem: str) -> None:
    log.home.outcomes.note("source", outcome_name(log, way), problem)
    if not problem:  # What a check found is no longer so.
        log.home.outcomes.put("service", outcome_name(log, way), Outcome())


def last_problems(log: EventLog) -> tuple[str, ...]:
    ways: tuple[Way, ...] = ("reading", "writing")
    found = (log.home.outcomes.get("source", outcome_name(log, way)) for way in ways)
    return tuple(dict.fromkeys(last.problem for last in found if last and last.problem))
