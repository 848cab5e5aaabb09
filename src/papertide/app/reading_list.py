"""The reading list with read state and notes."""

import csv
import io
from collections.abc import Iterable

from papertide.app.event_log import EventLog
from papertide.core.errors import InputError
from papertide.core.records.events import Reading
from papertide.core.records.profile import BEGINNING
from papertide.core.records.reading_list import ReadingListItem, ReadingMark, ReadState
from papertide.core.text import fold, tidy, words
from papertide.store import reading_list

LONGEST_NOTE = 20_000
_COLUMNS = ("id", "title", "authors", "date", "link", "added", "state", "note")


def shelved(journal: EventLog, query: str = "") -> list[ReadingListItem]:
    """Newest first. Each word of the query must be in a paper's text, authors, id or note."""
    listed, read = journal.reading_list(), _read(journal)
    papers = journal.home.papers(listed)
    with journal.home.database.reading() as connection:
        marked = reading_list.of_reader(connection, journal.reader)
    items = []
    for id, day in reversed(listed.items()):
        state, note = marked.get(id, ReadingMark())
        state = state or ("reading" if id in read else "unread")
        added = None if day == BEGINNING else day
        items.append(ReadingListItem(paper=papers[id], added=added, state=state, note=note))
    wanted = words(query)
    return [item for item in items if not wanted or _holds(item, wanted)]


def mark(journal: EventLog, paper: str, state: ReadState | None, note: str | None) -> None:
    """To finish a paper is to have read it, which is evidence too."""
    if note and len(note) > LONGEST_NOTE:
        raise InputError(f"A note has at most {LONGEST_NOTE:,} characters.")
    if paper not in journal.reading_list():
        raise InputError(f"{paper} is not in your reading list. Select or read it first.")
    new: dict[str, str] = {"state": state} if state else {}
    if note is not None:
        new["note"] = "\n".join(map(tidy, note.splitlines())).strip()
    with journal.home.database.writing() as connection:
        reading_list.change(connection, journal.reader, paper, journal.home.now(), **new)
    if state == "read" and paper not in _read(journal):
        journal.record(Reading(paper=paper))


def to_csv(items: Iterable[ReadingListItem]) -> str:
    from papertide.graph.exchange.writers import spreadsheet_safe

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for item in items:
        paper = item.paper
        about = (paper.id, paper.title, "; ".join(paper.authors), paper.date, paper.link)
        cells = (*about, item.added, item.state, item.note)
        writer.writerow(spreadsheet_safe(str(cell or "")) for cell in cells)
    return text.getvalue()


def _read(journal: EventLog) -> set[str]:
    events = (entry.event for entry in journal.entries())
    return {each.paper for each in events if isinstance(each, Reading) and each.strong}


def _holds(item: ReadingListItem, wanted: list[str]) -> bool:
    text = fold(" ".join((item.paper.id, item.paper.text, *item.paper.authors, item.note)))
    return all(word in text for word in wanted)
