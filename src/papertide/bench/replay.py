"""Replays on real people's picks: day after day, and with one reader turning into another."""

import datetime as dt
import re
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
from papertide.core.records.paper import normal_id
from papertide.core.text import counted, tidy
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking.features import CandidateFeatures

NDCG, RECALL = "NDCG@20", "Recall@20"
FIRST_PICKS = 5
"""A reader starts from this many picks."""
FIRST_DAYS = 5
"""Of a reader who starts from a description alone, this many days are scored."""
MOST_BROUGHT = 3
"""Of the papers that a method missed, how many a reader brings from elsewhere."""

# A drift replay's days, from 0: reader B begins on day 31, and days 36 to 45 are scored.
SWITCH, SCORED_FROM, END = 30, 35, 45
_PLOTTED_BEFORE = 5

STANDARD_PAIRS = ("r03:r05", "r05:r00", "r00:r03", "r02:r03", "r03:r02", "r05:r03")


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
    for row in read_records(path, _ReaderRow):
        name, ids = tidy(row.id), list(dict.fromkeys(map(normal_id, row.picks)))
        if name in people:
            raise InputError(f"{path} has two readers called {name}.")
        known = sorted((id for id in ids if id in day_of), key=day_of.__getitem__)
        if len(known) < len(ids):
            unknown = counted(len(ids) - len(known), "pick")
            progress.notice(f"{name}: ignoring {unknown} from other days.")
        if len(known) < FIRST_PICKS:
            progress.notice(f"{name} is left out: a reader starts from {FIRST_PICKS} picks.")
            continue
        picks = defaultdict(list)
        for id in known:
            picks[day_of[id]].append(id)
        brief = Brief(row.about or "", [stream.papers[id] for id in known[:FIRST_PICKS]])
        start = day_of[known[FIRST_PICKS - 1]]
        people[name] = Person(name, tidy(row.kind or "reader"), brief, dict(picks), start)
    if not people:
        raise InputError(f"{path} has no reader with {FIRST_PICKS} picks among these days.")
    return people


def own_script(person: Person, stream: Stream, last: dt.date) -> Script:
    """The person's real picks, from their start until the day `last`."""
    days = [date for date in stream.dates if person.start < date <= last]
    return Script(person.id, person.brief, {date: person.picks.get(date, ()) for date in days})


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


def description_scripts(
    people: Mapping[str, Person], stream: Stream, progress: Progress
) -> list[Script]:
    """The first days of readers who give their description and no paper.

    Five days hold few picks, so each reader begins anew on every fifth day of the stream.
    """
    scripts = []
    for person in people.values():
        if not person.brief.about:
            progress.notice(f"{person.id} is left out: they have no description.")
            continue
        for start in range(0, len(stream.dates), FIRST_DAYS):
            days = stream.dates[start : start + FIRST_DAYS]
            wanted = {date: person.picks.get(date, ()) for date in days}
            if any(wanted.values()):
                scripts.append(Script(person.id, Brief(person.brief.about), wanted))
    if not scripts:
        raise InputError("No reader has a description to start from.")
    return scripts


def play(
    stream: Stream,
    scripts: Sequence[Script],
    methods: Sequence[str],
    embeddings: Embeddings,
    progress: Progress,
) -> dict[str, dict[str, Played]]:
    """Each method's lists, by the scripts' names. A method learns only of picks that it showed.

    Scripts of one name are played apart, each by a new method, and their days are logged as one.
    """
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
            shown = played.lists[date] = [paper.id for paper in method.rank(pool)]
            missed = [id for id in script.may_bring.get(date, ()) if id not in shown]
            brought = missed[:1] if played.brought < MOST_BROUGHT else []
            played.brought += len(brought)
            selected = [id for id in shown if id in script.wanted[date]]
            method.learn(date, Reaction.of(stream.papers, shown, selected, brought))
            played.snapshots[date] = method.snapshot()
    return results


def predictions(played: Mapping[str, Played]) -> Iterator[dict[str, Any]]:
    for reader in played:
        for date, ids in played[reader].lists.items():
            yield {"reader": reader, "date": date, "paper_ids": ids}


