"""Baselines that read little or nothing."""

import math
import random
from collections import Counter
from collections.abc import Iterable
from statistics import fmean, median
from typing import Any

from papertide.core.text import words
from papertide.tasks.example import MASK, Example, Prediction
from papertide.tasks.models.base import Learner, around, asked, whole
from papertide.tasks.seeding import lot


class Chance(Learner):
    """Random scores, or the answer to a random training example."""

    name = "chance"
    kinds = ("classification", "ranking", "generation")

    def learn(self, examples: Iterable[Example]) -> Any:
        return [each.label for each in examples] if self.context.kind == "generation" else None

    def answer(self, example: Example) -> Prediction:
        chance = random.Random(lot("chance", self.context.seed, example.id))
        if self.context.kind == "generation":
            return str(chance.choice(self.learnt))
        return [chance.random() for _ in example.candidates] or chance.random()


class Majority(Learner):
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


class Length(Learner):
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
            return max([asked(example), *around(example)], key=len)
        mean, direction = self.learnt
        return 1 / (1 + math.exp(direction * (mean - _size(example))))


class Position(Learner):
    """Earlier candidates first; or the first of the nearest paragraphs."""

    name = "position"
    kinds = ("ranking", "generation")

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "generation":
            return [*around(example), asked(example)][0]
        return [-float(place) for place in range(len(example.candidates))]


class Copy(Learner):
    """The input: a paragraph to revise as it is; else as many words as answers usually have."""

    name = "copy"
    kinds = ("generation",)

    def learn(self, examples: Iterable[Example]) -> Any:
        return round(median(len(str(example.label).split()) for example in examples))

    def answer(self, example: Example) -> Prediction:
        types = {example.nodes[place].type for place in example.query}
        if types == {"paragraph"} and MASK not in example.query_text:
            return example.query_text
        return " ".join(whole(example).split()[: self.learnt])


def _size(example: Example) -> float:
    return math.log1p(len(whole(example)))
