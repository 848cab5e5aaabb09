"""Yes or no from views of a text: its words, style, form and meaning, and an encoder's states.

Each is weak, and they err differently. One regression over all would drown the small views.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

from papertide.core.text import words
from papertide.nlp.terms import STOP_WORDS
from papertide.tasks.example import Example
from papertide.tasks.models.base import whole
from papertide.tasks.models.vectors import chances, logistic, term_weights

Embed = Callable[[Sequence[str]], Any]
Embedders = Mapping[str, Embed]
"""By the view that each gives: `meaning`, `states`, both or neither."""

_PENALTIES = {"words": 8, "style": 8, "form": 300, "meaning": 15, "states": 20}
_SAY_OF_STATES = 3
"""Alone, they do better than the other four together."""
_FOLDS = 4
_MOST_DEVIATIONS = 3
_TOKEN = re.compile(r"\w+|[^\w\s]")


class Classifier:
    def __init__(self, examples: Iterable[Example], embedders: Embedders, seed: int) -> None:
        read = [(whole(each), each.query_text, _form(each), each.label) for each in examples]
        texts, queries, forms, labels = zip(*read, strict=True)
        given = {"words": texts, "style": texts, "form": forms}
        given |= {view: embed(queries) for view, embed in embedders.items()}
        self._shapers = {view: _shaper(view) for view in given}
        views = [self._shapers[view].fit_transform(given[view]) for view in given]
        truth = np.array(labels, dtype=float) - np.mean(labels)
        self._ridges = [
            Ridge(_PENALTIES[view]).fit(rows, truth)
            for view, rows in zip(given, views, strict=True)
        ]
        unseen = np.column_stack(
            [_held_out(*pair, truth, seed) for pair in zip(self._ridges, views, strict=True)]
        )
        says = [_SAY_OF_STATES if view == "states" else 1 for view in given]
        self._weights = _weights(unseen, truth) * says
        self._calibration = logistic(unseen @ self._weights[:, None], labels)

    def chance(self, example: Example, embedders: Embedders) -> float:
        texts = [whole(example)]
        given = {"words": texts, "style": texts, "form": [_form(example)]}
        scores = []
        for (view, shaper), ridge in zip(self._shapers.items(), self._ridges, strict=True):
            raw = given.get(view) or embedders[view]([example.query_text])
            scores.append(ridge.predict(shaper.transform(raw)))
        return float(chances(self._calibration, [self._weights @ scores])[0])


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


def _held_out(ridge: Any, rows: Any, truth: Any, seed: int) -> Any:
    """Less each fold's base rate, which is lowest where most yeses were held out."""
    scores = np.zeros(len(truth))
    if len(truth) >= _FOLDS:
        for known, held in KFold(_FOLDS, shuffle=True, random_state=seed).split(truth):
            fitted = Ridge(ridge.alpha).fit(rows[known], truth[known])
            scores[held] = fitted.predict(rows[held]) - truth[known].mean()
    return scores


def _weights(unseen: Any, truth: Any) -> Any:
    """Views that clearly predict held-out examples count the same, and doubtful ones less."""
    spreads = unseen.std(axis=0) + 1e-9
    standard = (unseen - unseen.mean(axis=0)) / spreads
    deviations = truth @ standard / np.sqrt(len(truth) * truth.var() + 1e-9)
    return (deviations / _MOST_DEVIATIONS).clip(0, 1) / spreads


def _skeleton(text: str) -> list[str]:
    """Function words and punctuation. Of any other word only the ending is left."""
    tokens = _TOKEN.findall(text) or [""]
    return [
        t if t in STOP_WORDS or not t.isalnum() else "~" + t[-2:] * (len(t) > 4) for t in tokens
    ]


def _form(example: Example) -> list[float]:
    title, _, body = example.query_text.partition("\n")
    tokens, sentences, size = words(body) or [""], 1 + body.count(". "), 1 + len(body)
    types = Counter(node.type for node in example.nodes)
    counts = [len(title), len(body), len(tokens) / sentences]
    counts += (types[type] for type in ("section", "paragraph", "figure", "table"))
    of_a_sentence = [tokens.count("we"), tokens.count("our"), body.count(","), body.count("(")]
    of_a_word = [len(set(tokens)), sum(map(len, tokens)), tokens.count("the"), body.count("-")]
    return [
        *np.log1p(counts),
        *(count / sentences for count in of_a_sentence),
        *(count / len(tokens) for count in of_a_word),
        *(sum(map(test, body)) / size for test in (str.isdigit, str.isupper)),
        ":" in title,
        title.isupper(),
    ]
