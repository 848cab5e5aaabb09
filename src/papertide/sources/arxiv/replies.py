"""What arXiv's replies say, and on which day it lists a paper."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from xml.etree.ElementTree import Element
from zoneinfo import ZoneInfo

from papertide.core import formats
from papertide.core.categories import ALIASES
from papertide.core.errors import InputError
from papertide.core.formats import child_text, first_day, read_day
from papertide.core.records import paper
from papertide.core.records.paper import Batch, Paper
from papertide.core.text import tidy
from papertide.sources.metadata import from_loose_tex
from papertide.sources.names import Authorship, read_byline, read_name_list
from papertide.sources.source import SavedReply

DAY = dt.timedelta(days=1)
_EASTERN = ZoneInfo("America/New_York")
_DEADLINE = dt.time(14)
HEAD_START = dt.timedelta(minutes=90)
"""OAI-PMH has a list this long before the feed has it."""
_FIRST_YEAR = 1991

_OPENING = 2000
_SIGNATURE = re.compile(rb"arxiv\.org/(?:schemas/atom|api/)")
_PREAMBLE = re.compile(r"arXiv:\S+\s+Announce Type:\s*(\S+)\s+Abstract:")
_NOTHING_FOUND = ("noRecordsMatch", "idDoesNotExist")
_MOST_IDS_A_DAY = 4000
_USUAL_DELAY = dt.timedelta(days=4)


def is_weekday(day: dt.date) -> bool:
    return day.weekday() < 5


def next_weekday(day: dt.date) -> dt.date:
    day += DAY
    return day if is_weekday(day) else next_weekday(day)


def weekdays_before(day: dt.date, count: int) -> dt.date:
    while count:
        day -= DAY
        count -= is_weekday(day)
    return day


def feed_arrival(day: dt.date) -> dt.datetime:
    """When the feed gets that day's list."""
    return dt.datetime.combine(day, dt.time(), _EASTERN)


def newest_list(now: dt.datetime) -> dt.date:
    """The day of the newest list that can be had, unless a holiday holds it up."""
    day = (now.astimezone(_EASTERN) + HEAD_START).date()
    return day if is_weekday(day) else weekdays_before(day, 1)


def eastern_time(text: str) -> dt.datetime:
    """A moment in one of arXiv's spellings, ISO or RFC 822. A bare day means its noon in UTC."""
    try:
        if text[:4].isdigit():
            moment = dt.datetime.fromisoformat(text if len(text) > 10 else f"{text}T12:00")
        else:
            moment = parsedate_to_datetime(text)
        moment = moment.replace(tzinfo=moment.tzinfo or dt.UTC).astimezone(_EASTERN)
        moment + 7 * DAY  # Fails here, for this paper alone, on a date at the calendar's end.
    except (ValueError, OverflowError) as error:
        raise InputError(f"{text[:60]!r} is not a date") from error
    return moment


def id_month(paper_id: str) -> dt.date:
    """The first day of the month in which the paper was announced, as its id says."""
    digits = paper_id.rpartition("/")[2]
    year = 1900 + int(digits[:2])
    month = min(max(int(digits[2:4]), 1), 12)
    return dt.date(year if year >= _FIRST_YEAR else year + 100, month, 1)


def earliest_listing(paper_id: str, submitted: dt.datetime) -> dt.date:
    """The day a paper is listed unless moderation or a holiday holds it up."""
    deadline = submitted.date()
    if submitted.time() >= _DEADLINE or not is_weekday(deadline):
        deadline = next_weekday(deadline)
    return max(next_weekday(deadline), next_weekday(id_month(paper_id)))


def latest_listing(paper_id: str) -> dt.date:
    """The listing that goes out on the last evening of the id's month, or the next after it."""
    next_month = (id_month(paper_id) + 31 * DAY).replace(day=1)
    return next_weekday(next_month - DAY)


def read_saved(reply: SavedReply) -> Batch | None:
    """The papers in a saved feed or page of OAI-PMH. None for any other file."""
    opening = reply.text[:_OPENING].encode()
    if not opening.lstrip().startswith(b"<") or formats.is_web_page(opening):
        return None
    if b"OAI-PMH" in opening and b"openarchives.org" in opening:
        page = parse_oai_page(reply.text, reply.name)
        return Batch(new=tuple(dated_papers(page.records)), problems=page.problems)
    return parse_feed(reply.text, reply.name, reply.day).batch if is_arxiv_feed(opening) else None


def arxiv_paper(
    reference: str,
    *,
    title: str,
    abstract: str,
    byline: Authorship,
    categories: Iterable[str],
    day: dt.date | None = None,
    version: int | None = None,
    doi: str = "",
    comment: str = "",
    venue: str = "",
) -> Paper:
    """A paper from any of arXiv's formats. `abstract` must be tidy: tidying twice is slow."""
    found = paper.arxiv_reference(reference)
    if found is None:
        raise InputError(f"{tidy(reference)[:60]!r} is not an arXiv id")
    paper_id, named_version = found
    if not (title := from_loose_tex(title)):
        raise InputError(f"{paper_id} has no title")
    return Paper(
        id=paper_id,
        title=title,
        abstract=abstract,
        authors=byline.authors,
        categories=tuple(dict.fromkeys(ALIASES.get(code, code) for code in categories if code)),
        date=day,
        source="arxiv",
        version=named_version or version,
        doi=(doi and paper.doi(doi)) or "",
        url=f"https://arxiv.org/abs/{paper_id}",
        pdf_url=f"https://arxiv.org/pdf/{paper_id}",
        comment=tidy(comment),
        venue=tidy(venue),
        institutions=byline.institutions,
    )


