"""Training a network on items that wait in a file.

A run that is stopped and resumed ends with the same weights.
"""

import math
import random
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from pydantic import BaseModel, Field
from torch import Tensor

from papertide.core.errors import InputError, PapertideError
from papertide.core.progress import Progress
from papertide.tasks.example import Prediction
from papertide.tasks.model import Model
from papertide.tasks.models.neural import weights
from papertide.tasks.streaming import Spill

Item = TypeVar("Item", bound=tuple[Any, ...])
"""An example, prepared for a network, as a named tuple."""

_STEPS_BETWEEN_CHECKPOINTS = 25


class Network(torch.nn.Module, Generic[Item]):
    """What the training loop needs of a network."""

    def loss(self, batch: Sequence[Item]) -> Tensor:
        raise NotImplementedError

    def predict(self, batch: Sequence[Item]) -> list[Prediction]:
        raise NotImplementedError


class Schedule(Model.Options):
    epochs: int = Field(default=20, ge=1, le=10_000, description="Most passes over the examples.")
    patience: int = Field(default=3, ge=1, description="Passes without a gain before stopping.")
    batch: int = Field(default=16, ge=1, le=4096, description="Examples in a step.")
    rate: float = Field(default=3e-3, gt=0, le=1, description="AdamW's learning rate.")


class SpilledItems(Generic[Item]):
    """Items in a file, to be read in any order. Only the place of each stays in memory."""

    def __init__(self, spill: Spill[Any]) -> None:
        self._spill, self._places = spill, array("q")

    def __len__(self) -> int:
        return len(self._places)

    def extend(self, items: Sequence[Item]) -> None:
        """A field that several of the items share, such as a table of vectors, is written once."""
        fields = {id(field): field for item in items for field in item}
        places = {key: self._spill.append(field) for key, field in fields.items()}
        for item in items:
            entry = type(item), [places[id(field)] for field in item]
            self._places.append(self._spill.append(entry))

    def take(self, indices: Iterable[int]) -> list[Item]:
        entries = (self._read(self._places[index]) for index in indices)
        return [shape(*map(self._read, places)) for shape, places in entries]

    def _read(self, place: int) -> Any:
        return next(self._spill.read(place))


class _Position(BaseModel):
    """How far training has come. It is saved with each checkpoint."""

    epoch: int = 0
    step: int = 0
    """Steps done in this epoch."""
    losses: list[float] = []
    """The loss on the validation examples, after each epoch."""

    @property
    def best(self) -> int:
        return self.losses.index(min(self.losses))


@dataclass
class Training(Generic[Item]):
    network: Network[Item]
    schedule: Schedule
    seed: int
    checkpoint: Path
    progress: Progress

    def __post_init__(self) -> None:
        self._weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        self._optimiser = torch.optim.AdamW(self._weights, self.schedule.rate, fused=True)
        self._position = _Position()
        self._best: weights.Tensors = {}

    def run(self, train: SpilledItems[Item], validation: SpilledItems[Item]) -> None:
        """Leaves the weights of the epoch with the least validation loss, or else of the last."""
        if self.checkpoint.exists():
            self._resume()
        position = self._position
        while position.epoch < self.schedule.epochs and not self._has_stalled():
            self._train_epoch(train)
            if validation:
                self._validate(validation)
            position.epoch, position.step = position.epoch + 1, 0
            self._save()
        if self._best:
            weights.restore(self.network, self._best)
            self.progress.notice(
                f"Kept epoch {position.best + 1} of {position.epoch}, with a validation loss of "
                f"{min(position.losses):.3f}. The first had {position.losses[0]:.3f}."
            )
        self.network.eval()

    def _has_stalled(self) -> bool:
        position = self._position
        return bool(self._best) and position.epoch - position.best > self.schedule.patience

    def _train_epoch(self, train: SpilledItems[Item]) -> None:
        position = self._position
        generator = random.Random(f"{self.seed} {position.epoch}")
        order, size = generator.sample(range(len(train)), len(train)), self.schedule.batch
        starts = range(0, len(train), size)
        # A seed for each step, so that a checkpoint needs no generator's state.
        left = islice(((start, generator.getrandbits(32)) for start in starts), position.step, None)
        self.network.train()
        label = f"Training, epoch {position.epoch + 1}"
        for start, seed in self.progress.track(left, label, len(starts) - position.step):
            torch.manual_seed(seed)
            loss = self.network.loss(train.take(order[start : start + size]))
            if not math.isfinite(loss.item()):
                raise PapertideError("Training diverged. Try a lower rate: `--set rate=0.0001`.")
            self._optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
            self._optimiser.step()
            position.step += 1
            if position.step % _STEPS_BETWEEN_CHECKPOINTS == 0:
                self._save()

    @torch.no_grad()
    def _validate(self, validation: SpilledItems[Item]) -> None:
        self.network.eval()
        order, size = range(len(validation)), self.schedule.batch
        starts = self.progress.track(order[::size], "Validating", len(order[::size]))
        steps = (validation.take(order[start : start + size]) for start in starts)
        total = sum(self.network.loss(batch).item() * len(batch) for batch in steps)
        self._position.losses.append(total / len(validation))
        if self._position.best == self._position.epoch:
            self._best = weights.learnt(self.network)

    def _save(self) -> None:
        groups = {"now": weights.learnt(self.network), "best": self._best}
        groups |= self._optimiser.state_dict()["state"]
        flat = {
            f"{group}/{name}": tensor
            for group, tensors in groups.items()
            for name, tensor in tensors.items()
        }
        weights.write(self.checkpoint, flat, self._position.model_dump_json())

    def _resume(self) -> None:
        try:
            flat, note = weights.read(self.checkpoint)
        except InputError as error:
            self.progress.notice(f"Training starts again. {error}")
            return
        groups: dict[str, Any] = defaultdict(dict)
        for key, tensor in flat.items():
            group, name = key.split("/", 1)
            groups[group][name] = tensor
        weights.restore(self.network, groups.pop("now"))
        self._best = groups.pop("best", {})
        moments = {int(number): state for number, state in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        self._position = last = _Position.model_validate_json(note)
        self.progress.notice(f"Resuming after {last.epoch} epochs and {last.step} steps.")
