"""What language models cost."""

import datetime as dt
from dataclasses import dataclass

EMBEDDING = "embedding"
"""The one purpose that the daily budget does not cover."""


@dataclass(frozen=True, slots=True)
class Usage:
    """One model's calls for one purpose on one day."""

    day: dt.date
    purpose: str
    model: str
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    parsed: int = 0
    """Calls whose reply was whole and of the form asked for."""
    failed: int = 0
    """Calls that got no reply. The rest got one that could not be read."""

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens
