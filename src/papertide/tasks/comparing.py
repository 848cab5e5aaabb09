"""Saved runs side by side. Only those scored on the same examples share a table."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from papertide.core.errors import NotFoundError
from papertide.core.files import file_errors
from papertide.core.text import counted
from papertide.tasks.runs import DRAWS_FILE, RUNS, Run, Score

_SAID_BY_THE_TITLE = {"venue", "split", "test_year", "folds", "test_limit"}


class Line(BaseModel):
    """The mean over the seeds of one model with one set of options."""

    name: str
    runs: list[str]
    metrics: dict[str, Score]
    gain: Score | None = None
    """In the first metric, over the line that is compared against, on the same resamplings."""
    preferred: float | None = None
    """The share of the examples on which the judge found it the best."""


class Comparison(BaseModel):
    title: str
    lines: list[Line]
    caveats: list[str]


def compare(home: Path, runs: Sequence[Run], against: str = "") -> list[Comparison]:
    """The runs are given oldest first. `against` is the name of a line."""
    groups: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.on, run.scored].append(run)
    tables = [_comparison(home, groups[key], against) for key in groups]
    if against and not any(line.name == against for table in tables for line in table.lines):
        raise NotFoundError(f"No run is called {against!r:.80}.")
    return sorted(tables, key=lambda table: (-len(table.lines), table.title))


def _details(run: Run) -> list[str]:
    setup = run.setup.model_dump(exclude_defaults=True, exclude=_SAID_BY_THE_TITLE)
    switches = [f"no {name}" for name, value in setup.items() if value is False]
    values = {name: value for name, value in setup.items() if value is not False}
    return [f"{name}={value}" for name, value in (values | run.backbones).items()] + switches


def _line_name(run: Run, shared: Sequence[str]) -> str:
    options = (f"{name}={value}" for name, value in run.options.items())
    return ", ".join([run.model, *(d for d in _details(run) if d not in shared), *options])


def _comparison(home: Path, runs: Sequence[Run], against: str) -> Comparison:
    shared = [each for each in _details(runs[0]) if all(each in _details(run) for run in runs)]
    by_name: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        # A run replaces its repeats, and those from before the user's code or the data changed.
        earlier = by_name[name := _line_name(run, shared)]
        kept = [each for each in earlier if each.edition == run.edition and each.seed != run.seed]
        by_name[name] = [*kept, run]
    draws = {name: _mean_draws(home, some) for name, some in by_name.items()}
    first, lines = next(iter(runs[0].metrics)), []
    for name, some in by_name.items():
        metrics = {metric: Score.of(each) for metric, each in draws[name].items()}
        line = Line(name=name, runs=[run.id for run in some], metrics=metrics)
        if name != against and first in metrics and first in draws.get(against, ()):
            line.gain = Score.of(draws[name][first] - draws[against][first])
        lines.append(line)
    lines.sort(key=lambda line: -((first in line.metrics and line.metrics[first].value) or 0))
    run = runs[-1]
    size = f"{counted(run.examples[run.on], 'example')} from {counted(run.papers, 'paper')}"
    title = ", ".join([f"{run.task}, split {run.split}: {run.on}", size, *shared])
    return Comparison(title=title, lines=lines, caveats=run.caveats)


def _mean_draws(home: Path, runs: Sequence[Run]) -> dict[str, Any]:
    draws = defaultdict(list)
    for run in runs:
        path = home / RUNS / run.id / DRAWS_FILE
        with file_errors(path), np.load(path) as saved:
            for name in run.metrics:
                draws[name].append(saved[name])
    return {name: np.mean(each, axis=0) for name, each in draws.items()}
