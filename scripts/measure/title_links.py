"""Measure title matching on real papers: `python scripts/measure/title_links.py DATA`.

DATA holds `streams/days/`, `reviews/decisions/` and
`reviews/revisions/iclr2026-abstracts.jsonl.gz`. An old submission may really have reached arXiv
years later, so each link is printed for reading.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from measuring import json_lines

from papertide.core.text import title_key
from papertide.graph.titles import Identity, best_match, title_keys

SAMPLE = 2000


class Index:
    """Stands in for the database's table of keys."""

    def __init__(self, works: dict[str, Identity]) -> None:
        self.works = works
        self.holders: dict[str, list[str]] = defaultdict(list)
        for paper_id, work in works.items():
            for key in title_keys(work.title):
                self.holders[key].append(paper_id)

    def link(self, work: Identity, excluded: str = "") -> str | None:
        ids = {holder for key in title_keys(work.title) for holder in self.holders.get(key, ())}
        return best_match(work, {other: self.works[other] for other in ids - {excluded}})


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


def report_links(label: str, index: Index, works: dict[str, Identity]) -> None:
    links = [(work, found) for name, work in works.items() if (found := index.link(work, name))]
    print(f"{label}: {len(links)} links from {len(works):,} titles")
    for work, found in links:
        print(f"  {work.title} {work.authors[:2]}\n    {found} {index.works[found].title}")


def report_recall(index: Index) -> None:
    sample = random.sample(sorted(index.works), min(SAMPLE, len(index.works)))
    works = [index.works[paper_id] for paper_id in sample]
    for label, change in CHANGES.items():
        changed = [replace(work, title=change(work.title)) for work in works]
        found = list(zip(sample, map(index.link, changed), strict=True))
        right = sum(wanted == got for wanted, got in found)
        wrong = sum(got not in (wanted, None) for wanted, got in found)
        print(f"{label}: {right / len(sample):.1%} found, {wrong} linked to another paper")


def report_real_changes(path: Path) -> None:
    pairs = [(row["title_before"], row["title_after"]) for row in json_lines(path)]
    changed = [pair for pair in pairs if title_key(pair[0]) != title_key(pair[1])]
    team = ["Ada Quill"]  # The file names no authors, and these are the same in both versions.
    found = [Index({"new": Identity(new, team)}).link(Identity(old, team)) for old, new in changed]
    print(f"retitled by their authors: {found.count('new')} of {len(changed)} found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA")
    folder = parser.parse_args().folder
    random.seed(0)
    days = json_lines(*folder.glob("streams/days/*.jsonl.gz"))
    works = {
        row["id"]: Identity(row["title"], row["authors"], int(row["date"][:4])) for row in days
    }
    index = Index(works)
    largest = max(map(len, index.holders.values()))
    print(f"{len(index.works):,} papers, {len(index.holders):,} keys, at most {largest} to a key")
    submissions = json_lines(*folder.glob("reviews/decisions/*.jsonl.gz"))
    old = {
        row["id"]: Identity(row["title"], row["authors"] or (), row["year"]) for row in submissions
    }
    report_links("old submissions", index, old)
    titles = {paper_id: Identity(work.title) for paper_id, work in old.items()}
    report_links("the same, by title alone", index, titles)
    report_links("the days among themselves", index, index.works)
    report_recall(index)
    report_real_changes(folder / "reviews/revisions/iclr2026-abstracts.jsonl.gz")


if __name__ == "__main__":
    main()
