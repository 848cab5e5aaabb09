"""The model `best`: our best for classification, regression and ranking without PyTorch.

Saved models are pickles. They name the fitted classes, their attributes, the views, `_skeleton`
and `_clipped`, so the old names must keep loading: see `papertide._compat`.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any, ClassVar

import numpy as np
from scipy.optimize import nnls
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from papertide.core.errors import ServiceError
from papertide.core.text import stable_hash, words
from papertide.nlp.terms import STOP_WORDS
from papertide.tasks.example import Example, Kind, Prediction
from papertide.tasks.labels import as_targets
from papertide.tasks.model import Context
from papertide.tasks.models.baselines import PickledModel, full_text
from papertide.tasks.models.feature_ranker import FeatureRanker
from papertide.tasks.models.linear import RidgeFit, as_prediction, chances, fit_ridge
from papertide.tasks.models.shapers import Chunk, HashedTfidf, Shaper, Standardiser, spilled_rows
from papertide.tasks.models.vectors import terms

Embedders = Mapping[str, Callable[[Sequence[str]], Any]]
"""Functions that embed texts, by the view that each gives: `meaning`, `states`, both or neither."""

_PENALTIES = {"words": 8, "style": 8, "form": 300, "meaning": 15, "states": 20}
_SHARE_OF_PENALTY_FOR_CLASSES = 1 / 8
"""Estimates that shrink too far towards their means never choose a rare class."""
_BOOST_OF_STATES = 3
"""Alone, the states do better than the other four views together."""
_FOLDS = 4
_MOST_HELD_OUT, _MOST_HELD_OUT_SCORES = 20_000, 500_000
"""The views are weighed on so many examples, with so many scores for all their classes."""
_MOST_DEVIATIONS = 3
_TOKEN = re.compile(r"\w+|[^\w\s]")


class Best(PickledModel):
    name = "best"
    kinds: ClassVar[tuple[Kind, ...]] = ("classification", "regression", "ranking")

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind == "ranking":
            return FeatureRanker(examples, self.context)
        embedders = dict(self.embedders)
        try:
            self.context.embed(["Is there a model?"])
        except ServiceError:
            self.context.progress.notice("There is no embedder, so the model does without it.")
            del embedders["meaning"]
        is_yes_or_no = self.context.kind == "classification" and not self.context.classes
        views = ViewClassifier if is_yes_or_no else ViewEstimator
        return views(examples, embedders, self.context)

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "ranking":
            return list(self.learnt.scores(example))
        if isinstance(self.learnt, ViewEstimator):
            estimates = self.learnt.estimates(example, self.embedders)
            return as_prediction(estimates, self.context.classes)
        return float(self.learnt.chance(example, self.embedders))

    @cached_property
    def embedders(self) -> Embedders:
        return {"meaning": self.context.embed}


class _Views(ABC):
    """A regression on each view of a text: its words, style, form, meaning and encoder's states.

    Each is weak, and they err differently. One regression over all would drown the small views.
    """

    def __init__(self, examples: Iterable[Example], embedders: Embedders, context: Context) -> None:
        self._shapers = {view: _shaper(view) for view in ("words", "style", "form", *embedders)}
        self._ridges, unseen = [], []
        read = partial(_inputs, embedders)
        share = _SHARE_OF_PENALTY_FOR_CLASSES if context.classes else 1
        with spilled_rows(examples, read, self._shapers, context) as spills:
            for view in context.progress.track(spills, "Fitting the views", len(spills)):
                folds = _Folds(spills[view], share * _PENALTIES[view], context)
                self._ridges.append(folds.fit_without(None))
                scores, truth = folds.held_out()
                unseen.append(scores)
        self._weigh(np.column_stack(unseen), truth)

    @abstractmethod
    def _weigh(self, unseen: Any, truth: Any) -> None:
        """Learn from held-out scores, a column for each view, how to combine the views."""

    def _scores(self, example: Example, embedders: Embedders) -> Any:
        """A row for each view."""
        return np.vstack(
            [
                ridge.predict(shaper.transform(_inputs(embedders, view, [example])))
                for (view, shaper), ridge in zip(self._shapers.items(), self._ridges, strict=True)
            ]
        )


class ViewClassifier(_Views):
    """Yes or no. The classes weigh the same, so that a chance above a half means yes."""

    def _weigh(self, unseen: Any, truth: Any) -> None:
        boosts = [_BOOST_OF_STATES if view == "states" else 1 for view in self._shapers]
        self._weights = _weights(unseen, truth - truth.mean()) * boosts
        balanced = LogisticRegression(class_weight="balanced", max_iter=1000)
        self._calibration = balanced if np.ptp(truth) else DummyClassifier()
        self._calibration.fit(unseen @ self._weights[:, None], truth > 0)

    def chance(self, example: Example, embedders: Embedders) -> float:
        score = self._weights @ self._scores(example, embedders)
        return float(chances(self._calibration, [score])[0])


class ViewEstimator(_Views):
    """A number, or the chance of each class."""

    def _weigh(self, unseen: Any, truth: Any) -> None:
        mean = self._ridges[0].mean
        self._weights, _ = nnls(unseen, (truth.reshape(-1, len(mean)) - mean).ravel())

    def estimates(self, example: Example, embedders: Embedders) -> Any:
        return self._ridges[0].mean + self._weights @ self._scores(example, embedders)


class _Folds:
    """One view's rows, divided by paper."""

    def __init__(self, chunks: Iterable[Chunk], penalty: float, context: Context) -> None:
        self._chunks, self._penalty, self._context = chunks, penalty, context

    def fit_without(self, fold: int | None) -> RidgeFit:
        return fit_ridge(lambda: self._rows(fold, inside=False), self._penalty)

    def held_out(self) -> tuple[Any, Any]:
        """Scores and targets, each as one vector. Only as many folds are fitted as it takes."""
        most = min(_MOST_HELD_OUT, _MOST_HELD_OUT_SCORES // max(1, len(self._context.classes)))
        pairs = (pair for fold in range(_FOLDS) for pair in self._scored(fold))
        scores, truth = zip(*islice(pairs, most), strict=True)
        return np.ravel(scores), np.ravel(truth)

    def _scored(self, fold: int) -> Iterator[tuple[Any, Any]]:
        """The scores leave out the fold's base rate: it is lowest where most yeses are held out."""
        ridge = self.fit_without(fold) if any(self._rows(fold, inside=False)) else None
        for rows, targets in self._rows(fold, inside=True):
            yield from zip(ridge.predict(rows) if ridge else 0 * targets, targets, strict=True)

    def _rows(self, fold: int | None, *, inside: bool) -> Iterator[tuple[Any, Any]]:
        seed, classes = self._context.seed, self._context.classes
        for rows, labels, papers in self._chunks:
            folds = (stable_hash("views", seed, paper) % _FOLDS for paper in papers)
            if (kept := np.array([(own == fold) == inside for own in folds])).any():
                yield rows[kept], as_targets(labels, classes)[kept]


def _inputs(embedders: Embedders, view: str, examples: Sequence[Example]) -> Any:
    """What a view's shaper is given."""
    if view in ("words", "style"):
        return map(full_text, examples)
    if view == "form":
        return list(map(_form, examples))
    return embedders[view]([example.query_text for example in examples])


def _shaper(view: str) -> Shaper:
    match view:
        case "words":
            return HashedTfidf(terms, longest=2, least_share=0.0005)
        case "style":
            return HashedTfidf(_skeleton, longest=2, least_share=0.002)
        case "form":
            return Standardiser(then=_clipped)
        case "states":  # A few of an encoder's dimensions dwarf the rest.
            return Standardiser(then=normalize)
    return Shaper()


def _clipped(deviations: Any) -> Any:
    return deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


def _weights(unseen: Any, truth: Any) -> Any:
    """A weight for each view: equal if it clearly predicts held-out examples, and else less."""
    spreads = unseen.std(axis=0) + 1e-9
    standard = (unseen - unseen.mean(axis=0)) / spreads
    deviations = truth @ standard / np.sqrt(len(truth) * truth.var() + 1e-9)
    return (deviations / _MOST_DEVIATIONS).clip(0, 1) / spreads


def _skeleton(text: str) -> list[str]:
    """Function words and punctuation. Of any other word only the ending is left."""
    skeleton = []
    for token in _TOKEN.findall(text) or [""]:
        if token in STOP_WORDS or not token.isalnum():
            skeleton.append(token)
        else:
            skeleton.append(f"~{token[-2:]}" if len(token) > 4 else "~")
    return skeleton


def _form(example: Example) -> list[float]:
    """Sizes and rates that do not depend on the subject.

    Saved models were fitted on these numbers, so sentences are counted by their stops, not split.
    """
    title, _, body = example.query_text.partition("\n")
    tokens, sentences, size = words(body) or [""], 1 + body.count(". "), 1 + len(body)
    types = Counter(node.type for node in example.nodes)
    counts = [len(title), len(body), len(tokens) / sentences]
    counts += (types[type] for type in ("section", "paragraph", "figure", "table"))
    per_sentence = [tokens.count("we"), tokens.count("our"), body.count(","), body.count("(")]
    per_word = [len(set(tokens)), sum(map(len, tokens)), tokens.count("the"), body.count("-")]
    return [
        *np.log1p(counts),
        *(count / sentences for count in per_sentence),
        *(count / len(tokens) for count in per_word),
        *(sum(map(test, body)) / size for test in (str.isdigit, str.isupper)),
        ":" in title,
        title.isupper(),
    ]
