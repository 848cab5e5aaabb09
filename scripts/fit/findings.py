"""Fit the weights by which `papertide.nlp.findings` chooses a sentence of an abstract.

python scripts/fit/findings.py DATA

DATA holds `labelled/scitldr`, `labelled/csabstruct` and `streams/days`. One model learns which
sentence is most like a paper's one-line summary, and another which sentences state results. Both
are linear, so their sum is one set of weights. Both sets are from computing, so only wording that
abstracts of other fields use too may have a weight.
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

RESULT_WEIGHT = 0.25
PENALTY = 30.0
SHARPNESS = 15.0
LEAST_SHARE_ELSEWHERE = 0.002
SMALLEST_WEIGHT = 0.02

Example = tuple[list[dict[str, float]], NDArray[np.float64]]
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


def results(path: Path) -> Iterator[Example]:
    for row in rows(path):
        if "result" in row["labels"]:
            is_result = np.array([label == "result" for label in row["labels"]], dtype=float)
            yield findings.features("", row["sentences"]), is_result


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


def fit(examples: Sequence[Example], allowed: set[str]) -> dict[str, float]:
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
        value = -wanted @ np.log(chances) + PENALTY / 2 * weights @ weights
        return float(value), matrix.T @ (chances - wanted) + PENALTY * weights

    best = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(vectorizer.feature_names_, best.tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    allowed = used_elsewhere(data / "streams/days")
    summary = fit(list(summaries(data / "labelled/scitldr/train.jsonl.gz")), allowed)
    result = fit(list(results(data / "labelled/csabstruct/train.jsonl.gz")), allowed)
    both = {name: summary.get(name, 0) + RESULT_WEIGHT * result.get(name, 0) for name in allowed}
    kept = {name: round(value, 2) for name, value in both.items() if abs(value) >= SMALLEST_WEIGHT}
    findings.WEIGHTS.write_text(json.dumps(kept, indent=0, sort_keys=True) + "\n", encoding="utf-8")
    print(f"{len(kept):,} weights in {findings.WEIGHTS}")


if __name__ == "__main__":
    main()
