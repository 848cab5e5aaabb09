"""The works that a reader's library cites and they have not read."""

from dataclasses import dataclass
from urllib.parse import urlencode

from papertide.core.records.paper import Paper

_SEARCH = "https://scholar.google.com/scholar"


@dataclass(frozen=True, slots=True)
class UnreadWork:
    paper: Paper
    """If it is not stored, what its references say, with the `source` "citation"."""
    cited_by: tuple[Paper, ...]
    """The papers of the library that cite it."""
    is_saved: bool
    """Whether it waits in the reading list."""


@dataclass(frozen=True, slots=True)
class UnreadWorks:
    works: tuple[UnreadWork, ...]
    """The most cited first."""
    has_more: bool
    papers: int
    """The size of the library."""
    with_references: int
    """Its papers whose references are known. Only they are counted."""
    can_fetch: bool
    """Whether fetching may bring more."""
    note: str
    """What the list rests on, or why it is empty."""


def search_link(paper: Paper) -> str:
    """Where to look for a work whose page is not known."""
    return f"{_SEARCH}?{urlencode({'q': paper.title})}"
