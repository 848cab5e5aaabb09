"""Measure title matching on real papers: `python scripts/measure/title_links.py DIR`.

DIR holds `streams/days/`, `reviews/decisions/` and `reviews/revisions/iclr2026-abstracts.jsonl.gz`.
An old submission may really have reached arXiv years later, so each link is printed for reading.
"""

import argparse
import gzip
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from papertide.core.text import title_key
from papertide.graph.linking import Work, best_match, title_keys

SAMPLE = 2000


class Index:
    """Stands in for the database's table of keys."""

    def __init__(self, works: dict[str, Work]) -> None:
        self.works = works
        self.holders: dict[str, list[str]] = defaultdict(list)
        for paper_id, work in works.items():
            for key in title_keys(work.title):
                self.holders[key].append(paper_id)

    def link(self, work: Work, excluded: str = "") -> str | None:
        ids = {each for key in title_keys(work.title) for each in self.holders.get(key, ())}
        return best_match(work, {each: self.works[each] for each in ids - {excluded}})


def rows(paths: Iterable[Path]) -> Iterator[dict[str, Any]]:
    for path in sorted(paths):
        with gzip.open(path) as lines:
            yield from map(json.loads, lines)


def with_word(change: Callable[[str], str]) -> Callable[[str], str]:
    def changed(title: str) -> str:
        parts = title.split()
        place = random.randrange(len(parts))
        return " ".join([*parts[:place], change(parts[place]), *parts[place + 1 :]])

    return changed


CHANGES: dict[str, Callable[[str], str]] = {
    "case and punctuation": lambda title: title.upper().replace("-", " ").replace(":", "."),
    "a letter dropped": with_word(lambda word: word[: len(word) // 2] + word[len(word) // 2 + 1 :]),
    "a word dropped": with_word(lambda word: ""),
    "a word added": with_word(lambda word: f"Efficient {word}"),
    "a name put in front": lambda title: f"Ebb: {title}",
    "a word replaced": with_word(lambda word: "Efficient"),
}


def report_links(label: str, index: Index, works: dict[str, Work]) -> None:
    links = [(work, found) for name, work in works.items() if (found := index.link(work, name))]
    print(f"{label}: {len(links)} links from {len(works):,} titles")
    for work, found in links:
        print(f"  {work.title} {work.authors[:2]}\n    {found} {index.works[found].title}")


def report_recall(index: Index) -> None:
    sample = random.sample(sorted(index.works), min(SAMPLE, len(index.works)))
    for label, change in CHANGES.items():
        changed = [replace(index.works[i], title=change(index.works[i].title)) for i in sample]
        found = list(zip(sample, map(index.link, changed), strict=True))
        right = sum(wanted == got for wanted, got in found)
        wrong = sum(got not in (wanted, None) for wanted, got in found)
        print(f"{label}: {right / len(sample):.1%} found, {wrong} linked to another paper")


def report_real_changes(path: Path) -> None:
    pairs = [(row["title_before"], row["title_after"]) for row in rows([path])]
    changed = [pair for pair in pairs if title_key(pair[0]) != title_key(pair[1])]
    team = ["Ada Quill"]  # The file names no authors, and these are the same in both versions.
    found = [Index({"new": Work(new, team)}).link(Work(old, team)) for old, new in changed]
    print(f"retitled by their authors: {found.count('new')} of {len(changed)} found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    random.seed(0)
    days = rows(folder.glob("streams/days/*.jsonl.gz"))
    index = Index({r["id"]: Work(r["title"], r["authors"], int(r["date"][:4])) for r in days})
    largest = max(map(len, index.holders.values()))
    print(f"{len(index.works):,} papers, {len(index.holders):,} keys, at most {largest} to a key")
    submissions = rows(folder.glob("reviews/decisions/*.jsonl.gz"))
    old = {r["id"]: Work(r["title"], r["authors"] or (), r["year"]) for r in submissions}
    report_links("old submissions", index, old)
    report_links("the same, by title alone", index, {i: Work(w.title) for i, w in old.items()})
    report_links("the days among themselves", index, index.works)
    report_recall(index)
    report_real_changes(folder / "reviews/revisions/iclr2026-abstracts.jsonl.gz")


if __name__ == "__main__":
    main()
