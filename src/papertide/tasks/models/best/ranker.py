"""Ranking by clues: the mean of a linear model and a forest."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from papertide.tasks.example import Example
from papertide.tasks.models.best.clues import clues


class Ranker:
    """It learns how much likelier a candidate is than its rivals, not how many are right."""

    def __init__(self, examples: Iterable[Example], seed: int) -> None:
        tables, gains = [], []
        for example in examples:
            tables.append(clues(example))
            gains.append(_centred(np.isin(range(len(example.candidates)), example.label or ())))
        truth = np.concatenate(gains)
        self._linear = make_pipeline(StandardScaler(), Ridge(1000))
        self._linear.fit(np.vstack([_centred(table) for table in tables]), truth)
        self._forest = ExtraTreesRegressor(
            100, min_samples_leaf=8, max_features=0.2, random_state=seed
        ).fit(np.vstack(tables), truth)

    def scores(self, example: Example) -> Any:
        table = clues(example)
        return (self._linear.predict(_centred(table)) + self._forest.predict(table)) / 2


def _centred(values: Any) -> Any:
    return values - values.mean(axis=0)
