"""Training, saving and loading a network.

A run that is stopped and resumed ends with the same weights. They are saved as safetensors, so
reading them runs no code. The names of a network's layers are their keys, and must not change.
"""

import hashlib
import math
import random
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor
from torch.nn import functional

from papertide.core.errors import InputError, PapertideError
from papertide.core.files import file_errors, replacing
from papertide.core.progress import Progress
from papertide.core.records.base import Record
from papertide.tasks.example import Example, Label, Prediction
from papertide.tasks.model import Model
from papertide.tasks.models.neural.backbones import choose_device, memory_errors

Item = TypeVar("Item")
_Tensors = dict[str, Tensor]

_WEIGHTS_FILE = "weights.safetensors"
_PREDICTED_AT_ONCE = 16
_STEPS_BETWEEN_CHECKPOINTS = 25
_TEMPERATURE = 0.1


class Network(torch.nn.Module, Generic[Item]):
    """What the training loop needs of a network. An item is an example, prepared for it."""

    def loss(self, batch: Sequence[Item]) -> Tensor:
        raise NotImplementedError

    def predict(self, batch: Sequence[Item]) -> list[Prediction]:
        raise NotImplementedError


class Schedule(Model.Options):
    epochs: int = Field(default=20, ge=1, le=10_000, description="Most passes over the examples.")
    patience: int = Field(default=3, ge=1, description="Passes without a gain before stopping.")
    batch: int = Field(default=16, ge=1, le=4096, description="Examples in a step.")
    rate: float = Field(default=3e-3, gt=0, le=1, description="AdamW's learning rate.")


class Blueprint(Record):
    """With the options, all that it takes to build a network again, whatever the settings are."""

    encoder: str
    generator: str
    hops: int
    types: tuple[str, ...]
    relations: tuple[tuple[str, str, str], ...]


