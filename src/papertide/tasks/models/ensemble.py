"""The model `best`: our best classifier and ranker that need no PyTorch.

Saved models are pickles. They name the two fitted classes, their attributes, the views, `_skeleton`
and `_clipped`, so the old names must keep loading: see `papertide._compat`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

from papertide.core.errors import ServiceError
from papertide.core.text import words
from papertide.nlp.terms import STOP_WORDS
from papertide.tasks.example import Example, Kind, Prediction
from papertide.tasks.models.baselines import PickledModel, full_text
from papertide.tasks.models.ranking_features import candidate_features
from papertide.tasks.models.vectors import chances, logistic, term_weights

Embedders = Mapping[str, Callable[[Sequence[str]], Any]]
"""Functions that embed texts, by the view that each gives: `meaning`, `states`, both or neither."""

_PENALTIES = {"words": 8, "style": 8, "form": 300, "meaning": 15, "states": 20}
_BOOST_OF_STATES = 3
"""Alone, the states do better than the other four views together."""
_FOLDS = 4
_MOST_DEVIATIONS = 3
_TOKEN = re.compile(r"\w+|[^\w\s]")


class Best(PickledModel):
    name = "best"
    kinds: ClassVar[tuple[Kind, ...]] = ("classification", "ranking")

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind == "ranking":
            return FeatureRanker(examples, self.context.seed)
        embedders = dict(self.embedders)
        try:
            self.context.embed(["Is there a model?"])
        except ServiceError:
            self.context.progress.notice("There is no embedder, so the model does without it.")
            del embedders["meaning"]
        return ViewClassifier(examples, embedders, self.context.seed)

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "ranking":
            return list(self.learnt.scores(example))
        return float(self.learnt.chance(example, self.embedders))

    @cached_property
    def embedders(self) -> Embedders:
        return {"meaning": self.context.embed}


class ViewClassifier:
    """Yes or no from views of a text: its words, style, form and meaning, and an encoder's states.

    Each is weak, and they err differently. One regression over all would drown the small views.
    """

    def __init__(self, examples: Iterable[Example], embedders: Embedders, seed: int) -> None:
        inputs = (
            (full_text(example), example.query_text, _form(example), example.label)
            for example in examples
        )
        texts, queries, forms, labels = zip(*inputs, strict=True)
        given = {"words": texts, "style": texts, "form": forms}
        given |= {view: embed(queries) for view, embed in embedders.items()}
        self._shapers = {view: _shaper(view) for view in given}
        truth = np.array(labels, dtype=float) - np.mean(labels)
        self._ridges, columns = [], []
        for view, shaper in self._shapers.items():
            rows = shaper.fit_transform(given[view])
            self._ridges.append(Ridge(_PENALTIES[view]).fit(rows, truth))
            columns.append(_held_out(_PENALTIES[view], rows, truth, seed))
        unseen = np.column_stack(columns)
        boosts = [_BOOST_OF_STATES if view == "states" else 1 for view in given]
        self._weights = _weights(unseen, truth) * boosts
        self._calibration = logistic(unseen @ self._weights[:, None], labels)

    def chance(self, example: Example, embedders: Embedders) -> float:
        texts = [full_text(example)]
        given = {"words": texts, "style": texts, "form": [_form(example)]}
        scores = []
        for (view, shaper), ridge in zip(self._shapers.items(), self._ridges, strict=True):
            raw = given.get(view) or embedders[view]([example.query_text])
            scores.append(ridge.predict(shaper.transform(raw)))
        return float(chances(self._calibration, [self._weights @ scores])[0])


class FeatureRanker:
    """The mean of a linear model and a forest, on the candidates' features.

    It learns how much likelier a candidate is than its rivals, not how many are right.
    """

    def __init__(self, examples: Iterable[Example], seed: int) -> None:
        tables, gains = [], []
        for example in examples:
            tables.append(candidate_features(example))
            gains.append(_centred(np.isin(range(len(example.candidates)), example.label or ())))
        truth = np.concatenate(gains)
        self._linear = make_pipeline(StandardScaler(), Ridge(1000))
        self._linear.fit(np.vstack([_centred(table) for table in tables]), truth)
        self._forest = ExtraTreesRegressor(
            100, min_samples_leaf=8, max_features=0.2, random_state=seed
        ).fit(np.vstack(tables), truth)

    def scores(self, example: Example) -> Any:
        table = candidate_features(example)
        return (self._linear.predict(_centred(table)) + self._forest.predict(table)) / 2


def _shaper(view: str) -> Any:
    """What turns a view's input into the rows of its regression."""
    match view:
        case "words":
            return term_weights(ngram_range=(1, 2), min_df=0.0005)
        case "style":
            return term_weights(tokenizer=_skeleton, ngram_range=(1, 2), min_df=0.002)
        case "form":
            return make_pipeline(StandardScaler(), FunctionTransformer(_clipped))
        case "states":  # A few of an encoder's dimensions dwarf the rest.
            return make_pipeline(StandardScaler(), Normalizer())
    return FunctionTransformer()


def _clipped(deviations: Any) -> Any:
    return deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


def _held_out(penalty: float, rows: Any, truth: Any, seed: int) -> Any:
    """Cross-validated scores, less each fold's base rate: it is lowest where most yeses went."""
    scores = np.zeros(len(truth))
    if len(truth) >= _FOLDS:
        for known, held in KFold(_FOLDS, shuffle=True, random_state=seed).split(truth):
            fitted = Ridge(penalty).fit(rows[known], truth[known])
            scores[held] = fitted.predict(rows[held]) - truth[known].mean()
    return scores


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


def _centred(values: Any) -> Any:
    return values - values.mean(axis=0)
