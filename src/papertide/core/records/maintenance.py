"""What can be shown of a home's schedule, health, backups and use of language models."""

import datetime as dt
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from papertide.core.text import counted

EMBEDDING = "embedding"
"""The one purpose that the daily budget does not cover."""


@dataclass(frozen=True, slots=True)
class Scheduled:
    scheduler: str
    at: str
    zone: str
    """Empty for the machine's own."""
    reader: str
    """Empty for every reader."""
    problem: str = ""
    """Why it will not run."""

    @property
    def words(self) -> str:
        zone, whom = self.zone or "local time", self.reader or "every reader"
        return f"daily at {self.at} ({zone}) for {whom}, by {self.scheduler}"


@dataclass(frozen=True, slots=True)
class Finding:
    """One result of `doctor`. Only a `fault` keeps something from working."""

    area: str
    state: Literal["ok", "note", "fault"]
    text: str
    remedy: str = ""


@dataclass(frozen=True, slots=True)
class Contents:
    """What a backup or a store holds."""

    path: Path
    readers: tuple[str, ...]
    papers: int
    previous: Path | None = None
    """After a restore, where the data that it replaced was kept."""

    @property
    def words(self) -> str:
        return f"{counted(len(self.readers), 'reader')} and {counted(self.papers, 'paper')}"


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


def budgeted_tokens(rows: list[Usage]) -> int:
    """The tokens that count towards the daily budget."""
    return sum(row.tokens for row in rows if row.purpose != EMBEDDING)
