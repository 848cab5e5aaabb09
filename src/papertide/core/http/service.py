"""What the HTTP client needs to know about a service."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from papertide.core.files import MEGABYTE
from papertide.core.text import tidy

XML = "application/atom+xml, application/rss+xml, application/xml, text/xml, */*;q=0.5"
JSON = "application/json"
REPLY_LIMIT = 50 * MEGABYTE

_ADDRESS = re.compile(r"https?://(?:[^/?#]*@)?([^/?#]*)([^?#;]*)", re.IGNORECASE)
_TOKEN = re.compile(r"(?=[\w=-]*\d)[\w=-]{20,}")


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    """Begins the sentence that reports a failure."""
    url: str = field(repr=False)
    accept: str = XML
    operator: str = ""
    """Services of one operator share a pause, and all stop when one denies access."""
    pause: float = 0
    reply_limit: int = REPLY_LIMIT
    per_item: bool = False
    """Whether one item can be forbidden or broken while the others can still be had."""
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """Headers that are sent to this service's host and to no other."""

    @property
    def headers(self) -> dict[str, str]:
        return {"Accept": self.accept, **self.credentials}


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


def public_address(url: str) -> str:
    """An address that is safe to show: no password, no query, nothing shaped like a key."""
    parts = _ADDRESS.match(url)
    return tidy(parts[1] + _TOKEN.sub("…", parts[2][:200]).rstrip("/")) if parts else ""
