"""How the last use of each source, model and channel went.

They are small files, not rows: they describe this machine, and a model can fail while the store is
locked or damaged.
"""

import datetime as dt
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from papertide.core.errors import InputError
from papertide.core.files import write_text
from papertide.core.records.base import Record
from papertide.core.text import stable_hash

Used = Literal["source", "embedder", "language model", "channel", "service"]


class Outcome(Record):
    problem: str = ""
    """Empty if it worked."""
    since: dt.date | None = None
    """For a source, the day of the first failure since it last worked. For a service, the
    day of the check that failed."""
    is_lasting: bool = False
    told: tuple[int, ...] = ()
    """The readers who have had a message about this lasting failure."""


class Outcomes:
    """A thing is known by its kind, and by its name or address."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "cache/outcomes"

    def get(self, kind: Used, name: str) -> Outcome | None:
        """None if it has not been used."""
        try:
            return Outcome.model_validate_json(self._path(kind, name).read_bytes())
        except (OSError, ValidationError):
            return None

    def put(self, kind: Used, name: str, outcome: Outcome) -> None:
        if self.get(kind, name) != outcome:
            with suppress(InputError):  # A full disk must not fail work that is done.
                write_text(self._path(kind, name), outcome.model_dump_json())

    def note(self, kind: Used, name: str, problem: str = "") -> None:
        self.put(kind, name, Outcome(problem=problem))

    def _path(self, kind: Used, name: str) -> Path:
        return self._folder / f"{stable_hash(kind, name):016x}.json"  # An address may hold a key.
