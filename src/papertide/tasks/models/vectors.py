"""Baselines on fixed vectors of words or of meaning.

They classify and estimate by regression, rank by cosine, and write what the nearest training
example had as its answer. Saved models name `terms`, so it must stay importable from here.
"""

import pickle
import shutil
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import linear_kernel

from papertide.core.batches import batches
from papertide.core.files import file_errors
from papertide.core.text import words
from papertide.tasks.example import Example, Prediction
from papertide.tasks.labels import as_targets
from papertide.tasks.models.baselines import (
    PickledModel,
    context_texts,
    full_text,
    reading_pickle,
    unmasked_query,
)
from papertide.tasks.models.linear import RidgeFit, as_prediction, chances, fit_logistic, fit_ridge
from papertide.tasks.models.shapers import Chunk, HashedTfidf, Shaper, spilled_rows
from papertide.tasks.text_helpers import passages

_ANSWERS_FILE = "answers.pickle"
_ASKED_AT_A_TIME = 64


def terms(text: str) -> list[str]:
    """A text's words, or one empty word: a vectoriser refuses texts that have none at all."""
    return words(text) or [""]


class _VectorBaseline(PickledModel):
    """`learnt` is a shaper and a regression. For generation, a file has the rows and answers."""

    _answers: Path | None = None

    @abstractmethod
    def shaper(self) -> Shaper: ...

    @abstractmethod
    def inputs(self, examples: Sequence[Example]) -> Any:
        """What the shaper is given."""

    @abstractmethod
    def closeness(self, example: Example) -> Any:
        """How close each candidate is to the query."""

    def learn(self, examples: Iterable[Example]) -> Any:
        context, shapers = self.context, {self.name: self.shaper()}
        if context.kind == "ranking":
            return None
        with spilled_rows(examples, lambda _, some: self.inputs(some), shapers, context) as spills:
            return shapers[self.name], self._fitted(spills[self.name])

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        if self.context.kind != "generation":
            return super().predict(examples)
        return chain.from_iterable(map(self._nearest, batches(examples, _ASKED_AT_A_TIME)))

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "ranking":
            return list(self.closeness(example))
        fitted, row = self.learnt[1], self._rows([example])
        if isinstance(fitted, RidgeFit):
            return as_prediction(fitted.mean + fitted.predict(row)[0], self.context.classes)
        return float(chances(fitted, row)[0])

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self._answers:
            shutil.copy(self._answers, folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._answers = folder / _ANSWERS_FILE

    def _fitted(self, chunks: Iterable[Chunk]) -> Any:
        kind, classes = self.context.kind, self.context.classes
        if kind == "generation":
            self._answers = self.context.checkpoints / _ANSWERS_FILE
            with file_errors(self._answers, "write"), self._answers.open("wb") as file:
                file.writelines(pickle.dumps((chunk.rows, chunk.labels)) for chunk in chunks)
            return None

        def passes() -> Iterator[tuple[Any, Any]]:
            return ((chunk.rows, as_targets(chunk.labels, classes)) for chunk in chunks)

        return fit_ridge(passes, 1) if classes or kind == "regression" else fit_logistic(passes)

    def _rows(self, examples: Sequence[Example]) -> Any:
        shaper = self.learnt[0] or Shaper()  # A released `embedding` saved none.
        return shaper.transform(self.inputs(examples))

    def _nearest(self, examples: Sequence[Example]) -> list[str]:
        asked, nearest = self._rows(examples), [(-np.inf, "")] * len(examples)
        for rows, labels in self._known_answers():
            for index, cosines in enumerate(linear_kernel(asked, rows)):
                if cosines.max() > nearest[index][0]:
                    nearest[index] = cosines.max(), str(labels[cosines.argmax()])
        return [label for _, label in nearest]

    def _known_answers(self) -> Iterator[tuple[Any, list[str]]]:
        if self.learnt[1]:  # A released model holds them itself.
            yield self.learnt[1]
        elif self._answers:
            with reading_pickle(self._answers) as file:
                while file.peek(1):
                    yield pickle.load(file)


class Tfidf(_VectorBaseline):
    name = "tfidf"

    def shaper(self) -> Shaper:
        return HashedTfidf(terms)

    def inputs(self, examples: Sequence[Example]) -> Any:
        return map(full_text, examples)

    def closeness(self, example: Example) -> Any:
        weights = TfidfVectorizer(tokenizer=terms, token_pattern=None, sublinear_tf=True)
        rows = weights.fit_transform([unmasked_query(example), *example.candidate_texts])
        return linear_kernel(rows[0], rows[1:])[0]


class Embedding(_VectorBaseline):
    name = "embedding"

    def shaper(self) -> Shaper:
        return Shaper()

    def inputs(self, examples: Sequence[Example]) -> Any:
        parts = ([unmasked_query(example), *context_texts(example)[:3]] for example in examples)
        return self.context.embed(list(map("\n".join, parts)))

    def closeness(self, example: Example) -> Any:
        """The embedder reads only a text's start, so a long query is the mean of its passages."""
        query = self.context.embed(passages(unmasked_query(example))).mean(axis=0)
        return self.context.embed(example.candidate_texts) @ query
