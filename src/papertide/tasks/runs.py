"""What a run leaves in the home: its settings and scores, its predictions and its model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ValidationError

from papertide.core.config import EmbedderSettings, Settings
from papertide.core.errors import InputError, NotFoundError
from papertide.core.files import read_bytes
from papertide.core.records.progress import Progress
from papertide.tasks.dataset import Setup

RUNS = "tasks/runs"
RUN_FILE, DRAWS_FILE, PREDICTIONS_FILE = "run.json", "draws.npz", "predictions.jsonl"


class Score(BaseModel):
    """With its 95% interval. None where it is undefined, as is the AUC of a single class."""

    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, draws: Sequence[float] | np.ndarray[Any, Any]) -> Self:
        """From the value and then its resamplings."""
        value, rest = draws[0], np.asarray(draws[1:])
        if np.isnan(value):
            return cls(value=None, low=None, high=None)
        low, high = np.nanpercentile(rest, [2.5, 97.5])
        return cls(value=value, low=low, high=high)

    def __str__(self) -> str:
        if self.value is None:
            return "undefined"
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


class Run(BaseModel):
    id: str
    task: str
    model: str
    seed: int
    options: dict[str, Any]
    """Those of the model that were set."""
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
    """How many were scored."""
    scored: str
    """Equal for runs that were scored on the same examples."""
    metrics: dict[str, Score]
    caveats: list[str]


def backbones(settings: Settings) -> dict[str, str]:
    named = settings.tasks.model_dump(exclude_defaults=True, exclude={"device"})
    if settings.embedder.model != EmbedderSettings().model:
        named["embedder"] = settings.embedder.model
    return named | ({"llm": settings.llm.model} if settings.llm.model else {})


def saved_runs(home: Path, task: str, progress: Progress) -> list[Run]:
    """Oldest first."""
    runs = []
    for path in sorted((home / RUNS).glob(f"*/{RUN_FILE}"), key=lambda p: p.stat().st_mtime_ns):
        try:
            runs.append(_read(path))
        except InputError as error:
            progress.notice(str(error))
    if own := [run for run in runs if run.task == task.strip().lower()]:
        return own
    known = ", ".join(sorted({run.task for run in runs})) or "none"
    raise NotFoundError(
        f"{task!r:.80} has no runs; `task run` makes one. Tasks with runs: {known}."
    )


def saved_run(home: Path, id: str) -> Run:
    for path in (home / RUNS).glob(f"*/{RUN_FILE}"):
        if path.parent.name == id.strip():
            return _read(path)
    raise NotFoundError(f"There is no run {id!r:.80}. `task compare NAME --runs` lists a task's.")


def _read(path: Path) -> Run:
    try:
        return Run.model_validate_json(read_bytes(path))
    except ValidationError as error:
        raise InputError(f"{path} is damaged. Run it again, or delete its folder.") from error
