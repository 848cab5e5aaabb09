"""Small measures that several benchmarks share."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

import numpy as np

TOP = 20


def gains_of(ids: Sequence[str], gains: Mapping[str, float]) -> list[float]:
    """The gain at each of the first 20 ranks. A repeated id takes up its rank but earns once."""
    return [0 if id in ids[:rank] else gains.get(id, 0) for rank, id in enumerate(ids[:TOP])]


def ndcg(earned: Sequence[float], possible: Iterable[float]) -> float:
    def discounted(gains: Sequence[float]) -> float:
        return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(gains[:TOP]))

    return ratio(discounted(earned), discounted(sorted(possible, reverse=True)))


def ndcg_of_picks(ids: Sequence[str], picks: Collection[str]) -> float:
    return ndcg(gains_of(ids, dict.fromkeys(picks, 1)), [1] * len(picks))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def mean(values: Iterable[float | None]) -> float | None:
    """None if nothing was measured."""
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def bootstrap(
    values: Sequence[float], weights: Sequence[float] | None = None
) -> tuple[float, float]:
    """A seeded 95% interval for the mean or, with weights, for the ratio of the two sums."""
    draws = np.random.default_rng(0).integers(len(values), size=(10_000, len(values)))
    totals = np.array(weights or [1] * len(values))[draws].sum(axis=1)
    means = np.array(values)[draws].sum(axis=1) / np.maximum(totals, 1e-9)
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def correlations(first: Sequence[float], second: Sequence[float]) -> dict[str, float] | None:
    """None where they are undefined: under three points, or one side constant."""
    from scipy import stats

    if len(first) < 3 or len(set(first)) < 2 or len(set(second)) < 2:
        return None
    return {
        "pearson": float(stats.pearsonr(first, second).statistic),
        "spearman": float(stats.spearmanr(first, second).statistic),
    }
