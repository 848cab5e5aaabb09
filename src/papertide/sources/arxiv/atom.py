"""arXiv's daily feeds, in Atom or RSS, and the replies of its query API."""

import datetime as dt
import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from papertide.core.dates import first_day
from papertide.core.errors import InputError
from papertide.core.markup import child_text, parse_xml
from papertide.core.records.paper import Batch, Paper
from papertide.core.text import tidy
from papertide.sources.arxiv.papers import arxiv_paper
from papertide.sources.arxiv.schedule import earliest_listing, eastern_time
from papertide.sources.names import Byline, read_byline, read_name_list

_SIGNATURE = re.compile(r"arxiv\.org/(?:schemas/atom|api/)")
_PREAMBLE = re.compile(r"arXiv:\S+\s+Announce Type:\s*(\S+)\s+Abstract:")


@dataclass(frozen=True, slots=True)
class Feed:
    day: dt.date | None
    size: int
    """Entries of every kind, read or not."""
    batch: Batch
    total: int = 0
    """What the query API says that it found, on all pages."""


def is_arxiv_feed(opening: str) -> bool:
    return bool(_SIGNATURE.search(opening))


def parse_feed(document: str | bytes, name: str, fallback: dt.date | None = None) -> Feed:
    """The XML is read as XML: a feed library would take the `<` of a formula for a tag."""
    root = parse_xml(document)
    channel = root.find("channel") if root.tag == "rss" else root
    if channel is None or channel.tag.rpartition("}")[2] not in ("channel", "feed"):
        raise InputError("it is not a feed")
    entries = channel.findall("{*}entry") + channel.findall("item")
    _refuse_error_reply(channel, entries)
    day = _feed_day(channel, entries) or fallback
    new, revised, problems = [], [], []
    for number, entry in enumerate(entries, 1):
        try:
            paper = _paper(entry)
            if _announce_type(entry).startswith("replace"):
                revised.append(paper)
            else:
                new.append(replace(paper, date=_listing_day(entry, paper, day)))
        except InputError as error:
            problems.append(f"{name}, entry {number}: {error}.")
    batch = Batch(tuple(new), tuple(revised), problems=tuple(problems))
    total = child_text(channel, "totalResults")[:9]
    return Feed(day, len(entries), batch, int(total) if total.isdecimal() else 0)


def _refuse_error_reply(channel: Element, entries: list[Element]) -> None:
    if child_text(channel, "title").startswith("Feed error"):
        cause = child_text(channel, "subtitle", "description", "title")
    elif entries and "/api/errors" in child_text(entries[0], "id"):
        cause = child_text(entries[0], "summary")
    else:
        return
    raise InputError(f"it is an error message from arXiv ({tidy(cause)[:200]})")


def _feed_day(channel: Element, entries: list[Element]) -> dt.date | None:
    dated = (child_text(each, "published", "pubDate") for each in [channel, *entries[:1]])
    built = child_text(channel, "updated", "lastBuildDate")
    return first_day(*dated) or (eastern_time(built).date() if built else None)


def _announce_type(entry: Element) -> str:
    preamble = _PREAMBLE.match(child_text(entry, "summary", "description"))
    return child_text(entry, "announce_type") or (preamble[1] if preamble else "")


def _listing_day(entry: Element, paper: Paper, feed_day: dt.date | None) -> dt.date:
    published = child_text(entry, "published", "pubDate")
    if "/abs/" in child_text(entry, "id") and not _announce_type(entry):
        # In the query API, `published` is the moment of submission.
        return earliest_listing(paper.id, eastern_time(published))
    if day := first_day(published) or feed_day:
        return day
    raise InputError(f"{paper.id} has no date")


def _paper(entry: Element) -> Paper:
    categories = entry.findall("{*}primary_category") + entry.findall("{*}category")
    codes = (tidy(each.get("term") or each.text or "") for each in categories)
    return arxiv_paper(
        child_text(entry, "id", "guid", "link"),
        title=child_text(entry, "title"),
        abstract=tidy(_PREAMBLE.sub("", child_text(entry, "summary", "description"), count=1)),
        byline=_byline(entry),
        # The API lists MSC and ACM classes ("68T05", "I.2.7") among the categories.
        categories=[code for code in codes if code[:1].islower()],
        doi=child_text(entry, "doi", "DOI"),
        comment=child_text(entry, "comment"),
        venue=child_text(entry, "journal_ref", "journal_reference"),
    )


def _byline(entry: Element) -> Byline:
    if creator := child_text(entry, "creator"):
        return read_byline(creator)
    names = [name.text or "" for name in entry.iterfind("{*}author/{*}name")]
    places = (tidy(each.text or "") for each in entry.iterfind("{*}author/{*}affiliation"))
    return Byline(read_name_list(names).authors, tuple(dict.fromkeys(filter(None, places))))
