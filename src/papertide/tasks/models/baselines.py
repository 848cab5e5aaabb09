"""Baselines that need neither scikit-learn nor PyTorch, and the base of the pickled models."""

import math
import pickle
import random
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from itertools import chain
from pathlib import Path
from statistics import fmean, median
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from papertide.core.errors import InputError, ModelError
from papertide.core.files import file_errors
from papertide.core.text import stable_hash, words
from papertide.tasks.example import MASK, Example, Kind, Prediction
from papertide.tasks.labels import as_targets
from papertide.tasks.model import Model
from papertide.tasks.streaming import sample

_PICKLE_FILE = "model.pickle"
_FAILURES_IN_A_ROW = 3
_BANDS_PER_DOUBLING, _PRIOR_EXAMPLES = 2, 20
_TEXTS_KEPT, _NUMBERS_KEPT = 1000, 100_000


class PickledModel(Model):
    """A model that answers one example at a time, and is saved by pickling `learnt`.

    With nothing to choose on the validation examples, it learns from them too.
    """

    kinds: ClassVar[tuple[Kind, ...]] = ("classification", "regression", "ranking", "generation")
    learnt: Any = None

    def learn(self, examples: Iterable[Example]) -> Any:
        return None

    @abstractmethod
    def answer(self, example: Example) -> Prediction: ...

    def fit(self, train: Iterable[Example], validation: Iterable[Example]) -> None:
        self.learnt = self.learn(self.context.progress.track(chain(train, validation), "Learning"))

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        return map(self.answer, examples)

    def save(self, folder: Path) -> None:
        with (folder / _PICKLE_FILE).open("wb") as file:
            pickle.dump(self.learnt, file, pickle.HIGHEST_PROTOCOL)

    def load(self, folder: Path) -> None:
        with reading_pickle(folder / _PICKLE_FILE) as file:
            self.learnt = pickle.load(file)


@contextmanager
def reading_pickle(path: Path) -> Iterator[BufferedReader]:
    try:
        with file_errors(path), path.open("rb") as file:
            yield file
    except (pickle.UnpicklingError, EOFError, ImportError, AttributeError) as error:
        raise InputError(f"{path} is damaged or outdated. Train the model again.") from error


class Chance(PickledModel):
    """Random scores, a random class, or the answer to a random training example."""

    name = "chance"

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind not in ("generation", "regression"):
            return None
        return sample((example.label for example in examples), _TEXTS_KEPT, self.context.seed)

    def answer(self, example: Example) -> Prediction:
        generator = random.Random(stable_hash("chance", self.context.seed, example.id))
        if answers := self.learnt or self.context.classes:
            answer: Prediction = generator.choice(answers)
            return answer
        return [generator.random() for _ in example.candidates] or generator.random()


class Majority(PickledModel):
    """By kind: the commonest class, the median, the best-linked candidate, or a typical text."""

    name = "majority"

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind == "ranking":
            return None
        labels: Iterator[Any] = (example.label for example in examples)
        if self.context.classes:
            counts = Counter(labels)
            return {name: count / counts.total() for name, count in counts.items()}
        if self.context.kind == "classification":
            return fmean(labels)
        if self.context.kind == "regression":
            return median(sample(labels, _NUMBERS_KEPT, self.context.seed))
        bags = {text: set(words(text)) for text in sample(labels, _TEXTS_KEPT, self.context.seed)}
        holders = Counter(word for bag in bags.values() for word in bag)
        usual = median(map(len, bags.values()))
        commonness = {text: sum(holders[word] for word in bag) for text, bag in bags.items()}
        return max(bags, key=lambda text: commonness[text] / (1 + usual + len(bags[text])))

    def answer(self, example: Example) -> Prediction:
        if self.context.kind != "ranking":
            answer: Prediction = self.learnt
            return answer
        degrees = Counter(end for edge in example.edges for end in (edge.source, edge.target))
        return [float(degrees[index]) for index in example.candidates]


