"""The drift replay: one real reader turns into another, or gains the other's interest."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from papertide.bench.measures import bootstrap, mean, ndcg_of_picks, ratio
from papertide.bench.replay import NDCG, Person, Played, Script, own_script
from papertide.bench.stream import Stream
from papertide.core.errors import InputError
from papertide.recommend.ranking.features import CandidateFeatures

# Positions among the stream's days, from 0: B begins on day 31, and days 36 to 45 are scored.
SWITCH, SCORED_FROM, END = 30, 35, 45
_PLOTTED_BEFORE = 5

STANDARD_PAIRS = ("r03:r05", "r05:r00", "r00:r03", "r02:r03", "r03:r02", "r05:r03")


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
    standard = [each for each in STANDARD_PAIRS if set(each.split(":")) <= set(names)]
    ring = [f"{a}:{b}" for a, b in zip(names, names[1:] + names[:1], strict=True) if a != b]
    pairs = {}
    for text in [each.strip() for item in typed for each in item.split(",")] or standard or ring:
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
        raise InputError(
            f"A drift replay scores days 36 to 45, but there are only {len(stream.dates)}."
        )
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
                    _score(pair.new if place >= SWITCH else pair.old, played[pair.name], [date])
                    for pair in switched or pairs
                )
                for place, date in enumerate(stream.dates[:END])
                if place >= SWITCH - _PLOTTED_BEFORE
            },
        }
    return {"methods": methods}


def _score(person: Person, played: Played, days: Sequence[dt.date]) -> float | None:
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
        NDCG: _score(pair.new, together, days),
        "share_on_old": _share_on_old(pair, together, days, stream),
    }
    if pair.keeps_old:
        for label, person in (("old", pair.old), ("new", pair.new)):
            shared, alone = _score(person, together, days), _score(person, played[person.id], days)
            kept = None if shared is None or not alone else shared / alone
            row |= {f"{label}_shared": shared, f"{label}_alone": alone, f"{label}_kept": kept}
    return row


def _share_on_old(
    pair: ReaderPair, played: Played, days: Sequence[dt.date], stream: Stream
) -> float:
    """Shown papers whose words are nearer to the mean of all A's picks than to that of B's."""
    shown = [stream.papers[each] for date in days for each in played.lists[date]]
    pool = CandidateFeatures(shown, stream.days[days[0]])
    closeness = []
    for person in (pair.old, pair.new):
        picks = [stream.papers[each] for ids in person.picks.values() for each in ids]
        centre = pool.words(picks).sum(axis=0)
        closeness.append(pool.word_matrix @ centre / np.linalg.norm(centre))
    return ratio(int((closeness[0] > closeness[1]).sum()), len(shown))
