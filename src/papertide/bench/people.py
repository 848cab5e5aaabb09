"""Playing methods against what real people picked."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from papertide.bench.jsonl import Row, read_rows
from papertide.bench.methods import METHODS
from papertide.bench.methods.base import Brief, Outcome
from papertide.bench.stream import Stream
from papertide.errors import InputError
from papertide.features.meaning import Meaning
from papertide.records.ids import normal_id
from papertide.records.progress import Progress
from papertide.records.text import counted, tidy

FIRST_PICKS = 5
BROUGHT = 3


class _ReaderRow(Row):
    id: str
    kind: str | None = None
    about: str | None = None
    picks: list[str]


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    kind: str
    brief: Brief
    picks: Mapping[dt.date, Sequence[str]]
    """By day, in the order of listing."""
    start: dt.date
    """The day of the fifth pick. Ranking begins on the next."""


@dataclass(frozen=True, slots=True)
class Script:
    """What a reader wants on each day that is played. Methods never see it."""

    name: str
    brief: Brief
    wanted: Mapping[dt.date, Sequence[str]]
    may_bring: Mapping[dt.date, Sequence[str]] = field(default_factory=dict)


@dataclass(slots=True)
class Played:
    lists: dict[dt.date, list[str]] = field(default_factory=dict)
    snapshots: dict[dt.date, dict[str, Any]] = field(default_factory=dict)
    """After each day's feedback."""
    brought: int = 0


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


def play(
    stream: Stream,
    scripts: Sequence[Script],
    methods: Sequence[str],
    meaning: Meaning,
    progress: Progress,
) -> dict[str, dict[str, Played]]:
    """Each method's lists for each script. A method learns only of picks that it showed."""
    results = {name: {script.name: Played() for script in scripts} for name in methods}
    players = [
        (script, METHODS[name](script.brief, meaning), results[name][script.name])
        for name in methods
        for script in scripts
    ]
    dates = [date for date in stream.dates if any(date in script.wanted for script in scripts)]
    for date in progress.track(dates, "Playing days", len(dates)):
        pool = stream.pool(date)
        for script, method, played in players:
            if date not in script.wanted:
                continue
            shown = played.lists[date] = [each.id for each in method.rank(pool)]
            missed = [each for each in script.may_bring.get(date, ()) if each not in shown]
            brought = missed[:1] if played.brought < BROUGHT else []
            played.brought += len(brought)
            outcome = Outcome(
                selected=[stream.papers[each] for each in shown if each in script.wanted[date]],
                skipped=[stream.papers[each] for each in shown if each not in script.wanted[date]],
                brought=[stream.papers[each] for each in brought],
            )
            method.learn(date, outcome)
            played.snapshots[date] = method.snapshot()
    return results


def predictions(played: Mapping[str, Played]) -> Iterator[dict[str, Any]]:
    for reader, each in played.items():
        for date, ids in each.lists.items():
            yield {"reader": reader, "date": date, "paper_ids": ids}
