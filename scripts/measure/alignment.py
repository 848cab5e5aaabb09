"""Measure paragraph alignment on real revisions: `python scripts/measure/alignment.py DATA`.

DATA holds `fulltext/versions/` and `reviews/revisions/f1000rd.jsonl.gz`. F1000RD's pairs were made
by its authors' program, one to one, so the figures are agreement with it, not accuracy.
"""

import argparse
import random
import time
from collections import Counter
from itertools import product
from pathlib import Path

from measuring import json_lines

from papertide.graph.revisions import align
from papertide.parsing import parse_file


def report_agreement(path: Path) -> None:
    ours, theirs, changed = set(), set(), set()
    for paper in json_lines(path):
        old, new = paper["before"], paper["after"]
        for step in align([node["text"] for node in old], [node["text"] for node in new]):
            places = product(step.before, step.after)
            ours |= {(old[before]["id"], new[after]["id"]) for before, after in places}
        for pair in paper["alignment"]:
            theirs.add((pair["before"], pair["after"]))
            if pair["text_changed"]:
                changed.add((pair["before"], pair["after"]))
    labelled = {before for before, _ in theirs}
    judged = {pair for pair in ours if pair[0] in labelled}
    print(f"F1000RD: {len(judged):,} of our {len(ours):,} pairs are of a paragraph that it aligns")
    print(f"  {len(judged & theirs) / len(judged):.1%} of those are theirs")
    for label, pairs in (("pairs", theirs), ("changed pairs", changed)):
        print(f"  {len(ours & pairs) / len(pairs):.1%} of their {len(pairs):,} {label} are ours")


def report_versions(folder: Path) -> None:
    for paper in sorted(path for path in folder.iterdir() if path.is_dir()):
        versions = map(parse_file, sorted(paper.iterdir()))
        old, new = ([paragraph.text for paragraph in version.paragraphs] for version in versions)
        print(paper.name, dict(Counter(step.kind for step in align(old, new))))


def report_growth(count: int) -> None:
    """Synthetic paragraphs, all changed and shuffled, so that no anchor helps."""
    old = [" ".join(f"w{random.randrange(30_000)}" for _ in range(60)) for _ in range(count)]
    new = random.sample([f"{text} more" for text in old], count)
    start = time.process_time()
    align(old, new)
    print(f"{count:,} paragraphs: {time.process_time() - start:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    random.seed(0)
    report_agreement(data / "reviews/revisions/f1000rd.jsonl.gz")
    report_versions(data / "fulltext/versions")
    report_growth(1000)
    report_growth(10_000)


if __name__ == "__main__":
    main()
