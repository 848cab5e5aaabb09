"""Baselines on fixed vectors of words or of meaning.

They classify by logistic regression, rank by cosine, and write what the nearest training example
had as its answer. Saved models name `terms`, so it must stay importable from here.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import linear_kernel

from papertide.core.text import words
from papertide.tasks.example import Example, Prediction
from papertide.tasks.models.baselines import PickledModel, context_texts, full_text, unmasked_query
from papertide.tasks.text_helpers import passages


def terms(text: str) -> list[str]:
    """A text's words, or one empty word: a vectoriser refuses texts that have none at all."""
    return words(text) or [""]


def term_weights(tokenizer: Callable[[str], list[str]] = terms, **options: Any) -> Any:
    return TfidfVectorizer(tokenizer=tokenizer, token_pattern=None, sublinear_tf=True, **options)


def logistic(rows: Any, labels: Sequence[object]) -> Any:
    """A fitted regression. The classes weigh the same, so that a chance above a half means yes."""
    if len(set(labels)) < 2:
        return DummyClassifier().fit(rows, labels)
    return LogisticRegression(class_weight="balanced", max_iter=1000).fit(rows, labels)


def chances(classifier: Any, rows: Any) -> Any:
    return classifier.predict_proba(rows) @ classifier.classes_.astype(float)


class _VectorBaseline(PickledModel):
    @abstractmethod
    def learn_rows(self, examples: Iterable[Example]) -> tuple[Any, Any]:
        """The fitted space that `row` is given, and a row for each example."""

    @abstractmethod
    def row(self, space: Any, example: Example) -> Any: ...

    @abstractmethod
    def closeness(self, example: Example) -> Any:
        """How close each candidate is to the query."""

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind == "ranking":
            return None
        labels: list[object] = []

        def collecting_labels() -> Iterator[Example]:
            for example in examples:
                labels.append(example.label)
                yield example

        space, rows = self.learn_rows(collecting_labels())
        if self.context.kind == "generation":
            return space, (rows, labels)
        if self.context.kind == "regression":
            return space, Ridge().fit(rows, labels)
        return space, logistic(rows, labels)

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "ranking":
            return list(self.closeness(example))
        space, fitted = self.learnt
        if self.context.kind == "regression":
            return float(fitted.predict(self.row(space, example))[0])
        if self.context.classes:
            row = self.row(space, example)
            return dict(zip(fitted.classes_, fitted.predict_proba(row)[0], strict=True))
        if self.context.kind == "classification":
            return float(chances(fitted, self.row(space, example))[0])
        rows, labels = fitted
        return str(labels[linear_kernel(self.row(space, example), rows).argmax()])


class Tfidf(_VectorBaseline):
    name = "tfidf"

    def learn_rows(self, examples: Iterable[Example]) -> tuple[Any, Any]:
        weights = term_weights()
        return weights, weights.fit_transform(map(full_text, examples))

    def row(self, space: Any, example: Example) -> Any:
        return space.transform([full_text(example)])

    def closeness(self, example: Example) -> Any:
        rows = term_weights().fit_transform([unmasked_query(example), *example.candidate_texts])
        return linear_kernel(rows[0], rows[1:])[0]


class Embedding(_VectorBaseline):
    name = "embedding"

    def learn_rows(self, examples: Iterable[Example]) -> tuple[Any, Any]:
        return None, np.vstack([self.row(None, example) for example in examples])

    def row(self, space: Any, example: Example) -> Any:
        texts = [unmasked_query(example), *context_texts(example)[:3]]
        return self.context.embed(["\n".join(texts)])

    def closeness(self, example: Example) -> Any:
        """The embedder reads only a text's start, so a long query is the mean of its passages."""
        query = self.context.embed(passages(unmasked_query(example))).mean(axis=0)
        return self.context.embed(example.candidate_texts) @ query
