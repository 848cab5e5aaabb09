"""How short a list is on a thin day, which picks the cut loses, and how often each tier is picked.

    python scripts/measure/short_lists.py DATA [--readers real|test|fit] [--words-alone]

DATA holds `streams/days` and `readers`. The readers are the real ones, or the model-written ones of
`described_readers.toml`. The embedder and the cache of vectors are those of the current home.
"""

import argparse
import datetime as dt
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from papertide import Library
from papertide.bench import replay
from papertide.bench.methods.base import Brief, Reaction
from papertide.bench.methods.ours import Papertide
from papertide.bench.stream import Stream
from papertide.core.config import DigestSettings
from papertide.core.progress import SILENT
from papertide.core.records.paper import Paper
from papertide.frontends.cli.common import print_table
from papertide.nlp.embedding import Embeddings
from papertide.recommend.profile.categories import suggest_categories
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.rank import Ranking, rank

READERS = tomllib.loads(Path(__file__).with_name("described_readers.toml").read_text("utf-8"))
LEARNING_DAYS, TESTED_DAYS = 15, 4
PICKS_A_DAY = 4
FEED_SIZE = 25
THIN_EVERY = 5
TIERS = ("high_relevant", "maybe_interested", "edge_relevant")


class Player(Papertide):
    """A reader as `init` leaves them, with suggested categories."""

    def __init__(self, brief: Brief, embeddings: Embeddings) -> None:
        super().__init__(brief, embeddings)
        suggested = suggest_categories(self.profile.directions, embeddings)
        self.profile = self.profile.replace(categories=tuple(suggested))

    def listed(self, pool: CandidateFeatures) -> Ranking:
        return rank(self.profile, self.papers, pool, self.embeddings, DigestSettings())


@dataclass(frozen=True)
class Case:
    """One reader at one stage, on one pool."""

    about: str
    """A model-written reader's description, or a real reader's id."""
    picks: int | None
    """A model-written reader's stage: at most so many, for a reader of a rare subject."""
    kind: str
    """`whole`, `thin` or `feed`."""
    ranking: Ranking
    wants: Callable[[Paper], bool]


def in_field(paper: Paper, field: str) -> bool:
    return any(code.startswith(tuple(READERS["fields"][field])) for code in paper.categories)


def thin(pool: CandidateFeatures, field: str, turn: int) -> CandidateFeatures:
    """In turn, the days before have the field, lack it too, or are not there."""
    before = [pool.background, [one for one in pool.background if not in_field(one, field)], []]
    others = [paper for paper in pool.papers if not in_field(paper, field)]
    return CandidateFeatures(others, before[turn % len(before)], pool.upvotes)


