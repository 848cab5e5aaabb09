"""A reader's link to Zotero, what is known of its items, and what is told of a sync."""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from papertide.core.records.base import Record, Text
from papertide.core.records.paper import Paper
from papertide.core.text import counted


class ZoteroCollection(Record):
    key: str
    path: Text
    """Its name after those of the collections that it is in: "Thesis/Methods"."""
    name: Text
    parent: str = ""


class ZoteroLink(Record):
    """All but the key."""

    library: str
    """As its address begins: `users/123` or `groups/456`."""
    name: Text
    is_local: bool = False
    server_id: str = ""
    """Which database a local Zotero has. Before version 10 it does not say."""
    version: int | None = None
    """Every change up to this one has been read."""
    is_whole: bool = False
    """Whether the items from before that have all been read too."""
    has_taught: bool = False
    collections: tuple[ZoteroCollection, ...] = ()
    interests: tuple[str, ...] = ()
    """The keys of the collections that the reader has chosen."""
    directions: dict[str, str] = Field(default_factory=dict)
    """The key of the direction that each of them has become."""
    target: Text = ""
    """The collection that selected papers go to, by the name it was given. Empty writes nothing."""
    target_key: str = ""
    """Empty until that collection has been seen."""
    target_token: str = ""
    """Tells a collection that is still to be made from an earlier one of that name."""
    synced_at: dt.datetime | None = None
    quiet_until: dt.datetime | None = None
    """Zotero has asked to be left alone until then."""

    @property
    def is_read_only(self) -> bool:
        """Zotero 7 to 9 also keep no count of their changes."""
        return self.is_local and not self.server_id

    @property
    def words(self) -> str:
        return f"{self.name}, {'in Zotero on this machine' if self.is_local else 'at zotero.org'}"

    def collection(self, key: str) -> ZoteroCollection | None:
        return next((known for known in self.collections if known.key == key), None)


class ZoteroItem(NamedTuple):
    """An item of any kind. One that was deleted for good stays, as if it were in the trash."""

    key: str
    version: int = 0
    stamp: str = ""
    """Differs whenever the item does."""
    paper_id: str | None = None
    title: str = ""
    """As `telling_title` gives it."""
    pdf_of: str = ""
    """The key of the item that it is attached to, if it is a PDF."""
    added: dt.date | None = None
    collections: str = ""
    """Their keys, with spaces between."""
    is_trashed: bool = True
    is_new: bool = False
    """Whether it came after the library was first read."""


@dataclass(frozen=True, slots=True)
class ZoteroStatus:
    library: str
    """Its name, and where it is."""
    synced_at: dt.datetime | None
    papers: int
    pdfs: int
    is_whole: bool
    """Whether the whole library has been read."""
    waiting: int
    """The papers that are still to be learned from."""
    collections: tuple[str, ...]
    interests: tuple[str, ...]
    send_to: str
    """Empty if nothing is written to Zotero."""
    unsent: int
    problems: tuple[str, ...]
    """Why the last reading or writing failed."""

    @property
    def papers_in_words(self) -> str:
        said = f"{counted(self.papers, 'paper')} and {counted(self.pdfs, 'PDF')}"
        if not self.is_whole:
            return f"{said} so far. The next sync or daily run reads the rest."
        if self.waiting:
            return f"{said}. The next sync or daily run learns from {self.waiting:,} more of them."
        return f"{said}."


@dataclass(frozen=True, slots=True)
class ZoteroWrite:
    """What is done in Zotero for one selected paper."""

    paper: Paper
    creates: bool
    files: bool
    """Whether its item, which is there already, is put into the collection."""
    notes: bool

    @property
    def words(self) -> str:
        if self.creates or self.files:
            done = "new item" if self.creates else "your item, put into the collection"
            return f"{done}, with its report" if self.notes else done
        return "its report, as a note on your item"


@dataclass(frozen=True, slots=True)
class ZoteroSync:
    added: int = 0
    """The papers that are new in Zotero."""
    withdrawn: int = 0
    writes: tuple[ZoteroWrite, ...] = ()
    """In a dry run, those that would be made."""
    problems: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        counts = {
            "new in Zotero": self.added,
            "withdrawn": self.withdrawn,
            "sent": len(self.writes),
        }
        said = [f"{counted(count, 'paper')} {what}" for what, count in counts.items() if count]
        return ", ".join(said) or ("Nothing was sent" if self.problems else "Nothing has changed")
