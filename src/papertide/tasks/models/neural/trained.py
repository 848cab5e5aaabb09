"""The base of the models that train a network: from a stream of examples to saved weights."""

import hashlib
from abc import abstractmethod
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from pathlib import Path
from typing import Any, Generic

import numpy as np
import torch
from pydantic import ValidationError

from papertide.core.batches import batches
from papertide.core.errors import InputError
from papertide.core.records.base import Record
from papertide.tasks.example import Example, Prediction, Relation
from papertide.tasks.model import Model
from papertide.tasks.models.neural import weights
from papertide.tasks.models.neural.backbones import choose_device, memory_errors
from papertide.tasks.models.neural.objective import Objective
from papertide.tasks.models.neural.training import Item, Network, Schedule, SpilledItems, Training
from papertide.tasks.streaming import Spill

_WEIGHTS_FILE = "weights.safetensors"
_PREPARED_AT_ONCE = 64
_PREDICTED_AT_ONCE = 16


class Blueprint(Record):
    """With the options, all that it takes to build a network again, whatever the settings are."""

    encoder: str
    generator: str
    hops: int
    types: tuple[str, ...] = ()
    relations: tuple[Relation, ...] = ()
    mean: float = 0
    deviation: float = 1
    """Of the labels of a regression."""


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
        """The examples as the network takes them, after `build` but before `complete`."""

    @property
    def objective(self) -> Objective:
        context, blueprint = self.context, self.blueprint
        return Objective(context.kind, context.classes, blueprint.mean, blueprint.deviation)

    def start(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        device = choose_device(self.context.settings.tasks.device)
        torch.manual_seed(self.context.seed)
        with memory_errors():
            self.network = self.build(device).to(device).eval()

    def complete(self, blueprint: Blueprint) -> None:
        """Take on a blueprint that has what only a pass over the examples tells."""
        self.blueprint = blueprint

    def fit(self, train: Iterable[Example], validation: Iterable[Example]) -> None:
        """The examples are read and prepared once. The epochs then read them from a file."""
        context, named = self.context, self.context.settings.tasks
        self.start(Blueprint(encoder=named.encoder, generator=named.generator, hops=context.hops))
        with Spill[Any](context.checkpoints) as spill, memory_errors():
            survey = _Survey()
            items = self._spilled(train, survey, spill)
            if not items:
                raise InputError(f"{self.name} has no labelled examples to train on.")
            self.complete(survey.added_to(self.blueprint))
            # After a single epoch there is nothing to choose between.
            held_out = self._spilled(validation if self.options.epochs > 1 else (), survey, spill)
            # A checkpoint of other examples or backbones is not resumed.
            name = survey.fingerprint(self.blueprint, self.options)
            checkpoint = context.checkpoints / f"{name}.safetensors"
            Training(self.network, self.options, context.seed, checkpoint, context.progress).run(
                items, held_out
            )

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        return predict_in_batches(self.network, examples, self.prepare)

    def save(self, folder: Path) -> None:
        note = self.blueprint.model_dump_json()
        weights.write(folder / _WEIGHTS_FILE, weights.learnt(self.network), note)

    def load(self, folder: Path) -> None:
        saved, note = weights.read(folder / _WEIGHTS_FILE)
        try:
            blueprint = Blueprint.model_validate_json(note)
        except ValidationError as error:
            raise InputError(f"{folder / _WEIGHTS_FILE} was not saved by a run.") from error
        self.start(blueprint)
        weights.restore(self.network, saved)

    def _spilled(
        self, examples: Iterable[Example], survey: "_Survey", spill: Spill[Any]
    ) -> SpilledItems[Item]:
        """Only those with a label: a ranking with no right answer has no loss."""
        items = SpilledItems[Item](spill)
        total = len(examples) if isinstance(examples, Sized) else None
        shown = self.context.progress.track(examples, "Preparing", total) if total != 0 else ()
        usable = (example for example in shown if example.label not in (None, (), ""))
        for batch in batches(usable, _PREPARED_AT_ONCE):
            survey.note(batch)
            items.extend(self.prepare(batch))
        return items


def predict_in_batches(
    network: Network[Item],
    examples: Iterable[Example],
    prepare: Callable[[Sequence[Example]], list[Item]],
) -> Iterator[Prediction]:
    for batch in batches(examples, _PREDICTED_AT_ONCE):
        with torch.no_grad(), memory_errors():
            predicted = network.predict(prepare(batch))
        yield from predicted


class _Survey:
    """What is kept of examples as they pass."""

    def __init__(self) -> None:
        self._types: set[str] = set()
        self._relations: set[Relation] = set()
        self._numbers = array("d")
        self._digest = hashlib.blake2b(digest_size=8)

    def note(self, examples: Iterable[Example]) -> None:
        for example in examples:
            types = [node.type for node in example.nodes]
            self._types.update(types)
            self._relations.update(
                (types[source], name, types[target]) for source, name, target in example.edges
            )
            if isinstance(example.label, float):
                self._numbers.append(example.label)
            self._digest.update(ascii((example.id, example.label)).encode())

    def added_to(self, blueprint: Blueprint) -> Blueprint:
        numbers = np.asarray(self._numbers or [0])
        return blueprint.replace(
            types=tuple(sorted(self._types)),
            relations=tuple(sorted(self._relations)),
            mean=float(numbers.mean()),
            deviation=float(numbers.std()) or 1,
        )

    def fingerprint(self, *facts: object) -> str:
        digest = self._digest.copy()
        digest.update(ascii(facts).encode())
        return digest.hexdigest()