def _authorship(names: list[str], affiliations: Iterable[str]) -> Authorship:
    institutions = dict.fromkeys(filter(None, map(tidy, affiliations)))
    return Authorship(read_name_list(names).authors, tuple(institutions))


# The daily feeds, in Atom or RSS, and the replies of the query API.


@dataclass(frozen=True, slots=True)
class ArxivFeed:
    day: dt.date | None
    size: int
    """Entries of every kind, read or not."""
    batch: Batch
    total: int = 0
    """What the query API says that it found, on all pages."""


def is_arxiv_feed(data: bytes) -> bool:
    return bool(_SIGNATURE.search(data[:_OPENING]))


def parse_feed(document: str | bytes, name: str, fallback: dt.date | None = None) -> ArxivFeed:
    """The XML is read as XML: a feed library would take the `<` of a formula for a tag."""
    root = formats.parse_xml(document)
    channel = root.find("channel") if root.tag == "rss" else root
    if channel is None or channel.tag.rpartition("}")[2] not in ("channel", "feed"):
        raise InputError("it is not a feed")
    entries = channel.findall("{*}entry") + channel.findall("item")
    _refuse_error_reply(channel, entries)
    day = _feed_day(channel, entries) or fallback
    papers, problems = formats.read_entries(
        entries, lambda entry: _listed(entry, day), f"{name}, entry"
    )
    new = tuple(paper for paper in papers if paper.date)
    batch = Batch(new, tuple(paper for paper in papers if not paper.date), problems=problems)
    total = child_text(channel, "totalResults")[:9]
    return ArxivFeed(day, len(entries), batch, int(total) if total.isdecimal() else 0)


def _refuse_error_reply(channel: Element, entries: list[Element]) -> None:
    if child_text(channel, "title").startswith("Feed error"):
        cause = child_text(channel, "subtitle", "description", "title")
    elif entries and "/api/errors" in child_text(entries[0], "id"):
        cause = child_text(entries[0], "summary")
    else:
        return
    raise InputError(f"it is an error message from arXiv ({tidy(cause)[:200]})")


def _feed_day(channel: Element, entries: list[Element]) -> dt.date | None:
    dated = (child_text(element, "published", "pubDate") for element in [channel, *entries[:1]])
    built = child_text(channel, "updated", "lastBuildDate")
    return first_day(*dated) or (eastern_time(built).date() if built else None)


def _announce_type(entry: Element) -> str:
    preamble = _PREAMBLE.match(child_text(entry, "summary", "description"))
    return child_text(entry, "announce_type") or (preamble[1] if preamble else "")


def _listed(entry: Element, feed_day: dt.date | None) -> Paper:
    """The entry's paper, dated by its listing. A later version of an older paper has no date."""
    paper, announce_type = _feed_paper(entry), _announce_type(entry)
    if announce_type.startswith("replace"):
        return paper
    published = child_text(entry, "published", "pubDate")
    if "/abs/" in child_text(entry, "id") and not announce_type:
        # In the query API, `published` is the moment of submission.
        return replace(paper, date=earliest_listing(paper.id, eastern_time(published)))
    if day := first_day(published) or feed_day:
        return replace(paper, date=day)
    raise InputError(f"{paper.id} has no date")


def _feed_paper(entry: Element) -> Paper:
    categories = entry.findall("{*}primary_category") + entry.findall("{*}category")
    codes = (tidy(category.get("term") or category.text or "") for category in categories)
    return arxiv_paper(
        child_text(entry, "id", "guid", "link"),
        title=child_text(entry, "title"),
        abstract=tidy(_PREAMBLE.sub("", child_text(entry, "summary", "description"), count=1)),
        byline=_feed_byline(entry),
        # The API lists MSC and ACM classes ("68T05", "I.2.7") among the categories.
        categories=[code for code in codes if code[:1].islower()],
        doi=child_text(entry, "doi", "DOI"),
        comment=child_text(entry, "comment"),
        venue=child_text(entry, "journal_ref", "journal_reference"),
    )


def _feed_byline(entry: Element) -> Authorship:
    if creator := child_text(entry, "creator"):
        return read_byline(creator)
    names = [name.text or "" for name in entry.iterfind("{*}author/{*}name")]
    places = (place.text or "" for place in entry.iterfind("{*}author/{*}affiliation"))
    return _authorship(names, places)


# OAI-PMH, in the `arXivRaw` or the `arXiv` format.


