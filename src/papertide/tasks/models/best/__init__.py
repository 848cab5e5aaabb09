"""Our best models for classification and ranking that need no PyTorch."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar

from papertide.core.errors import ServiceError
from papertide.tasks.example import Example, Kind, Prediction
from papertide.tasks.models.base import Learner
from papertide.tasks.models.best.classifier import Classifier, Embedders
from papertide.tasks.models.best.ranker import Ranker


class Best(Learner):
    name = "best"
    kinds: ClassVar[tuple[Kind, ...]] = ("classification", "ranking")

    def learn(self, examples: Iterable[Example]) -> Any:
        if self.context.kind == "ranking":
            return Ranker(examples, self.context.seed)
        embedders = dict(self.embedders)
        try:
            self.context.embed(["Is there a model?"])
        except ServiceError:
            self.context.progress.notice("There is no embedder, so the model does without it.")
            del embedders["meaning"]
        return Classifier(examples, embedders, self.context.seed)

    def answer(self, example: Example) -> Prediction:
        if self.context.kind == "ranking":
            return list(self.learnt.scores(example))
        return float(self.learnt.chance(example, self.embedders))

    @cached_property
    def embedders(self) -> Embedders:
        return {"meaning": self.context.embed}
