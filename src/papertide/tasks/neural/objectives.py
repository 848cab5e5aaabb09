"""The predictive losses of ResearchArcade, its equations 3 to 5, and their predictions."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from papertide.tasks.example import Label, Prediction

TEMPERATURE = 0.1


def similarities(queries: Tensor, candidates: Tensor) -> Tensor:
    """Cosines over the temperature: a row for each query, a column for each candidate."""
    return functional.normalize(queries) @ functional.normalize(candidates).T / TEMPERATURE


def loss(outputs: Sequence[Tensor], labels: Sequence[Label | None]) -> Tensor:
    """Each output is one logit, or a table of scores as `similarities` gives."""
    return torch.stack([_loss(*pair) for pair in zip(outputs, labels, strict=True)]).mean()


def prediction(output: Tensor) -> Prediction:
    return output.softmax(1).mean(0).tolist() if output.dim() else output.sigmoid().item()


def _loss(output: Tensor, label: Label | None) -> Tensor:
    if isinstance(label, tuple):
        # InfoNCE. With one query and one right candidate it is the contrastive cross-entropy.
        return (output.logsumexp(1) - output[:, list(label)].logsumexp(1)).mean()
    return functional.binary_cross_entropy_with_logits(output, output.new_tensor(bool(label)))
