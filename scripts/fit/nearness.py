"""Fit the weights of `papertide.recommend.ranking.nearness`, and print them.

    PYTHONPATH=scripts/measure python scripts/fit/nearness.py DAYS

The examples are the best papers of the model-written readers under `fit` in
`described_readers.toml`, with no picks, a few and 20. No real reader is among them.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from short_lists import Case, described_cases
from sklearn.linear_model import LogisticRegression

from papertide import Library
from papertide.bench.stream import Stream
from papertide.core.progress import SILENT
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking.nearness import evidence_of

STAGES = (0, 3, 20)
BEST = 20
WANTED_A_DAY = 4
"""A day's wanted papers share this weight, so that busy subjects do not outweigh rare ones."""
UNWANTED = {"thin": 0.5, "whole": 0.1, "feed": 0.1}
"""Within the reader's field, a paper that the pattern misses may be on their subject after all."""


def fit(cases: Iterable[Case], embeddings: Embeddings) -> list[list[float]]:
    evidence, labels, weights = [], [], []
    for case in cases:
        ranking = case.ranking
        best = list(ranking.shortlisted.values())[:BEST]
        wanted = np.array([case.wants(ranking.inputs.pool.papers[one.row]) for one in best])
        evidence.append(
            evidence_of(ranking.inputs, best, ranking.by_words, ranking.by_meaning, embeddings)
        )
        labels.append(wanted)
        share = WANTED_A_DAY / max(wanted.sum(), WANTED_A_DAY)
        weights.append(np.where(wanted, share, UNWANTED[case.kind]))
    model = LogisticRegression(C=30, fit_intercept=False, max_iter=1_000)
    model.fit(np.vstack(evidence), np.hstack(labels), np.hstack(weights))
    found: list[list[float]] = model.coef_.astype(float).reshape(2, -1).round(1).tolist()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path, help="a folder of real listings")
    stream = Stream.read(parser.parse_args().days, SILENT)
    with Library() as library:
        modes = {"WITH_MEANING": library._home.embeddings, "ON_WORDS": Embeddings()}
        for name, embeddings in modes.items():
            weights = fit(described_cases(stream, embeddings, "fit", STAGES), embeddings)
            print(name, "=", tuple(map(tuple, weights)))


if __name__ == "__main__":
    main()
