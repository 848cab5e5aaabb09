"""Saved runs side by side. Only those scored on the same examples share a table."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import BaseModel

from papertide.core.errors import InputError, ModelError, NotFoundError
from papertide.core.files import file_errors, read_bytes
from papertide.core.plots import picture
from papertide.core.progress import Progress
from papertide.core.text import counted
from papertide.tasks.experiment import Experiment
from papertide.tasks.judge import best_of
from papertide.tasks.runs import DRAWS_FILE, PREDICTIONS_FILE, RUNS, Estimate, TaskRun, saved_run

if TYPE_CHECKING:
    from papertide.app.library import Library


_SAID_BY_THE_TITLE = {"venue", "split", "test_year", "folds", "test_limit"}


class ComparisonRow(BaseModel):
    """The mean over the seeds of one model with one set of options."""

    name: str
    runs: list[str]
    metrics: dict[str, Estimate]
    gain: Estimate | None = None
    """In the first metric, over the line that is compared against, on the same resamplings."""
    preferred: float | None = None
    """The share of the examples on which the judge found it the best."""


class Comparison(BaseModel):
    title: str
    lines: list[ComparisonRow]
    caveats: list[str]


def compare(home: Path, runs: Sequence[TaskRun], against: str = "") -> list[Comparison]:
    """The runs are given oldest first. `against` is the name of a line."""
    groups: dict[tuple[str, str], list[TaskRun]] = defaultdict(list)
    for run in runs:
        groups[run.on, run.scored].append(run)
    tables = [_comparison(home, groups[key], against) for key in groups]
    if against and not any(line.name == against for table in tables for line in table.lines):
        raise NotFoundError(f"No run is called {against!r:.80}.")
    return sorted(tables, key=lambda table: (-len(table.lines), table.title))


def _details(run: TaskRun) -> list[str]:
    setup = run.setup.model_dump(exclude_defaults=True, exclude=_SAID_BY_THE_TITLE)
    switches = [f"no {name}" for name, value in setup.items() if value is False]
    values = {name: value for name, value in setup.items() if value is not False}
    return [f"{name}={value}" for name, value in (values | run.backbones).items()] + switches


def _line_name(run: TaskRun, shared: Sequence[str]) -> str:
    options = (f"{name}={value}" for name, value in run.options.items())
    return ", ".join([run.model, *(d for d in _details(run) if d not in shared), *options])


def _comparison(home: Path, runs: Sequence[TaskRun], against: str) -> Comparison:
    shared = [each for each in _details(runs[0]) if all(each in _details(run) for run in runs)]
    by_name: dict[str, list[TaskRun]] = defaultdict(list)
    for run in runs:
        # A run replaces its repeats, and those from before the user's code or the data changed.
        earlier = by_name[name := _line_name(run, shared)]
        kept = [each for each in earlier if each.edition == run.edition and each.seed != run.seed]
        by_name[name] = [*kept, run]
    draws = {name: _mean_draws(home, some) for name, some in by_name.items()}
    first, lines = next(iter(runs[0].metrics)), []
    for name, some in by_name.items():
        metrics = {metric: Estimate.of(each) for metric, each in draws[name].items()}
        line = ComparisonRow(name=name, runs=[run.id for run in some], metrics=metrics)
        if name != against and first in metrics and first in draws.get(against, ()):
            line.gain = Estimate.of(draws[name][first] - draws[against][first])
        lines.append(line)
    lines.sort(key=lambda line: -((first in line.metrics and line.metrics[first].value) or 0))
    run = runs[-1]
    size = f"{counted(run.examples[run.on], 'example')} from {counted(run.papers, 'paper')}"
    title = ", ".join([f"{run.task}, split {run.split}: {run.on}", size, *shared])
    return Comparison(title=title, lines=lines, caveats=run.caveats)


def _mean_draws(home: Path, runs: Sequence[TaskRun]) -> dict[str, Any]:
    draws = defaultdict(list)
    for run in runs:
        path = home / RUNS / run.id / DRAWS_FILE
        with file_errors(path), np.load(path) as saved:
            for name in run.metrics:
                draws[name].append(saved[name])
    return {name: np.mean(each, axis=0) for name, each in draws.items()}


def add_preferences(library: "Library", table: Comparison, progress: Progress) -> None:
    """Each line is represented by its first run. A tie counts for none of them."""
    if (judge := library.language_model) is None:
        raise InputError("The judge needs a language model. Name one in the `llm` settings.")
    if len(table.lines) < 2:
        return
    run = saved_run(library.path, table.lines[0].runs[0])
    texts = [_predictions(library.path, line.runs[0]) for line in table.lines]
    winners: Counter[int | None] = Counter()
    with Experiment.of(library, run, progress) as experiment:
        if experiment.task.kind != "generation":
            raise InputError(f"The judge compares texts, and {run.task} writes none.")
        examples = (each for each in experiment.scored(run.on) if each.id in texts[0])
        for example in progress.track(examples, "Judging", len(texts[0])):
            answers = [each[example.id] for each in texts]
            try:
                winners[best_of(judge, experiment.task.instructions, example.text(), answers)] += 1
            except ModelError as error:
                if not winners:
                    raise
                progress.notice(f"{example.id} is not judged. {error}")
    for place, line in enumerate(table.lines):
        line.preferred = winners[place] / max(1, winners.total())


def _predictions(home: Path, id: str) -> dict[str, str]:
    lines = read_bytes(home / RUNS / id / PREDICTIONS_FILE).splitlines()
    return {outcome["id"]: outcome["prediction"] for outcome in map(json.loads, lines)}


def plot(tables: Sequence[Comparison], path: Path) -> None:
    """The first metric of each table, with its intervals."""
    heights = [1.1 + 0.28 * len(table.lines) for table in tables]
    with picture(path, sum(heights), dpi=110) as figure:
        panels = figure.subplots(len(tables), squeeze=False, height_ratios=heights)[:, 0]
        for axes, table in zip(panels, tables, strict=True):
            _draw(axes, table)


def _draw(axes: Any, table: Comparison) -> None:
    metric = next(iter(table.lines[0].metrics))
    for place, line in enumerate(table.lines):
        if (score := line.metrics.get(metric)) and score.value is not None:
            axes.plot([score.low, score.high], [place, place], color="C0")
            axes.plot(score.value, place, "o", color="C0")
    names = [line.name for line in table.lines]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=f"{metric}, with its 95% interval")
    axes.set_title(table.title.replace(": ", ":\n"), fontsize="medium", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="x", alpha=0.3)
