"""The one training loop. A run that is stopped and resumed ends with the same weights."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from pydantic import BaseModel, Field

from papertide.core.errors import InputError, PapertideError
from papertide.core.records.progress import Progress
from papertide.tasks.example import Prediction
from papertide.tasks.model import Model
from papertide.tasks.neural import tensors

Item = TypeVar("Item")

_STEPS_BETWEEN_CHECKPOINTS = 25


class Network(torch.nn.Module, Generic[Item]):
    """An item is an example as the network wants it."""

    def loss(self, batch: Sequence[Item]) -> torch.Tensor:
        raise NotImplementedError

    def predict(self, batch: Sequence[Item]) -> list[Prediction]:
        raise NotImplementedError


class Schedule(Model.Options):
    epochs: int = Field(default=20, ge=1, le=10_000, description="Most passes over the examples.")
    patience: int = Field(default=3, ge=1, description="Passes without a gain before stopping.")
    batch: int = Field(default=16, ge=1, le=4096, description="Examples in a step.")
    rate: float = Field(default=3e-3, gt=0, le=1, description="AdamW's learning rate.")


class _Position(BaseModel):
    epoch: int = 0
    step: int = 0
    """Steps done in this epoch."""
    losses: list[float] = []
    """On the validation examples, after each epoch."""

    @property
    def best(self) -> int:
        return self.losses.index(min(self.losses))


def batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


@dataclass
class Training(Generic[Item]):
    network: Network[Item]
    schedule: Schedule
    seed: int
    checkpoint: Path
    progress: Progress

    def __post_init__(self) -> None:
        self._weights = [each for each in self.network.parameters() if each.requires_grad]
        self._optimiser = torch.optim.AdamW(self._weights, self.schedule.rate, fused=True)
        self._at = _Position()
        self._best: tensors.Tensors = {}

    def run(self, train: Sequence[Item], validation: Sequence[Item]) -> None:
        """Leaves the weights of the epoch with the least validation loss, or else of the last."""
        if self.checkpoint.exists():
            self._resume()
        while self._at.epoch < self.schedule.epochs and not self._is_stale():
            self._train_epoch(train)
            if validation:
                self._validate(validation)
            self._at.epoch, self._at.step = self._at.epoch + 1, 0
            self._save()
        if self._best:
            tensors.restore(self.network, self._best)
            self.progress.notice(
                f"Kept epoch {self._at.best + 1} of {self._at.epoch}, with a validation loss of "
                f"{min(self._at.losses):.3f}. The first had {self._at.losses[0]:.3f}."
            )
        self.network.eval()

    def _is_stale(self) -> bool:
        return bool(self._best) and self._at.epoch - self._at.best > self.schedule.patience

    def _train_epoch(self, train: Sequence[Item]) -> None:
        at = self._at
        chance = random.Random(f"{self.seed} {at.epoch}")
        steps = batches(chance.sample(train, len(train)), self.schedule.batch)
        # A seed for each step, so that a checkpoint needs no generator's state.
        left = [(batch, chance.getrandbits(32)) for batch in steps][at.step :]
        self.network.train()
        for batch, seed in self.progress.track(left, f"Training, epoch {at.epoch + 1}", len(left)):
            torch.manual_seed(seed)
            loss = self.network.loss(batch)
            if not math.isfinite(loss.item()):
                raise PapertideError("Training diverged. Try a lower rate: `--set rate=0.0001`.")
            self._optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
            self._optimiser.step()
            at.step += 1
            if at.step % _STEPS_BETWEEN_CHECKPOINTS == 0:
                self._save()

    @torch.no_grad()
    def _validate(self, validation: Sequence[Item]) -> None:
        self.network.eval()
        steps = batches(validation, self.schedule.batch)
        shown = self.progress.track(steps, "Validating", len(steps))
        total = sum(self.network.loss(batch).item() * len(batch) for batch in shown)
        self._at.losses.append(total / len(validation))
        if self._at.best == self._at.epoch:
            self._best = tensors.learnt(self.network)

    def _save(self) -> None:
        groups = {"now": tensors.learnt(self.network), "best": self._best}
        groups |= self._optimiser.state_dict()["state"]
        flat = {f"{group}/{name}": t for group in groups for name, t in groups[group].items()}
        tensors.write(self.checkpoint, flat, self._at.model_dump_json())

    def _resume(self) -> None:
        try:
            flat, note = tensors.read(self.checkpoint)
        except InputError as error:
            self.progress.notice(f"Training starts again. {error}")
            return
        groups: dict[str, Any] = defaultdict(dict)
        for key, tensor in flat.items():
            group, name = key.split("/", 1)
            groups[group][name] = tensor
        tensors.restore(self.network, groups.pop("now"))
        self._best = groups.pop("best", {})
        moments = {int(number): state for number, state in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        self._at = _Position.model_validate_json(note)
        self.progress.notice(f"Resuming after {self._at.epoch} epochs and {self._at.step} steps.")
