"""Baselines that need neither scikit-learn nor PyTorch, and the base of the pickled models."""

import math
import pickle
import random
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any

from pydantic import Field

from papertide.core.errors import InputError, ModelError
from papertide.core.files import file_errors
from papertide.core.text import stable_hash, words
from papertide.tasks.example import MASK, Example, Prediction
from papertide.tasks.model import Model

_FILE = "model.pickle"


class PickledModel(Model):
    """It answers one example at a time, and all that it learns is `learnt`.

    With nothing to choose on the validation examples, it learns from them too.
    """

    learnt: Any = None

    def learn(self, examples: Iterable[Example]) -> Any:
        return None

    @abstractmethod
    def answer(self, example: Example) -> Prediction: ...

    def fit(self, train: Iterable[Example], validation: Iterable[Example]) -> None:
        examples = (example for some in (train, validation) for example in some)
        self.learnt = self.learn(self.context.progress.track(examples, "Learning"))

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        return map(self.answer, examples)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(pickle.dumps(self.learnt))

    def load(self, folder: Path) -> None:
        path = folder / _FILE
        try:
            with file_errors(path):
                self.learnt = pickle.loads(path.read_bytes())
        except (pickle.UnpicklingError, EOFError, ImportError, AttributeError) as error:
            raise InputError(f"{path} is damaged or outdated. Train the model again.") from error


def unmasked_query(example: Example) -> str:
    return example.query_text.replace(MASK, "").strip()


def context_texts(example: Example) -> list[str]:
    """The texts of the context, nearest first, and paragraphs before other nodes."""
    given = {*example.query, *example.candidates}
    nodes = [node for at, node in enumerate(example.nodes) if at not in given and node.text]
    return [node.text for node in sorted(nodes, key=lambda n: (n.hop, n.type != "paragraph"))]


def full_text(example: Example) -> str:
    return "\n".join([unmasked_query(example), *context_texts(example)])


class Chance(PickledModel):
    """Random scores, or the answer to a random training example."""

    name = "chance"
    kinds = ("classification", "ranking", "generation")

    def learn(self, examples: Iterable[Example]) -> Any:
        return [each.label for each in examples] if self.context.kind == "generation" else None

    def answer(self, example: Example) -> Prediction:
        chance = random.Random(stable_hash("chance", self.context.seed, example.id))
        if self.context.kind == "generation":
            return str(chance.choice(self.learnt))
        return [chance.random() for _ in example.candidates] or chance.random()


class Majority(PickledModel):
    """The commoner class; the candidate with most edges; or the most typical training answer."""

    name = "majority"
    kinds = ("classification", "ranking", "generation")

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind == "ranking":
            return None
        if self.context.kind == "classification":
            return fmean(bool(example.label) for example in examples)
        bags = {str(example.label): set(words(str(example.label))) for example in examples}
        holders = Counter(word for bag in bags.values() for word in bag)
        usual = median(map(len, bags.values()))
        return max(
            bags, key=lambda t: sum(holders[w] for w in bags[t]) / (1 + usual + len(bags[t]))
        )

    def answer(self, example: Example) -> Prediction:
        degrees = Counter(end for edge in example.edges for end in (edge.source, edge.target))
        return [float(degrees[place]) for place in example.candidates] or self.learnt


class Length(PickledModel):
    """Longer or shorter is yes, as in training; the longest candidate; or the longest node."""

    name = "length"
    kinds = ("classification", "ranking", "generation")

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind != "classification":
            return None
        sizes = [(_size(example), example.label) for example in examples]
        mean = fmean(size for size, _ in sizes)
        return mean, math.copysign(1, sum(size - mean for size, label in sizes if label))

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "ranking":
            return [float(len(text)) for text in example.candidate_texts]
        if self.context.kind == "generation":
            return max([unmasked_query(example), *context_texts(example)], key=len)
        mean, direction = self.learnt
        return 1 / (1 + math.exp(direction * (mean - _size(example))))


class Position(PickledModel):
    """Earlier candidates first; or the first of the nearest paragraphs."""

    name = "position"
    kinds = ("ranking", "generation")

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "generation":
            return [*context_texts(example), unmasked_query(example)][0]
        return [-float(place) for place in range(len(example.candidates))]


class Copy(PickledModel):
    """The input: a paragraph to revise as it is; else as many words as answers usually have."""

    name = "copy"
    kinds = ("generation",)

    def learn(self, examples: Iterable[Example]) -> Any:
        return round(median(len(str(example.label).split()) for example in examples))

    def answer(self, example: Example) -> Prediction:
        types = {example.nodes[place].type for place in example.query}
        if types == {"paragraph"} and MASK not in example.query_text:
            return example.query_text
        return " ".join(full_text(example).split()[: self.learnt])


def _size(example: Example) -> float:
    return math.log1p(len(full_text(example)))


_FAILURES_IN_A_ROW = 3


class WritingOptions(Model.Options):
    characters: int = Field(default=4000, ge=100, le=2_000_000, description="Of an example read.")
    answer_tokens: int = Field(default=256, ge=1, le=32_768, description="Most in an answer.")


class EndpointWriter(Model):
    """A failed request counts as an empty answer, unless so many fail that no score would hold."""

    name = "endpoint"
    kinds = ("generation",)

    class Options(WritingOptions):
        pass

    options: Options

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
