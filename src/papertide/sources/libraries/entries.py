"""One entry of a library as a paper, whatever the format that it came in."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

from papertide.core.categories import CATEGORIES, archive_of, find_category, is_arxiv_category
from papertide.core.formats import first_day, html_text, web_link
from papertide.core.records.paper import Paper
from papertide.core.text import title_key
from papertide.sources.metadata import abstract_of, is_generic, public_ids, stated_ids

PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"
_YEAR = re.compile(r"(?<![\d-])(?:1[5-9]|20)\d\d(?!\d)")
_CODE = re.compile(r"[a-z]+(?:-[a-z]+)?\.[A-Za-z-]{2,}|[a-z]+-[a-z]{2}\b")
_GROUP_NAMES = {
    "astro-ph": "Astrophysics",
    "cs": "Computer Science",
    "cond-mat": "Condensed Matter",
    "econ": "Economics",
    "eess": "Electrical Engineering and Systems Science",
    "math": "Mathematics",
    "nlin": "Nonlinear Sciences",
    "physics": "Physics",
    "q-bio": "Quantitative Biology",
    "q-fin": "Quantitative Finance",
    "stat": "Statistics",
}


class LeftOut(Enum):
    """Why an entry is not used. Each reads well after a number."""

    NO_TITLE = "without a title"
    DAMAGED = "damaged"
    DUPLICATE = "repeated"
    NOT_A_WORK = "notes or attachments"
    VOLUME = "for the volumes that other entries are in"


Entry = Paper | LeftOut


def entry(
    *,
    title: str,
    abstract: Iterable[str],
    authors: tuple[str, ...],
    dates: Sequence[str],
    venue: str,
    url: str,
    clues: Sequence[str],
    notes: Iterable[str] = (),
    keywords: Iterable[str] = (),
) -> Entry:
    """`clues` are the fields that may hold an arXiv id, a DOI or a category, surest first.

    `notes` are free text, which may cite other papers. `abstract` comes in paragraphs.
    """
    title, venue = html_text(title), html_text(venue)
    if not title_key(title):
        return LeftOut.NO_TITLE
    clues = [*clues, *(line for note in notes for line in stated_ids(note)), url, venue]
    found, day = public_ids(clues), _day(dates)
    return Paper(
        id=found.paper_id(title, byline_of(authors, day) if is_generic(title) else ""),
        title=title,
        abstract=abstract_of(map(html_text, abstract), title),
        authors=authors,
        categories=tuple(dict.fromkeys(_categories(clues, keywords))) if found.arxiv else (),
        date=day,
        source="library",
        doi=found.doi,
        url=web_link(url) or found.url,
        venue=venue,
    )


def pubmed_link(pmid: str) -> str:
    return f"{PUBMED}{pmid}/" if pmid.isdecimal() else ""


def byline_of(authors: Sequence[str], day: dt.date | None) -> str:
    """What tells apart works that have one title and no id."""
    return f"{' '.join(authors[:1])} {day.year if day else ''}"


def _day(texts: Sequence[str]) -> dt.date | None:
    """Where day and month are missing or could be swapped, only the year is used."""
    years = (int(year) for text in texts for year in _YEAR.findall(text))
    return first_day(*texts) or next((dt.date(year, 1, 1) for year in years), None)


def _categories(clues: Iterable[str], keywords: Iterable[str]) -> Iterator[str]:
    tags = [tag.strip().lower() for tag in keywords]
    for code in map(find_category, _CODE.findall(" ".join([*clues, *tags]))):
        if code in CATEGORIES:
            yield code
    # Searched in the joined text, since a format may split a name at its commas.
    joined = title_key(" ".join(tags))
    for name, code in _TAG_NAMES.items():
        if name in tags or (" - " in name and title_key(name) in joined):
            yield code


def _tag_name(code: str) -> str:
    """Zotero tags an arXiv paper "Computer Science - Robotics" or "Quantum Physics"."""
    group, name = _GROUP_NAMES.get(archive_of(code)), CATEGORIES[code].name.partition(" (")[0]
    return (f"{group} - {name}" if group else name).lower()


_TAG_NAMES = {_tag_name(code): code for code in CATEGORIES if is_arxiv_category(code)}
