"""Our best models for classification and ranking. Neither needs PyTorch."""

from collections.abc import Iterable
from typing import Any

from papertide.errors import ServiceError
from papertide.tasks.example import Example, Prediction
from papertide.tasks.models.base import Learner
from papertide.tasks.models.best.classifier import Classifier, Embed
from papertide.tasks.models.best.ranker import Ranker


class Best(Learner):
    name = "best"
    kinds = ("classification", "ranking")

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind == "ranking":
            return Ranker(examples, self.context.seed)
        return Classifier(examples, self._embedder(), self.context.seed)

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "ranking":
            return list(self.learnt.scores(example))
        return float(self.learnt.chance(example, self.context.embed))

    def _embedder(self) -> Embed | None:
        try:
            self.context.embed(["Is there a model?"])
        except ServiceError:
            self.context.progress.notice("There is no embedder, so the model reads words alone.")
            return None
        return self.context.embed
