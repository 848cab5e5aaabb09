"""The replay: how well each method finds what real people picked, day after day."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from papertide.bench.jsonl import Id, Row, read_records
from papertide.bench.measures import bootstrap, mean, ndcg_of_picks, ratio
from papertide.bench.methods import METHODS, OURS
from papertide.bench.methods.base import Brief, Reaction
from papertide.bench.stream import Stream
from papertide.core.errors import InputError
from papertide.core.progress import Progress
from papertide.core.records.ids import normal_id
from papertide.core.text import counted, tidy
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking.features import CandidateFeatures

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
            outcome = Reaction(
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
    for row in read_records(path, _ReaderRow):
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


NDCG, RECALL = "NDCG@20", "Recall@20"


def replay_scripts(
    people: Mapping[str, Person], stream: Stream, progress: Progress
) -> list[Script]:
    scripts = [own_script(person, stream, max(person.picks)) for person in people.values()]
    for script in scripts:
        if not script.wanted:
            progress.notice(f"{script.name} is left out: no pick follows the day of their fifth.")
    if not (scripts := [script for script in scripts if script.wanted]):
        raise InputError("No reader has a pick after the day of their fifth.")
    return scripts


def replay_report(
    people: Mapping[str, Person],
    scripts: Sequence[Script],
    results: Mapping[str, Mapping[str, Played]],
    stream: Stream,
) -> dict[str, Any]:
    methods: dict[str, dict[str, Any]] = {}
    for name, played in results.items():
        readers = {script.name: _scores(script, played[script.name]) for script in scripts}
        kinds = dict.fromkeys(people[reader].kind for reader in readers)
        methods[name] = {
            NDCG: mean(each[NDCG] for each in readers.values()),
            "interval": bootstrap([each[NDCG] for each in readers.values()]),
            RECALL: mean(each[RECALL] for each in readers.values()),
            "kinds": {
                kind: mean(each[NDCG] for r, each in readers.items() if people[r].kind == kind)
                for kind in kinds
            },
            "readers": readers,
        }
    if OURS in methods:
        ours = methods[OURS]["readers"]
        for method in methods.values():
            leads = [ours[reader][NDCG] - each[NDCG] for reader, each in method["readers"].items()]
            method["our_lead_interval"] = bootstrap(leads)
    about = {
        script.name: {
            "kind": people[script.name].kind,
            "picks_a_day": mean(map(len, script.wanted.values())),
            **_movement(people[script.name], stream),
        }
        for script in scripts
    }
    return {"methods": methods, "readers": about}


def _scores(script: Script, played: Played) -> dict[str, Any]:
    days = {date: picks for date, picks in script.wanted.items() if picks}
    found = sum(len(set(picks) & set(played.lists[date])) for date, picks in days.items())
    anchors = [
        each.get("drift_anchor") if each.get("drift_state") == "shifting" else None
        for each in played.snapshots.values()
    ]
    return {
        NDCG: mean(ndcg_of_picks(played.lists[date], picks) for date, picks in days.items()),
        RECALL: ratio(found, sum(map(len, days.values()))),
        "selections_a_day": found / len(script.wanted),
        "drifts_declared": sum(
            now not in (None, before) for before, now in pairwise([None, *anchors])
        ),
    }


def _movement(person: Person, stream: Stream) -> dict[str, float]:
    """The cosine distance between the words of the first and second half of a reader's picks,
    beside that between random halves, which is what a reader who never moves would show."""
    papers = [stream.papers[each] for date in sorted(person.picks) for each in person.picks[date]]
    words = CandidateFeatures(papers).word_matrix
    cosines = (words @ words.T).toarray()

    def distance(order: Sequence[int]) -> float:
        first, second = order[: len(order) // 2], order[len(order) // 2 :]
        norms = cosines[np.ix_(first, first)].sum() * cosines[np.ix_(second, second)].sum()
        return 1 - ratio(float(cosines[np.ix_(first, second)].sum()), float(norms) ** 0.5)

    shuffles = (np.random.default_rng(seed).permutation(len(papers)).tolist() for seed in range(20))
    return {
        "movement": distance(range(len(papers))),
        "movement_by_chance": float(np.mean(list(map(distance, shuffles)))),
    }