@dataclass(frozen=True, slots=True)
class OaiRecord:
    paper: Paper
    """Without a date: OAI-PMH does not say when a paper was announced."""
    earliest: dt.date
    """The first listing that its submission could have made."""
    modified: dt.date
    has_one_version: bool
    submitted: tuple[dt.datetime, ...] = ()
    """When each version was sent in, in UTC. Only the `arXivRaw` format says."""


@dataclass(frozen=True, slots=True)
class OaiPage:
    records: tuple[OaiRecord, ...]
    problems: tuple[str, ...]
    answered: dt.date | None
    token: str
    """Asks for the next page; empty on the last."""


def parse_oai_page(document: str | bytes, name: str) -> OaiPage:
    root = formats.parse_xml(document)
    if not root.tag.endswith("OAI-PMH"):
        raise InputError("it is not an OAI-PMH reply")
    for failure in root.iterfind("{*}error"):
        if (code := failure.get("code", "")) not in _NOTHING_FOUND:
            raise InputError(f"it is the error {tidy(f'{code}: {failure.text}')[:200]!r}")
    elements = root.iterfind("*/{*}record")
    records, problems = formats.read_entries(elements, _oai_record, f"{name}, record")
    answered = first_day(child_text(root, "responseDate"))
    token = root.findtext("*/{*}resumptionToken", "").strip()
    return OaiPage(tuple(filter(None, records)), problems, answered, token)


def dated_papers(records: Iterable[OaiRecord]) -> Iterator[Paper]:
    """The papers of a harvest, each dated by its announcement.

    A record says when it was submitted and when it was last modified. For a paper untouched since
    its announcement, the second is the day sought, whatever moderation or holidays did. The
    difficulty is to tell such a paper from an older one that was edited. Ids help: they are given
    out in the order of announcement.
    """
    # A paper modified during a harvest comes twice; the later record wins.
    ordered = sorted({record.paper.id: record for record in records}.values(), key=_id_order)
    untouched = set(_untouched(ordered))
    day_reached = dt.date.min
    for record in ordered:
        paper = record.paper
        if "/" in paper.id:  # Before 2007 each archive counted for itself.
            day = record.earliest
        elif paper.id in untouched:
            day = day_reached = record.modified
        else:
            # Where a format dates only the last version, the id's month keeps an old paper old.
            day = day_reached = max(day_reached, min(record.earliest, latest_listing(paper.id)))
        yield replace(paper, date=min(day, record.modified))


def _oai_record(element: Element) -> OaiRecord | None:
    if element.find("{*}header[@status='deleted']") is not None:
        return None
    fields = element.find("{*}metadata/*")
    if fields is None:
        raise InputError("it has no metadata")
    versions = [child_text(version, "date") for version in fields.iterfind("{*}version")]
    paper = arxiv_paper(
        child_text(fields, "id"),
        title=child_text(fields, "title"),
        abstract=tidy(child_text(fields, "abstract")),
        byline=_oai_byline(fields),
        categories=child_text(fields, "categories").split(),
        version=len(versions) or None,
        doi=child_text(fields, "doi"),
        comment=child_text(fields, "comments"),
        venue=child_text(fields, "journal-ref"),
    )
    submitted = eastern_time(versions[0] if versions else child_text(fields, "created"))
    return OaiRecord(
        paper,
        earliest=earliest_listing(paper.id, submitted),
        modified=read_day(element.findtext("{*}header/{*}datestamp", "")),
        has_one_version=len(versions) <= 1 and not child_text(fields, "updated"),
        submitted=tuple(eastern_time(date).astimezone(dt.UTC) for date in versions),
    )


def _oai_byline(fields: Element) -> Authorship:
    people = fields.findall("{*}authors/{*}author")
    if not people:
        return read_byline(child_text(fields, "authors"))
    names = [
        " ".join(child_text(person, part) for part in ("forenames", "keyname", "suffix"))
        for person in people
    ]
    return _authorship(names, (child_text(person, "affiliation") for person in people))


def _id_order(record: OaiRecord) -> tuple[dt.date, int]:
    paper_id = record.paper.id
    return id_month(paper_id), int(paper_id.rpartition("/")[2][4:].lstrip("."))


def _untouched(ordered: list[OaiRecord]) -> Iterator[str]:
    """The ids for which nothing shows that the last modification was not the announcement."""
    witness: OaiRecord | None = None  # The highest id known to have been out by the earliest day.
    for record in reversed(ordered):
        if witness is None or record.modified < witness.modified:
            witness = record
        (month, number), (witness_month, witness_number) = _id_order(record), _id_order(witness)
        shares_listing = (
            record.modified == witness.modified
            and month == witness_month
            and witness_number - number <= _MOST_IDS_A_DAY
        )
        if shares_listing and _looks_unedited(record):
            yield record.paper.id


def _looks_unedited(record: OaiRecord) -> bool:
    paper = record.paper
    # Adding a journal reference or a DOI is the usual edit that makes no new version.
    published_since = (paper.venue or paper.doi) and (
        record.modified - record.earliest > _USUAL_DELAY
    )
    return (
        record.has_one_version
        and is_weekday(record.modified)
        and record.modified <= latest_listing(paper.id)
        and not published_since
    )
