"""Measure the linking of submissions: `python scripts/measure/submission_links.py DATA`.

DATA holds `streams/days/` and `reviews/`. Each figure is given for two halves: the rules were
chosen on the first. Links that no list confirms are printed for reading.
"""

import argparse
import csv
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from measuring import json_lines

from papertide.graph.abstracts import Abstract, candidates, sketch
from papertide.graph.submission_links import paper_of
from papertide.graph.titles import Identity

Texts = Mapping[str, Abstract]
Links = dict[str, tuple[str, str]]

FIELDS = ("cs.LG", "cs.CL", "cs.CV", "cs.AI", "stat.ML")


class Store:
    """Stands in for the stored papers and their sketches."""

    def __init__(self, papers: Texts) -> None:
        self.papers, self.sketches = papers, sketches_of(papers)

    def link(self, submissions: Texts, absent: Mapping[str, str]) -> Links:
        """`absent` has a paper for each submission that it must not find."""
        near: Mapping[str, dict[str, Abstract]] = defaultdict(dict)
        for id, paper in candidates(sketches_of(submissions), [self.sketches]):
            if paper != absent.get(id):
                near[id][paper] = self.papers[paper]
        found = {id: paper_of(submissions[id], papers) for id, papers in near.items()}
        return {id: link for id, link in found.items() if link}

    def show(self, label: str, submissions: Texts, absent: Mapping[str, str]) -> None:
        links = self.link(submissions, absent)
        print(f"{label}: {halves(links, submissions)} linked")
        for id, (paper, way) in links.items():
            one, other = submissions[id].identity, self.papers[paper].identity
            names = len(set(one.authors) & set(other.authors))
            print(f"  {half(id)} {way}, {names} names: {id} {one.title} | {paper} {other.title}")


def sketches_of(texts: Texts) -> dict[str, bytes]:
    return {id: sketch(one.identity.title, one.text) for id, one in texts.items()}


def half(id: str) -> int:
    return zlib.crc32(id.encode()) % 2


def halves(part: Iterable[str], whole: Iterable[str]) -> str:
    some, every = list(map(half, part)), list(map(half, whole))
    return " and ".join(f"{some.count(which)} of {every.count(which):,}" for which in (0, 1))


def text_of(row: Mapping[str, Any], year: int) -> Abstract:
    return Abstract(Identity(row["title"], row.get("authors") or (), year), row["abstract"] or "")


def forums(path: Path) -> Texts:
    return {row["id"]: text_of(row["content"], 2025) for row in json_lines(path)}


def report_pairs(store: Store, reviews: Path) -> None:
    linked = forums(reviews / "linked/iclr2026-forums.jsonl.gz")
    with (reviews / "linked/pairs.csv").open(encoding="utf-8") as file:
        truth = {row["forum"]: row["arxiv"] for row in csv.DictReader(file)}
    links = store.link(linked, {})
    right = [id for id, (paper, _) in links.items() if paper == truth[id]]
    print(f"Listed pairs: {halves(right, linked)} right, {len(links) - len(right)} wrong")
    print(f"  by title alone: {halves((id for id in right if links[id][1] == 'title'), linked)}")
    store.show("The same without their papers", linked, truth)
    others = forums(reviews / "forums/iclr2026-v2.jsonl.gz")
    store.show("Other forums", {id: others[id] for id in others if id not in linked}, {})


def report_revised(path: Path) -> None:
    """Their pairs owe nothing to their words. Each has an unrelated title, as if retitled."""
    rows = list(json_lines(path))
    after = Store({row["id"]: Abstract(Identity("Later"), row["after"]) for row in rows})
    before = {row["id"]: Abstract(Identity(row["title_before"]), row["before"]) for row in rows}
    right = [id for id, (paper, _) in after.link(before, {}).items() if paper == id]
    print(f"Rewritten abstracts, without the later title: {halves(right, before)} found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA")
    folder = parser.parse_args().folder
    days = list(json_lines(*folder.glob("streams/days/*.jsonl.gz")))
    store = Store({row["id"]: text_of(row, 2026) for row in days})
    report_pairs(store, folder / "reviews")
    report_revised(folder / "reviews/revisions/iclr2026-abstracts.jsonl.gz")
    decided = json_lines(*folder.glob("reviews/decisions/*.jsonl.gz"))
    # As if they were recent and anonymous, so that only their words can keep them apart.
    old = {row["id"]: text_of(row | {"authors": ()}, 2025) for row in decided if row["abstract"]}
    store.show("Submissions of earlier years", old, {})
    sample = [row["id"] for row in days if row["categories"][0] in FIELDS][::4]
    papers = {id: store.papers[id] for id in sample}
    store.show("Papers against the other papers", papers, {id: id for id in sample})


if __name__ == "__main__":
    main()
