"""What a network's output means: its loss against a label, and the prediction that it stands for.

The losses of ranking and of yes or no are ResearchArcade's equations 3 to 5.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from papertide.tasks.example import Kind, Label, Prediction

_TEMPERATURE = 0.1


@dataclass(frozen=True)
class Objective:
    """In ranking an output is a table of `similarities`, and otherwise `size` numbers."""

    kind: Kind
    classes: tuple[str, ...] = ()
    mean: float = 0
    deviation: float = 1
    """A regression learns standard scores, so that one learning rate suits any unit."""

    @property
    def size(self) -> int:
        return max(1, len(self.classes))

    def loss(self, outputs: Sequence[Tensor], labels: Sequence[Label | None]) -> Tensor:
        return torch.stack([self._loss(*pair) for pair in zip(outputs, labels, strict=True)]).mean()

    def prediction(self, output: Tensor) -> Prediction:
        if self.kind == "ranking":
            return output.softmax(1).mean(0).tolist()
        if self.kind == "regression":
            return output.item() * self.deviation + self.mean
        return output.softmax(0).tolist() if self.classes else output.sigmoid().item()

    def _loss(self, output: Tensor, label: Any) -> Tensor:
        if self.kind == "ranking":
            # InfoNCE. With one query and one right candidate it is the contrastive cross-entropy.
            return (output.logsumexp(1) - output[:, list(label)].logsumexp(1)).mean()
        if self.kind == "regression":
            standard: float = (label - self.mean) / self.deviation
            return (output[0] - standard).square()
        if self.classes:
            return -output.log_softmax(0)[self.classes.index(label)]
        return functional.binary_cross_entropy_with_logits(output[0], output.new_tensor(label))


def similarities(queries: Tensor, candidates: Tensor) -> Tensor:
    """Cosines over the temperature: a row for each query, a column for each candidate."""
    return functional.normalize(queries) @ functional.normalize(candidates).T / _TEMPERATURE
