"""Training, saving and loading a network."""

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
from papertide.core.files import file_errors
from papertide.core.progress import Progress
from papertide.core.records.base import Record
from papertide.tasks.example import Example, Label, Prediction
from papertide.tasks.model import Model
from papertide.tasks.models.neural.backbones import choose_device, memory_errors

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
class _Training(Generic[Item]):
    network: Network[Item]
    schedule: Schedule
    seed: int
    checkpoint: Path
    progress: Progress

    def __post_init__(self) -> None:
        self._weights = [each for each in self.network.parameters() if each.requires_grad]
        self._optimiser = torch.optim.AdamW(self._weights, self.schedule.rate, fused=True)
        self._at = _Position()
        self._best: Tensors = {}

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
            _restore_weights(self.network, self._best)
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
            self._best = _learnt_weights(self.network)

    def _save(self) -> None:
        groups = {"now": _learnt_weights(self.network), "best": self._best}
        groups |= self._optimiser.state_dict()["state"]
        flat = {f"{group}/{name}": t for group in groups for name, t in groups[group].items()}
        _write_tensors(self.checkpoint, flat, self._at.model_dump_json())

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
        self._at = _Position.model_validate_json(note)
        self.progress.notice(f"Resuming after {self._at.epoch} epochs and {self._at.step} steps.")


WEIGHTS_FILE = "weights.safetensors"
_PREDICTED_AT_ONCE = 16


class Blueprint(Record):
    """With the options, all that it takes to build a network again, whatever the settings are."""

    encoder: str
    generator: str
    hops: int
    types: tuple[str, ...]
    relations: tuple[tuple[str, str, str], ...]


def predict_in_batches(
    network: Network[Item],
    examples: Iterable[Example],
    prepare: Callable[[Sequence[Example]], list[Item]],
) -> Iterator[Prediction]:
    stream = iter(examples)
    while some := list(islice(stream, _PREDICTED_AT_ONCE)):
        with torch.no_grad(), memory_errors():
            made = network.predict(prepare(some))
        yield from made


class TrainedModel(Model, Generic[Item]):
    options: Schedule
    blueprint: Blueprint
    network: Network[Item]

    @abstractmethod
    def build(self, device: torch.device) -> Network[Item]:
        """An untrained network for the blueprint."""

    @abstractmethod
    def prepare(self, examples: Sequence[Example]) -> list[Item]:
        """It is called after `build`."""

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
        _write_tensors(folder / WEIGHTS_FILE, _learnt_weights(self.network), note)

    def load(self, folder: Path) -> None:
        weights, note = _read_tensors(folder / WEIGHTS_FILE)
        try:
            blueprint = Blueprint.model_validate_json(note)
        except ValidationError as error:
            raise InputError(f"{folder / WEIGHTS_FILE} was not saved by a run.") from error
        self._start(blueprint)
        _restore_weights(self.network, weights)

    def _start(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        device = choose_device(self.context.settings.tasks.device)
        torch.manual_seed(self.context.seed)
        with memory_errors():
            self.network = self.build(device).to(device).eval()

    def _usable(self, examples: Iterable[Example]) -> list[Example]:
        """A ranking with no right answer has no loss."""
        return [example for example in examples if example.label not in (None, (), "")]

    def _blueprint(self, examples: Sequence[Example]) -> Blueprint:
        relations = {
            (each.nodes[source].type, name, each.nodes[target].type)
            for each in examples
            for source, name, target in each.edges
        }
        return Blueprint(
            encoder=self.context.settings.tasks.encoder,
            generator=self.context.settings.tasks.generator,
            hops=self.context.hops,
            types=tuple(sorted({node.type for each in examples for node in each.nodes})),
            relations=tuple(sorted(relations)),
        )

    def _fingerprint(self, examples: Sequence[Example]) -> str:
        """A checkpoint of other examples or backbones is not resumed."""
        facts = (self.blueprint, self.options, [(each.id, each.label) for each in examples])
        return hashlib.blake2b(ascii(facts).encode(), digest_size=8).hexdigest()


TEMPERATURE = 0.1


def similarities(queries: Tensor, candidates: Tensor) -> Tensor:
    """Cosines over the temperature: a row for each query, a column for each candidate."""
    return functional.normalize(queries) @ functional.normalize(candidates).T / TEMPERATURE


def prediction_loss(outputs: Sequence[Tensor], labels: Sequence[Label | None]) -> Tensor:
    """Each output is one logit, or a table of scores as `similarities` gives."""
    return torch.stack([_loss(*pair) for pair in zip(outputs, labels, strict=True)]).mean()


def prediction_of(output: Tensor) -> Prediction:
    return output.softmax(1).mean(0).tolist() if output.dim() else output.sigmoid().item()


def _loss(output: Tensor, label: Label | None) -> Tensor:
    if isinstance(label, tuple):
        # InfoNCE. With one query and one right candidate it is the contrastive cross-entropy.
        return (output.logsumexp(1) - output[:, list(label)].logsumexp(1)).mean()
    return functional.binary_cross_entropy_with_logits(output, output.new_tensor(bool(label)))


Tensors = dict[str, torch.Tensor]


def _write_tensors(path: Path, tensors: Mapping[str, torch.Tensor], note: str) -> None:
    """The file appears whole or not at all."""
    partial = path.with_suffix(".partial")
    plain = {name: each.detach().cpu().contiguous() for name, each in tensors.items()}
    with file_errors(path, "write"):
        partial.write_bytes(save(plain, {"note": note}))
        partial.replace(path)


def _read_tensors(path: Path) -> tuple[Tensors, str]:
    try:
        with file_errors(path), safe_open(path, "pt") as file:
            names = file.keys()
            # Copies, so that the file is not kept mapped and can be replaced.
            found = {name: file.get_tensor(name).clone() for name in names}
            return found, (file.metadata() or {}).get("note", "")
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: {error}.") from error


def _learnt_weights(network: torch.nn.Module) -> Tensors:
    """A copy of what training changes. A frozen backbone is left out."""
    named = network.named_parameters()
    return {name: each.detach().clone() for name, each in named if each.requires_grad}


def _restore_weights(network: torch.nn.Module, weights: Tensors) -> None:
    shapes = {name: each.shape for name, each in _learnt_weights(network).items()}
    if shapes != {name: each.shape for name, each in weights.items()}:
        raise InputError("The saved weights do not fit this model and its options.")
    network.load_state_dict(weights, strict=False)
