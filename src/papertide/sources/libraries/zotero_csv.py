"""Zotero's CSV export, also after a trip through a spreadsheet."""

import logging
import re
from collections.abc import Iterator

from papertide.core.csv_files import read_sheet
from papertide.core.dates import first_day
from papertide.core.text import counted, title_key
from papertide.sources.libraries.reference import Entry, LeftOut, entry
from papertide.sources.names import catalogue_names

_TELLING_COLUMNS = {"author", "itemtype", "abstractnote", "publicationyear", "doi"}
_WITH_A_DAY = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d+|\d{5}")

_log = logging.getLogger(__name__)


def recognises(text: str) -> bool:
    return read_sheet(text, _is_header) is not None


def read(text: str) -> Iterator[Entry]:
    unclear = []
    for _, row in read_sheet(text, _is_header) or ():
        yield LeftOut.DAMAGED if row is None else _entry(row)
        if row and _WITH_A_DAY.fullmatch(day := row.get("date", "")) and not first_day(day):
            unclear.append(day)
    if unclear:
        _log.warning(
            "%s such as %s can mean more than one day, so at most the year is used.",
            counted(len(unclear), "date"),
            unclear[0][:20],
        )


def _is_header(columns: set[str]) -> bool:
    return "title" in columns and bool(columns & _TELLING_COLUMNS)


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
