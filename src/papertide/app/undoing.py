"""Taking back one thing that a reader did, and saying truly what that changed."""

import datetime as dt
from dataclasses import dataclass

from papertide.app.event_log import EventLog
from papertide.core.errors import NotFoundError
from papertide.core.records.events import (
    Event,
    Feedback,
    LibraryChange,
    Logged,
    Reading,
    Start,
    Survey,
)
from papertide.core.records.profile import BEGINNING
from papertide.core.text import counted

_NOTHING = "There is nothing to undo."


@dataclass(frozen=True, slots=True)
class Step:
    """What a page's Undo stands for."""

    event: int = 0
    words: str = ""


def undo_last(log: EventLog) -> str:
    """Take back the last event of any kind, except the one that made the reader."""
    return _told(log, log.undo(lambda entries: _last(_own(entries[1:]))))


def undo_last_answer(log: EventLog) -> str:
    """Openings are passed over, and what the reader started with stays."""
    today = log.today()
    return _told(log, log.undo(lambda entries: _last(_answers(entries, today))))


def undo_event(log: EventLog, id: int) -> str:
    """Take back this very event, whatever came after it."""

    def named(entries: list[Logged]) -> Logged:
        for entry in _own(entries[1:]):
            if entry.id == id:
                return entry
        raise NotFoundError("That was taken back already." if id else _NOTHING)

    return _told(log, log.undo(named))


def last_step(log: EventLog) -> Step:
    """The last answer since the newest digest was made. Older ones are out of the reader's mind."""
    today = log.today()
    answers = _answers(log.entries(since=today), today)
    return Step(answers[-1].id, _in_words(answers[-1].event)) if answers else Step()


def _last(entries: list[Logged]) -> Logged:
    if not entries:
        raise NotFoundError(_NOTHING)
    return entries[-1]


def _own(entries: list[Logged]) -> list[Logged]:
    return [entry for entry in entries if not isinstance(entry.event, LibraryChange)]


def _answers(entries: list[Logged], today: dt.date) -> list[Logged]:
    answers: list[Logged] = []
    for entry in _own(entries):
        event = entry.event
        if entry.day == BEGINNING and (isinstance(event, Start) or today != BEGINNING):
            answers.clear()
        elif not isinstance(event, Reading) or event.strong:
            answers.append(entry)
    return answers


def _told(log: EventLog, event: Event) -> str:
    said = _in_words(event)
    if isinstance(event, Feedback) and (kept := log.reading_list().keys() & event.selected):
        staying = counted(len(kept), "paper stays", "papers stay")
        return f"{said}; {staying} selected, by another answer"
    return said


def _in_words(event: Event) -> str:
    if isinstance(event, Feedback):
        return f"“{event.text}”" if event.text else "; ".join(event.changes)
    if isinstance(event, Reading):
        return f"{'reading' if event.strong else 'opening'} {event.paper}"
    if isinstance(event, Survey):
        return "your ratings"
    return "the description, papers or profile that you gave last"
