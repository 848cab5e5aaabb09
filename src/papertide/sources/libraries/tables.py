"""The CSV files of Zotero and of literature databases, also after a trip through a spreadsheet."""

import re
from collections.abc import Iterator, Sequence

from papertide.core.formats import first_day, html_text
from papertide.core.rows import read_csv, without_spreadsheet_guard
from papertide.core.text import counted, title_key
from papertide.sources.libraries.entries import Entry, LeftOut, entry, pubmed_link
from papertide.sources.names import listed_names, split_names


def _columns(names: str) -> tuple[str, ...]:
    return tuple(map(title_key, names.split(",")))


# What each exporter calls a column, the surest first. Case and punctuation do not count.
_TITLE = _columns(
    "Title, Article Title, Document Title, Item Title, Primary Title, Display Name, TI"
)
_AUTHORS = _columns(
    "Author full names, Authors, Author, Author Names, Authorships author display name, "
    "Authorships raw author name, Authors Primary, Contributors, Creators, Creator, AF, AU"
)
_ABSTRACT = _columns("Abstract Note, Abstract, Summary, AB")
_DATES = _columns(
    "Date, Publication Date, Date Published, Date of Publication, Pub Date, Publication Year, "
    "Published Year, Pub Year, Year, PY"
)
_VENUE = _columns(
    "Publication Title, Source Title, Journal Title, Journal, Journal/Book, Publication, "
    "Pub Title, Primary location source display name, Periodical Full, Book Title, "
    "Conference Name, SO, Source, Publisher"
)
_LINK = _columns("URL, Link, Article URL, Document URL, External URL, PLink, PDF Link")
_DOI = _columns("DOI, Item DOI, Digital Object Identifier, DI, DOI Link")
_IDS = (*_DOI, *_columns("arXiv ID, arXiv, ID, URL, Number, Archive Location"))
_PMID = _columns("PMID, PubMed ID, Medline PMID")
_TAGS = _columns("Manual Tags, Automatic Tags")

_WITH_A_DAY = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d+|\d{5}")
_TEXT_FORMULA = re.compile(r'^="(.*)"$')
"""How EBSCO keeps a spreadsheet from changing a cell."""

_Row = dict[str, str]


def recognises(text: str) -> bool:
    return read_csv(text, _is_header) is not None


def read(text: str) -> Iterator[Entry | str]:
    """The entries, and then a remark on each kind of value that was lost."""
    found = [row for _, row in read_csv(text, _is_header) or ()]
    rows = [{column: _plain(cell) for column, cell in row.items()} for row in found if row]
    # Without a semicolon anywhere, "van Berg, Anna Maria" could be two people.
    by_semicolons = any("itemtype" in row or ";" in _first(row, _AUTHORS) for row in rows)
    yield from (_entry(row, by_semicolons=by_semicolons) for row in rows)
    yield from [LeftOut.DAMAGED] * (len(found) - len(rows))
    yield from _losses(rows)


def _is_header(columns: set[str]) -> bool:
    others = (*_AUTHORS, *_ABSTRACT, *_DOI, "itemtype", "publicationyear", "year")
    return not (columns.isdisjoint(_TITLE) or columns.isdisjoint(others))


def _plain(cell: str) -> str:
    return _TEXT_FORMULA.sub(r"\1", without_spreadsheet_guard(cell.strip()))


def _all(row: _Row, columns: Sequence[str]) -> list[str]:
    return [row[column] for column in columns if row.get(column)]


def _first(row: _Row, columns: Sequence[str]) -> str:
    return next(iter(_all(row, columns)), "")


def _entry(row: _Row, *, by_semicolons: bool) -> Entry:
    if row.get("itemtype", "").lower() in ("note", "attachment", "annotation"):
        return LeftOut.NOT_A_WORK
    byline = html_text(_first(row, _AUTHORS))
    is_absent = byline.startswith("[No ")
    return entry(
        title=_first(row, _TITLE),
        abstract=[_first(row, _ABSTRACT)],
        authors=() if is_absent else (listed_names if by_semicolons else split_names)(byline),
        dates=_all(row, _DATES),
        venue=_first(row, _VENUE),
        url=_first(row, _LINK).partition(" ")[0] or pubmed_link(_first(row, _PMID)),
        clues=_all(row, _IDS),
        notes=[row.get("extra", "")],
        keywords=";".join(_all(row, _TAGS)).split(";"),
    )


def _losses(rows: Sequence[_Row]) -> Iterator[str]:
    for name, columns in {"Authors": _AUTHORS, "Year": _DATES}.items():
        if rows and rows[0].keys().isdisjoint(columns):
            yield f"it has no column called {name}, so its papers have none"
    days = (_first(row, _DATES) for row in rows)
    if unclear := [day for day in days if _WITH_A_DAY.fullmatch(day) and not first_day(day)]:
        dates = f"{counted(len(unclear), 'date')} such as {unclear[0][:20]}"
        yield f"{dates} can mean more than one day, so at most the year is used"
