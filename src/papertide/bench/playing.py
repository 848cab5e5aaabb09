"""Playing methods, day by day, against what a reader wants."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from papertide.bench.methods import METHODS
from papertide.bench.methods.base import Brief, Outcome
from papertide.bench.stream import Stream
from papertide.core.records.progress import Progress
from papertide.nlp.embedding.vectors import Embeddings

BROUGHT = 3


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


def play(
    stream: Stream,
    scripts: Sequence[Script],
    methods: Sequence[str],
    embeddings: Embeddings,
    progress: Progress,
) -> dict[str, dict[str, Played]]:
    """Each method's lists for each script. A method learns only of picks that it showed."""
    results = {name: {script.name: Played() for script in scripts} for name in methods}
    players = [
        (script, METHODS[name](script.brief, embeddings), results[name][script.name])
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