class TrainedModel(Model, Generic[Item]):
    """Subclasses say how to build the network and how to prepare examples for it."""

    options: Schedule
    blueprint: Blueprint
    network: Network[Item]

    @abstractmethod
    def build(self, device: torch.device) -> Network[Item]:
        """An untrained network for the blueprint."""

    @abstractmethod
    def prepare(self, examples: Sequence[Example]) -> list[Item]:
        """The examples as the network takes them. It is called after `build`."""

    def fit(self, train: Iterable[Example], validation: Iterable[Example]) -> None:
        examples = self._usable(train)
        if not examples:
            raise InputError(f"{self.name} has no labelled examples to train on.")
        # After a single epoch there is nothing to choose between.
        held_out = self._usable(validation) if self.options.epochs > 1 else []
        self._start(self._blueprint(examples))
        context = self.context
        checkpoint = context.checkpoints / f"{self._fingerprint(examples + held_out)}.safetensors"
        training = _Training(self.network, self.options, context.seed, checkpoint, context.progress)
        with memory_errors():
            training.run(self.prepare(examples), self.prepare(held_out) if held_out else [])

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        return predict_in_batches(self.network, examples, self.prepare)

    def save(self, folder: Path) -> None:
        note = self.blueprint.model_dump_json()
        _write_tensors(folder / _WEIGHTS_FILE, _learnt_weights(self.network), note)

    def load(self, folder: Path) -> None:
        weights, note = _read_tensors(folder / _WEIGHTS_FILE)
        try:
            blueprint = Blueprint.model_validate_json(note)
        except ValidationError as error:
            raise InputError(f"{folder / _WEIGHTS_FILE} was not saved by a run.") from error
        self._start(blueprint)
        _restore_weights(self.network, weights)

    def _start(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        device = choose_device(self.context.settings.tasks.device)
        torch.manual_seed(self.context.seed)
        with memory_errors():
            self.network = self.build(device).to(device).eval()

    def _usable(self, examples: Iterable[Example]) -> list[Example]:
        """Those with a label: a ranking with no right answer has no loss."""
        return [example for example in examples if example.label not in (None, (), "")]

    def _blueprint(self, examples: Sequence[Example]) -> Blueprint:
        relations = {
            (example.nodes[source].type, name, example.nodes[target].type)
            for example in examples
            for source, name, target in example.edges
        }
        return Blueprint(
            encoder=self.context.settings.tasks.encoder,
            generator=self.context.settings.tasks.generator,
            hops=self.context.hops,
            types=tuple(sorted({node.type for example in examples for node in example.nodes})),
            relations=tuple(sorted(relations)),
        )

    def _fingerprint(self, examples: Sequence[Example]) -> str:
        """A checkpoint of other examples or backbones is not resumed."""
        labels = [(example.id, example.label) for example in examples]
        facts = (self.blueprint, self.options, labels)
        return hashlib.blake2b(ascii(facts).encode(), digest_size=8).hexdigest()


def predict_in_batches(
    network: Network[Item],
    examples: Iterable[Example],
    prepare: Callable[[Sequence[Example]], list[Item]],
) -> Iterator[Prediction]:
    stream = iter(examples)
    while batch := list(islice(stream, _PREDICTED_AT_ONCE)):
        with torch.no_grad(), memory_errors():
            predicted = network.predict(prepare(batch))
        yield from predicted


def similarities(queries: Tensor, candidates: Tensor) -> Tensor:
    """Cosines over the temperature: a row for each query, a column for each candidate."""
    return functional.normalize(queries) @ functional.normalize(candidates).T / _TEMPERATURE


def prediction_loss(outputs: Sequence[Tensor], labels: Sequence[Label | None]) -> Tensor:
    """ResearchArcade's equations 3 to 5. An output is one logit, or a table of `similarities`."""
    return torch.stack([_loss(*pair) for pair in zip(outputs, labels, strict=True)]).mean()


def prediction_of(output: Tensor) -> Prediction:
    return output.softmax(1).mean(0).tolist() if output.dim() else output.sigmoid().item()


def _loss(output: Tensor, label: Label | None) -> Tensor:
    if isinstance(label, tuple):
        # InfoNCE. With one query and one right candidate it is the contrastive cross-entropy.
        return (output.logsumexp(1) - output[:, list(label)].logsumexp(1)).mean()
    return functional.binary_cross_entropy_with_logits(output, output.new_tensor(bool(label)))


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
class _Training(Generic[Item]):
    network: Network[Item]
    schedule: Schedule
    seed: int
    checkpoint: Path
    progress: Progress

    def __post_init__(self) -> None:
        self._weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        self._optimiser = torch.optim.AdamW(self._weights, self.schedule.rate, fused=True)
        self._position = _Position()
        self._best: _Tensors = {}

    def run(self, train: Sequence[Item], validation: Sequence[Item]) -> None:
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
            _restore_weights(self.network, self._best)
            self.progress.notice(
                f"Kept epoch {position.best + 1} of {position.epoch}, with a validation loss of "
                f"{min(position.losses):.3f}. The first had {position.losses[0]:.3f}."
            )
        self.network.eval()

    def _has_stalled(self) -> bool:
        position = self._position
        return bool(self._best) and position.epoch - position.best > self.schedule.patience

    def _train_epoch(self, train: Sequence[Item]) -> None:
        position = self._position
        generator = random.Random(f"{self.seed} {position.epoch}")
        steps = _batches(generator.sample(train, len(train)), self.schedule.batch)
        # A seed for each step, so that a checkpoint needs no generator's state.
        left = [(batch, generator.getrandbits(32)) for batch in steps][position.step :]
        self.network.train()
        label = f"Training, epoch {position.epoch + 1}"
        for batch, seed in self.progress.track(left, label, len(left)):
            torch.manual_seed(seed)
            loss = self.network.loss(batch)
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
    def _validate(self, validation: Sequence[Item]) -> None:
        self.network.eval()
        steps = _batches(validation, self.schedule.batch)
        shown = self.progress.track(steps, "Validating", len(steps))
        total = sum(self.network.loss(batch).item() * len(batch) for batch in shown)
        self._position.losses.append(total / len(validation))
        if self._position.best == self._position.epoch:
            self._best = _learnt_weights(self.network)

    def _save(self) -> None:
        groups = {"now": _learnt_weights(self.network), "best": self._best}
        groups |= self._optimiser.state_dict()["state"]
        flat = {
            f"{group}/{name}": tensor
            for group, tensors in groups.items()
            for name, tensor in tensors.items()
        }
        _write_tensors(self.checkpoint, flat, self._position.model_dump_json())

    def _resume(self) -> None:
        try:
            flat, note = _read_tensors(self.checkpoint)
        except InputError as error:
            self.progress.notice(f"Training starts again. {error}")
            return
        groups: dict[str, Any] = defaultdict(dict)
        for key, tensor in flat.items():
            group, name = key.split("/", 1)
            groups[group][name] = tensor
        _restore_weights(self.network, groups.pop("now"))
        self._best = groups.pop("best", {})
        moments = {int(number): state for number, state in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        self._position = last = _Position.model_validate_json(note)
        self.progress.notice(f"Resuming after {last.epoch} epochs and {last.step} steps.")


def _batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _write_tensors(path: Path, tensors: Mapping[str, Tensor], note: str) -> None:
    """Save tensors with a note. The file appears whole or not at all."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with replacing(path) as file:
        file.buffer.write(save(plain, {"note": note}))


def _read_tensors(path: Path) -> tuple[_Tensors, str]:
    try:
        with file_errors(path), safe_open(path, "pt") as file:
            names = file.keys()
            # Copies, so that the file is not kept mapped and can be replaced.
            found = {name: file.get_tensor(name).clone() for name in names}
            return found, (file.metadata() or {}).get("note", "")
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: {error}.") from error


def _learnt_weights(network: torch.nn.Module) -> _Tensors:
    """A copy of what training changes. A frozen backbone is left out."""
    named = network.named_parameters()
    return {name: tensor.detach().clone() for name, tensor in named if tensor.requires_grad}


def _restore_weights(network: torch.nn.Module, weights: _Tensors) -> None:
    shapes = {name: tensor.shape for name, tensor in _learnt_weights(network).items()}
    if shapes != {name: tensor.shape for name, tensor in weights.items()}:
        raise InputError("The saved weights do not fit this model and its options.")
    network.load_state_dict(weights, strict=False)
