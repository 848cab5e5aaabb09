"""What the trained models share: fitting, predicting, saving and loading."""

import hashlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Generic

import torch
from pydantic import ValidationError

from papertide.core.errors import InputError
from papertide.core.records.base import Record
from papertide.tasks.example import Example, Prediction
from papertide.tasks.model import Model
from papertide.tasks.neural import tensors
from papertide.tasks.neural.backbones import choose_device, memory_errors
from papertide.tasks.neural.training import Item, Network, Schedule, Training

WEIGHTS_FILE = "weights.safetensors"
_PREDICTED_AT_ONCE = 16


class Blueprint(Record):
    """With the options, all that it takes to build a network again, whatever the settings are."""

    encoder: str
    generator: str
    hops: int
    types: tuple[str, ...]
    relations: tuple[tuple[str, str, str], ...]


def predictions(
    network: Network[Item],
    examples: Iterable[Example],
    prepare: Callable[[Sequence[Example]], list[Item]],
) -> Iterator[Prediction]:
    stream = iter(examples)
    while some := list(islice(stream, _PREDICTED_AT_ONCE)):
        with torch.no_grad(), memory_errors():
            made = network.predict(prepare(some))
        yield from made


class Trained(Model, Generic[Item]):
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
        training = Training(self.network, self.options, context.seed, checkpoint, context.progress)
        with memory_errors():
            training.run(self.prepare(examples), self.prepare(held_out) if held_out else [])

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        return predictions(self.network, examples, self.prepare)

    def save(self, folder: Path) -> None:
        note = self.blueprint.model_dump_json()
        tensors.write(folder / WEIGHTS_FILE, tensors.learnt(self.network), note)

    def load(self, folder: Path) -> None:
        weights, note = tensors.read(folder / WEIGHTS_FILE)
        try:
            blueprint = Blueprint.model_validate_json(note)
        except ValidationError as error:
            raise InputError(f"{folder / WEIGHTS_FILE} was not saved by a run.") from error
        self._start(blueprint)
        tensors.restore(self.network, weights)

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
