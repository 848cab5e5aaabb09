"""How often two versions of a paper are joined by their wording, and how often two papers are.

python scripts/measure/preprints.py DATA

The versions are submissions to ICLR and their preprints, where the title changed. The other pairs
are two arXiv papers whose first authors have one family name.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from papertide.app.preprints import say_the_same
from papertide.bench.stream import Stream
from papertide.core.progress import SILENT
from papertide.core.records.paper import Paper, family_names
from papertide.core.text import title_key
from papertide.sources.openreview.saved import read_forums

Pair = tuple[Paper, Paper]


def retitled(folder: Path, stream: Stream) -> list[Pair]:
    """Many submissions are anonymous, so each gets the authors of its preprint."""
    with (folder / "pairs.csv").open(encoding="utf-8") as file:
        preprints = {row["forum"]: stream.papers[row["arxiv"]] for row in csv.DictReader(file)}
    batches = read_forums(folder / "iclr2026-forums.jsonl.gz")
    pairs = (
        (paper, replace(paper, title=one.title, abstract=one.abstract))
        for one in (forum.submission for batch in batches for forum in batch.forums)
        if (paper := preprints.get(one.id))
    )
    return [pair for pair in pairs if title_key(pair[0].title) != title_key(pair[1].title)]


def by_one_author(stream: Stream) -> list[Pair]:
    """Only those with the first two authors in common, or with the same single author."""
    groups = defaultdict(list)
    for paper in stream.papers.values():
        groups[tuple(family_names(paper)[:2])].append(paper)
    pairs = (pair for team, group in groups.items() if team for pair in combinations(group, 2))
    return [(one, other) for one, other in pairs if one.authors[0] == other.authors[0]]


def tell(name: str, pairs: Sequence[Pair]) -> None:
    print(f"{name}: {len(pairs):,} pairs, {sum(say_the_same(*pair) for pair in pairs)} joined")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    stream = Stream.read(data / "streams/days", SILENT)
    tell("Versions", retitled(data / "reviews/linked", stream))
    tell("Two papers", by_one_author(stream))


if __name__ == "__main__":
    main()