def replay_report(
    people: Mapping[str, Person],
    scripts: Sequence[Script],
    results: Mapping[str, Mapping[str, Played]],
    stream: Stream,
) -> dict[str, Any]:
    wanted: dict[str, dict[dt.date, Sequence[str]]] = defaultdict(dict)
    for script in scripts:
        wanted[script.name] |= script.wanted
    methods: dict[str, dict[str, Any]] = {}
    for name, played in results.items():
        readers = {id: _reader_scores(wanted[id], played[id]) for id in wanted}
        kinds = dict.fromkeys(people[reader].kind for reader in readers)
        methods[name] = {
            NDCG: mean(scores[NDCG] for scores in readers.values()),
            "interval": bootstrap([scores[NDCG] for scores in readers.values()]),
            RECALL: mean(scores[RECALL] for scores in readers.values()),
            "kinds": {
                kind: mean(readers[id][NDCG] for id in readers if people[id].kind == kind)
                for kind in kinds
            },
            "readers": readers,
        }
    if OURS in methods:
        ours = methods[OURS]["readers"]
        for method in methods.values():
            leads = [ours[id][NDCG] - scores[NDCG] for id, scores in method["readers"].items()]
            method["our_lead_interval"] = bootstrap(leads)
    about = {
        id: {
            "kind": people[id].kind,
            "picks_a_day": mean(map(len, wanted[id].values())),
            **_movement(people[id], stream),
        }
        for id in wanted
    }
    return {"methods": methods, "readers": about}


def _reader_scores(wanted: Mapping[dt.date, Sequence[str]], played: Played) -> dict[str, Any]:
    days = {date: picks for date, picks in wanted.items() if picks}
    found = sum(len(set(picks) & set(played.lists[date])) for date, picks in days.items())
    anchors = [
        state.get("drift_anchor") if state.get("drift_state") == "shifting" else None
        for state in played.snapshots.values()
    ]
    return {
        NDCG: mean(ndcg_of_picks(played.lists[date], picks) for date, picks in days.items()),
        RECALL: ratio(found, sum(map(len, days.values()))),
        "selections_a_day": found / len(wanted),
        "drifts_declared": sum(
            now not in (None, before) for before, now in pairwise([None, *anchors])
        ),
    }


def _movement(person: Person, stream: Stream) -> dict[str, float]:
    """The cosine distance between the words of the first and second half of a reader's picks,
    beside that between random halves, which is what a reader who never moves would show."""
    papers = [stream.papers[id] for date in sorted(person.picks) for id in person.picks[date]]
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


# The drift replay: one real reader turns into another, or gains the other's interest.


@dataclass(frozen=True, slots=True)
class ReaderPair:
    old: Person
    new: Person
    keeps_old: bool

    @property
    def name(self) -> str:
        return f"{self.old.id}{'+' if self.keeps_old else ':'}{self.new.id}"


def read_pairs(
    typed: Sequence[str], people: Mapping[str, Person], *, both: bool
) -> list[ReaderPair]:
    """With none typed: the protocol's pairs if the file has them, else each reader and the next."""
    names = list(people)
    standard = [pair for pair in STANDARD_PAIRS if set(pair.split(":")) <= set(names)]
    ring = [f"{a}:{b}" for a, b in zip(names, names[1:] + names[:1], strict=True) if a != b]
    pairs = {}
    for text in [part.strip() for item in typed for part in item.split(",")] or standard or ring:
        match = re.fullmatch(r"(.+?)\s*([:+])\s*(.+)", text)
        if not match or match[1] == match[3] or not {match[1], match[3]} <= set(names):
            raise InputError(f"A pair is A:B or A+B, two of {', '.join(names)}; not {text!r}.")
        for keeps_old in (False, True) if both else (match[2] == "+",):
            pair = ReaderPair(people[match[1]], people[match[3]], keeps_old)
            pairs[pair.name] = pair
    if not pairs:
        raise InputError("A drift replay needs two readers.")
    return list(pairs.values())


