"""The metrics that are not a mean over examples, as functions of how often each example counts."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], float]
"""A metric, given a weight for each example."""


def auc(labels: Floats, scores: Floats) -> Statistic:
    """The share of right and wrong pairs that are in order. A tie counts as a half."""
    level = _levels(scores)

    def statistic(weights: Floats) -> float:
        yes, no = np.bincount(level, weights * labels), np.bincount(level, weights * (1 - labels))
        pairs = yes.sum() * no.sum()
        return float(yes @ (no.cumsum() - no / 2) / pairs) if pairs else np.nan

    return statistic


def _mcc(labels: Floats, answers: Floats) -> Statistic:
    count = _class_counts(labels, answers)

    def statistic(weights: Floats) -> float:
        hits, true, said = count(weights)
        total = true.sum()
        spread = np.sqrt((total**2 - true @ true) * (total**2 - said @ said))
        return float((hits.sum() * total - true @ said) / spread) if spread else 0.0

    return statistic


def _macro_f1(labels: Floats, answers: Floats) -> Statistic:
    return _mean_over_classes(labels, answers, lambda true, said: (true + said) / 2)


def _balanced_accuracy(labels: Floats, answers: Floats) -> Statistic:
    return _mean_over_classes(labels, answers, lambda true, _: true)


def _rmse(labels: Floats, numbers: Floats) -> Statistic:
    squares = (labels - numbers) ** 2
    return lambda weights: float(np.sqrt(np.average(squares, weights=weights)))


def _r2(labels: Floats, numbers: Floats) -> Statistic:
    squares = (labels - numbers) ** 2

    def statistic(weights: Floats) -> float:
        if not np.ptp(labels[weights > 0]):
            return np.nan
        deviations = labels - np.average(labels, weights=weights)
        return float(1 - squares @ weights / (deviations**2 @ weights))

    return statistic


def _spearman(labels: Floats, numbers: Floats) -> Statistic:
    levels = _levels(labels), _levels(numbers)

    def statistic(weights: Floats) -> float:
        true, said = (_centred_ranks(level, weights) for level in levels)
        spread = np.sqrt((true**2 @ weights) * (said**2 @ weights))
        return float((true * said) @ weights / spread) if spread else np.nan

    return statistic


def _levels(values: Floats) -> NDArray[np.intp]:
    """Each value's place among the distinct ones."""
    return np.unique(values, return_inverse=True)[1]


def _centred_ranks(level: NDArray[np.intp], weights: Floats) -> Floats:
    tied = np.bincount(level, weights)
    return np.asarray((tied.cumsum() - tied / 2 - tied.sum() / 2)[level])


def _class_counts(labels: Floats, answers: Floats) -> Callable[[Floats], Floats]:
    """Three rows with a column for each class: its hits, its labels and its answers."""
    true, said = labels.astype(int), answers.astype(int)
    size = 1 + max(true.max(), said.max())

    def count(weights: Floats) -> Floats:
        rows = ((true, weights * (true == said)), (true, weights), (said, weights))
        return np.array([np.bincount(codes, weighed, size) for codes, weighed in rows])

    return count


def _mean_over_classes(
    labels: Floats, answers: Floats, divisor: Callable[[Floats, Floats], Floats]
) -> Statistic:
    """A class that a resampling lacks keeps its own score.

    Were it left out, rare classes would drop from the mean and lift the interval past the value.
    """
    count = _class_counts(labels, answers)

    def by_class(weights: Floats) -> Floats:
        hits, true, said = count(weights)
        with np.errstate(invalid="ignore"):
            return np.asarray(hits / divisor(true, said))

    own = by_class(np.ones(len(labels)))

    def statistic(weights: Floats) -> float:
        drawn = by_class(weights)
        return float(np.nanmean(np.where(np.isnan(drawn), own, drawn)))

    return statistic


OF_CLASSES: Mapping[str, Callable[[Floats, Floats], Statistic]] = {
    "macro-f1": _macro_f1,
    "balanced-accuracy": _balanced_accuracy,
    "mcc": _mcc,
}
"""They take the codes of the right and of the chosen classes."""
OF_NUMBERS: Mapping[str, Callable[[Floats, Floats], Statistic]] = {
    "rmse": _rmse,
    "r2": _r2,
    "spearman": _spearman,
}