def feed(pool: CandidateFeatures, field: str) -> CandidateFeatures:
    """A few papers of the field as a journal would list them: no categories, and no days before."""
    papers = [paper for paper in pool.papers if in_field(paper, field)]
    spread = papers[:: len(papers) // FEED_SIZE + 1]
    return CandidateFeatures([replace(paper, categories=(), source="feed") for paper in spread])


def described_cases(
    stream: Stream, embeddings: Embeddings, group: str, stages: Sequence[int]
) -> Iterator[Case]:
    """Each reader picks from the first days until they reach a stage, and is tested on the next."""
    whole = cache(stream.pool)

    @cache
    def pools(field: str) -> list[tuple[str, CandidateFeatures]]:
        days = map(whole, stream.dates[LEARNING_DAYS:][:TESTED_DAYS])
        return [
            pair
            for turn, day in enumerate(days)
            for pair in (
                ("whole", day),
                ("thin", thin(day, field, turn)),
                ("feed", feed(day, field)),
            )
        ]

    for field, about, pattern in READERS["readers"][group]:

        def wants(paper: Paper, field: str = field, pattern: str = pattern) -> bool:
            is_home = in_field(stream.papers[paper.id], field)
            return is_home and re.search(pattern, paper.text, re.IGNORECASE) is not None

        player, dates, picks = Player(Brief(about), embeddings), stream.dates[:LEARNING_DAYS], 0
        for stage in stages:
            while picks < stage and dates:
                date = dates.pop(0)
                shown = [paper.id for paper in player.rank(whole(date))]
                wanted = sorted(id for id in shown if wants(stream.papers[id]))
                selected = wanted[: min(PICKS_A_DAY, stage - picks)]
                player.learn(date, Reaction.of(stream.papers, shown, selected, ()))
                picks += len(selected)
            for kind, pool in pools(field):
                yield Case(about, stage, kind, player.ranking(pool), wants)


def described(stream: Stream, embeddings: Embeddings, group: str) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for case in described_cases(stream, embeddings, group, (0, 20)):
        tally = tallies[f"{case.picks} picks, {case.kind}"]
        count(tally, case.ranking, case.wants)
        if case.kind == "thin" and len(case.ranking.near) > 2:
            print(f"{len(case.ranking.near)} near papers after {case.picks} picks: {case.about}")
    print_table("Reader and pool", {name: summary(tally) for name, tally in tallies.items()})


def real_cases(
    data: Path, stream: Stream, embeddings: Embeddings, *, with_cut: bool = False
) -> Iterator[Case]:
    """The replay of the real readers. Every few days, each also gets a thin day."""
    people = replay.read_people(data / "readers/readers.jsonl", stream, SILENT)
    scripts = replay.replay_scripts(people, stream, SILENT)
    players = [(script, Player(script.brief, embeddings)) for script in scripts]
    for number, date in enumerate(stream.dates):
        pool = stream.pool(date)
        without = cache(partial(thin, pool, turn=number // THIN_EVERY))
        for script, player in players:
            if date not in script.wanted:
                continue
            ranking = player.listed(pool) if with_cut else player.ranking(pool)
            yield Case(script.name, None, "whole", ranking, is_among(script.wanted[date]))
            if number % THIN_EVERY == 0:
                on_thin_day = player.ranking(without(READERS["real"][script.name]))
                yield Case(script.name, None, "thin", on_thin_day, is_among(()))
            learn(player, ranking, stream, date, script.wanted[date])


def real(cases: Iterable[Case]) -> None:
    tallies: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for case in cases:
        count(tallies[case.kind][case.about], case.ranking, case.wants)
    for kind, rows in tallies.items():
        rows["all"] = sum(rows.values(), Counter())
        print_table(f"Reader, {kind} days", {name: summary(rows[name]) for name in sorted(rows)})
    print_table("Tiers", {name: by_tier(tally) for name, tally in sorted(tallies["whole"].items())})


def is_among(ids: Sequence[str]) -> Callable[[Paper], bool]:
    return lambda paper: paper.id in ids


def learn(
    player: Player, ranking: Ranking, stream: Stream, date: dt.date, picks: Sequence[str]
) -> None:
    if shown := [id for id, _, _ in ranking.outline()]:
        selected = [id for id in shown if id in picks]
        player.learn(date, Reaction.of(stream.papers, shown, selected, ()))


def count(tally: Counter[str], uncut: Ranking, wants: Callable[[Paper], bool]) -> None:
    length = min(len(uncut.near), DigestSettings().size)
    tally.update(days=1, listed=length, short=length <= 2, empty=length == 0)
    for scored, (_, _, tier) in zip(uncut.shown, uncut.outline(), strict=True):
        is_wanted = wants(uncut.inputs.pool.papers[scored.row])
        tally["wanted"] += is_wanted
        if scored.row in uncut.near:
            tally.update({"kept": is_wanted, f"{tier}": 1, f"{tier} wanted": is_wanted})


def summary(tally: Counter[str]) -> dict[str, float | None]:
    return {
        "Days": tally["days"],
        "Mean length": share(tally, "listed", "days"),
        "At most 2": share(tally, "short", "days"),
        "Empty": share(tally, "empty", "days"),
        "Wanted in top 20": tally["wanted"],
        "Kept": share(tally, "kept", "wanted"),
    }


def by_tier(tally: Counter[str]) -> dict[str, float | None]:
    row = {}
    for tier in TIERS:
        name = tier.partition("_")[0]
        row[f"{name}, a day"] = share(tally, tier, "days")
        row[f"{name}, picked"] = share(tally, f"{tier} wanted", tier)
        row[f"{name}, of picks"] = share(tally, f"{tier} wanted", "kept")
    return row


def share(tally: Counter[str], part: str, whole: str) -> float | None:
    return tally[part] / tally[whole] if tally[whole] else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--readers", choices=["real", "test", "fit"], action="append")
    parser.add_argument("--words-alone", action="store_true")
    parser.add_argument("--with-cut", action="store_true", help="real readers see the cut lists")
    arguments = parser.parse_args()
    stream = Stream.read(arguments.data / "streams/days", SILENT)
    with Library() as library:
        embeddings = Embeddings() if arguments.words_alone else library._home.embeddings
        for group in arguments.readers or ["test", "real"]:
            if group == "real":
                real(real_cases(arguments.data, stream, embeddings, with_cut=arguments.with_cut))
            else:
                described(stream, embeddings, group)


if __name__ == "__main__":
    main()
