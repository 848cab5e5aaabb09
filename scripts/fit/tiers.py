"""Fit the weights of `papertide.recommend.ranking.tiers` to the real readers, and print them.

    PYTHONPATH=scripts/measure python scripts/fit/tiers.py DATA

The table scores each reader's papers by weights that were fitted to the other readers.
"""

import argparse
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from short_lists import Case, real_cases
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from papertide import Library
from papertide.bench.stream import Stream
from papertide.core.progress import SILENT
from papertide.frontends.cli.common import print_table
from papertide.recommend.ranking.tiers import LEAST_HIGH

BANDS = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1)


class Example(NamedTuple):
    reader: str
    evidence: list[float]
    nearness: float
    is_above_middle: bool
    is_picked: bool


def examples_of(case: Case) -> list[Example]:
    """The papers of a whole day's list that pass the cut."""
    ranking = case.ranking
    return [
        Example(
            case.about,
            ranking.yardstick.evidence(scored),
            ranking.nearness[scored.row],
            scored.score > ranking.yardstick.middle,
            case.wants(ranking.inputs.pool.papers[scored.row]),
        )
        for scored in ranking.shown
        if case.kind == "whole" and scored.row in ranking.near
    ]


def fit(examples: Iterable[Example]) -> None:
    readers, evidence, nearness, is_above, picked = map(np.array, zip(*examples, strict=True))
    model = LogisticRegression(C=100, fit_intercept=False, max_iter=1_000)
    print("WEIGHTS =", tuple(model.fit(evidence, picked).coef_[0].round(1).tolist()))

    left_out = cross_val_predict(
        model, evidence, picked, groups=readers, cv=LeaveOneGroupOut(), method="predict_proba"
    )
    chances = nearness * left_out[:, 1]
    groups = {
        f"{low} to {high}": (chances > low) & (chances <= high) for low, high in pairwise(BANDS)
    }
    groups["high"] = is_above & (chances >= LEAST_HIGH)
    rows = {
        name: {
            "Papers": int(members.sum()),
            "Picked": picked[members].mean(),
            "Of picks": picked[members].sum() / picked.sum(),
        }
        for name, members in groups.items()
    }
    print_table("Chance", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with streams/days and readers")
    data = parser.parse_args().data
    stream = Stream.read(data / "streams/days", SILENT)
    with Library() as library:
        cases = real_cases(data, stream, library._home.embeddings)
        fit(example for case in cases for example in examples_of(case))


if __name__ == "__main__":
    main()
