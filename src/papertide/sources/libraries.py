"""A reference manager's export: BibTeX or BibLaTeX, RIS, CSL-JSON or Zotero's CSV."""

import datetime as dt
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum
from pathlib import Path
from typing import Any

import rispy
from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names

from papertide.core.categories import CATEGORIES, archive_of, find_category, is_arxiv_category
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, read_text
from papertide.core.formats import first_day, html_text, json_list, json_text, web_link
from papertide.core.records.paper import Paper
from papertide.core.rows import parse_user_json, read_csv
from papertide.core.text import counted, title_key
from papertide.sources.metadata import catalogue_names, from_tex, is_generic, public_ids

_LIBRARY_LIMIT = 50 * MEGABYTE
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

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LibraryExport:
    papers: tuple[Paper, ...]
    left_out: dict[str, int]
    """How many entries were not used, by cause."""


class _LeftOut(Enum):
    """Why an entry is not used. Each reads well after a number."""

    NO_TITLE = "without a title"
    DAMAGED = "damaged"
    DUPLICATE = "repeated"
    NOT_A_WORK = "notes or attachments"


_Entry = Paper | _LeftOut


def read_library(path: Path) -> LibraryExport:
    """The format is recognised by content."""
    text = read_text(path, _LIBRARY_LIMIT)
    formats = (
        (_CSL_OPENING.match, _read_csl),
        (_is_zotero_csv, _read_zotero_csv),
        (_RIS_RECORD.search, _read_ris),
        (is_bibtex, read_bibtex),  # Last: the notes of any other format may quote it.
    )
    read = next((read for recognises, read in formats if recognises(text)), None)
    if read is None:
        cause = "is not BibTeX, RIS, CSL-JSON or Zotero CSV" if text.strip() else "is empty"
        raise InputError(f"{path} {cause}.")
    try:
        entries = list(read(text))
    except InputError as error:
        raise InputError(f"{path} cannot be read as a library: {error}.") from error
    usable = [entry for entry in entries if isinstance(entry, Paper)]
    papers = _merged(usable)
    left_out = Counter(entry.value for entry in entries if isinstance(entry, _LeftOut))
    if repeats := len(usable) - len(papers):
        left_out[_LeftOut.DUPLICATE.value] = repeats
    if not papers:
        causes = ", ".join(f"{count} {cause}" for cause, count in left_out.items())
        raise InputError(f"{path} has no usable entry ({causes or 'it lists none'}).")
    return LibraryExport(papers, dict(left_out))


def _merged(papers: Iterable[Paper]) -> tuple[Paper, ...]:
    """Entries that share an id, a DOI or a telling title are one paper."""
    merged: list[Paper] = []
    places: dict[str, int] = {}
    for paper in papers:
        title = "" if is_generic(paper.title) else title_key(paper.title)
        keys = list(filter(None, (paper.id, paper.doi, title)))
        place = next((places[key] for key in keys if key in places), len(merged))
        if place < len(merged):
            merged[place] = _combined(merged[place], paper)
        else:
            merged.append(paper)
        places.update(dict.fromkeys(keys, place))
    return tuple(merged)


def _combined(*copies: Paper) -> Paper:
    """The copy with the better id (arXiv's, then a DOI), its gaps filled from the other."""
    best, other = sorted(copies, key=lambda copy: (copy.id.startswith("pt-"), copy.id == copy.doi))
    gaps = (field.name for field in fields(Paper) if not getattr(best, field.name))
    return replace(best, **{name: getattr(other, name) for name in gaps})


def _entry(
    *,
    title: str,
    abstract: str,
    authors: tuple[str, ...],
    dates: Sequence[str],
    venue: str,
    url: str,
    clues: Sequence[str],
    keywords: Iterable[str],
) -> _Entry:
    """`clues` are the fields that may hold an arXiv id, a DOI or a category, surest first."""
    title, venue = html_text(title), html_text(venue)
    if not title_key(title):
        return _LeftOut.NO_TITLE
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


def _tag_name(code: str) -> str:
    """Zotero tags an arXiv paper "Computer Science - Robotics" or "Quantum Physics"."""
    group, name = _GROUP_NAMES.get(archive_of(code)), CATEGORIES[code].name.partition(" (")[0]
    return (f"{group} - {name}" if group else name).lower()


_TAG_NAMES = {_tag_name(code): code for code in CATEGORIES if is_arxiv_category(code)}


# BibTeX and BibLaTeX

