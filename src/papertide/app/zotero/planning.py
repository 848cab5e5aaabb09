"""What is still to be written to Zotero for the papers of the reading list."""

from dataclasses import dataclass

from papertide.app.event_log import EventLog
from papertide.core.errors import InputError
from papertide.core.records.paper import Paper
from papertide.core.records.zotero import ZoteroCollection, ZoteroItem, ZoteroLink, ZoteroWrite
from papertide.core.text import tidy
from papertide.sources.zotero.items import key_for
from papertide.store import privacy, readers, zotero
from papertide.store.holdings import telling_title
from papertide.store.zotero import BegunWrite

_MOST_NAMED = 12


@dataclass(frozen=True, slots=True)
class PlannedWrite:
    paper: Paper
    item: ZoteroItem | None
    """None if it is to be made."""
    files: bool
    notes: bool
    is_settled: bool = False
    """Whether the reader has put it into the collection, which is yet to be noted."""

    @property
    def key(self) -> str:
        return self.item.key if self.item else key_for("item", self.paper.id)

    @property
    def note_key(self) -> str:
        return key_for("note", self.paper.id)

    @property
    def is_needed(self) -> bool:
        return self.item is None or self.files or self.notes

    @property
    def told(self) -> ZoteroWrite:
        return ZoteroWrite(self.paper, self.item is None, self.files, self.notes)


def plan(log: EventLog, link: ZoteroLink) -> list[PlannedWrite]:
    """Oldest first. A manuscript is never sent, nor a paper that is in Zotero's trash."""
    home, reader_id = log.home, log.reader_id
    selected = home.papers_in_order(log.reading_list())
    with home.database.reading() as connection:
        items, begun = zotero.items(connection, reader_id), zotero.writes(connection, reader_id)
        private, reported = privacy.private_ids(connection), readers.reported(connection, reader_id)
    # Of several items for one paper, one that is not in the trash comes last, and so counts.
    ordered = sorted(items.values(), key=lambda item: not item.is_trashed)
    named = {name: item for item in ordered for name in (item.title, item.paper_id) if name}
    planned, taken = [], set()
    for paper in (paper for paper in selected if paper.id not in private):
        title, write = telling_title(paper.title), begun.get(paper.id)
        own = items.get(write.key if write else key_for("item", paper.id))
        found = [item for item in (own, named.get(paper.id), named.get(title)) if item]
        item = min(found, key=lambda item: item.is_trashed, default=None)
        # A preprint and its journal version are one item, so the second waits for the first.
        if (item and item.is_trashed) or (name := item.key if item else title or paper.id) in taken:
            continue
        is_open = item is not None and not _was_filed(item, write, items)
        is_there = item is not None and link.target_key in item.collections.split()
        notes = paper.id in reported and key_for("note", paper.id) not in items
        step = PlannedWrite(paper, item, is_open and not is_there, notes, is_open and is_there)
        if step.is_needed or step.is_settled:
            planned.append(step)
            taken.add(name)
    return planned


def collection_named(link: ZoteroLink, typed: str) -> ZoteroCollection | None:
    """By its path or its key, or by its name if no other has that."""
    name = tidy(typed).casefold()
    found = (
        [one for one in link.collections if one.key == typed]
        or [one for one in link.collections if one.path.casefold() == name][:1]
        or [one for one in link.collections if one.name.casefold() == name]
    )
    if found[1:]:
        paths = listed([one.path for one in found])
        raise InputError(f"Several collections are called “{tidy(typed)}”: {paths}.")
    return found[0] if found else None


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return ", ".join(f"“{name}”" for name in names[:_MOST_NAMED]) + more or "none"


def _was_filed(item: ZoteroItem, write: BegunWrite | None, items: dict[str, ZoteroItem]) -> bool:
    """If in doubt it was: the reader may since have taken it out of the collection."""
    if write is None:
        return False
    return item.version != write.version if item.key == write.key else write.key in items
