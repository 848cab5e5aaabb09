"""Score revision categories on ParaRev: `python scripts/measure/revision_categories.py FILE`.

FILE is `pararev-labelled.jsonl.gz`. The rules are always scored, and so is the model that the `llm`
settings name. A pair counts as a hit if one of its categories is one that an annotator gave.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

from measuring import json_lines

from papertide import Library
from papertide.core.errors import ModelError
from papertide.graph.revision_categories import PassageEdit, by_model, by_rules


def labels_of(pair: dict[str, Any]) -> list[set[str]]:
    given = (annotation["labels"] for annotation in pair["annotations"].values() if annotation)
    return [{label.replace("_", " ").title() for label in labels} for labels in given]


def report(name: str, guesses: list[set[str]], truths: list[list[set[str]]]) -> None:
    pairs = list(zip(guesses, truths, strict=True))
    hits = fmean(any(guess & labels for labels in truth) for guess, truth in pairs)
    exact = fmean(guess in truth for guess, truth in pairs)
    print(
        f"{name}: {hits:.1%} hits, {exact:.1%} exact, {fmean(map(len, guesses)):.2f} labels a pair"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sample", type=int, help="Use only this many pairs, drawn with seed 0.")
    options = parser.parse_args()
    pairs = list(json_lines(options.file))
    pairs = random.Random(0).sample(pairs, min(options.sample or len(pairs), len(pairs)))
    edits = [PassageEdit(pair["before"], pair["after"]) for pair in pairs]
    truths = list(map(labels_of, pairs))
    counts = Counter(label for truth in truths for label in set().union(*truth))
    print(f"{len(pairs)} pairs: {dict(counts)}")
    [(commonest, _)] = counts.most_common(1)
    report(f"Always {commonest}", [{commonest}] * len(pairs), truths)
    report("Rules", [set(by_rules(edit)) for edit in edits], truths)
    with Library() as library:
        if (model := library.language_model) is None:
            return
        guesses: list[set[str]] = []
        for edit in edits:
            try:
                guesses.append(set(by_model(model, edit)))
            except ModelError:
                guesses.append(set())
    report(f"{model.name} ({guesses.count(set())} refused, as misses)", guesses, truths)
    print(f"  its categories: {dict(Counter(name for guess in guesses for name in guess))}")


if __name__ == "__main__":
    main()
