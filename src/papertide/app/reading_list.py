"""The reading list with read state and notes, and its export as CSV."""

import csv
import io
from collections.abc import Iterable

from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.errors import InputError
from papertide.core.records.events import Reading
from papertide.core.records.paper import known_date
from papertide.core.records.report import ReadingListItem, ReadingMark, ReadState
from papertide.core.rows import spreadsheet_safe
from papertide.core.text import fold, stable_hash, tidy, words
from papertide.store import readers

_LONGEST_NOTE = 20_000
_COLUMNS = ("id", "title", "authors", "date", "link", "added", "state", "note")


def items(home: Home, log: EventLog, query: str = "") -> list[ReadingListItem]:
    """Newest first. Each word of the query must be in a paper's text, authors, id or note."""
    listed, read = log.reading_list(), _papers_read(log)
    papers = home.papers(listed)
    with home.database.reading() as connection:
        marked = readers.reading_marks(connection, log.reader_id)
    found = []
    for id, entry in reversed(listed.items()):
        state, note = marked.get(id, ReadingMark())
        if not state or (state == "read" and id not in read):  # Its reading was taken back.
            state = "reading" if id in read else "unread"
        added = entry.at and entry.at.astimezone(home.now().tzinfo).date()
        found.append(ReadingListItem(paper=papers[id], added=added, state=state, note=note))
    wanted = words(query)
    return [item for item in found if not wanted or _holds(item, wanted)]


def mark(
    log: EventLog, paper: str, state: ReadState | None, note: str | None, version: str = ""
) -> list[str]:
    """Set a paper's state or its note, and say what changed. To finish a paper is evidence too.

    `version` is that of the note which the reader began with. If the note has changed since, it
    is added to and not replaced.
    """
    if paper not in log.reading_list():
        raise InputError(f"{paper} is not in your reading list. Select or read it first.")
    new: dict[str, str] = {"state": state} if state else {}
    said = [f"Marked as {state}"] if state else []
    with log.home.database.writing() as connection:
        old = readers.reading_marks(connection, log.reader_id).get(paper, ReadingMark()).note
        if note is not None:
            typed = "\n".join(map(tidy, note.splitlines())).strip()
            new["note"], change = _revised(old, typed, version)
            said += [change] if change else []
        if len(new.get("note", "")) > _LONGEST_NOTE:
            raise InputError(f"A note has at most {_LONGEST_NOTE:,} characters.")
        readers.change_mark(connection, log.reader_id, paper, log.home.now(), **new)
    if state == "read" and paper not in _papers_read(log):
        log.record(Reading(paper=paper))
    return said or ["Your note is unchanged"]


def note_version(note: str) -> str:
    return f"{stable_hash(note):x}"


def _revised(old: str, typed: str, version: str) -> tuple[str, str]:
    """The note, and its change in words."""
    if typed == old or note_version(typed) == version:
        return old, ""
    if not old or version in ("", note_version(old)):
        return typed, "Saved your note" if typed else "Removed your note"
    known = set(old.splitlines()) - {""}
    added = "\n".join(line for line in typed.splitlines() if line not in known)
    merged = f"{old}\n\n{added.strip()}".strip()
    return merged, "This note was changed elsewhere meanwhile, so both versions are kept in it"


def to_csv(rows: Iterable[ReadingListItem]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for item in rows:
        paper = item.paper
        about = (paper.id, paper.title, "; ".join(paper.authors), known_date(paper), paper.link)
        cells = (*about, item.added, item.state, item.note)
        writer.writerow(spreadsheet_safe(str(cell or "")) for cell in cells)
    return text.getvalue()


def _papers_read(log: EventLog) -> set[str]:
    return {event.paper for event in log.events() if isinstance(event, Reading) and event.strong}


def _holds(item: ReadingListItem, wanted: list[str]) -> bool:
    text = fold(" ".join((item.paper.id, item.paper.text, *item.paper.authors, item.note)))
    return all(word in text for word in wanted)
