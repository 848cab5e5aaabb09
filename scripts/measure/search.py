"""How the cost of a search grows with the store, and how good its results are.

    python scripts/measure/search.py DAYS [READERS]

Each query runs over the first 6,000 papers and over all, in turn, with the index built. Only the
texts that searches ask for are embedded. To time a store that is embedded whole, every paper is
given random signs, which cost as much to compare as real ones; no quality is measured on those.
Quality, which takes most of the time, is measured if READERS is given.
"""

import argparse
import datetime as dt
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
from measuring import offline_in

from papertide import Library, Paper, Settings
from papertide.app.search import INDEX_FILE
from papertide.bench.stream import Stream
from papertide.core.config import EmbedderSettings
from papertide.core.progress import SILENT
from papertide.frontends.cli.common import print_table
from papertide.nlp.terms import runs
from papertide.store.database import Database
from papertide.store.papers import add_listed
from papertide.store.search_index import Index, with_index

FEW, REPEATS, KNOWN_ITEMS = 6_000, 3, 20
QUERIES = (
    "model",
    "large language model",
    "we propose a new method based on data",
    "the",
    '"neural network" training',
    "surface code decoder",
    "how do black holes grow in the early universe",
    "magnetar",
)
FILTERS: dict[str, Any] = {"categories": ["cs"], "since": dt.date(2000, 1, 1)}
"""They let most papers through, which is the dearest case."""
WORDS_ALONE = Settings(offline=True, embedder=EmbedderSettings(enabled=False))
WITH_MODEL = Settings(offline=True)

Cost = Callable[[Library, str], float]
Questions = Mapping[str, set[str]]
"""Queries, each with the papers that it should find."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path, help="a folder of real listings")
    parser.add_argument("readers", type=Path, nargs="?", help="a file of readers and their picks")
    options = parser.parse_args()
    papers = list(Stream.read(options.days, SILENT).papers.values())
    with tempfile.TemporaryDirectory() as scratch:
        homes = Path(scratch, "few"), Path(scratch, "all")
        built = fill(homes[0], papers[:FEW]), fill(homes[1], papers)
        print(f"Indexing took {built[0]:.1f} and {built[1]:.1f} CPU seconds.\n")
        print_table("CPU milliseconds", dict(speeds(homes)))
        if options.readers:
            questions = known_items(papers) | {"A list's subject": subjects(options.readers)}
            on_index(homes[1], lambda index: index.sketches.clear())
            ways = {"Words alone": WORDS_ALONE, "With the model": WITH_MODEL}
            print_table("Quality", {way: judged(homes[1], ways[way], questions) for way in ways})


def speeds(homes: Sequence[Path]) -> Iterator[tuple[str, dict[str, float]]]:
    with opened(homes, WITH_MODEL) as both:
        for library in both:
            library.search("warming up")
        yield "A new query", growth(both, once)
        yield "The whole command, asked again", growth(both, as_command, QUERIES[:2])
        yield "Asked again", growth(both, again)
        yield "Asked again, with filters", growth(both, partial(again, **FILTERS))
        yield "Asked again, after feedback", growth(both, after_feedback, QUERIES[:2])
        yield "Asked again, after a new paper", growth(both, after_a_paper, QUERIES[:2])
        for home in homes:
            on_index(home, sketch_at_random)
        yield "Asked again, all embedded", growth(both, again, QUERIES[1::2])
    with opened(homes, WORDS_ALONE) as both:
        yield "Words alone", growth(both, again)


def fill(home: Path, papers: Sequence[Paper]) -> float:
    with Library(home, settings=WORDS_ALONE) as library:
        with closing(Database(home / "papertide.db")) as database, database.writing() as connection:
            add_listed(connection, papers)
        return seconds(library.index)


@contextmanager
def opened(homes: Sequence[Path], settings: Settings) -> Iterator[Sequence[Library]]:
    with Library(homes[0], settings=settings) as few, Library(homes[1], settings=settings) as every:
        yield few, every


def on_index(home: Path, work: Callable[[Index], None]) -> None:
    with_index(home / INDEX_FILE, SILENT, lambda file: work(Index(file)))


def sketch_at_random(index: Index) -> None:
    numbers = index.numbers().tolist()
    bits = np.random.default_rng(0).integers(2**64, size=(len(numbers), 6), dtype=np.uint64)
    index.sketches.write(dict(zip(numbers, bits, strict=True)))


def growth(
    libraries: Sequence[Library], cost: Cost, queries: Sequence[str] = QUERIES
) -> dict[str, float]:
    costs = [[1000 * cost(library, query) for library in libraries] for query in queries]
    small, large = map(fmean, zip(*costs, strict=True))
    worst = max(after / before for before, after in costs)
    return {"6,000": round(small), "All": round(large), "Ratio": large / small, "Worst": worst}


def once(library: Library, query: str, **filters: Any) -> float:
    return seconds(partial(library.search, query, **filters))


def again(library: Library, query: str, **filters: Any) -> float:
    once(library, query, **filters)
    return median(once(library, query, **filters) for _ in range(REPEATS))


def after_feedback(library: Library, query: str) -> float:
    reader = library.reader() if library.readers() else library.start("magnetars")
    reader.mute(f"no {query}")
    return once(library, query)


def after_a_paper(library: Library, query: str) -> float:
    library.graph.insert(Paper(f"local:{len(query)}{query[0]}", "One more"))
    return once(library, query)


def as_command(library: Library, query: str) -> float:
    command = [sys.executable, "-m", "papertide", "search", query]
    before = os.times()
    subprocess.run(command, env=offline_in(library.path), check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def known_items(papers: Sequence[Paper]) -> dict[str, Questions]:
    """Queries as someone might half remember a paper."""
    chance = random.Random(0)

    def some(text: str, count: int) -> str:
        words = sorted({word.lower() for run in runs(text) for word in run if len(word) > 3})
        return " ".join(chance.sample(words, min(count, len(words))))

    chosen = chance.sample(papers, KNOWN_ITEMS)
    return {
        "Title": {paper.title: {paper.id} for paper in chosen},
        "3 title words": {some(paper.title, 3): {paper.id} for paper in chosen},
        "4 abstract words": {some(paper.abstract, 4): {paper.id} for paper in chosen},
    }


def subjects(readers: Path) -> Questions:
    """What the keepers of topic lists say that they list, and what they did list."""
    rows = map(json.loads, readers.read_text(encoding="utf-8").splitlines())
    return {row["about"]: set(row["picks"]) for row in rows if row["kind"] == "topic_list"}


def judged(home: Path, settings: Settings, questions: Mapping[str, Questions]) -> dict[str, float]:
    """Reciprocal rank where one paper is wanted; else precision. Both among the first ten."""

    def merit(query: str, wanted: set[str]) -> float:
        hits = enumerate(library.search(query), 1)
        ranks = [rank for rank, hit in hits if hit.paper.id in wanted]
        return len(ranks) / 10 if len(wanted) > 1 else sum(1 / rank for rank in ranks)

    with Library(home, settings=settings) as library:
        return {name: fmean(map(merit, asked, asked.values())) for name, asked in questions.items()}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    main()
