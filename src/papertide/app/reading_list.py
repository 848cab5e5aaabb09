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
from papertide.core.text import fold, tidy, words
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
        state = state or ("reading" if id in read else "unread")
        added = entry.at and entry.at.astimezone(home.now().tzinfo).date()
        found.append(ReadingListItem(paper=papers[id], added=added, state=state, note=note))
    wanted = words(query)
    return [item for item in found if not wanted or _holds(item, wanted)]


def mark(home: Home, log: EventLog, paper: str, state: ReadState | None, note: str | None) -> None:
    """To finish a paper is to have read it, which is evidence too."""
    if note and len(note) > _LONGEST_NOTE:
        raise InputError(f"A note has at most {_LONGEST_NOTE:,} characters.")
    if paper not in log.reading_list():
        raise InputError(f"{paper} is not in your reading list. Select or read it first.")
    new: dict[str, str] = {"state": state} if state else {}
    if note is not None:
        new["note"] = "\n".join(map(tidy, note.splitlines())).strip()
    with home.database.writing() as connection:
        readers.change_mark(connection, log.reader_id, paper, home.now(), **new)
    if state == "read" and paper not in _papers_read(log):
        log.record(Reading(paper=paper))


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
