"""RIS, as Zotero, EndNote and the literature databases write it."""

import re
from collections.abc import Iterator
from typing import Any

import rispy

from papertide.sources.libraries.reference import Entry, entry
from papertide.sources.names import catalogue_names

# Text copied from a web page has no-break spaces and dashes in place of the plain ones.
_SPACE = r"[^\S\n]"
_RECORD_START = re.compile(rf"^{_SPACE}*TY{_SPACE}+[-–—]", re.MULTILINE)
_TAG = re.compile(rf"^{_SPACE}*([A-Z][A-Z0-9]){_SPACE}+[-–—](?:{_SPACE}+|$)", re.MULTILINE)
_VENUE_KEYS = ("secondary_title", "alternate_title3", "journal_name", "alternate_title2")
_ID_KEYS = ("doi", "urls", "accession_number", "note", "number", "file_attachments1")


def recognises(text: str) -> bool:
    return bool(_RECORD_START.search(text))


def read(text: str) -> Iterator[Entry]:
    # rispy wants exact spacing, and drops or swallows a record that lacks its ER line.
    for record in _RECORD_START.split(text)[1:]:
        exact = _TAG.sub(r"\1  - ", f"TY  - {record}\nER  - ")
        yield _entry(rispy.loads(exact, skip_unknown_tags=True)[0])


def _entry(record: dict[str, Any]) -> Entry:
    def texts(*keys: str) -> list[str]:
        values = (record[key] for key in keys if record.get(key))
        return [text for each in values for text in (each if isinstance(each, list) else [each])]

    def text(*keys: str) -> str:
        return next(iter(texts(*keys)), "")

    # Notes are the owner's own, and may cite other papers; only one that opens with an id counts.
    notes = [note for note in texts("notes") if note.lower().startswith(("arxiv", "doi"))]
    return entry(
        title=text("title", "primary_title"),
        abstract=text("abstract", "notes_abstract"),
        authors=catalogue_names(texts("authors") or texts("first_authors")),
        dates=texts("date", "year", "publication_year"),
        venue=text(*_VENUE_KEYS),
        url=text("urls"),
        clues=[*texts(*_ID_KEYS), *notes],
        keywords=texts("keywords"),
    )
