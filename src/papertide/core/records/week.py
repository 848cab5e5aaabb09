"""A week in review."""

import datetime as dt

from papertide.core.records.base import Record
from papertide.core.records.digest import Entry
from papertide.core.records.paper import Paper
from papertide.core.records.profile import DriftState, Transition


class Move(Record):
    """A direction's weight at both ends of the week; None where it was no direction."""

    name: str
    before: float | None
    after: float | None


class Week(Record):
    first_date: dt.date
    date: dt.date
    digests: int
    answered: int
    read: tuple[Paper, ...]
    moves: tuple[Move, ...]
    transitions: tuple[Transition, ...]
    state: DriftState
    missed: tuple[Entry, ...]
