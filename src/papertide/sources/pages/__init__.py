"""What a researcher's home page or saved profile page says about their work."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, decode, read_bytes
from papertide.core.http.client import Http
from papertide.core.http.service import Service, is_address, public_address
from papertide.core.records.paper import Paper
from papertide.sources.pages import person, publications
from papertide.sources.pages.outline import read_outline

PAGE_LIMIT = 10 * MEGABYTE
_ACCEPT = "text/html, application/xhtml+xml, text/plain;q=0.9, */*;q=0.5"


@dataclass(frozen=True, slots=True)
class Page:
    """What the page does not say is empty."""

    name: str
    interests: str
    """The page's own sentences and keyword lists about research."""
    institutions: tuple[str, ...]
    papers: tuple[Paper, ...]


def read_page(http: Http, location: str) -> Page:
    location = location.strip()
    if is_address(location):
        label = f"The page at {public_address(location)}"
        data = http.get(Service(label, location, _ACCEPT, reply_limit=PAGE_LIMIT))
    elif "://" in location:
        raise InputError("A page must be a file, or have an http or https address.")
    else:
        label, data = location, read_bytes(Path(location).expanduser(), PAGE_LIMIT)
    if data.startswith(b"%PDF"):
        raise InputError(f"{label} is a PDF, not a web page or a text file.")
    outline = read_outline(unicodedata.normalize("NFC", decode(data, label)), label)
    if not outline.blocks:
        raise InputError(f"{label} has no text. If scripts draw it, save it from a browser.")
    return Page(
        name=person.name(outline),
        interests=person.interests(outline),
        institutions=person.institutions(outline),
        papers=publications.listed_papers(outline),
    )
