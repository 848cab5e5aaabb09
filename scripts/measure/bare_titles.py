"""How papers without an abstract fare in a digest, by withholding the abstracts of real papers.

    PYTHONPATH=scripts/measure python scripts/measure/bare_titles.py DATA [--first DAY] [--days N]

DATA holds `streams/days` and `readers`. Each day's papers are listed as a journal would list them,
without categories. The day is ranked twice, with each half of its abstracts withheld in turn, so
that every paper is judged both ways. It is also ranked with all of them, and with none.
"""

import argparse
import datetime as dt
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from short_lists import Player, share

from papertide.app.home import open_default_embeddings
from papertide.bench import replay
from papertide.bench.methods.base import Brief, Reaction
from papertide.bench.stream import Stream
from papertide.core.progress import SILENT
from papertide.core.records.paper import Paper
from papertide.frontends.cli.common import print_table
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking.features import CandidateFeatures

LEARNING_DAYS = 20
WITHHELD: dict[str, Callable[[Paper], bool]] = {
    "none": lambda _: False,
    "half": lambda paper: zlib.crc32(paper.id.encode()) % 2 == 0,
    "other half": lambda paper: zlib.crc32(paper.id.encode()) % 2 == 1,
    "all": lambda _: True,
}


def with_picks(person: replay.Person, stream: Stream, embeddings: Embeddings) -> Player:
    player = Player(person.brief, embeddings)
    for date in stream.dates[:LEARNING_DAYS]:
        if date > person.start and (picks := person.picks.get(date)):
            player.learn(date, Reaction.of(stream.papers, picks, picks, ()))
    return player


def players(
    person: replay.Person, stream: Stream, embeddings: Embeddings
) -> Iterator[tuple[str, Player]]:
    if person.brief.about:
        yield "A description", Player(Brief(person.brief.about), embeddings)
    player = with_picks(person, stream, embeddings)
    player.papers = {one.id: one for one in as_listed(player.papers.values(), WITHHELD["none"])}
    yield "Picks", player


def as_listed(papers: Iterable[Paper], is_bare: Callable[[Paper], bool]) -> list[Paper]:
    return [
        replace(paper, categories=(), comment="", abstract="" if is_bare(paper) else paper.abstract)
        for paper in papers
    ]


def summary(tally: Counter[str]) -> dict[str, float | None]:
    tally["mixed"] = tally["half, bare"] + tally["half, whole"]
    return {
        "Picks": tally["picks"],
        "Listed, all have abstracts": share(tally, "none, whole, picked", "picks"),
        "Mixed, with its abstract": share(tally, "half, whole, picked", "picks"),
        "Mixed, without": share(tally, "half, bare, picked", "picks"),
        "None has one": share(tally, "all, bare, picked", "picks"),
        "Mixed, places without": share(tally, "half, bare", "mixed"),
        "Precision with": share(tally, "half, whole, picked", "half, whole"),
        "Precision without": share(tally, "half, bare, picked", "half, bare"),
    }


def chosen_days(
    about: str | None, first: int, days: int
) -> tuple[Stream, Collection[replay.Person], list[dt.date]]:
    """The data that the command line names, and the days to measure. The numbers are defaults."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("data", type=Path)
    parser.add_argument("--first", type=int, default=first, help="the number of the first day")
    parser.add_argument("--days", type=int, default=days)
    arguments = parser.parse_args()
    stream = Stream.read(arguments.data / "streams/days", SILENT)
    people = replay.read_people(arguments.data / "readers/readers.jsonl", stream, SILENT).values()
    return stream, people, stream.dates[arguments.first :][: arguments.days]


def main() -> None:
    stream, people, dates = chosen_days(__doc__, first=40, days=8)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    with open_default_embeddings(SILENT) as embeddings:
        readers = [(one, *pair) for one in people for pair in players(one, stream, embeddings)]
        for date in dates:
            day = stream.pool(date)
            for name, is_bare in WITHHELD.items():
                lists = (as_listed(papers, is_bare) for papers in (day.papers, day.background))
                pool = CandidateFeatures(next(lists), next(lists))
                for person, stage, player in readers:
                    if not (picks := person.picks.get(date)) or date <= person.start:
                        continue
                    tally = tallies[stage]
                    tally["picks"] += len(picks) * (name == "none")
                    for scored in player.listed(pool).shown:
                        paper = pool.papers[scored.row]
                        case = f"{name.split()[-1]}, {'whole' if paper.abstract else 'bare'}"
                        tally.update({case: 1, f"{case}, picked": paper.id in picks})
    print_table("The reader gave", {stage: summary(tally) for stage, tally in tallies.items()})


if __name__ == "__main__":
    main()
