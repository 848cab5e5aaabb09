"""Fit the weights by which `papertide.nlp.findings` chooses a sentence of an abstract.

python scripts/fit/finding_weights.py DATA

DATA holds `labelled/scitldr` and `streams/days`. One model learns from SciTLDR which sentence is
most like a paper's one-line summary. That set is all machine learning, so another learns from the
labels in `findings.tsv` where other fields state their result. Both are linear, and their mean is
shipped. Only wording that abstracts from outside computing use too may have a weight.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rouge_score.rouge_scorer import RougeScorer
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from papertide.core.sentences import sentences
from papertide.nlp import findings

LABELS = Path(__file__).with_name("findings.tsv")
SUMMARY_PENALTY, RESULT_PENALTY = 30.0, 3.0
SHARPNESS = 15.0
LEAST_SHARE_ELSEWHERE = 0.002
SMALLEST_WEIGHT = 0.01

Example = tuple[list[dict[str, float]], NDArray[np.floating[Any]]]
"""An abstract's sentences as features, and how much each deserves to be chosen."""


def rows(*paths: Path) -> Iterator[dict[str, Any]]:
    for path in paths:
        with gzip.open(path) as lines:
            yield from map(json.loads, lines)


def summaries(path: Path) -> Iterator[Example]:
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    for row in rows(path):
        scores = (scorer.score_multi(row["tldrs"], one).values() for one in row["sentences"])
        overlap = np.array([np.mean([score.fmeasure for score in both]) for both in scores])
        yield findings.features(row["title"], row["sentences"]), np.exp(SHARPNESS * overlap)


def labelled(days: Path, split: str) -> Iterator[tuple[str, list[str], list[int]]]:
    """The title, the sentences and the positions of the good ones, of each labelled paper."""
    lines = LABELS.read_text(encoding="utf-8").splitlines()
    cells = (line.split("\t") for line in lines if line.startswith(split))
    good = {paper: list(map(int, places.split())) for _, paper, places in cells}
    for row in rows(*sorted(days.glob("*.jsonl.gz"))):
        if places := good.pop(row["id"], None):
            yield row["title"], sentences(row["abstract"]), places


def main_results(days: Path) -> Iterator[Example]:
    for title, abstract, places in labelled(days, "train"):
        yield findings.features(title, abstract), np.isin(range(len(abstract)), places) * 1.0


def used_elsewhere(days: Path) -> set[str]:
    """The features of abstracts from outside computing."""
    papers = [
        row
        for row in rows(*sorted(days.glob("*.jsonl.gz"))[:10])
        if not any(code.startswith(("cs.", "eess.", "stat.ML")) for code in row["categories"])
    ]
    counts: Counter[str] = Counter()
    for row in papers:
        counts.update(set().union(*findings.features(row["title"], sentences(row["abstract"]))))
    return {name for name, count in counts.items() if count >= LEAST_SHARE_ELSEWHERE * len(papers)}


def fit(examples: Sequence[Example], allowed: set[str], penalty: float) -> dict[str, float]:
    """A softmax over each abstract's sentences."""
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {name: value for name, value in sentence.items() if name in allowed}
        for abstract, _ in examples
        for sentence in abstract
    )
    wanted = np.concatenate([merit / merit.sum() for _, merit in examples])
    abstracts = np.repeat(np.arange(len(examples)), [len(merit) for _, merit in examples])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(matrix @ weights)
        chances = odds / np.bincount(abstracts, odds)[abstracts]
        value = -wanted @ np.log(chances) + penalty / 2 * weights @ weights
        return float(value), matrix.T @ (chances - wanted) + penalty * weights

    best = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(vectorizer.feature_names_, best.tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    days, scitldr = data / "streams/days", data / "labelled/scitldr/train.jsonl.gz"
    allowed = used_elsewhere(days)
    summary = fit(list(summaries(scitldr)), allowed, SUMMARY_PENALTY)
    result = fit(list(main_results(days)), allowed, RESULT_PENALTY)
    both = {name: (summary.get(name, 0) + result.get(name, 0)) / 2 for name in allowed}
    kept = {name: round(value, 2) for name, value in both.items() if abs(value) >= SMALLEST_WEIGHT}
    findings.WEIGHTS.write_text(json.dumps(kept, indent=0, sort_keys=True) + "\n", encoding="utf-8")
    print(f"{len(kept):,} weights in {findings.WEIGHTS}")


if __name__ == "__main__":
    main()
