"""A task on a library's graph: its examples, and the models that are run on them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from papertide.app.home import open_embeddings
from papertide.app.library import Library, home_of
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.files import read_bytes
from papertide.core.progress import SILENT, Progress
from papertide.core.text import counted, stable_hash
from papertide.nlp.embedding import Vectors
from papertide.tasks import caveats, runs
from papertide.tasks.dataset import Dataset, ExampleStream, Setup, labels_of, within
from papertide.tasks.example import Example, Prediction
from papertide.tasks.example_files import write_examples, write_pool
from papertide.tasks.judge import require_judge
from papertide.tasks.labels import VALUE_KINDS, TrainingLabels
from papertide.tasks.metrics import MetricSet, Tally, usual_metrics
from papertide.tasks.model import Context, Model, predictions
from papertide.tasks.registry import Registry
from papertide.tasks.runs import MODEL_FOLDER, RUNS, Estimate, Fold, TaskRun, backbones
from papertide.tasks.splits import SPLITS, Partition
from papertide.tasks.task import Task
from papertide.tasks.text_helpers import TextHelpers

B = TypeVar("B", bound=BaseModel)

_LARGEST_SEED = 2**32 - 1


class Experiment:
    """Makes a task's examples, and trains and scores models on them.

    `setup` takes the fields of `Setup`, such as `hops=3` or `figures=False`. `files` are Python
    files with tasks and models. Use it in a `with` block, or call `close`.
    """

    def __init__(
        self,
        library: Library,
        task: str | type[Task],
        *,
        files: Sequence[str | Path] = (),
        progress: Progress = SILENT,
        **setup: Any,
    ) -> None:
        self._library, self._progress, self._registry = library, progress, Registry(files)
        self.task, self.setup = self._registry.task(task), _validated(Setup, setup, "option")
        self._resources = ExitStack()
        opening = open_embeddings(library.path, library.settings, progress)
        self._embeddings = self._resources.enter_context(opening)
        helpers = TextHelpers(self._embeddings, library.language_model, progress)
        self._dataset = Dataset(
            library.graph, home_of(library).database, self.task(helpers), self.setup, progress
        )

    @classmethod
    def of(cls, library: Library, run: TaskRun, progress: Progress = SILENT) -> Self:
        """The experiment that made a saved run."""
        return cls(library, run.task, files=run.files, progress=progress, **run.setup.model_dump())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def examples(self, split: str = "train") -> ExampleStream:
        """The examples of `train`, `validation` or `test`, with their labels."""
        if split not in SPLITS:
            raise InputError(f"A split is one of {', '.join(SPLITS)}; not {split!r:.40}.")
        return self._examples(self._dataset.partitions[0], split, "test")

    def scored(self, on: str = "test") -> Iterator[Example]:
        """The examples that a run is scored on, over all folds."""
        for partition in self._dataset.partitions:
            yield from self._examples(partition, on, on)

    def export(self, folder: str | Path, format: str = "jsonl") -> dict[str, int]:
        """Write a file for each split that has examples. Returns how many they have."""
        if (suffix := format.strip().lower()) not in ("jsonl", "parquet"):
            raise InputError(f"The format is jsonl or parquet, not {format!r:.40}.")
        sizes = {}
        for split in SPLITS:
            examples, path = self.examples(split), Path(folder) / f"{split}.{suffix}"
            if size := len(examples):
                write_examples(path, self.task, self._progress.track(examples, path.name, size))
            else:
                path.unlink(missing_ok=True)  # An earlier export's would be loaded with the rest.
            sizes[split] = size
        if self.task.kind == "retrieval":
            outside = self._dataset.outside(self._dataset.partitions[0])
            write_pool(Path(folder) / "pool", self.task, outside)
        for caveat in self._dataset.partitions[0].caveats:
            self._progress.notice(caveat)
        return sizes

    def run(
        self,
        model: str | type[Model] | None = None,
        *,
        seed: int = 0,
        options: Mapping[str, Any] | None = None,
        on: str = "test",
        judge: bool = False,
    ) -> TaskRun:
        """Train, score on `test` or `validation`, and save. By default `best`, or `copy`."""
        default = "copy" if self.task.kind == "generation" else "best"
        model_class = self._registry.model(model or default, self.task)
        chosen = _validated(model_class.Options, options or {}, f"option of {model_class.name}")
        if on not in ("test", "validation") or not 0 <= seed <= _LARGEST_SEED:
            raise InputError(f"Score on test or validation, with a seed from 0 to {_LARGEST_SEED}.")
        if judge or "judge" in self.task.metrics:
            require_judge(self._library.language_model)
        folds = [self._fold(partition, on) for partition in self._dataset.partitions]
        metrics = self._metric_set(judge, has_classes=bool(folds[0].labels.classes))
        identity = self._identity(model_class, chosen, seed, on)
        stamp = stable_hash(json.dumps(identity, default=str, sort_keys=True), judge)
        id = f"{self.task.name}-{model_class.name}-{stamp % 2**32:08x}"
        make_model = partial(self._model, model_class, chosen, seed)
        work = self._library.path / "tasks/unfinished" / id
        work.mkdir(parents=True, exist_ok=True)
        with _locked(work):
            for number, fold in enumerate(folds):
                fold.score(work / str(number), make_model, metrics, self._progress)
            outcomes = partial(runs.fold_outcomes, work, len(folds))
            tally, partitions = Tally(self.task.kind, outcomes()), self._dataset.partitions
            draws = metrics.draws(tally)
            run = TaskRun(
                id=id,
                split=partitions[0].method,
                examples=folds[0].sizes | {on: tally.size},
                papers=len(tally.papers),
                scored=runs.fingerprint(outcomes(), work),
                metrics={name: Estimate.of(values) for name, values in draws.items()},
                caveats=[text for partition in partitions for text in partition.caveats],
                classes=list(folds[0].labels.classes),
                lower_is_better=metrics.lower_is_better,
                **identity,
            )
            of_labels = caveats.of_labels([fold.labels for fold in folds], tally)
            found = [*run.caveats, *caveats.of_task(self.task), *of_labels, *caveats.of_scores(run)]
            run.caveats = list(dict.fromkeys(found))
            runs.save_run(work, self._library.path / RUNS / id, run, draws, outcomes())
        return run

    def predict(
        self, run: TaskRun, papers: Sequence[str] = ()
    ) -> Iterator[tuple[Example, Prediction]]:
        """Use a run's saved model on these papers or submissions, or else on the test split."""
        model_class = self._registry.model(run.model, self.task)
        folder = self._library.path / RUNS / run.id
        options = model_class.Options(**run.options)
        model = self._model(model_class, options, run.seed, folder, run.classes)
        if model_class.fit is not Model.fit and model_class.load is Model.load:
            raise InputError(f"The model {run.model} has no `save` and `load`, so it was not kept.")
        if run.backbones.get("embedder") != backbones(self._library.settings).get("embedder"):
            raise InputError(f"{run.id} was trained with another `embedder.model`. Set it back.")
        ids = [self._dataset.paper_id(name) for name in papers]
        model.load(folder / MODEL_FOLDER)
        if not ids:
            return predictions(model, self.examples("test"))
        named = self._dataset.stream(ids, self._dataset.outside(), None, labelled=False)
        return predictions(model, named)

    def _examples(self, partition: Partition, split: str, on: str) -> ExampleStream:
        limit = (split == on and self.setup.test_limit) or self.setup.limit
        return self._dataset.examples(
            partition.papers[split], self._dataset.outside(partition), limit
        )

    def _fold(self, partition: Partition, on: str) -> Fold:
        splits = {name: self._examples(partition, name, on) for name in SPLITS}
        if empty := [name for name in ("train", on) if not splits[name]]:
            papers = counted(sum(map(len, partition.papers.values())), "paper")
            raise NotFoundError(
                f"{self.task.name} has examples from {papers}, and none is left for "
                f"{empty[0]}. It needs more {self.task.needs or 'papers.'}"
            )
        train, validation = splits["train"], splits["validation"]
        if on == "validation":
            # The model must not choose on what it is scored on, so training papers stand in.
            training, outside = partition.papers["train"], self._dataset.outside(partition)
            held_out = len(training) // 8
            validation = self._dataset.examples(training[:held_out], outside, self.setup.limit)
            train = self._dataset.examples(training[held_out:], outside, self.setup.limit)
        values = (
            chain(labels_of(train), labels_of(validation)) if self.task.kind in VALUE_KINDS else ()
        )
        labels = TrainingLabels(values, self.task.name)
        if len(labels.classes) < len(labels.counts):
            train, validation = within(train, labels.classes), within(validation, labels.classes)
        sizes = {name: len(examples) for name, examples in (splits | {"train": train}).items()}
        return Fold(train, validation, splits[on], sizes, labels)

    def _metric_set(self, judge: bool, *, has_classes: bool) -> MetricSet:
        metrics = list(self.task.metrics or usual_metrics(self.task.kind, has_classes=has_classes))
        if judge:
            metrics.append("judge")
        if self.task.kind == "retrieval":
            metrics.append("answerable")
        if "sbert" in metrics and self._embeddings.vectors(["Is there a model?"]) is None:
            self._progress.notice("There is no embedder, so sbert is left out.")
            metrics.remove("sbert")
        return MetricSet(self.task.kind, metrics, has_classes=has_classes)

    def _identity(
        self, model: type[Model], options: BaseModel, seed: int, on: str
    ) -> dict[str, Any]:
        """The fields that a run's id is hashed from, so that a repeat finds its checkpoints."""
        sources = [read_bytes(file) for file in self._registry.files]
        data = [partition.papers for partition in self._dataset.partitions]
        return {
            "task": self.task.name,
            "model": model.name,
            "seed": seed,
            "options": options.model_dump(mode="json", exclude_defaults=True),
            "backbones": backbones(self._library.settings),
            "setup": self.setup,
            "files": [str(file) for file in self._registry.files],
            "edition": f"{stable_hash(sources, data):016x}",
            "on": on,
        }

    def _model(
        self,
        model: type[Model],
        options: Model.Options,
        seed: int,
        folder: Path,
        classes: Sequence[str],
    ) -> Model:
        library, task = self._library, self.task
        context = Context(
            task=task.name,
            kind=task.kind,
            instructions=task.instructions,
            hops=self._dataset.hops,
            seed=seed,
            settings=library.settings,
            progress=self._progress,
            checkpoints=folder,
            cache=library.path / "cache",
            embed=self._embed,
            language_model=library.language_model,
            classes=tuple(classes),
        )
        return model(context, options)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        if (vectors := self._embeddings.vectors(texts)) is None:
            raise ServiceError("This model needs the embedder, which is off or cannot be loaded.")
        return vectors


def _validated(shape: type[B], given: Mapping[str, Any], noun: str) -> B:
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            known = ", ".join(shape.model_fields) or "none"
            raise InputError(f"There is no {noun} called {name!r:.60}. It has: {known}.") from None
        raise InputError(f"{name} cannot be {problem['input']!r:.60}. {problem['msg']}.") from None


@contextmanager
def _locked(work: Path) -> Iterator[None]:
    try:
        with FileLock(work.with_name(f"{work.name}.lock"), timeout=0):
            yield
    except Timeout as error:
        raise InputError(f"The run {work.name} is already under way.") from error
