"""What the formats of a library have in common: one entry, made a paper."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

from papertide.core.categories import CATEGORIES, PREPRINT_SERVERS, archive_of, find_category
from papertide.core.dates import first_day
from papertide.core.markup import html_text, web_link
from papertide.core.records.paper import Paper
from papertide.core.text import title_key
from papertide.sources.identity import is_generic, public_ids

_YEAR = re.compile(r"(?<![\d-])(?:1[5-9]|20)\d\d(?!\d)")
_CODE = re.compile(r"[a-z]+(?:-[a-z]+)?\.[A-Za-z-]{2,}|[a-z]+-[a-z]{2}\b")
_GROUP_NAMES = {
    "Astrophysics": "astro-ph",
    "Computer Science": "cs",
    "Condensed Matter": "cond-mat",
    "Economics": "econ",
    "Electrical Engineering and Systems Science": "eess",
    "Mathematics": "math",
    "Nonlinear Sciences": "nlin",
    "Physics": "physics",
    "Quantitative Biology": "q-bio",
    "Quantitative Finance": "q-fin",
    "Statistics": "stat",
}


class LeftOut(Enum):
    """Why an entry is not used. Each reads well after a number."""

    NO_TITLE = "without a title"
    DAMAGED = "damaged"
    DUPLICATE = "repeated"
    NOT_A_WORK = "notes or attachments"


Entry = Paper | LeftOut


def entry(
    *,
    title: str,
    abstract: str,
    authors: tuple[str, ...],
    dates: Sequence[str],
    venue: str,
    url: str,
    clues: Sequence[str],
    keywords: Iterable[str],
) -> Entry:
    """`clues` are the fields that may hold an arXiv id, a DOI or a category, surest first."""
    title, venue = html_text(title), html_text(venue)
    if not title_key(title):
        return LeftOut.NO_TITLE
    clues = [*clues, url, venue]
    found, day = public_ids(clues), _day(dates)
    context = f"{' '.join(authors[:1])} {day.year if day else ''}" if is_generic(title) else ""
    return Paper(
        id=found.paper_id(title, context),
        title=title,
        abstract=html_text(abstract),
        authors=authors,
        categories=tuple(dict.fromkeys(_categories(clues, keywords))) if found.arxiv else (),
        date=day,
        source="library",
        doi=found.doi,
        url=web_link(url) or found.url,
        venue=venue,
    )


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


def _tag_names() -> dict[str, str]:
    """Zotero tags an arXiv paper "Computer Science - Robotics" or "Quantum Physics"."""
    groups = {archive: f"{name} - " for name, archive in _GROUP_NAMES.items()}
    return {
        (groups.get(archive_of(code), "") + category.name.partition(" (")[0]).lower(): code
        for code, category in CATEGORIES.items()
        if archive_of(code) not in PREPRINT_SERVERS
    }


_TAG_NAMES = _tag_names()
