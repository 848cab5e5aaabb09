"""The ids that arXiv and publishers print on a paper's first page."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime

from papertide.core.records.paper import doi

_STAMP = re.compile(
    r"^\s*arXiv:(\S+\dv\d+)\s+(?:\[[\w.-]+\]\s+)?(\d\d? [A-Z][a-z]{2} \d{4})\s*$", re.MULTILINE
)
_BROKEN_DOI = re.compile(r"(\b10\.(?:\d{4,9}/(?:\S*[/_-])?)?)[\r\n]+")
_MOST_DOIS = 3


def arxiv_stamp(page: str) -> str:
    """The id with its version. The stamp is a line of its own, which a reference is not."""
    return stamp[1] if (stamp := _STAMP.search(page)) else ""


def stamp_date(page: str) -> dt.date | None:
    if stamp := _STAMP.search(page):
        with suppress(ValueError):  # Unlike `strptime`, this reads English months in any locale.
            return parsedate_to_datetime(f"{stamp[2]} 00:00").date()
    return None


def printed_dois(pages: Sequence[str]) -> tuple[str, ...]:
    """Those of the first page that has any, since a cover sheet may have none."""
    for page in pages:
        if found := list(filter(None, map(doi, _BROKEN_DOI.sub(r"\1", page).split()))):
            return tuple(dict.fromkeys(found))[:_MOST_DOIS]
    return ()
