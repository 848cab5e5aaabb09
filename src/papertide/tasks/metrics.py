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
from papertide.tasks.model import Context
from papertide.tasks.task import Metric

Floats = NDArray[np.float64]
Measure = Callable[[Example, Any, Context], float]
"""Of a labelled example and its prediction."""

DRAWS = 1000
DEFAULT_METRICS: Mapping[Kind, tuple[str, ...]] = {
    "classification": ("auc", "accuracy", "mcc"),
    "ranking": ("mrr", "accuracy", "precision@5", "recall@5", "f1@5", "auc"),
    "generation": ("rouge-l", "sbert"),
}
_TOP = 5


def _hits(example: Example, scores: Sequence[float]) -> NDArray[np.bool_]:
    """Whether each candidate is right, best first. Ties fall by lot, never by position."""
    lots = np.random.default_rng(stable_hash("ties", example.id)).random(len(scores))
    return np.isin(np.lexsort((lots, -np.asarray(scores))), example.label or ())


def _at_top(formula: Callable[[int, int, int], float]) -> Measure:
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
    from papertide.tasks.judge import pairwise

    assert context.language_model
    material, reference = example.text(), str(example.label)
    try:
        return pairwise(context.language_model, context.instructions, material, text, reference)
    except UnavailableModelError:
        raise
    except ModelError as error:
        context.progress.notice(f"{example.id} is not judged. {error}")
        return np.nan


def _auc(right: NDArray[np.bool_], scores: Floats, weights: Floats) -> float:
    _, level = np.unique(scores, return_inverse=True)
    yes, no = np.bincount(level, weights * right), np.bincount(level, weights * ~right)
    pairs = yes.sum() * no.sum()
    return float(yes @ (no.cumsum() - no / 2) / pairs) if pairs else np.nan


def _mcc(right: NDArray[np.bool_], scores: Floats, weights: Floats) -> float:
    (tn, fp), (fn, tp) = np.bincount(2 * right + (scores > 0.5), weights, 4).reshape(2, 2)
    spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return float((tp * tn - fp * fn) / spread) if spread else 0.0


_OF_EACH: Mapping[Kind, Mapping[str, Measure]] = {
    "classification": {"accuracy": lambda e, chance, _: float((chance > 0.5) == e.label)},
    "ranking": {
        "mrr": lambda e, scores, _: 1 / (1 + int(_hits(e, scores).argmax())),
        "accuracy": lambda e, scores, _: float(_hits(e, scores)[0]),
        "precision@5": _at_top(lambda found, shown, right: found / shown),
        "recall@5": _at_top(lambda found, shown, right: found / right),
        "f1@5": _at_top(lambda found, shown, right: 2 * found / (shown + right)),
        "auc": _ranking_auc,
    },
    "generation": {
        "rouge-l": lambda e, text, _: _rouge().score(e.label, text)["rougeL"].fmeasure,
        "sbert": _similarity,
        "judge": _judged,
    },
}
_OF_ALL = {"auc": _auc, "mcc": _mcc}
"""Of a classification: they are no mean over examples."""


class MetricSet:
    def __init__(self, kind: Kind, metrics: Sequence[Metric]) -> None:
        self._measures: dict[str, Measure | None] = {}
        for metric in metrics:
            if callable(metric):
                self._measures[metric.__name__] = _of_label(metric)
            elif metric in _OF_EACH[kind] or metric in DEFAULT_METRICS[kind]:
                self._measures[metric] = _OF_EACH[kind].get(metric)
            else:
                known = ", ".join(dict.fromkeys((*DEFAULT_METRICS[kind], *_OF_EACH[kind])))
                raise InputError(f"A {kind} task has no metric {metric!r}, only {known}.")

    def measure(self, example: Example, prediction: Any, context: Context) -> dict[str, float]:
        measures = self._measures.items()
        return {name: float(each(example, prediction, context)) for name, each in measures if each}

    def draws(self, outcomes: Sequence[Mapping[str, Any]]) -> dict[str, Floats]:
        """Each metric on the papers as they are, and then on each resampling of them.

        Runs on the same papers get the same resamplings, so their draws can be subtracted.
        """
        papers, paper_of = np.unique([each["paper"] for each in outcomes], return_inverse=True)
        statistics = {name: self._statistic(name, outcomes) for name in self._measures}
        draws = {name: np.empty(1 + DRAWS) for name in statistics}
        chance, counts = np.random.default_rng(0), np.ones(len(papers))
        for at in range(1 + DRAWS):
            for name, statistic in statistics.items():
                draws[name][at] = statistic(counts[paper_of])
            drawn = chance.integers(len(papers), size=len(papers))
            counts = np.bincount(drawn, minlength=len(papers)).astype(float)
        return draws

    def _statistic(
        self, name: str, outcomes: Sequence[Mapping[str, Any]]
    ) -> Callable[[Floats], float]:
        if self._measures[name] is None:
            right = np.array([each["label"] for each in outcomes], dtype=bool)
            scores = np.array([each["prediction"] for each in outcomes], dtype=float)
            return lambda weights: _OF_ALL[name](right, scores, weights)
        values = np.array([each["scores"][name] for each in outcomes], dtype=float)
        known, values = ~np.isnan(values), np.nan_to_num(values)
        return lambda weights: values @ weights / total if (total := known @ weights) else np.nan


def _of_label(metric: Callable[[Any, Any], float]) -> Measure:
    return lambda example, prediction, _: metric(example.label, prediction)
