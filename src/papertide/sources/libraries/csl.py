"""CSL-JSON."""

import re
from collections.abc import Iterator
from typing import Any

from papertide.core.errors import InputError
from papertide.core.json_files import parse_quoting
from papertide.core.markup import json_text
from papertide.sources.libraries.reference import Entry, LeftOut, entry
from papertide.sources.names import catalogue_names

_OPENING = re.compile(r'\s*(?:\[\s*[{\]\[]|\{\s*")')
_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix", "literal")
_ID_KEYS = ("doi", "number", "archive_location", "note")


def recognises(text: str) -> bool:
    return bool(_OPENING.match(text))


def read(text: str) -> Iterator[Entry]:
    document = parse_quoting(text)
    items = document.get("items", [document]) if isinstance(document, dict) else document
    if not isinstance(items, list):
        raise InputError("it is not a list of CSL items")
    for item in items:
        if isinstance(item, dict):
            yield _entry({key.strip().lower(): value for key, value in item.items()})
        else:
            yield LeftOut.DAMAGED


def _entry(item: dict[str, Any]) -> Entry:
    def text(key: str) -> str:
        return json_text(next(iter(_listed(item.get(key))), ""))

    return entry(
        title=text("title"),
        abstract=text("abstract"),
        authors=catalogue_names(map(_name, _listed(item.get("author")))),
        dates=_dates(item.get("issued")),
        venue=text("container-title") or text("publisher"),
        url=text("url"),
        clues=[text(key) for key in _ID_KEYS],
        keywords=text("keyword").split(","),
    )


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _name(person: object) -> str:
    if isinstance(person, dict):
        return " ".join(json_text(person.get(part)) for part in _NAME_PARTS)
    return json_text(person)


def _dates(issued: object) -> list[str]:
    if not isinstance(issued, dict):
        return [json_text(issued)]
    start = next(iter(_listed(issued.get("date-parts"))), None)
    numbers = "-".join(map(json_text, _listed(start)))
    return [numbers, json_text(issued.get("raw")), json_text(issued.get("literal"))]
