"""The one line on what a paper found, against the first sentence and a rule of keywords.

python scripts/measure/findings.py DATA

DATA holds `labelled/scitldr` and `streams/days`.
"""

import argparse
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from measuring import json_lines
from rouge_score.rouge_scorer import RougeScorer

from papertide import Paper
from papertide.core.sentences import sentences
from papertide.nlp.findings import best_sentence, finding

LABELS = Path(__file__).parents[1] / "fit/findings.tsv"
ROUGES = ("rouge1", "rouge2", "rougeL")
KEYWORDS = re.compile("propose|introduce|in this paper", re.IGNORECASE)
"""The rule of SciTLDR's paper."""

METHODS: dict[str, Callable[[str, Sequence[str]], int]] = {
    "first sentence": lambda _, abstract: 0,
    "keywords": lambda _, abstract: next(
        (place for place, sentence in enumerate(abstract) if KEYWORDS.search(sentence)), 0
    ),
    "papertide": best_sentence,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    rows = list(json_lines(data / "labelled/scitldr/dev.jsonl.gz"))
    cells = (line.split("\t") for line in LABELS.read_text(encoding="utf-8").splitlines())
    good = {line[1]: line[2].split() for line in cells if line[0] == "dev"}
    listed = json_lines(*data.glob("streams/days/*.jsonl.gz"))
    arxiv = {row["id"]: row for row in listed if row["id"] in good}.values()
    scorer = RougeScorer(ROUGES, use_stemmer=True)

    def rouge(lines: Sequence[str]) -> str:
        scores = list(map(scorer.score_multi, (row["tldrs"] for row in rows), lines))
        return " ".join(f"{fmean(one[name].fmeasure for one in scores):.3f}" for name in ROUGES)

    print(f"{len(rows)} of SciTLDR: {' '.join(ROUGES)}, oracle chosen; {len(arxiv)} of arXiv: good")
    for name, choose in METHODS.items():
        chosen = [(row, choose(row["title"], row["sentences"])) for row in rows]
        overlap = rouge([row["sentences"][place] for row, place in chosen])
        hits = fmean(place == row["oracle"] for row, place in chosen)
        elsewhere = fmean(
            str(choose(row["title"], sentences(row["abstract"]))) in good[row["id"]]
            for row in arxiv
        )
        print(f"{name}: {overlap}, {hits:.2f}; {elsewhere:.2f}")
    print("oracle:", rouge([row["sentences"][row["oracle"]] for row in rows]))
    started = time.process_time()
    lines = [finding(Paper(row["id"], row["title"], " ".join(row["sentences"]))) for row in rows]
    each = (time.process_time() - started) / len(rows)
    print(f"papertide, as shown: {rouge(lines)}; {each * 1000:.1f} ms a paper")


if __name__ == "__main__":
    main()
