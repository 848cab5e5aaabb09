"""The reading list with read state and notes, and its export as CSV or BibTeX."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from bibtexparser.entrypoint import write_string
from bibtexparser.library import Library
from bibtexparser.model import Block, Entry, Field

from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.errors import InputError
from papertide.core.records.events import Reading
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.records.profile import BEGINNING
from papertide.core.records.report import ReadingListItem, ReadingMark, ReadState
from papertide.core.rows import spreadsheet_safe
from papertide.core.text import fold, tidy, words
from papertide.store import readers

_LONGEST_NOTE = 20_000
_COLUMNS = ("id", "title", "authors", "date", "link", "added", "state", "note")
_MATHEMATICS = re.compile(r"(?<!\\)(\$[^$]+\$)")


def items(home: Home, log: EventLog, query: str = "") -> list[ReadingListItem]:
    """Newest first. Each word of the query must be in a paper's text, authors, id or note."""
    listed, read = log.reading_list(), _papers_read(log)
    papers = home.papers(listed)
    with home.database.reading() as connection:
        marked = readers.reading_marks(connection, log.reader_id)
    found = []
    for id, day in reversed(listed.items()):
        state, note = marked.get(id, ReadingMark())
        state = state or ("reading" if id in read else "unread")
        added = None if day == BEGINNING else day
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
        about = (paper.id, paper.title, "; ".join(paper.authors), paper.date, paper.link)
        cells = (*about, item.added, item.state, item.note)
        writer.writerow(spreadsheet_safe(str(cell or "")) for cell in cells)
    return text.getvalue()


def _papers_read(log: EventLog) -> set[str]:
    return {event.paper for event in log.events() if isinstance(event, Reading) and event.strong}


def _holds(item: ReadingListItem, wanted: list[str]) -> bool:
    text = fold(" ".join((item.paper.id, item.paper.text, *item.paper.authors, item.note)))
    return all(word in text for word in wanted)


def to_bibtex(papers: Iterable[Paper], notes: Mapping[str, str] | None = None) -> str:
    """`notes` are the reader's, by paper. Reference managers import them from `annote`."""
    used: Counter[str] = Counter()
    entries: list[Block] = []
    for paper in papers:
        key = _bibtex_key(paper)
        used[key] += 1
        values = _bibtex_fields(paper) | {"annote": _escaped(tidy((notes or {}).get(paper.id, "")))}
        fields = [Field(name, value) for name, value in values.items() if value]
        kind = "article" if paper.venue else "misc"
        entries.append(Entry(kind, key if used[key] == 1 else f"{key}-{used[key]}", fields))
    return write_string(Library(entries))


def _bibtex_key(paper: Paper) -> str:
    family = words(paper.authors[0])[-1:] if paper.authors else []
    telling = [word for word in words(paper.title) if len(word) > 3][:1]
    year = [str(paper.date.year)] if paper.date else []
    return re.sub(r"[^a-z0-9]", "", "".join(family + year + telling)) or "paper"


def _bibtex_fields(paper: Paper) -> dict[str, str]:
    on_arxiv = {
        "eprint": paper.id,
        "archiveprefix": "arXiv",
        "primaryclass": paper.categories[0] if paper.categories else "",
    }
    # Braces keep a team in one piece, where BibTeX would look for a family name.
    authors = [
        f"{{{name}}}" if re.search(r"(?i),| and |collaboration|consortium|team", name) else name
        for name in map(_escaped, paper.authors)
    ]
    return {
        "title": f"{{{_escaped(paper.title)}}}",
        "author": " and ".join(authors),
        "journal": _escaped(paper.venue),
        "year": str(paper.date.year) if paper.date else "",
        **(on_arxiv if arxiv_id(paper.id) else {}),
        "doi": re.sub(r"[{}\\]", "", paper.doi),
        "url": re.sub(r"[{}\\]", "", paper.link),
    }


def _escaped(text: str) -> str:
    """Mathematics stays as it is. An unpaired brace would swallow the entries that follow."""
    depth = 0
    for brace in re.findall(r"[{}]", text):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            break
    if depth:
        text = re.sub(r"\\?[{}]", "", text)
    pieces = _MATHEMATICS.split(text.rstrip("\\"))
    pieces[::2] = [re.sub(r"(?<!\\)([&%#_$])", r"\\\1", piece) for piece in pieces[::2]]
    return "".join(pieces)
