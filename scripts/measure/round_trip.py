"""Compare the examples of every built-in task before and after a round trip through tables.

python scripts/measure/round_trip.py HOME --format csv [--native]
"""

import argparse
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Indel

from papertide import Library, PapertideError
from papertide.core.config import EmbedderSettings, Settings
from papertide.core.text import words
from papertide.tasks import Example, Experiment
from papertide.tasks.builtin import TASKS
from papertide.tasks.splits import SPLITS

SETTINGS = Settings(offline=True, embedder=EmbedderSettings(enabled=False))
RAW = re.compile(r"\\[a-zA-Z]*(?:[cC]ite[a-zA-Z]*|ref|label)\*?[\[{]")
EVERY_EXAMPLE = 1_000_000


def examples_by_paper(library: Library, task: str) -> dict[str, list[Example]]:
    """Ids change on the way, and with them any sample, so all examples are taken."""
    found = defaultdict(list)
    try:
        with Experiment(library, task, hops=1, split="paper", per_paper=EVERY_EXAMPLE) as made:
            for example in (one for split in SPLITS for one in made.examples(split)):
                found[example.paper].append(example)
    except PapertideError as error:
        print(f"{task}: {error}")
    return found


def gist(example: Example) -> list[str]:
    """The words of its question and its answer."""
    label = example.label
    if isinstance(label, tuple):
        label = " ".join(example.candidate_texts[int(index)] for index in label)
    return words(f"{example.query_text} {label}")


def likeness(before: list[Example], after: list[Example]) -> Iterator[float]:
    """For each example, the share of words that it has in order with its nearest afterwards."""
    others = list(map(gist, after))
    for own in map(gist, before):
        yield max((Indel.normalized_similarity(own, other) for other in others), default=0)


def with_commands(found: dict[str, list[Example]]) -> int:
    texts = {node.text for some in found.values() for example in some for node in example.nodes}
    return sum(bool(RAW.search(text)) for text in texts)


def compare(first: Library, second: Library) -> None:
    print("Task | Examples before | After | Likeness | Nodes with commands before | After")
    for task in TASKS:
        before, after = (examples_by_paper(one, task.name) for one in (first, second))
        alike = [share for id in before for share in likeness(before[id], after.get(id, []))]
        counts = [sum(map(len, found.values())) for found in (before, after)]
        raw = map(with_commands, (before, after))
        print(task.name, *counts, f"{fmean(alike or [0]):.2f}", *raw, sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--format", default="csv")
    parser.add_argument("--native", action="store_true")
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Library(given.home, settings=SETTINGS) as first,
        Library(Path(folder, "home"), settings=SETTINGS) as second,
    ):
        first.graph.export(Path(folder, "tables"), given.format, native=given.native)
        print(f"{second.graph.import_files(Path(folder, 'tables')).failed} rows were refused.")
        compare(first, second)


if __name__ == "__main__":
    main()
