"""A paper's ids and metadata, the same whatever its source, and when two records are one paper."""

import calendar
import datetime as dt
import hashlib
import re
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple
from urllib.parse import unquote

from papertide.core.text import tidy, title_key, words

_ARXIV = (
    r"(?:(?P<new>\d{2}(?:0[1-9]|1[0-2])\.\d{4,5})"
    r"|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]{2,})?/(?P<number>\d{7}))"
    r"(?:v(?P<version>\d{1,3}))?(?!\d)"
)
# Other sites show arXiv's papers under its ids: alphaxiv.org/abs/ID, huggingface.co/papers/ID.
_ARXIV_SITE = r"(?:arxiv|ar5iv|alphaxiv|xxx\.lanl\.gov)[\w.-]{0,60}"
_ARXIV_MARK = (
    rf"(?:{_ARXIV_SITE}/(?:abs|pdf|html|src|e-print|format|ps)/"
    rf"|(?:{_ARXIV_SITE}(?:/[\w-]{{1,20}}){{0,4}}|\.[a-z]{{2,6}}/papers?)/(?=\d{{4}}\.)"
    r"|arxiv\.org:|arxiv\s*[:.]\s*|arxiv\s+)"
)
_BARE_ARXIV = re.compile(_ARXIV, re.IGNORECASE)
_MARKED_ARXIV = re.compile(_ARXIV_MARK + _ARXIV, re.IGNORECASE)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"?#{}]+")
_PREPRINT_PAGE = re.compile(r"^(10\.(?:1101|64898)/[\d.]+\d)v\d+.*")
_TITLE_ID = "pt-"
FORUM_PREFIX = "openreview:"
_FORUM = re.compile(rf"(?:{FORUM_PREFIX}|https?://openreview\.net/\w+\?(?:\S*&)?id=)([\w-]+)\S*")

CITED_ONLY = "citation"
"""The source of a cited work that stands as a paper, though none is stored."""

MOST_UPVOTES = 1_000_000
"""A larger count on a daily list is a fault in the data."""

_WITH_PREPRINTS = ("arxiv", "biorxiv", "medrxiv", "openalex", "europepmc")
# Shorter titles ("Editorial", "Reply to a comment") recur, even with the same author.
_DISTINCTIVE_TITLE = 25


def arxiv_reference(text: str) -> tuple[str, int | None] | None:
    """The id and version in a bare arXiv id, or in text that marks one (URL, `arXiv:`, DOI)."""
    match = _BARE_ARXIV.fullmatch(tidy(text)) or _MARKED_ARXIV.search(text)
    if match is None:
        return None
    versionless = match["new"] or f"{match['archive'].lower()}/{match['number']}"
    return versionless, int(match["version"]) if match["version"] else None


def arxiv_id(text: str) -> str | None:
    reference = arxiv_reference(text)
    return reference[0] if reference else None


def doi(text: str) -> str | None:
    """The first DOI in the text, in lower case."""
    match = _DOI.search(unquote(text))
    if match is None:
        return None
    found = match[0].lower().rstrip(".,;")
    if found.count(")") > found.count("("):
        found = found.rstrip(")")
    return _PREPRINT_PAGE.sub(r"\1", found)


def title_id(title: str) -> str:
    """The id of a paper that has no public one."""
    return _TITLE_ID + hashlib.sha256(title_key(title).encode()).hexdigest()[:12]


def normal_id(typed: str) -> str:
    """What a typed id or link is stored under."""
    return arxiv_id(typed) or doi(typed) or tidy(typed)


def forum_id(text: str) -> str | None:
    """The id in a link to a forum, or in `openreview:ID`."""
    return match[1] if (match := _FORUM.fullmatch(text)) else None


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
    """Such as `arxiv`, `biorxiv`, `europepmc`, `crossref`, `openalex`, `feed` or `library`."""
    version: int | None = None
    doi: str = ""
    """The journal's, once a preprint has come out in one."""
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
class FetchFailure:
    """Why a subscription's papers could not be had."""

    cause: str
    is_lasting: bool = False
    """Trying again in an hour would not help."""


class WorkLinks(NamedTuple):
    """What OpenAlex knows of a paper beside its text. It calls a paper a work."""

    work_id: str
    paper_id: str
    cites: tuple[str, ...]
    """The ids of works."""
    institutions: tuple[str, ...]
    citations: int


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
    """Files, ids and entries that were left out, each with its cause."""
    failures: dict[str, FetchFailure] = field(default_factory=dict)
    """By subscription."""
    links: tuple[WorkLinks, ...] = ()


def aliases(paper: Paper) -> list[str]:
    """The names under which another source may know the paper, the surest first."""
    names = [paper.id]
    if paper.doi and paper.doi != paper.id:
        names.append(paper.doi)
    title = title_key(paper.title)
    if len(title) >= _DISTINCTIVE_TITLE and paper.authors:
        names.append(f"title:{title[:200]}:{_family_name(paper.authors[0])}")
    return names


def family_names(paper: Paper) -> list[str]:
    return list(map(_family_name, paper.authors))


def _family_name(author: str) -> str:
    return "".join(words(author)[-1:])


def is_preprint(paper: Paper) -> bool:
    """Whether it comes from a preprint server, and no journal's version of it is known."""
    return paper.source in _WITH_PREPRINTS and not paper.venue and paper.doi in ("", paper.id)


def may_merge(one: Paper, other: Paper) -> bool:
    """Whether two records that share an alias are one paper. A title never outweighs ids."""
    if one.id == other.id:
        return True
    if arxiv_id(one.id) and arxiv_id(other.id):
        return False  # Whatever journal DOI they share.
    if one.doi and one.doi == other.doi:
        return True
    sources = {one.source, other.source}
    if sources == {"library"}:
        return has_public_id(one) != has_public_id(other)
    # A preprint gets a second DOI when a journal publishes it.
    has_preprint = is_preprint(one) or is_preprint(other) or bool(sources & {"biorxiv", "medrxiv"})
    return has_preprint or not (one.doi and other.doi)


def has_public_id(paper: Paper) -> bool:
    return not paper.id.startswith(_TITLE_ID)


def known_date(paper: Paper) -> str:
    """As much of its date as is known: "2026-03-05", "2026-03", "2026" or nothing.

    A reader's own files give a year, which is stored as its first day, or the month of an arXiv
    id, which is stored as its last.
    """
    if paper.date is None or paper.source not in ("library", "crossref", CITED_ONLY):
        return str(paper.date or "")
    day = str(paper.date)
    if day.endswith("-01-01"):
        return day[:4]
    ends_month = paper.date.day == calendar.monthrange(paper.date.year, paper.date.month)[1]
    is_month_of_id = paper.id.rpartition("/")[2].startswith(f"{paper.date:%y%m}")
    return day[:7] if ends_month and is_month_of_id else day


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
        doi=second.doi if is_preprint(first) and second.venue and second.doi else merged.doi,
        date=merged.date if outranks else stored.date or incoming.date,
        categories=tuple(dict.fromkeys(first.categories + second.categories)),
    )
