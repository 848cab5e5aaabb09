"""What a source of papers provides. `biorxiv` is a short example.

A new one is a module with a `Source`, its entry in `registry.SOURCES`, and its address in
`config.SourceSettings`. Readers can follow a source by an address, as they do a feed. To be
followed by subject, it also needs a line for each, as `name:subject`, in `core/categories.txt`.
"""

import datetime as dt
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from papertide.core.errors import ServiceError
from papertide.core.http.client import Http
from papertide.core.progress import Progress
from papertide.core.records.paper import Batch, Paper

Cursors = Mapping[str, dt.date | None]
"""For each subscription, the day through which it is complete. None on first use."""

Found = dict[str, Paper | str]
"""For each id that was looked up, its paper, or a sentence on why there is none."""


@dataclass(frozen=True, slots=True)
class Present:
    """What is known when a fetch begins."""

    now: dt.datetime
    """By this machine's clock, which may be wrong: no cursor may rest on it alone."""
    days_listed: Callable[[Sequence[str]], Mapping[str, dt.date]] = lambda _: {}
    """For those of these ids that were ever among a day's new papers, that day."""
    failing: Container[str] = ()
    """Subscriptions to ask for even if nothing can be new, to learn whether they work again."""


class Dating(Enum):
    """What the date of a source's new paper means."""

    POSTING = auto()
    """The day on which the paper came out."""
    ISSUE = auto()
    """A journal's date, which may lie months before the paper is first listed."""


@dataclass(frozen=True, slots=True)
class SavedReply:
    """A file that may be a service's reply."""

    name: str
    data: bytes
    text: str
    day: dt.date | None
    """The day in the file's name, for papers that have none of their own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class IdLookup:
    id_name: str
    """What its ids are called in a message, such as "arXiv id"."""
    accepts: Callable[[str], bool]
    find: Callable[[Http, list[str], Progress], Found]


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    names: tuple[str, ...]
    """The values of `Paper.source` that it gives."""
    accepts: Callable[[str], bool]
    """Whether a subscription, which is a category or an address, is one of its own."""
    fetch: Callable[[Http, Cursors, Present], Iterator[Batch]]
    """The new papers. A failing service goes into `Batch.failures`, and never raises."""
    read_saved: Callable[[SavedReply], Batch | None] = lambda _: None
    """The papers in a saved reply, or None if the reply is not its own."""
    dating: Dating = Dating.POSTING
    lookup: IdLookup | None = None
    has_trusted_pdf_links: bool = False
    """An untrusted link is followed only to a public host, never into the reader's network."""


def lookup_failure(paper_id: str, error: ServiceError) -> str:
    return f"{paper_id} could not be looked up. {error}"
