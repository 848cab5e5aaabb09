"""One page of arXiv's OAI-PMH, in the `arXivRaw` or the `arXiv` format."""

import datetime as dt
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from papertide.core.dates import first_day, read_day
from papertide.core.errors import InputError
from papertide.core.markup import child_text, parse_xml
from papertide.core.records.paper import Paper
from papertide.core.text import tidy
from papertide.sources.arxiv.papers import arxiv_paper
from papertide.sources.arxiv.schedule import earliest_listing, eastern_time
from papertide.sources.names import Byline, read_byline, read_name_list

_NOTHING_FOUND = ("noRecordsMatch", "idDoesNotExist")


@dataclass(frozen=True, slots=True)
class Record:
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
    records: tuple[Record, ...]
    problems: tuple[str, ...]
    answered: dt.date | None
    token: str
    """Asks for the next page; empty on the last."""


def parse_page(document: str | bytes, name: str) -> OaiPage:
    root = parse_xml(document)
    if not root.tag.endswith("OAI-PMH"):
        raise InputError("it is not an OAI-PMH reply")
    for failure in root.iterfind("{*}error"):
        if (code := failure.get("code", "")) not in _NOTHING_FOUND:
            raise InputError(f"it is the error {tidy(f'{code}: {failure.text}')[:200]!r}")
    records, problems = [], []
    for number, element in enumerate(root.iterfind("*/{*}record"), 1):
        if element.find("{*}header[@status='deleted']") is not None:
            continue
        try:
            records.append(_record(element))
        except InputError as error:
            problems.append(f"{name}, record {number}: {error}.")
    answered = first_day(child_text(root, "responseDate"))
    token = root.findtext("*/{*}resumptionToken", "").strip()
    return OaiPage(tuple(records), tuple(problems), answered, token)


def _record(element: Element) -> Record:
    fields = element.find("{*}metadata/*")
    if fields is None:
        raise InputError("it has no metadata")
    versions = [child_text(version, "date") for version in fields.iterfind("{*}version")]
    paper = arxiv_paper(
        child_text(fields, "id"),
        title=child_text(fields, "title"),
        abstract=tidy(child_text(fields, "abstract")),
        byline=_byline(fields),
        categories=child_text(fields, "categories").split(),
        version=len(versions) or None,
        doi=child_text(fields, "doi"),
        comment=child_text(fields, "comments"),
        venue=child_text(fields, "journal-ref"),
    )
    submitted = eastern_time(versions[0] if versions else child_text(fields, "created"))
    return Record(
        paper,
        earliest=earliest_listing(paper.id, submitted),
        modified=read_day(element.findtext("{*}header/{*}datestamp", "")),
        has_one_version=len(versions) <= 1 and not child_text(fields, "updated"),
        submitted=tuple(eastern_time(each).astimezone(dt.UTC) for each in versions),
    )


def _byline(fields: Element) -> Byline:
    people = fields.findall("{*}authors/{*}author")
    if not people:
        return read_byline(child_text(fields, "authors"))
    names = [
        " ".join(child_text(person, part) for part in ("forenames", "keyname", "suffix"))
        for person in people
    ]
    places = (tidy(child_text(person, "affiliation")) for person in people)
    return Byline(read_name_list(names).authors, tuple(dict.fromkeys(filter(None, places))))
