"""A run's folder in the home: its settings and scores, its predictions and its model."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ValidationError

from papertide.core.config import EmbedderSettings, Settings
from papertide.core.errors import InputError, NotFoundError
from papertide.core.files import read_bytes, replacing, write_text
from papertide.core.progress import Progress
from papertide.tasks.dataset import ExampleStream, Setup
from papertide.tasks.labels import TrainingLabels
from papertide.tasks.metrics import MetricSet, Outcome
from papertide.tasks.model import Model, predictions
from papertide.tasks.overall_metrics import Floats
from papertide.tasks.streaming import sorted_on_disk

RUNS = "tasks/runs"
_RUN_FILE, DRAWS_FILE, PREDICTIONS_FILE = "run.json", "draws.npz", "predictions.jsonl"
MODEL_FOLDER = "model"
_ModelMaker = Callable[[Path, Sequence[str]], Model]
"""Makes an untrained model, given the folder for its checkpoints and the classes."""


class Estimate(BaseModel):
    """A metric with its 95% interval. It is None if undefined, like the AUC of one class."""

    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, draws: Sequence[float] | np.ndarray[Any, Any]) -> Self:
        """The first draw is the value, and the others are its resamplings."""
        value, rest = draws[0], np.asarray(draws[1:])
        if np.isnan(value):
            return cls(value=None, low=None, high=None)
        low, high = np.nanpercentile(rest, [2.5, 97.5])
        return cls(value=value, low=low, high=high)

    def __str__(self) -> str:
        if self.value is None:
            return "undefined"
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


class TaskRun(BaseModel):
    """One model, trained and scored on one task. It is stored as `run.json`."""

    id: str
    task: str
    model: str
    seed: int
    options: dict[str, Any]
    """The model's options that differ from their defaults."""
    backbones: dict[str, str]
    """The settings that name pretrained models, where they are not the defaults."""
    setup: Setup
    files: list[str]
    """Python files that hold the task or the model."""
    edition: str = ""
    """Equal for runs with the same data and the same text in those files."""
    split: str
    """How the papers were divided."""
    on: str
    """The split that was scored."""
    examples: dict[str, int]
    papers: int
    """How many papers were scored."""
    scored: str
    """Equal for runs that were scored on the same examples."""
    metrics: dict[str, Estimate]
    caveats: list[str]
    classes: list[str] = []
    """Those that the saved model chooses among. Empty for yes or no."""
    lower_is_better: list[str] = []
    """The metrics that measure an error."""


class Fold(NamedTuple):
    """The examples of one training and its scoring."""

    train: ExampleStream
    validation: ExampleStream
    """What the model may choose its settings on."""
    scored: ExampleStream
    sizes: dict[str, int]
    """The number of examples in each split."""
    labels: TrainingLabels

    def score(
        self, folder: Path, make_model: _ModelMaker, metrics: MetricSet, progress: Progress
    ) -> None:
        """Train, and write the outcomes. After an interruption, it goes on from what is there."""
        path = folder / PREDICTIONS_FILE
        done = sum(1 for _ in _whole_lines(path))
        remaining = len(self.scored) - done
        if not remaining:
            return
        model = self._trained(folder, make_model, progress)
        _write_outcomes(path, _whole_lines(path))
        answers = predictions(model, islice(self.scored, done, None))
        with path.open("a", encoding="utf-8", buffering=1) as file:
            for example, prediction in progress.track(answers, "Predicting", remaining):
                outcome = {
                    "id": example.id,
                    "paper": example.paper,
                    "label": example.label,
                    "prediction": prediction,
                    "scores": metrics.measure(example, prediction, model.context),
                }
                file.write(json.dumps(outcome) + "\n")

    def _trained(self, folder: Path, make_model: _ModelMaker, progress: Progress) -> Model:
        checkpoints, saved = folder / "checkpoints", folder / MODEL_FOLDER
        checkpoints.mkdir(parents=True, exist_ok=True)
        model = make_model(checkpoints, self.labels.classes)
        if saved.is_dir() and any(saved.iterdir()):
            progress.notice("Going on with the model that was already trained.")
            model.load(saved)
            return model
        model.fit(self.train, self.validation)
        partial = folder / "saving"
        for stale in (partial, saved):
            shutil.rmtree(stale, ignore_errors=True)
        partial.mkdir()
        model.save(partial)
        partial.rename(saved)
        return model


