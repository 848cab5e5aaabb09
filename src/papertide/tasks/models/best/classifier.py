"""Yes or no from four views of a text: its words, its style, its form and its meaning.

Each is weak, and they err differently. One regression over all would drown the small views.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from papertide.features.terms import STOP_WORDS
from papertide.records.text import words
from papertide.tasks.example import Example
from papertide.tasks.models.base import whole
from papertide.tasks.models.vectors import chances, logistic, term_weights

Embed = Callable[[Sequence[str]], Any]

_PENALTIES = (8, 8, 300, 15)
"""Of the views, in the order above."""
_FOLDS = 4
_MOST_DEVIATIONS = 3
_TOKEN = re.compile(r"\w+|[^\w\s]")


class Classifier:
    def __init__(self, examples: Iterable[Example], embed: Embed | None, seed: int) -> None:
        read = [(whole(each), each.query_text, _form(each), each.label) for each in examples]
        texts, queries, forms, labels = zip(*read, strict=True)
        self._words = term_weights(ngram_range=(1, 2), min_df=0.0005)
        self._style = term_weights(tokenizer=_skeleton, ngram_range=(1, 2), min_df=0.002)
        self._scaler = StandardScaler().fit(forms)
        self._has_meaning = embed is not None
        by_words = [self._words.fit_transform(texts), self._style.fit_transform(texts)]
        views = [*by_words, *self._dense_views(forms, queries, embed)]
        truth = np.array(labels, dtype=float) - np.mean(labels)
        self._ridges = [
            Ridge(p).fit(rows, truth) for p, rows in zip(_PENALTIES, views, strict=False)
        ]
        unseen = np.column_stack(
            [_held_out(*pair, truth, seed) for pair in zip(self._ridges, views, strict=True)]
        )
        self._weights = _weights(unseen, truth)
        self._calibration = logistic(unseen @ self._weights[:, None], labels)

    def chance(self, example: Example, embed: Embed) -> float:
        texts = [whole(example)]
        views = [self._words.transform(texts), self._style.transform(texts)]
        views += self._dense_views([_form(example)], [example.query_text], embed)
        scores = [ridge.predict(rows) for ridge, rows in zip(self._ridges, views, strict=True)]
        return float(chances(self._calibration, [self._weights @ scores])[0])

    def _dense_views(self, forms: Any, queries: Sequence[str], embed: Embed | None) -> list[Any]:
        scaled = self._scaler.transform(forms).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        return [scaled, embed(queries)] if embed and self._has_meaning else [scaled]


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
