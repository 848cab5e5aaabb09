"""A paper's metadata, the same whatever its source."""

import datetime as dt
from dataclasses import dataclass, field

from papertide.core.records.ids import arxiv_id, doi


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

    @property
    def link(self) -> str:
        """Its page: an http or https address, or empty."""
        if self.url.startswith(("https://", "http://")):
            return self.url
        if arxiv_id(self.id) == self.id:
            return f"https://arxiv.org/abs/{self.id}"
        return f"https://doi.org/{found}" if (found := self.doi or doi(self.id)) else ""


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
