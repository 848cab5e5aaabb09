"""A reader's log of events, and the profile that follows from it."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress

from papertide.app.home import Home
from papertide.core.errors import NotFoundError, StoreError
from papertide.core.records.digest import Verdict
from papertide.core.records.events import (
    Event,
    Feedback,
    LibraryChange,
    Logged,
    Reading,
    Start,
    Undo,
    papers_in,
    standing,
)
from papertide.core.records.profile import BEGINNING, Profile, without_lapsed
from papertide.store import holdings, readers


class EventLog:
    """All that one reader did. It only grows: to undo an event is to log another."""

    def __init__(self, home: Home, reader_id: int) -> None:
        self.home = home
        self.reader_id = reader_id
        self.recorded = 0
        """The id of the feedback that this object recorded last, for taking that back."""

    def record(self, event: Event) -> None:
        """Once this returns, the event is safe, whatever happens to the process.

        The same event twice in a row, as from a double click, is logged once.
        """
        with self.home.database.writing() as connection:
            today = readers.current_day(connection, self.reader_id)
            last = readers.log(connection, self.reader_id, after=_eve_of(today))[-1:]
            if [entry.event for entry in last] != [event]:
                readers.append(connection, self.reader_id, event, self.home.now())
            if isinstance(event, Feedback):
                self.recorded = readers.last_event(connection, self.reader_id)

    def undo(self, choose: Callable[[list[Logged]], Logged]) -> Event:
        """Take back the entry that is chosen from those that stand, and return its event."""
        with self.home.database.writing() as connection:
            entry = choose(standing(readers.log(connection, self.reader_id)))
            readers.append(connection, self.reader_id, Undo(event=entry.id), self.home.now())
            readers.drop_snapshots(connection, self.reader_id, since=entry.day)
            brought = holdings.find(connection, self.reader_id, start=entry.id)
            holdings.remove(connection, self.reader_id, brought)
        return entry.event

    def today(self) -> dt.date:
        """The day under which events are logged: that of the newest digest."""
        with self.home.database.reading() as connection:
            return readers.current_day(connection, self.reader_id)

    def entries(self, since: dt.date = BEGINNING) -> list[Logged]:
        """Everything from that day on that was not taken back, oldest first."""
        with self.home.database.reading() as connection:
            return standing(readers.log(connection, self.reader_id, after=_eve_of(since)))

    def events(self) -> list[Event]:
        return [entry.event for entry in self.entries()]

    def profile(self, through: dt.date = dt.date.max) -> Profile:
        """The newest snapshot, brought up to date with the events that came after it."""
        with self.home.database.reading() as connection:
            day, profile = readers.snapshot(connection, self.reader_id, through)
            entries = standing(readers.log(connection, self.reader_id, after=day))
            last_event = readers.last_event(connection, self.reader_id)
            today = min(through, readers.current_day(connection, self.reader_id))
        entries = [entry for entry in entries if entry.day <= through]
        if not entries:
            return without_lapsed(profile, today)
        from papertide.recommend.learning.update import replay_log

        ids = profile.paper_ids() | papers_in(entry.event for entry in entries)
        days = list(replay_log(profile, entries, self.home.papers(ids), self.home.embeddings))
        # Only a short cut: failing here would disown feedback that is already safe.
        with suppress(StoreError), self.home.database.writing() as connection:
            if readers.last_event(connection, self.reader_id) == last_event:
                for day, profile in days[-readers.KEPT_SNAPSHOTS :]:
                    readers.save_snapshot(connection, self.reader_id, day, profile)
        return without_lapsed(days[-1][1], today)

    def edited_profile(self) -> Profile:
        """With every edit, but without what is still to be learned, so it needs no model."""
        with self.home.database.reading() as connection:
            day, profile = readers.snapshot(connection, self.reader_id, dt.date.max)
            entries = standing(readers.log(connection, self.reader_id, after=day))
        for entry in entries:
            if isinstance(entry.event, Start):
                profile = entry.event.profile
            elif isinstance(entry.event, Feedback) and entry.event.edits:
                from papertide.recommend.learning.update import with_edits

                profile = with_edits(profile, entry.day, entry.event.edits)
        return profile

    def first_profile(self) -> Profile:
        """The profile as the latest cold start or import left it."""
        return next(event for event in reversed(self.events()) if isinstance(event, Start)).profile

    def verdicts(self, since: dt.date) -> dict[str, Verdict]:
        """The last word on each paper since that day's digest. To read a paper is to select it."""
        verdicts: dict[str, Verdict | None] = {}
        for event in (entry.event for entry in self.entries(since)):
            if isinstance(event, Reading) and event.strong:
                verdicts[event.paper] = "selected"
            elif isinstance(event, Feedback):
                verdicts |= dict.fromkeys(event.selected, "selected")
                verdicts |= dict.fromkeys(event.rejected, "rejected")
                verdicts |= dict.fromkeys(event.cleared)
            elif isinstance(event, LibraryChange):
                verdicts |= {id: None for id in event.withdrawn if verdicts.get(id) == "selected"}
        return {paper: verdict for paper, verdict in verdicts.items() if verdict}

    def answered_days(self) -> set[dt.date | None]:
        """The dates of the digests whose papers the reader has judged."""
        return {answer.digest for answer in self._answers() if papers_in([answer])}

    def latest_selections(self) -> list[str]:
        """The papers selected from the digest that was last picked from, and not rejected since."""
        picking = [answer for answer in self._answers() if answer.selected]
        latest = (answer for answer in picking if answer.digest == picking[-1].digest)
        kept = self.reading_list()
        return list(dict.fromkeys(id for answer in latest for id in answer.selected if id in kept))

    def reading_list(self) -> dict[str, Logged]:
        """Papers selected or read and not rejected since, oldest first, each with its event."""
        listed: dict[str, Logged] = {}
        for entry in self.entries():
            if isinstance(entry.event, Reading) and entry.event.strong:
                listed.setdefault(entry.event.paper, entry)
            elif isinstance(entry.event, Feedback):
                for paper in entry.event.selected:
                    listed.setdefault(paper, entry)
                for paper in (*entry.event.rejected, *entry.event.cleared):
                    listed.pop(paper, None)
            elif isinstance(entry.event, LibraryChange):
                for paper in entry.event.withdrawn:
                    listed.pop(paper, None)
        return listed

    def _answers(self) -> list[Feedback]:
        return [event for event in self.events() if isinstance(event, Feedback)]


def event_logs(home: Home) -> dict[str, EventLog]:
    """Every reader's log, by their name as `Reader.name` has it."""
    with home.database.reading() as connection:
        ids = readers.names(connection)
    return {name: EventLog(home.seen_by(name), id) for name, id in ids.items()}


def event_log_of(home: Home, name: str) -> EventLog:
    if log := event_logs(home).get(name):
        return log
    raise NotFoundError(f"There is no reader {name!r}.")


def _eve_of(day: dt.date) -> dt.date | None:
    return None if day == BEGINNING else day - dt.timedelta(days=1)
