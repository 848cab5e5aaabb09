"""A paper's metadata, the same whatever its source."""

import datetime as dt
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Paper:
    """Text is tidy Unicode, with mathematics left in `$...$`. What is unknown is empty."""

    id: str
    title: str
    abstract: str = ""
    authors: tuple[str, ...] = ()
    """Each as "Given Family"."""
    categories: tuple[str, ...] = ()
    """Primary first: `cs.CL`, `biorxiv:neuroscience`."""
    date: dt.date | None = None
    """The day it was first announced."""
    source: str = ""
    """`arxiv`, `biorxiv`, `medrxiv`, `feed` or `library`."""
    version: int | None = None
    doi: str = ""
    url: str = ""
    pdf_url: str = ""
    comment: str = ""
    venue: str = ""
    institutions: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.title}. {self.abstract}" if self.abstract else self.title


@dataclass(frozen=True, slots=True)
class Batch:
    """What a source or a listing file yields at a time. It is stored in one transaction."""

    new: tuple[Paper, ...] = ()
    """Newly announced papers: the candidates for a digest."""
    revised: tuple[Paper, ...] = ()
    """Later versions of older papers. They update a stored record and are never candidates."""
    cursors: dict[str, dt.date] = field(default_factory=dict)
    """Subscriptions that are complete through these days once this batch is stored."""
    notices: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    """Services that failed and entries that were left out, each with its cause."""