class Length(PickledModel):
    """By kind: the label that goes with the length, the longest candidate, or the longest node."""

    name = "length"

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.classes or self.context.kind == "regression":
            return self._means_by_band(examples)
        if self.context.kind != "classification":
            return None
        totals = np.zeros((2, 2))
        for example in examples:
            totals[int(bool(example.label))] += 1, _log_length(example)
        (count, length), (yeses, length_of_yeses) = totals.sum(axis=0), totals[1]
        return length / count, math.copysign(1, length_of_yeses - yeses * length / count)

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "ranking":
            return [float(len(text)) for text in example.candidate_texts]
        if self.context.kind == "generation":
            return max([unmasked_query(example), *context_texts(example)], key=len)
        if isinstance(self.learnt, dict):
            means: Any = self.learnt.get(_band(example), self.learnt[None])
            return list(means) if self.context.classes else float(means[0])
        mean, direction = self.learnt
        return 1 / (1 + math.exp(direction * (mean - _log_length(example))))

    def _means_by_band(self, examples: Iterable[Example]) -> dict[int | None, Any]:
        """The mean target in each band of lengths, drawn towards that of all, which None has."""
        counts: Counter[int] = Counter()
        sums: dict[int, Any] = defaultdict(float)
        for example in examples:
            counts[band := _band(example)] += 1
            sums[band] += as_targets([example.label], self.context.classes)[0]
        overall = sum(sums.values()) / counts.total()
        return {None: overall} | {
            band: (sums[band] + _PRIOR_EXAMPLES * overall) / (count + _PRIOR_EXAMPLES)
            for band, count in counts.items()
        }


class Position(PickledModel):
    """Ranks earlier candidates first, or writes the first of the nearest paragraphs."""

    name = "position"
    kinds = ("ranking", "generation")

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "generation":
            return [*context_texts(example), unmasked_query(example)][0]
        return [-float(index) for index in range(len(example.candidates))]


class Copy(PickledModel):
    """Copies the input: a paragraph to revise, or else as many words as answers usually have."""

    name = "copy"
    kinds = ("generation",)

    def learn(self, examples: Iterable[Example]) -> Any:
        lengths = (len(str(example.label).split()) for example in examples)
        return round(median(sample(lengths, _NUMBERS_KEPT, self.context.seed)))

    def answer(self, example: Example) -> Prediction:
        types = {example.nodes[index].type for index in example.query}
        if types == {"paragraph"} and MASK not in example.query_text:
            return example.query_text
        return " ".join(full_text(example).split()[: self.learnt])


class WritingOptions(Model.Options):
    characters: int = Field(default=4000, ge=100, le=2_000_000, description="Of an example read.")
    answer_tokens: int = Field(default=256, ge=1, le=32_768, description="Most in an answer.")


class EndpointWriter(Model):
    """Zero-shot writing by the language model that the `llm` settings name.

    A failed request counts as an empty answer, unless so many fail that no score would hold.
    """

    name = "endpoint"
    kinds = ("generation",)
    Options = WritingOptions
    options: WritingOptions

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        context, model = self.context, self.context.language_model
        if model is None:
            raise InputError("Set llm.model to use an endpoint, or run `--model zero-shot`.")
        failures = 0
        for example in examples:
            material, limit = example.text(self.options.characters), self.options.answer_tokens
            try:
                answer = model.write("tasks", context.instructions, material, max_tokens=limit)
                failures = 0
            except ModelError as error:
                answer, failures = "", failures + 1
                if failures == _FAILURES_IN_A_ROW:
                    raise
                context.progress.notice(f"{example.id} has no answer. {error}")
            yield answer


def unmasked_query(example: Example) -> str:
    return example.query_text.replace(MASK, "").strip()


def context_texts(example: Example) -> list[str]:
    """The texts of the context, nearest first, and paragraphs before other nodes."""
    given = {*example.query, *example.candidates}
    nodes = [node for index, node in enumerate(example.nodes) if index not in given and node.text]
    nodes.sort(key=lambda node: (node.hop, node.type != "paragraph"))
    return [node.text for node in nodes]


def full_text(example: Example) -> str:
    return "\n".join([unmasked_query(example), *context_texts(example)])


def _band(example: Example) -> int:
    return int(_BANDS_PER_DOUBLING * _log_length(example) / math.log(2))


def _log_length(example: Example) -> float:
    return math.log1p(len(full_text(example)))
