"""A paper's metadata, the same whatever its source, and how two records of one paper merge."""

import datetime as dt
from dataclasses import dataclass, field, fields, replace

from papertide.core.records.ids import arxiv_id, doi
from papertide.core.text import title_key, words

# Shorter titles ("Editorial", "Reply to a comment") recur, even with the same author.
_DISTINCTIVE_TITLE = 25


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


def aliases(paper: Paper) -> list[str]:
    """The names under which another source may know the paper, the surest first."""
    names = [paper.id]
    if paper.doi and paper.doi != paper.id:
        names.append(paper.doi)
    title = title_key(paper.title)
    if len(title) >= _DISTINCTIVE_TITLE and paper.authors:
        family = "".join(words(paper.authors[0])[-1:])
        names.append(f"title:{title[:200]}:{family}")
    return names


def may_merge(stored_id: str, incoming_id: str) -> bool:
    """Two arXiv ids are two papers, whatever title or journal DOI they share."""
    return stored_id == incoming_id or not (arxiv_id(stored_id) and arxiv_id(incoming_id))


def merge(stored: Paper, incoming: Paper) -> Paper:
    """A later version wins, as does any source over a reader's own export; the rest fills gaps."""
    is_later = incoming.id == stored.id and (incoming.version or 0) > (stored.version or 0)
    outranks = stored.source == "library" and incoming.source != "library"
    first, second = (incoming, stored) if is_later or outranks else (stored, incoming)
    filled = {
        field.name: getattr(second, field.name)
        for field in fields(Paper)
        if not getattr(first, field.name)
    }
    merged = replace(first, **filled)
    return replace(
        merged,
        id=stored.id,
        date=merged.date if outranks else stored.date or incoming.date,
        categories=tuple(dict.fromkeys(first.categories + second.categories)),
    )
