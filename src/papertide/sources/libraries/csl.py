"""CSL-JSON, which Zotero and Pandoc write."""

import re
from collections.abc import Iterator
from typing import Any

from papertide.core.errors import InputError
from papertide.core.formats import json_list, json_text
from papertide.core.rows import parse_user_json
from papertide.core.text import tidy
from papertide.sources.libraries.entries import Entry, LeftOut, entry
from papertide.sources.names import catalogue_names, full_name

_OPENING = re.compile(r'\s*(?:\[\s*[{\]\[]|\{\s*")')
_FAMILY = ("dropping-particle", "non-dropping-particle", "family", "literal")
_IDS = ("doi", "number", "archive_location")


def recognises(text: str) -> bool:
    return bool(_OPENING.match(text))


def read(text: str) -> Iterator[Entry]:
    document = parse_user_json(text)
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
        return json_text(next(iter(json_list(item.get(key))), ""))

    return entry(
        title=text("title"),
        abstract=[text("abstract")],
        authors=tuple(name for one in json_list(item.get("author")) for name in _names(one)),
        dates=_dates(item.get("issued")),
        venue=text("container-title") or text("publisher"),
        url=text("url"),
        clues=[text(key) for key in _IDS],
        notes=[note for note in json_list(item.get("note")) if isinstance(note, str)],
        keywords=text("keyword").split(","),
    )


def _names(person: object) -> tuple[str, ...]:
    """One name or none. A `literal` is an institution's, and stays as it is."""
    if not isinstance(person, dict):
        return catalogue_names([json_text(person)])
    family = tidy(" ".join(json_text(person.get(part)) for part in _FAMILY))
    name = full_name(json_text(person.get("given")), family, json_text(person.get("suffix")))
    return (name,) if name else ()


def _dates(issued: object) -> list[str]:
    if not isinstance(issued, dict):
        return [json_text(issued)]
    start = next(iter(json_list(issued.get("date-parts"))), None)
    numbers = "-".join(map(json_text, json_list(start)))
    return [numbers, json_text(issued.get("raw")), json_text(issued.get("literal"))]