def drift_scripts(pairs: Sequence[ReaderPair], stream: Stream) -> list[Script]:
    """A script for each pair, and for each reader of an `A+B` pair alone."""
    if len(stream.dates) <= SCORED_FROM:
        days = len(stream.dates)
        raise InputError(f"A drift replay scores days 36 to 45, but there are only {days}.")
    after = stream.dates[SWITCH:END]
    scripts = {}
    for pair in pairs:
        if pair.old.start >= after[0]:
            raise InputError(f"{pair.old.id} has not made five picks by day {SWITCH}.")
        new = {date: pair.new.picks.get(date, ()) for date in after}
        wanted = dict(own_script(pair.old, stream, after[-1]).wanted)
        wanted |= {date: [*new[date], *(wanted[date] if pair.keeps_old else ())] for date in after}
        scripts[pair.name] = Script(pair.name, pair.old.brief, wanted, may_bring=new)
        for person in (pair.old, pair.new) if pair.keeps_old else ():
            scripts[person.id] = own_script(person, stream, after[-1])
    return list(scripts.values())


def drift_report(
    pairs: Sequence[ReaderPair], results: Mapping[str, Mapping[str, Played]], stream: Stream
) -> dict[str, Any]:
    scored = stream.dates[SCORED_FROM:END]
    methods = {}
    for name, played in results.items():
        rows = {pair.name: _pair_scores(pair, played, scored, stream) for pair in pairs}
        switched = [pair for pair in pairs if not pair.keeps_old]
        joined = [rows[pair.name] for pair in pairs if pair.keeps_old]
        scores = [score for pair in switched if (score := rows[pair.name][NDCG]) is not None]
        methods[name] = {
            NDCG: mean(scores),
            "interval": bootstrap(scores) if scores else None,
            "share_on_old": mean(rows[pair.name]["share_on_old"] for pair in switched),
            "old_kept": mean(row["old_kept"] for row in joined),
            "new_kept": mean(row["new_kept"] for row in joined),
            "pairs": rows,
            "by_day": {
                place + 1: mean(
                    _mean_ndcg(pair.new if place >= SWITCH else pair.old, played[pair.name], [date])
                    for pair in switched or pairs
                )
                for place, date in enumerate(stream.dates[:END])
                if place >= SWITCH - _PLOTTED_BEFORE
            },
        }
    return {"methods": methods}


def _mean_ndcg(person: Person, played: Played, days: Sequence[dt.date]) -> float | None:
    return mean(
        ndcg_of_picks(played.lists[date], person.picks[date])
        for date in days
        if date in person.picks and date in played.lists
    )


def _pair_scores(
    pair: ReaderPair, played: Mapping[str, Played], days: Sequence[dt.date], stream: Stream
) -> dict[str, float | None]:
    together = played[pair.name]
    row = {
        NDCG: _mean_ndcg(pair.new, together, days),
        "share_on_old": _share_on_old(pair, together, days, stream),
    }
    if pair.keeps_old:
        for label, person in (("old", pair.old), ("new", pair.new)):
            shared, alone = (
                _mean_ndcg(person, together, days),
                _mean_ndcg(person, played[person.id], days),
            )
            kept = None if shared is None or not alone else shared / alone
            row |= {f"{label}_shared": shared, f"{label}_alone": alone, f"{label}_kept": kept}
    return row


def _share_on_old(
    pair: ReaderPair, played: Played, days: Sequence[dt.date], stream: Stream
) -> float:
    """Shown papers whose words are nearer to the mean of all A's picks than to that of B's."""
    shown = [stream.papers[id] for date in days for id in played.lists[date]]
    pool = CandidateFeatures(shown, stream.days[days[0]])
    closeness = []
    for person in (pair.old, pair.new):
        picks = [stream.papers[id] for ids in person.picks.values() for id in ids]
        centre = pool.words(picks).sum(axis=0)
        closeness.append(pool.word_matrix @ centre / np.linalg.norm(centre))
    return ratio(int((closeness[0] > closeness[1]).sum()), len(shown))
