"""Zotero's CSV export, also after a trip through a spreadsheet."""

from collections.abc import Iterator

from papertide.records.text import title_key
from papertide.sources.libraries.reference import Entry, LeftOut, entry
from papertide.sources.names import catalogue_names
from papertide.sources.sheets import read_sheet

_TELLING_COLUMNS = {"author", "itemtype", "abstractnote", "publicationyear", "doi"}


def recognises(text: str) -> bool:
    return read_sheet(text, _is_header) is not None


def read(text: str) -> Iterator[Entry]:
    for _, row in read_sheet(text, _is_header) or ():
        yield LeftOut.DAMAGED if row is None else _entry(row)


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