_BIB_ENTRY = re.compile(r"^[ \t]*@[ \t]*[a-zA-Z]+\s*[{(]", re.MULTILINE)
_BIB_DELIMITER = re.compile(r'(?<!\\)[{}"#]')
_LONGEST_VALUE = 200_000
_BIB_IDS = ("doi", "arxivid", "arxiv", "volume", "number", "eid", "ee", "howpublished", "note")
_BIB_CLASSES = ("primaryclass", "eprintclass")
_BIB_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher")

# It warns of each block that it rejects; those are counted here instead.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def is_bibtex(text: str) -> bool:
    return bool(_BIB_ENTRY.search(text))


def read_bibtex(text: str) -> Iterator[_Entry]:
    strings: dict[str, str] = {}
    # Values are expanded here: the parser would skip rejected entries and `a # "b"`.
    for block in parse_string(text, parse_stack=[]).blocks:
        # An entry rejected for a repeated key or field is still an entry.
        parsed = block.ignore_error_block if isinstance(block, model.ParsingFailedBlock) else block
        if isinstance(parsed, model.String):
            strings[parsed.key.lower()] = _expanded(parsed.value, strings)
        elif isinstance(parsed, model.Entry):
            # In reverse, so that the first of a repeated field wins.
            raw = {field.key.lower(): field.value for field in reversed(parsed.fields)}
            yield _bibtex_entry({key: _expanded(value, strings) for key, value in raw.items()})
        elif parsed is None:
            yield _LeftOut.DAMAGED


def _expanded(value: str, strings: dict[str, str]) -> str:
    """A value without its delimiters, with @string names replaced and `#` applied."""
    text = ""
    for part in _concatenated(value):
        is_literal = part[:1] + part[-1:] in ("{}", '""')
        text += part[1:-1] if is_literal else strings.get(part.lower(), part)
        if len(text) > _LONGEST_VALUE:  # Strings made of strings can double at each step.
            return text[:_LONGEST_VALUE]
    return text


def _concatenated(value: str) -> Iterator[str]:
    depth, quoted, start = 0, False, 0
    for mark in _BIB_DELIMITER.finditer(value):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            yield value[start : mark.start()].strip()
            start = mark.end()
    yield value[start:].strip()


def _bibtex_entry(values: dict[str, str]) -> _Entry:
    def text(*keys: str) -> str:
        return next((from_tex(values[key]) for key in keys if values.get(key)), "")

    def link(key: str) -> str:
        return re.sub(r"\\url|[\\{}]", "", values.get(key, ""))

    people = split_multiple_persons_names(" ".join(values.get("author", "").split()))
    is_arxiv = text("eprinttype", "archiveprefix").lower() in ("", "arxiv")
    # dblp files a preprint under the journal CoRR, volume "abs/1706.03762".
    clues = [link(key).removeprefix("abs/") for key in _BIB_IDS + _BIB_CLASSES]
    title = ": ".join(filter(None, (text("title"), text("subtitle"))))
    return _entry(
        title=title.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”"),
        abstract=text("abstract"),
        authors=catalogue_names(map(from_tex, people)),
        dates=[text("date"), text("year")],
        venue=text(*_BIB_VENUES),
        url=link("url"),
        clues=[link("eprint") if is_arxiv else "", *clues],
        keywords=re.split("[,;]", text("keywords")),
    )


# CSL-JSON

_CSL_OPENING = re.compile(r'\s*(?:\[\s*[{\]\[]|\{\s*")')
_CSL_NAME = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix", "literal")
_CSL_ID_KEYS = ("doi", "number", "archive_location", "note")


def _read_csl(text: str) -> Iterator[_Entry]:
    document = parse_user_json(text)
    items = document.get("items", [document]) if isinstance(document, dict) else document
    if not isinstance(items, list):
        raise InputError("it is not a list of CSL items")
    for item in items:
        if isinstance(item, dict):
            yield _csl_entry({key.strip().lower(): value for key, value in item.items()})
        else:
            yield _LeftOut.DAMAGED


def _csl_entry(item: dict[str, Any]) -> _Entry:
    def text(key: str) -> str:
        return json_text(next(iter(json_list(item.get(key))), ""))

    return _entry(
        title=text("title"),
        abstract=text("abstract"),
        authors=catalogue_names(map(_csl_name, json_list(item.get("author")))),
        dates=_csl_dates(item.get("issued")),
        venue=text("container-title") or text("publisher"),
        url=text("url"),
        clues=[text(key) for key in _CSL_ID_KEYS],
        keywords=text("keyword").split(","),
    )


