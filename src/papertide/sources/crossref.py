"""Crossref: journals by name or ISSN, their new articles, and the paper that has a DOI."""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import AliasPath, Field

from papertide.core.errors import InputError, ServiceError
from papertide.core.formats import json_list, json_text, read_entries
from papertide.core.http.client import Http
from papertide.core.http.service import JSON, Service, StatusError
from papertide.core.records.base import Text
from papertide.core.records.paper import Batch, Paper, arxiv_id, doi
from papertide.core.records.subscription import Subscription, service_of
from papertide.core.text import tidy, title_key
from papertide.sources.catalogues import Catalogue, cut_short, one_by_one
from papertide.sources.json_models import JsonModel
from papertide.sources.markup import abstract_lines, plain_text
from papertide.sources.metadata import abstract_of
from papertide.sources.source import Dating, IdLookup, Source

_Result = TypeVar("_Result")
_NAME = "Crossref"
_PAGE_SIZE, _MOST_ROWS = 1000, 10_000
_JOURNALS_ASKED = 200
"""The journal of exactly the name that was typed is often far down the list."""
_FIELDS = "DOI,title,subtitle,author,abstract,container-title,created,issued,relation,update-to"


class CrossrefJournal(JsonModel):
    title: Text
    publisher: Text = ""
    issns: tuple[Text, ...] = Field(alias="ISSN", min_length=1)
    recent: int | None = Field(default=None, validation_alias=AliasPath("counts", "current-dois"))
    """Its articles of this year and the last two."""


class _Reply(JsonModel):
    message: dict[str, Any]


class _List(JsonModel):
    items: list[Any]
    total: int = Field(alias="total-results")
    next_cursor: str = Field(default="", alias="next-cursor")


def look_up(http: Http, doi: str) -> Paper | None:
    """None if Crossref does not know the DOI. Any other failure is a `ServiceError`."""
    return _one(http, lambda work: _paper(doi, work), f"works/{quote(doi)}")


def journal(http: Http, issn: str) -> CrossrefJournal | None:
    return _one(http, CrossrefJournal.of, f"journals/{issn}")


def find_journals(http: Http, name: str) -> tuple[CrossrefJournal, ...]:
    found = _list(http, "journals", {"query": name, "rows": str(_JOURNALS_ASKED)})
    return read_entries(found.items, CrossrefJournal.of, "journal")[0]


def _pages(http: Http, followed: Subscription, since: dt.date, until: dt.date) -> Iterator[Batch]:
    window = f"from-created-date:{since},until-created-date:{until},type:journal-article"
    query = {"filter": window, "select": _FIELDS, "rows": str(_PAGE_SIZE)}
    cursor, received, previous = "*", 0, None
    while received < _MOST_ROWS:
        try:
            page = _list(http, f"journals/{followed.code}/works", query | {"cursor": cursor})
        except StatusError as error:
            cause = f"The journal with the ISSN {followed.code} could not be had. {error}"
            raise StatusError(cause, error.status, error.explanation) from None
        if page == previous:
            raise ServiceError(f"{_NAME} sent a list that does not end.")
        papers, problems = read_entries(page.items, _new_paper, f"{_NAME}, entry")
        yield Batch(new=tuple(filter(None, papers)), problems=problems)
        cursor, received, previous = page.next_cursor, received + len(page.items), page
        if not (page.items and cursor) or received >= page.total:
            return
    yield cut_short(followed, received, page.total)


SOURCE = Source(
    names=("crossref",),
    accepts=lambda key: service_of(key) == _NAME,
    fetch=Catalogue(pages=_pages, first_days=30, overlap_days=2).fetch,
    dating=Dating.ISSUE,
    lookup=IdLookup(
        id_name="other DOI", accepts=lambda id: doi(id) == id, find=one_by_one(_NAME, look_up)
    ),
)


def _one(http: Http, read: Callable[[dict[str, Any]], _Result], path: str) -> _Result | None:
    service = Service(_NAME, http.settings.sources.crossref_url, JSON)
    try:
        return http.read(service, lambda body: read(_Reply.parse(body).message), path)
    except StatusError as error:
        if error.status == 404:
            return None
        raise


def _list(http: Http, path: str, query: dict[str, str]) -> _List:
    settings = http.settings.sources
    service = Service(_NAME, settings.crossref_url, JSON, _NAME, settings.crossref_pause)
    return http.read(service, lambda body: _List.of(_Reply.parse(body).message), path, query)


def _new_paper(work: dict[str, Any]) -> Paper | None:
    """None for a correction, for a cover or a list of contents, and for a back number."""
    if _is_notice(work) or not (work.get("author") or work.get("abstract")):
        return None
    if not (own := doi(json_text(work.get("DOI")))):
        raise InputError("it has no DOI")
    paper, created = _paper(own, work), _day(work.get("created"))
    if paper.date and created and paper.date.year < created.year - 1:
        return None
    return replace(paper, id=_preprint(work) or own, date=created)


def _is_notice(work: dict[str, Any]) -> bool:
    """A revised review also updates an earlier work, but is a paper in its own right."""
    updates = (one for one in json_list(work.get("update-to")) if isinstance(one, dict))
    return any(one.get("type") not in ("new_version", "new_edition") for one in updates)


def _preprint(work: dict[str, Any]) -> str | None:
    related = work.get("relation")
    for link in json_list(related.get("has-preprint") if isinstance(related, dict) else None):
        name = json_text(link.get("id")) if isinstance(link, dict) else ""
        if found := arxiv_id(name) or doi(name):
            return found
    return None


def _paper(doi: str, work: dict[str, Any]) -> Paper:
    if not (title := _first(work, "title")):
        raise InputError("it has no title")
    subtitle = _first(work, "subtitle")
    people = [person for person in json_list(work.get("author")) if isinstance(person, dict)]
    places = (place for person in people for place in json_list(person.get("affiliation")))
    names = (json_text(place.get("name")) for place in places if isinstance(place, dict))
    return Paper(
        id=doi,
        title=title if title_key(subtitle) in title_key(title) else f"{title}: {subtitle}",
        abstract=abstract_of(abstract_lines(work.get("abstract")), title),
        authors=tuple(filter(None, map(_name, people))),
        date=_day(work.get("issued")),
        source="crossref",
        doi=doi,
        url=f"https://doi.org/{doi}",
        venue=_first(work, "container-title"),
        institutions=tuple(dict.fromkeys(filter(None, names))),
    )


def _first(work: dict[str, Any], key: str) -> str:
    return next(map(plain_text, json_list(work.get(key))), "")


def _name(person: dict[str, Any]) -> str:
    parts = (json_text(person.get(part)) for part in ("given", "family", "suffix", "name"))
    return tidy(" ".join(parts))


def _day(issued: Any) -> dt.date | None:
    """Without a day only the year is kept, as its first day."""
    with suppress(TypeError, LookupError, ValueError, OverflowError):
        year, *rest = issued["date-parts"][0]
        return dt.date(year, *(rest if len(rest) == 2 else (1, 1)))
    return None
