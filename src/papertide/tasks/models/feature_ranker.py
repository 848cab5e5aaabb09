"""How the model `best` ranks. Saved models are pickles that name its class and attributes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from papertide.tasks.example import Example
from papertide.tasks.model import Context
from papertide.tasks.models.linear import RidgeFit
from papertide.tasks.models.ranking_features import candidate_features
from papertide.tasks.streaming import Spill

_PENALTY = 1000
_TREES, _TREES_ON_A_SAMPLE, _ROWS_IN_A_SAMPLE = 100, 10, 40_000


class FeatureRanker:
    """The mean of a linear model and a forest, on the candidates' features.

    It learns how much likelier a candidate is than its rivals, not how many are right.
    """

    def __init__(self, examples: Iterable[Example], context: Context) -> None:
        with Spill(context.checkpoints, map(_table, examples)) as tables:
            self._linear, rows = _fit_ridge(tables)
            self._forest = _grow_forest(tables, _ROWS_IN_A_SAMPLE / rows, context)

    def scores(self, example: Example) -> Any:
        table = candidate_features(example)
        return (self._linear.predict(_centred(table)) + self._forest.predict(table)) / 2


def _table(example: Example) -> tuple[Any, Any]:
    """The candidates' features, and how much more right each is than the rest."""
    is_right = np.isin(range(len(example.candidates)), example.label or ())
    return candidate_features(example), _centred(is_right)


def _fit_ridge(tables: Iterable[tuple[Any, Any]]) -> tuple[RidgeFit, int]:
    """The regression on standardised features, from sums over all rows, and their number."""
    count, squares, products = 0, np.zeros(1), np.zeros(1)
    for table, gains in tables:
        rows = _centred(table.astype(float))
        count, squares, products = (
            count + len(rows),
            squares + rows.T @ rows,
            products + gains @ rows,
        )
    penalties = _PENALTY * (squares.diagonal() / count + 1e-9)
    return RidgeFit(np.linalg.solve(squares + np.diag(penalties), products), 0, 0), count


def _grow_forest(tables: Iterable[tuple[Any, Any]], share: float, context: Context) -> Any:
    """A tree grows with its rows, so every few trees get a new sample of this share of them."""
    forest = ExtraTreesRegressor(
        min_samples_leaf=8, max_features=0.2, random_state=context.seed, warm_start=True
    )
    generator = np.random.default_rng(context.seed)
    sizes = range(_TREES_ON_A_SAMPLE, _TREES + 1, _TREES_ON_A_SAMPLE)
    for size in context.progress.track(sizes, "Growing trees", len(sizes)):
        drawn = (
            (table[kept], gains[kept])
            for table, gains in tables
            if (kept := generator.random(len(gains)) < share).any()
        )
        forest.set_params(n_estimators=size).fit(*map(np.concatenate, zip(*drawn, strict=True)))
    return forest


def _centred(values: Any) -> Any:
    return values - values.mean(axis=0)
