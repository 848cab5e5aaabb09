"""Crossref's record of the paper that has a DOI."""

import datetime as dt
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from papertide.core.errors import InputError
from papertide.core.formats import html_text, json_list, json_text, parse_json
from papertide.core.http.client import Http
from papertide.core.http.service import JSON, Service, StatusError
from papertide.core.records.paper import Paper
from papertide.core.text import tidy, title_key


def look_up(http: Http, doi: str) -> Paper | None:
    """None if Crossref does not know the DOI. Any other failure is a `ServiceError`."""
    service = Service("Crossref", http.settings.sources.crossref_url, JSON)
    try:
        return http.read(service, lambda body: _paper(doi, parse_json(body)), f"works/{quote(doi)}")
    except StatusError as error:
        if error.status == 404:
            return None
        raise


def _paper(doi: str, reply: object) -> Paper:
    work = reply.get("message") if isinstance(reply, dict) else None
    if not isinstance(work, dict) or not (title := _first(work, "title")):
        raise InputError("it has no title")
    subtitle = _first(work, "subtitle")
    people = [person for person in json_list(work.get("author")) if isinstance(person, dict)]
    return Paper(
        id=doi,
        title=title if title_key(subtitle) in title_key(title) else f"{title}: {subtitle}",
        abstract=_plain(work.get("abstract")).removeprefix("Abstract").lstrip(" .:"),
        authors=tuple(filter(None, map(_name, people))),
        date=_day(work.get("issued")),
        source="crossref",
        doi=doi,
        url=f"https://doi.org/{doi}",
        venue=_first(work, "container-title"),
    )


def _first(work: dict[str, Any], key: str) -> str:
    return next(map(_plain, json_list(work.get(key))), "")


def _plain(value: object) -> str:
    """Abstracts are JATS, whose paragraphs and titles part words as HTML's do."""
    return html_text(json_text(value).replace("jats:title", "p").replace("jats:", ""))


def _name(person: dict[str, Any]) -> str:
    parts = (json_text(person.get(part)) for part in ("given", "family", "suffix", "name"))
    return tidy(" ".join(parts))


def _day(issued: Any) -> dt.date | None:
    """Without a day only the year is kept, as its first day."""
    with suppress(TypeError, LookupError, ValueError, OverflowError):
        year, *rest = issued["date-parts"][0]
        return dt.date(year, *(rest if len(rest) == 2 else (1, 1)))
    return None