def _csl_name(person: object) -> str:
    if isinstance(person, dict):
        return " ".join(json_text(person.get(part)) for part in _CSL_NAME)
    return json_text(person)


def _csl_dates(issued: object) -> list[str]:
    if not isinstance(issued, dict):
        return [json_text(issued)]
    start = next(iter(json_list(issued.get("date-parts"))), None)
    numbers = "-".join(map(json_text, json_list(start)))
    return [numbers, json_text(issued.get("raw")), json_text(issued.get("literal"))]


# RIS, as Zotero, EndNote and the literature databases write it

# Text copied from a web page has no-break spaces and dashes in place of the plain ones.
_SPACE = r"[^\S\n]"
_RIS_RECORD = re.compile(rf"^{_SPACE}*TY{_SPACE}+[-–—]", re.MULTILINE)
_RIS_TAG = re.compile(rf"^{_SPACE}*([A-Z][A-Z0-9]){_SPACE}+[-–—](?:{_SPACE}+|$)", re.MULTILINE)
_RIS_VENUE_KEYS = ("secondary_title", "alternate_title3", "journal_name", "alternate_title2")
_RIS_ID_KEYS = ("doi", "urls", "accession_number", "note", "number", "file_attachments1")


def _read_ris(text: str) -> Iterator[_Entry]:
    # rispy wants exact spacing, and drops or swallows a record that lacks its ER line.
    for record in _RIS_RECORD.split(text)[1:]:
        exact = _RIS_TAG.sub(r"\1  - ", f"TY  - {record}\nER  - ")
        yield _ris_entry(rispy.loads(exact, skip_unknown_tags=True)[0])


def _ris_entry(record: dict[str, Any]) -> _Entry:
    def texts(*keys: str) -> list[str]:
        return [text for key in keys if record.get(key) for text in json_list(record[key])]

    def text(*keys: str) -> str:
        return next(iter(texts(*keys)), "")

    # Notes are the owner's own, and may cite other papers; only one that opens with an id counts.
    notes = [note for note in texts("notes") if note.lower().startswith(("arxiv", "doi"))]
    return _entry(
        title=text("title", "primary_title"),
        abstract=text("abstract", "notes_abstract"),
        authors=catalogue_names(texts("authors") or texts("first_authors")),
        dates=texts("date", "year", "publication_year"),
        venue=text(*_RIS_VENUE_KEYS),
        url=text("urls"),
        clues=[*texts(*_RIS_ID_KEYS), *notes],
        keywords=texts("keywords"),
    )


# Zotero's CSV export, also after a trip through a spreadsheet

_ZOTERO_COLUMNS = {"author", "itemtype", "abstractnote", "publicationyear", "doi"}
_WITH_A_DAY = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d+|\d{5}")


def _is_zotero_csv(text: str) -> bool:
    return read_csv(text, _is_zotero_header) is not None


def _read_zotero_csv(text: str) -> Iterator[_Entry]:
    unclear = []
    for _, row in read_csv(text, _is_zotero_header) or ():
        yield _LeftOut.DAMAGED if row is None else _zotero_entry(row)
        if row and _WITH_A_DAY.fullmatch(day := row.get("date", "")) and not first_day(day):
            unclear.append(day)
    if unclear:
        _log.warning(
            "%s such as %s can mean more than one day, so at most the year is used.",
            counted(len(unclear), "date"),
            unclear[0][:20],
        )


def _is_zotero_header(columns: set[str]) -> bool:
    return "title" in columns and bool(columns & _ZOTERO_COLUMNS)


def _zotero_entry(row: dict[str, str]) -> _Entry:
    def text(column: str) -> str:
        return row.get(title_key(column), "").strip()

    if text("Item Type").lower() in ("note", "attachment", "annotation"):
        return _LeftOut.NOT_A_WORK
    return _entry(
        title=text("Title"),
        abstract=text("Abstract Note") or text("Abstract"),
        authors=catalogue_names(text("Author").split(";")),
        dates=[text("Date"), text("Publication Year")],
        venue=text("Publication Title") or text("Conference Name") or text("Publisher"),
        url=text("Url"),
        clues=[text("DOI"), text("Url"), text("Number"), text("Archive Location"), text("Extra")],
        keywords=f"{text('Manual Tags')};{text('Automatic Tags')}".split(";"),
    )
