"""Scores, with intervals from resampling the papers: one paper's examples are not independent."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from papertide.core.errors import InputError, ModelError
from papertide.core.text import stable_hash
from papertide.nlp.llm import UnavailableModelError
from papertide.tasks.example import Example, Kind
from papertide.tasks.judge import pairwise_score
from papertide.tasks.model import Context
from papertide.tasks.task import Metric

Floats = NDArray[np.float64]
Measure = Callable[[Example, Any, Context], float]
"""The score of a prediction for one labelled example."""
Outcome = dict[str, Any]
"""A line of a run's predictions: `id`, `paper`, `label`, `prediction` and `scores`."""

DRAWS = 1000
DEFAULT_METRICS: Mapping[Kind, tuple[str, ...]] = {
    "classification": ("auc", "accuracy", "mcc"),
    "ranking": ("mrr", "accuracy", "precision@5", "recall@5", "f1@5", "auc"),
    "generation": ("rouge-l", "sbert"),
}
_TOP = 5


class MetricSet:
    """The metrics that a run is scored by."""

    def __init__(self, kind: Kind, metrics: Sequence[Metric]) -> None:
        self._measures: dict[str, Measure | None] = {}
        for metric in metrics:
            if callable(metric):
                self._measures[metric.__name__] = _of_label(metric)
            elif metric in _PER_EXAMPLE[kind] or metric in DEFAULT_METRICS[kind]:
                self._measures[metric] = _PER_EXAMPLE[kind].get(metric)
            else:
                known = ", ".join(dict.fromkeys((*DEFAULT_METRICS[kind], *_PER_EXAMPLE[kind])))
                raise InputError(f"A {kind} task has no metric {metric!r}, only {known}.")

    def measure(self, example: Example, prediction: Any, context: Context) -> dict[str, float]:
        return {
            name: float(measure(example, prediction, context))
            for name, measure in self._measures.items()
            if measure
        }

    def draws(self, outcomes: Sequence[Outcome]) -> dict[str, Floats]:
        """Each metric on the papers as they are, and then on each resampling of them.

        Runs on the same papers get the same resamplings, so their draws can be subtracted.
        """
        ids = [outcome["paper"] for outcome in outcomes]
        papers, paper_of = np.unique(ids, return_inverse=True)
        statistics = {name: self._statistic(name, outcomes) for name in self._measures}
        draws = {name: np.empty(1 + DRAWS) for name in statistics}
        generator, counts = np.random.default_rng(0), np.ones(len(papers))
        for draw in range(1 + DRAWS):
            for name, statistic in statistics.items():
                draws[name][draw] = statistic(counts[paper_of])
            drawn = generator.integers(len(papers), size=len(papers))
            counts = np.bincount(drawn, minlength=len(papers)).astype(float)
        return draws

    def _statistic(self, name: str, outcomes: Sequence[Outcome]) -> Callable[[Floats], float]:
        """A metric as a function of how many times each example counts."""
        if self._measures[name] is None:
            right = np.array([outcome["label"] for outcome in outcomes], dtype=bool)
            scores = np.array([outcome["prediction"] for outcome in outcomes], dtype=float)
            return lambda weights: _OVER_ALL[name](right, scores, weights)
        values = np.array([outcome["scores"][name] for outcome in outcomes], dtype=float)
        known, values = ~np.isnan(values), np.nan_to_num(values)
        return lambda weights: values @ weights / total if (total := known @ weights) else np.nan


def _of_label(metric: Callable[[Any, Any], float]) -> Measure:
    return lambda example, prediction, _: metric(example.label, prediction)


def _hits(example: Example, scores: Sequence[float]) -> NDArray[np.bool_]:
    """Whether each candidate is right, best first. Ties are broken at random, never by position."""
    tiebreak = np.random.default_rng(stable_hash("ties", example.id)).random(len(scores))
    return np.isin(np.lexsort((tiebreak, -np.asarray(scores))), example.label or ())


def _at_top(formula: Callable[[int, int, int], float]) -> Measure:
    """`formula` takes the numbers of hits, of candidates shown and of right candidates."""

    def measure(example: Example, scores: Sequence[float], _: Context) -> float:
        hits = _hits(example, scores)
        return formula(int(hits[:_TOP].sum()), len(hits[:_TOP]), int(hits.sum()))

    return measure


def _ranking_auc(example: Example, scores: Sequence[float], _: Context) -> float:
    right = np.isin(np.arange(len(scores)), example.label or ())
    return _auc(right, np.asarray(scores, dtype=float), np.ones(len(scores)))


@cache
def _rouge() -> Any:
    from rouge_score.rouge_scorer import RougeScorer

    return RougeScorer(["rougeL"], use_stemmer=False)


def _similarity(example: Example, text: str, context: Context) -> float:
    reference, written = context.embed([str(example.label), text])
    return float(reference @ written) if text.strip() else 0.0


def _judged(example: Example, text: str, context: Context) -> float:
    """NaN if the verdict is garbled. An outage stops the run, which goes on when repeated."""
    assert context.language_model
    material, reference = example.text(), str(example.label)
    try:
        return pairwise_score(
            context.language_model, context.instructions, material, text, reference
        )
    except UnavailableModelError:
        raise
    except ModelError as error:
        context.progress.notice(f"{example.id} is not judged. {error}")
        return np.nan


def _auc(right: NDArray[np.bool_], scores: Floats, weights: Floats) -> float:
    """The weighted share of right and wrong pairs that are in order. A tie counts as a half."""
    _, level = np.unique(scores, return_inverse=True)
    yes, no = np.bincount(level, weights * right), np.bincount(level, weights * ~right)
    pairs = yes.sum() * no.sum()
    return float(yes @ (no.cumsum() - no / 2) / pairs) if pairs else np.nan


def _mcc(right: NDArray[np.bool_], scores: Floats, weights: Floats) -> float:
    (tn, fp), (fn, tp) = np.bincount(2 * right + (scores > 0.5), weights, 4).reshape(2, 2)
    spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return float((tp * tn - fp * fn) / spread) if spread else 0.0


_PER_EXAMPLE: Mapping[Kind, Mapping[str, Measure]] = {
    "classification": {
        "accuracy": lambda example, chance, _: float((chance > 0.5) == example.label)
    },
    "ranking": {
        "mrr": lambda example, scores, _: 1 / (1 + int(_hits(example, scores).argmax())),
        "accuracy": lambda example, scores, _: float(_hits(example, scores)[0]),
        "precision@5": _at_top(lambda found, shown, right: found / shown),
        "recall@5": _at_top(lambda found, shown, right: found / right),
        "f1@5": _at_top(lambda found, shown, right: 2 * found / (shown + right)),
        "auc": _ranking_auc,
    },
    "generation": {
        "rouge-l": lambda example, text, _: _rouge().score(example.label, text)["rougeL"].fmeasure,
        "sbert": _similarity,
        "judge": _judged,
    },
}
_OVER_ALL = {"auc": _auc, "mcc": _mcc}
"""The metrics of a classification that are not a mean over examples."""
