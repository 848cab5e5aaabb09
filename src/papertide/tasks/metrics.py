"""Scores, with intervals from resampling the papers: one paper's examples are not independent."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from papertide.core.errors import InputError, ModelError
from papertide.core.text import stable_hash
from papertide.nlp.llm import UnavailableModelError
from papertide.tasks.example import Example, Kind
from papertide.tasks.judge import pairwise_score
from papertide.tasks.model import Context, chosen_class
from papertide.tasks.overall_metrics import OF_CLASSES, OF_NUMBERS, Floats, Statistic, auc
from papertide.tasks.task import Metric

Measure = Callable[[Example, Any, Context], float]
"""The score of a prediction for one labelled example."""
Outcome = dict[str, Any]
"""A line of a run's predictions: `id`, `paper`, `label`, `prediction` and `scores`."""

DRAWS = 1000
DEFAULT_METRICS: Mapping[Kind, tuple[str, ...]] = {
    "classification": ("auc", "accuracy", "mcc"),
    "regression": ("mae", "rmse", "r2", "spearman"),
    "ranking": ("mrr", "accuracy", "precision@5", "recall@5", "f1@5", "auc"),
    "retrieval": ("mrr", "accuracy", "recall@10", "recall@100", "ndcg@10"),
    "generation": ("rouge-l", "sbert"),
}
_FOR_MANY_CLASSES = ("accuracy", "macro-f1", "balanced-accuracy", "mcc")
_OVER_ALL: Mapping[Kind, tuple[str, ...]] = {
    "classification": ("auc", *OF_CLASSES),
    "regression": (*OF_NUMBERS,),
}
_ERRORS = ("mae", "rmse")
_TOP = 5


def usual_metrics(kind: Kind, *, has_classes: bool | None) -> tuple[str, ...]:
    """Where it is not known if a classification has many classes, those that it has either way."""
    usual = DEFAULT_METRICS[kind]
    if kind != "classification" or has_classes is False:
        return usual
    return tuple(name for name in _FOR_MANY_CLASSES if has_classes or name in usual)


class Tally:
    """What scoring keeps of the outcomes: sums for each paper, and a few numbers for each value.

    A value is the label of a classification or a regression. A class is kept as a code.
    """

    def __init__(self, kind: Kind, outcomes: Iterable[Outcome]) -> None:
        self.size = self.unlearnt = 0
        self.is_yes_or_no = False
        self.papers: dict[str, int] = {}
        """A number for each paper, counted from 0."""
        self._sums: dict[str, array[float]] = defaultdict(lambda: array("d"))
        self._values = array("d")
        self._codes: dict[bool | str, int] = {False: 0, True: 1}
        for outcome in outcomes:
            self.size += 1
            paper = self.papers.setdefault(outcome["paper"], len(self.papers))
            self._add_scores(paper, outcome["scores"])
            if kind == "classification":
                self._add_class(paper, outcome["label"], outcome["prediction"])
            elif kind == "regression":
                self._values.extend((paper, outcome["label"], outcome["prediction"], 0))

    def label_counts(self) -> list[int]:
        """How many examples have each value."""
        return list(map(int, np.unique(self._values[1::4], return_counts=True)[1]))

    def mean(self, name: str) -> Statistic:
        """The mean of the examples' scores, given a weight for each paper."""
        sums, known = np.reshape(self._sums[name], (-1, 2)).T
        return lambda weights: sums @ weights / total if (total := known @ weights) else np.nan

    def overall(self, name: str) -> Statistic:
        """A metric of all values together, given a weight for each paper."""
        papers, labels, numbers, answers = np.reshape(self._values, (-1, 4)).T
        if name in OF_CLASSES:
            statistic = OF_CLASSES[name](labels, answers)
        else:
            statistic = OF_NUMBERS.get(name, auc)(labels, numbers)
        paper_of = papers.astype(np.int32)
        return lambda weights: statistic(weights[paper_of])

    def _add_scores(self, paper: int, scores: Mapping[str, float]) -> None:
        for name, score in scores.items():
            sums = self._sums[name]
            if len(sums) == 2 * paper:
                sums.extend((0, 0))
            if not np.isnan(score):
                sums[2 * paper] += score
                sums[2 * paper + 1] += 1

    def _add_class(self, paper: int, label: bool | str, chances: Any) -> None:
        self.is_yes_or_no = isinstance(label, bool)
        self.unlearnt += not self.is_yes_or_no and label not in chances
        right, chosen = (
            self._codes.setdefault(name, len(self._codes))
            for name in (label, chosen_class(chances))
        )
        self._values.extend((paper, right, chances if self.is_yes_or_no else 0, chosen))


