"""Any RSS or Atom feed: a journal's, or a PubMed search's."""

import datetime as dt
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from papertide.core import formats
from papertide.core.errors import InputError, ServiceError
from papertide.core.files import MEGABYTE
from papertide.core.formats import html_text, web_link
from papertide.core.http.client import Http
from papertide.core.http.service import (
    DeniedError,
    Service,
    UnavailableError,
    is_address,
    public_address,
)
from papertide.core.records.paper import Batch, FetchFailure, Paper
from papertide.sources.arxiv import replies
from papertide.sources.catalogues import out_by
from papertide.sources.descriptions import read_description
from papertide.sources.metadata import is_generic, public_ids
from papertide.sources.names import catalogue_names, split_names
from papertide.sources.source import Cursors, Dating, Present, SavedReply, Source

_FEED_LIMIT = 20 * MEGABYTE
_ID_FIELDS = ("prism_doi", "doi", "dc_identifier", "id", "link")
_DATE_FIELDS = ("published", "updated", "prism_publicationdate", "prism_coverdate")
_MAILBOX = re.compile(r"^\S+@\S+(?: \((.*)\))?$")
# feedparser would put the text of these elements in place of its own lists of the same names.
_CLASHING = re.compile(rb"(</?)(authors|links|contributors|enclosures)(?=[\s/>])")
_ENTRY_START = re.compile(rb"(?=<(?:item|entry)[\s>])")


def _fetch(http: Http, cursors: Cursors, present: Present) -> Iterator[Batch]:
    """A feed has no history to ask for, so each run takes all that it shows."""
    today = present.now.date()
    for url in cursors:
        name = f"The feed at {public_address(url)}"
        try:
            service = Service(name, url, reply_limit=_FEED_LIMIT)
            batch = http.read(service, partial(_parse_feed, name=name, fallback=today))
        except ServiceError as error:
            is_lasting = isinstance(error, DeniedError) or not isinstance(error, UnavailableError)
            yield Batch(failures={url: FetchFailure(str(error), is_lasting)})
            continue
        yield replace(out_by(batch, today), cursors={url: today})


def _read_saved(reply: SavedReply) -> Batch | None:
    if not reply.text.lstrip().startswith("<"):
        return None
    if formats.is_web_page(reply.text[:1000].encode()):
        raise InputError("it is a web page")
    if "<opml" in reply.text[:1000]:
        raise InputError("it lists feeds; `papertide init --library` follows them")
    return _parse_feed(reply.data, reply.name, reply.day)


SOURCE = Source(
    names=("feed",), accepts=is_address, fetch=_fetch, read_saved=_read_saved, dating=Dating.ISSUE
)


def _parse_feed(data: bytes, name: str, fallback: dt.date | None) -> Batch:
    """`fallback` dates the entries of a feed that has no date of its own."""
    if replies.is_arxiv_feed(data):
        return replies.parse_feed(data, name, fallback).batch
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise InputError("it declares XML entities, which are not allowed")
    feed = _parsed(_CLASHING.sub(rb"\1own-\2", data))
    if not feed.get("version") or (feed.bozo and not feed.entries):
        raise InputError("it is not a readable RSS or Atom feed")
    feed_day = _day(feed.feed, ("updated", "published")) or fallback
    read = partial(_paper, channel=feed.feed, feed_day=feed_day)
    papers, problems = formats.read_entries(feed.entries, read, f"{name}, entry")
    if feed.bozo and not re.search(rb"</(?:\w+:)?(?:rss|feed|RDF)>", data.replace(b"\0", b"")):
        problems += (f"{name} is cut short; the entries before the cut were read.",)
    return Batch(new=papers, problems=problems)


def _parsed(data: bytes) -> Any:
    """An entry that feedparser fails on becomes None, and the others are read one by one."""
    if (feed := _try_parsing(data)) is not None:
        return feed
    head, *entries = _ENTRY_START.split(data)
    if len(head) * len(entries) > _FEED_LIMIT or (feed := _try_parsing(head)) is None:
        raise InputError("it is a damaged feed")
    singles = (_try_parsing(head + entry) for entry in entries)
    feed["entries"] = [
        single.entries[0] if single and single.entries else None for single in singles
    ]
    return feed


def _try_parsing(data: bytes) -> Any:
    import feedparser

    try:
        # A stream, because feedparser would open bytes that look like a file's name.
        return feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    except Exception:  # It promises to raise nothing, and raises errors of many kinds.
        return None


def _day(element: Any, fields: tuple[str, ...]) -> dt.date | None:
    # As a plain dict: feedparser's own answers for one of these fields with another, and warns.
    return formats.first_day(*map(dict(element).get, fields))


def _paper(entry: Any, channel: Any, feed_day: dt.date | None) -> Paper:
    if entry is None:
        raise InputError("it is damaged")
    title = html_text(entry.get("title", ""))
    day = _day(entry, _DATE_FIELDS) or feed_day
    if not (title and day):
        raise InputError(f"it has no {'date' if title else 'title'}")
    snippets = [entry.get("summary", ""), *(part.value for part in entry.get("content", []))]
    authors = _authors(entry)
    description = read_description(snippets, title, authors)
    authors = authors or description.authors
    found = public_ids([*(entry.get(field, "") for field in _ID_FIELDS), *description.ids])
    venues = (
        channel.get("prism_publicationname"),
        entry.get("dc_source"),
        entry.get("prism_publicationname"),
        description.venue,
        channel.get("title"),
    )
    venue = html_text(next(filter(None, venues), ""))
    is_front_matter = is_generic(title) or not (authors or description.abstract)
    place = entry.get("id") or entry.get("link") or f"{venue} {day}"
    links = entry.get("links", [])
    pdfs = (link.get("href", "") for link in links if "pdf" in link.get("type", ""))
    return Paper(
        id=found.paper_id(title, place if is_front_matter else ""),
        title=title,
        abstract=description.abstract,
        authors=authors,
        date=day,
        source="feed",
        doi=found.doi,
        url=web_link(entry.get("link", ""), entry.get("id", ""), found.url),
        pdf_url=web_link(*pdfs),
        venue=venue,
    )


def _authors(entry: Any) -> tuple[str, ...]:
    written = [author.get("name", "") for author in entry.get("authors", [])]
    names = [
        _MAILBOX.sub(r"\1", html_text(name))
        for name in list(filter(None, written)) or [entry.get("own-authors", "")]
    ]
    return split_names(names[0]) if len(names) == 1 else catalogue_names(names)
