"""Measure works against Semantic Scholar's references: `python scripts/measure/works.py HOME LIST`.

LIST is `fulltext/corpus/papers.jsonl.gz`, and HOME is a home that has ingested its sources.

A reference of theirs is paired with one entry of the same paper's bibliography, by the entry's
printed text alone. Neither other papers nor the merge have a say. A pairing by a part of the title
is often wrong, so it does not count as found. It does count in precision and recall, since it holds
the retitled works, which are the hardest to merge.

Their lists are a program's
work, so the figures are agreement with it. The works are halved by a hash of their ids, and
`--errors` prints only those of the half that the rules were designed on.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations
from math import comb
from pathlib import Path
from typing import Any, NamedTuple

from measuring import json_lines
from rapidfuzz import fuzz

from papertide import Library
from papertide.core.text import stable_hash, title_key, words
from papertide.graph import Citation

SAME_TITLE = 92
SHARED_WORDS = 0.6
WAYS = ("title", "id", "part of the title")
letters_of = cache(title_key)


class Found(NamedTuple):
    id: str
    """The arXiv id that Semantic Scholar gives."""
    title: str
    entry: Citation | None
    way: str = ""

    @property
    def work(self) -> str | None:
        return self.entry.work_id if self.entry else None


def evidence(theirs: dict[str, Any], entries: list[Citation]) -> Iterator[tuple[int, float, int]]:
    """For each entry that may be it: the place of the way in `WAYS`, how ill it fits, and its own
    place."""
    title = title_key(theirs["title"])
    telling = {word for word in words(theirs["title"]) if len(word) > 3}
    for place, entry in enumerate(entries):
        letters = letters_of(entry.text)
        named = theirs["id"] == entry.arxiv_id or theirs["id"] in entry.text
        shared = sum(word in letters for word in telling)
        may_hold = 2 * shared >= len(telling) and len(letters) >= len(title)
        if may_hold and fuzz.partial_ratio(title, letters, score_cutoff=SAME_TITLE):
            way = 0
        elif named or (entry.doi and entry.doi == (theirs["doi"] or "").lower()):
            way = 1
        elif shared >= max(3, SHARED_WORDS * len(telling)):
            way = 2
        else:
            continue
        # The parsed title only decides between entries that both hold the words.
        yield way, -fuzz.ratio(title, letters_of(entry.title)) - 5 * named, place


def paired(references: list[dict[str, Any]], entries: list[Citation]) -> Iterator[Found]:
    """One to one, the best fits first."""
    fits = sorted(
        (*fit, theirs["id"]) for theirs in references for fit in evidence(theirs, entries)
    )
    titles = {theirs["id"]: theirs["title"] for theirs in references}
    taken = set()
    for way, _, place, id in fits:
        if id in titles and place not in taken:
            taken.add(place)
            yield Found(id, titles.pop(id), entries[place], WAYS[way])
    yield from (Found(id, title, None) for id, title in titles.items())


def is_held_back(found: Found) -> bool:
    return stable_hash(found.id) % 2 == 1


def pairs(values: Iterable[object]) -> int:
    return sum(comb(count, 2) for count in Counter(values).values())


def wrong_pairs(everything: list[Found]) -> Iterator[tuple[Found, Found]]:
    by_work = defaultdict(list)
    for found in everything:
        if found.work:
            by_work[found.work].append(found)
    for members in by_work.values():
        yield from (pair for pair in combinations(members, 2) if pair[0].id != pair[1].id)


def report(name: str, chosen: list[Found], everything: list[Found]) -> None:
    """A wrong pair counts against each half that it touches."""
    ids = {found.id for found in chosen}
    located = [found for found in chosen if found.entry]
    right = pairs((found.id, found.work) for found in located if found.work)
    wrong = sum(one.id in ids or other.id in ids for one, other in wrong_pairs(everything))
    due, all_due = pairs(found.id for found in located), pairs(found.id for found in chosen)
    ways = Counter(found.way for found in located)
    sure = len(located) - ways[WAYS[-1]]
    print(f"{name}: {sure / len(chosen):.2%} of {len(chosen):,} references found by title or id")
    print("  " + ", ".join(f"{ways[way]:,} by {way}" for way in WAYS))
    print(f"  precision {right / (right + wrong):.4f} of {right + wrong:,} pairs")
    print(f"  recall {right / due:.4f} of {due:,} pairs")
    print(f"  recall {right / all_due:.4f} if a reference that is not found is in no work")


def print_errors(everything: list[Found]) -> None:
    def show(label: str, members: Iterable[Found]) -> None:
        print(label)
        for found in members:
            text = found.entry.text if found.entry else ""
            print(f"    {found.id} by {found.way} in {found.work}: {text:.260}")

    designed_on = [found for found in everything if found.entry and not is_held_back(found)]
    for pair in {(a.id, b.id): (a, b) for a, b in wrong_pairs(designed_on)}.values():
        show(f"Merged: {pair[0].title} | {pair[1].title}", pair)
    by_id = defaultdict(list)
    for found in designed_on:
        by_id[found.id].append(found)
    for members in by_id.values():
        if len(works := {found.work: found for found in members}) > 1:
            show(f"Split ({len(members)}): {members[0].title}", works.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("list", type=Path)
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    everything: list[Found] = []
    with Library(arguments.home) as library:
        for paper in json_lines(arguments.list):
            entries = list(library.graph.find(Citation, version_id=paper["version"]))
            everything += paired(paper["cites"], entries)
    report("Designed on", [found for found in everything if not is_held_back(found)], everything)
    report("Held back", list(filter(is_held_back, everything)), everything)
    report("All", everything, everything)
    if arguments.errors:
        print_errors(everything)


if __name__ == "__main__":
    main()