class MetricSet:
    """The metrics that a run is scored by."""

    def __init__(self, kind: Kind, metrics: Sequence[Metric], *, has_classes: bool = False) -> None:
        self._measures: dict[str, Measure | None] = {}
        self.lower_is_better: list[str] = []
        known = dict.fromkeys(
            (*DEFAULT_METRICS[kind], *_PER_EXAMPLE[kind], *_OVER_ALL.get(kind, ()))
        )
        if has_classes:
            known = dict.fromkeys(_FOR_MANY_CLASSES)
        for metric in metrics:
            name = metric.__name__ if callable(metric) else metric
            if callable(metric):
                self._measures[name] = _of_label(metric)
            elif name in known:
                self._measures[name] = _PER_EXAMPLE[kind].get(name)
            else:
                task = "task with many classes" if has_classes else f"{kind} task"
                raise InputError(f"A {task} has no metric {name!r}, only {', '.join(known)}.")
            if getattr(metric, "lower_is_better", name in _ERRORS):
                self.lower_is_better.append(name)

    def measure(self, example: Example, prediction: Any, context: Context) -> dict[str, float]:
        return {
            name: float(measure(example, prediction, context))
            for name, measure in self._measures.items()
            if measure
        }

    def draws(self, tally: Tally) -> dict[str, Floats]:
        """Each metric on the papers as they are, and then on each resampling of them.

        Runs on the same papers get the same resamplings, so their draws can be subtracted.
        """
        size = len(tally.papers)
        places = np.argsort(np.argsort(list(tally.papers)))
        draws = {name: np.empty(1 + DRAWS) for name in self._measures}
        for name, measure in self._measures.items():
            statistic = tally.mean(name) if measure else tally.overall(name)
            generator, counts = np.random.default_rng(0), np.ones(size)
            for draw in range(1 + DRAWS):
                draws[name][draw] = statistic(counts[places])
                drawn = generator.integers(size, size=size)
                counts = np.bincount(drawn, minlength=size).astype(float)
        return draws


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
    return auc(right.astype(float), np.asarray(scores, dtype=float))(np.ones(len(scores)))


def _of_ranks(formula: Callable[[NDArray[np.intp], int], float]) -> Measure:
    """`formula` takes the ranks, from 1, of the right ids that were found, and how many could be.

    An example without a right candidate has no score.
    """

    def measure(example: Example, ids: Sequence[str], _: Context) -> float:
        right = _right_candidates(example)
        ranks = 1 + np.flatnonzero([id in right for id in ids])
        return formula(ranks, len(right)) if right else np.nan

    return measure


def _ndcg_at_10(ranks: NDArray[np.intp], right: int) -> float:
    gains = 1 / np.log2(1 + np.arange(1, 11))
    return float(gains[ranks[ranks <= len(gains)] - 1].sum() / gains[:right].sum())


def _right_candidates(example: Example) -> set[object]:
    assert example.pool and isinstance(example.label, tuple)
    return {id for id in example.label if id in example.pool}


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


_PER_EXAMPLE: Mapping[Kind, Mapping[str, Measure]] = {
    "classification": {
        "accuracy": lambda example, chances, _: float(chosen_class(chances) == example.label)
    },
    "regression": {"mae": lambda example, number, _: abs(number - example.label)},
    "ranking": {
        "mrr": lambda example, scores, _: 1 / (1 + int(_hits(example, scores).argmax())),
        "accuracy": lambda example, scores, _: float(_hits(example, scores)[0]),
        "precision@5": _at_top(lambda found, shown, right: found / shown),
        "recall@5": _at_top(lambda found, shown, right: found / right),
        "f1@5": _at_top(lambda found, shown, right: 2 * found / (shown + right)),
        "auc": _ranking_auc,
    },
    "retrieval": {
        "mrr": _of_ranks(lambda ranks, _: 1 / ranks[0] if len(ranks) else 0),
        "accuracy": _of_ranks(lambda ranks, _: 1 in ranks),
        "recall@10": _of_ranks(lambda ranks, right: sum(ranks <= 10) / right),
        "recall@100": _of_ranks(lambda ranks, right: len(ranks) / right),
        "ndcg@10": _of_ranks(_ndcg_at_10),
        "answerable": lambda example, *_: bool(_right_candidates(example)),
    },
    "generation": {
        "rouge-l": lambda example, text, _: _rouge().score(example.label, text)["rougeL"].fmeasure,
        "sbert": _similarity,
        "judge": _judged,
    },
}
