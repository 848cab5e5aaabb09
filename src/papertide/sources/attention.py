"""Hugging Face's daily list of papers, which its users submit and vote on."""

import datetime as dt
from contextlib import suppress

from pydantic import AliasPath, Field

from papertide.core.errors import InputError
from papertide.core.formats import parse_json
from papertide.core.http.client import Http
from papertide.core.http.service import JSON, Service
from papertide.core.records.paper import MOST_UPVOTES, arxiv_id
from papertide.sources.json_models import JsonModel

_PAGE_SIZE = 100
_MOST_PAGES = 5


class _Entry(JsonModel):
    id: str = Field(validation_alias=AliasPath("paper", "id"))
    upvotes: int = Field(
        default=0, ge=0, le=MOST_UPVOTES, validation_alias=AliasPath("paper", "upvotes")
    )


def daily_list(http: Http, day: dt.date, most_pages: int = _MOST_PAGES) -> dict[str, int]:
    """The upvotes of each paper on that day's list so far, by arXiv id."""
    service = Service("Hugging Face's daily list", http.settings.sources.attention_url, JSON)
    found: dict[str, int] = {}
    for number in range(most_pages):
        query = {"date": day.isoformat(), "limit": str(_PAGE_SIZE), "p": str(number)}
        page = http.read(service, _read_page, query=query)
        # A short page need not be the last, since the service may choose its own size.
        if page.keys() <= found.keys():
            break
        found |= page
    return found


def _read_page(body: bytes) -> dict[str, int]:
    rows = parse_json(body)
    if not isinstance(rows, list):
        raise InputError("it is not a list")
    found = {}
    for row in rows:
        with suppress(InputError):
            entry = _Entry.of(row)
            if paper_id := arxiv_id(entry.id):
                found[paper_id] = entry.upvotes
    if rows and not found:
        raise InputError("none of its entries names an arXiv paper")
    return found
