"""Zotero's CSV export, also after a trip through a spreadsheet."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from papertide.errors import InputError
from papertide.files import TEXT_LIMIT
from papertide.records.text import title_key
from papertide.sources.libraries.reference import Entry, LeftOut, entry
from papertide.sources.names import catalogue_names

_MOST_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"
_TELLING_COLUMNS = {"author", "itemtype", "abstractnote", "publicationyear", "doi"}


def recognises(text: str) -> bool:
    return _header(text) is not None


def read(text: str) -> Iterator[Entry]:
    skipped, delimiter = _header(text) or (0, ",")
    csv.field_size_limit(TEXT_LIMIT)  # Notes can be longer than the default allows.
    rows = csv.reader(
        islice(io.StringIO(text), skipped, None), delimiter=delimiter, skipinitialspace=True
    )
    try:
        columns = list(map(title_key, next(rows)))
        for row in rows:
            if any(map(str.strip, row)) and list(map(title_key, row[:5])) != columns[:5]:
                shifted = any(map(str.strip, row[len(columns) :]))
                yield LeftOut.DAMAGED if shifted else _entry(dict(zip(columns, row, strict=False)))
    except csv.Error as error:
        raise InputError(f"line {skipped + rows.line_num} is not valid CSV ({error})") from error


def _header(text: str) -> tuple[int, str] | None:
    """The number of lines above the header, and the delimiter."""
    for number, line in enumerate(text[:100_000].split("\n")[:_MOST_LINES_ABOVE_HEADER]):
        for delimiter in _DELIMITERS:
            columns = set(map(title_key, line.split(delimiter)))
            if "title" in columns and columns & _TELLING_COLUMNS:
                return number, delimiter
    return None


def _entry(row: dict[str, str]) -> Entry:
    def text(column: str) -> str:
        return row.get(title_key(column), "").strip()

    if text("Item Type").lower() in ("note", "attachment", "annotation"):
        return LeftOut.NOT_A_WORK
    return entry(
        title=text("Title"),
        abstract=text("Abstract Note") or text("Abstract"),
        authors=catalogue_names(text("Author").split(";")),
        dates=[text("Date"), text("Publication Year")],
        venue=text("Publication Title") or text("Conference Name") or text("Publisher"),
        url=text("Url"),
        clues=[text("DOI"), text("Url"), text("Number"), text("Archive Location"), text("Extra")],
        keywords=f"{text('Manual Tags')};{text('Automatic Tags')}".split(";"),
    )
