"""Training and scoring one model. Called again after an interruption, it goes on."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from papertide.core.files import write_text
from papertide.core.records.progress import Progress
from papertide.tasks.dataset import Examples
from papertide.tasks.metrics import Floats, Scorer
from papertide.tasks.model import Model
from papertide.tasks.predicting import predictions
from papertide.tasks.runs import DRAWS_FILE, PREDICTIONS_FILE, RUN_FILE, Run

MODEL_FOLDER = "model"


class Fold:
    """One training and its predictions, kept in a folder as they are made."""

    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress

    def outcomes(
        self,
        make: Callable[[Path], Model],
        train: Examples,
        validation: Examples,
        scored: Examples,
        scorer: Scorer,
    ) -> Iterator[dict[str, Any]]:
        path = self._folder / PREDICTIONS_FILE
        done = _whole_lines(path)
        yield from done
        if len(done) == len(scored):
            return
        model = self._trained(make, train, validation)
        write_text(path, "".join(json.dumps(outcome) + "\n" for outcome in done))
        answers = predictions(model, islice(scored, len(done), None))
        with path.open("a", encoding="utf-8", buffering=1) as file:
            for example, prediction in self._progress.track(
                answers, "Predicting", len(scored) - len(done)
            ):
                outcome = {
                    "id": example.id,
                    "paper": example.paper,
                    "label": example.label,
                    "prediction": prediction,
                    "scores": scorer.measure(example, prediction, model.context),
                }
                file.write(json.dumps(outcome) + "\n")
                yield outcome

    def _trained(self, make: Callable[[Path], Model], train: Examples, held: Examples) -> Model:
        checkpoints, saved = self._folder / "checkpoints", self._folder / MODEL_FOLDER
        checkpoints.mkdir(parents=True, exist_ok=True)
        model = make(checkpoints)
        if saved.is_dir() and any(saved.iterdir()):
            self._progress.notice("Going on with the model that was already trained.")
            model.load(saved)
            return model
        model.fit(train, held)
        partial = self._folder / "saving"
        for folder in (partial, saved):
            shutil.rmtree(folder, ignore_errors=True)
        partial.mkdir()
        model.save(partial)
        partial.rename(saved)
        return model


def finish(
    work: Path, folder: Path, run: Run, draws: dict[str, Floats], outcomes: list[dict[str, Any]]
) -> None:
    """The model that is kept is the first fold's."""
    shutil.rmtree(folder, ignore_errors=True)
    write_text(folder / PREDICTIONS_FILE, "".join(json.dumps(_strict(o)) + "\n" for o in outcomes))
    (work / "0" / MODEL_FOLDER).rename(folder / MODEL_FOLDER)
    np.savez(folder / DRAWS_FILE, allow_pickle=False, **draws)
    write_text(folder / RUN_FILE, run.model_dump_json(indent=2))
    shutil.rmtree(work)


def _whole_lines(path: Path) -> list[dict[str, Any]]:
    outcomes = []
    with suppress(FileNotFoundError, ValueError), path.open(encoding="utf-8") as file:
        for line in file:
            outcomes.append(json.loads(line))
    return outcomes


def _strict(outcome: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN."""
    scores = {name: None if np.isnan(value) else value for name, value in outcome["scores"].items()}
    return outcome | {"scores": scores}