def backbones(settings: Settings) -> dict[str, str]:
    named = settings.tasks.model_dump(exclude_defaults=True, exclude={"device"})
    if settings.embedder.model != EmbedderSettings().model:
        named["embedder"] = settings.embedder.model
    return named | ({"llm": settings.llm.model} if settings.llm.model else {})


def fold_outcomes(work: Path, folds: int) -> Iterator[Outcome]:
    """Those of a run that is not yet saved, read from its files."""
    for number in range(folds):
        yield from _whole_lines(work / str(number) / PREDICTIONS_FILE)


def fingerprint(outcomes: Iterable[Outcome], folder: Path) -> str:
    """The `stable_hash` of the sorted ids, as saved runs have it, without holding them all."""
    digest, separator = blake2b(digest_size=8), ""
    for id in sorted_on_disk((outcome["id"] for outcome in outcomes), folder):
        digest.update(f"{separator}{id}".encode(errors="replace"))
        separator = "\0"
    return digest.hexdigest()


def save_run(
    work: Path, folder: Path, run: TaskRun, draws: dict[str, Floats], outcomes: Iterable[Outcome]
) -> None:
    """Move a finished run from `work` to `folder`. Only the first fold's model is kept."""
    shutil.rmtree(folder, ignore_errors=True)
    _write_outcomes(folder / PREDICTIONS_FILE, map(_without_nan, outcomes))
    (work / "0" / MODEL_FOLDER).rename(folder / MODEL_FOLDER)
    np.savez(folder / DRAWS_FILE, allow_pickle=False, **draws)
    write_text(folder / _RUN_FILE, run.model_dump_json(indent=2))
    shutil.rmtree(work)


def saved_runs(home: Path, task: str, progress: Progress) -> list[TaskRun]:
    """The runs of a task, oldest first."""
    runs = []
    paths = (home / RUNS).glob(f"*/{_RUN_FILE}")
    for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns):
        try:
            runs.append(_read_run(path))
        except InputError as error:
            progress.notice(str(error))
    if own := [run for run in runs if run.task == task.strip().lower()]:
        return own
    known = ", ".join(sorted({run.task for run in runs})) or "none"
    raise NotFoundError(
        f"{task!r:.80} has no runs; `task run` makes one. Tasks with runs: {known}."
    )


def saved_run(home: Path, id: str) -> TaskRun:
    for path in (home / RUNS).glob(f"*/{_RUN_FILE}"):
        if path.parent.name == id.strip():
            return _read_run(path)
    raise NotFoundError(f"There is no run {id!r:.80}. `task compare NAME --runs` lists a task's.")


def _read_run(path: Path) -> TaskRun:
    try:
        return TaskRun.model_validate_json(read_bytes(path))
    except ValidationError as error:
        raise InputError(f"{path} is damaged. Run it again, or delete its folder.") from error


def _write_outcomes(path: Path, outcomes: Iterable[Outcome]) -> None:
    with replacing(path) as file:
        file.writelines(json.dumps(outcome) + "\n" for outcome in outcomes)


def _whole_lines(path: Path) -> Iterator[Outcome]:
    """The outcomes up to the line that an interruption cut off."""
    with suppress(FileNotFoundError, ValueError), path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def _without_nan(outcome: Outcome) -> Outcome:
    """JSON has no NaN."""
    scores = {name: None if np.isnan(value) else value for name, value in outcome["scores"].items()}
    return outcome | {"scores": scores}
