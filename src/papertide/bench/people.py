"""Real people, and what they picked."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from papertide.bench.jsonl import Id, Row, read_rows
from papertide.bench.methods.base import Brief
from papertide.bench.playing import BROUGHT as BROUGHT
from papertide.bench.playing import Played as Played
from papertide.bench.playing import Script as Script
from papertide.bench.playing import play as play
from papertide.bench.playing import predictions as predictions
from papertide.bench.stream import Stream
from papertide.core.errors import InputError
from papertide.core.records.ids import normal_id
from papertide.core.records.progress import Progress
from papertide.core.text import counted, tidy

FIRST_PICKS = 5


class _ReaderRow(Row):
    id: str
    kind: str | None = None
    about: str | None = None
    picks: list[Id]


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    kind: str
    brief: Brief
    picks: Mapping[dt.date, Sequence[str]]
    """By day, in the order of listing."""
    start: dt.date
    """The day of the fifth pick. Ranking begins on the next."""


def read_people(path: Path, stream: Stream, progress: Progress) -> dict[str, Person]:
    day_of = {paper.id: date for date, papers in stream.days.items() for paper in papers}
    people = {}
    for row in read_rows(path, _ReaderRow):
        name, ids = tidy(row.id), list(dict.fromkeys(map(normal_id, row.picks)))
        if name in people:
            raise InputError(f"{path} has two readers called {name}.")
        known = sorted((each for each in ids if each in day_of), key=day_of.__getitem__)
        if len(known) < len(ids):
            progress.notice(
                f"{name}: ignoring {counted(len(ids) - len(known), 'pick')} from other days."
            )
        if len(known) < FIRST_PICKS:
            progress.notice(f"{name} is left out: a reader starts from {FIRST_PICKS} picks.")
            continue
        picks = defaultdict(list)
        for each in known:
            picks[day_of[each]].append(each)
        brief = Brief(row.about or "", [stream.papers[each] for each in known[:FIRST_PICKS]])
        people[name] = Person(
            name, tidy(row.kind or "reader"), brief, dict(picks), day_of[known[FIRST_PICKS - 1]]
        )
    if not people:
        raise InputError(f"{path} has no reader with {FIRST_PICKS} picks among these days.")
    return people


def own_script(person: Person, stream: Stream, last: dt.date) -> Script:
    days = [date for date in stream.dates if person.start < date <= last]
    return Script(person.id, person.brief, {date: person.picks.get(date, ()) for date in days})
