"""Saved runs side by side. Those with the same scored examples and first metric share a table."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from papertide.app.library import Library
from papertide.core.errors import InputError, ModelError, NotFoundError
from papertide.core.files import file_errors, read_bytes
from papertide.core.plots import picture
from papertide.core.progress import Progress
from papertide.core.text import counted
from papertide.tasks import caveats
from papertide.tasks.experiment import Experiment
from papertide.tasks.judge import best_of, require_judge
from papertide.tasks.runs import DRAWS_FILE, PREDICTIONS_FILE, RUNS, Estimate, TaskRun, saved_run

_SETUP_IN_THE_TITLE = {"venue", "split", "test_year", "folds", "test_limit"}


class ComparisonRow(BaseModel):
    """The mean over the seeds of one model with one set of options."""

    name: str
    runs: list[str]
    metrics: dict[str, Estimate]
    gain: Estimate | None = None
    """Its lead in the first metric over the line compared against, on the same resamplings.

    It is positive where this line is better, also if the metric is an error.
    """
    preferred: float | None = None
    """The share of the examples on which the judge found it the best."""


class Comparison(BaseModel):
    """One table, with a line for each model."""

    title: str
    lines: list[ComparisonRow]
    caveats: list[str]
    lower_is_better: list[str] = []
    """The metrics that measure an error."""


def compare(home: Path, runs: Sequence[TaskRun], against: str = "") -> list[Comparison]:
    """Tables of the runs, which are given oldest first. `against` is the name of a line."""
    groups: dict[tuple[str, ...], list[TaskRun]] = defaultdict(list)
    for run in runs:
        groups[run.on, run.scored, *list(run.metrics)[:1]].append(run)
    tables = [_comparison(home, group, against) for group in groups.values()]
    if against and not any(line.name == against for table in tables for line in table.lines):
        raise NotFoundError(f"No run is called {against!r:.80}.")
    return sorted(tables, key=lambda table: (-len(table.lines), table.title))


def add_preferences(library: Library, table: Comparison, progress: Progress) -> None:
    """Ask the judge which line wrote the best text for each example, and set `preferred`.

    A line is represented by its first run, and a tie counts for no line. Verdicts are not saved
    with the runs, so once there is one, a failure only leaves its example out.
    """
    judge = require_judge(library.language_model)
    if len(table.lines) < 2:
        return
    run = saved_run(library.path, table.lines[0].runs[0])
    texts = [_predictions(library.path, line.runs[0]) for line in table.lines]
    winners: Counter[int | None] = Counter()
    with Experiment.of(library, run, progress) as experiment:
        if experiment.task.kind != "generation":
            raise InputError(f"The judge compares texts, and {run.task} writes none.")
        examples = (example for example in experiment.scored(run.on) if example.id in texts[0])
        for example in progress.track(examples, "Judging", len(texts[0])):
            answers = [by_id[example.id] for by_id in texts]
            try:
                winners[best_of(judge, experiment.task.instructions, example.text(), answers)] += 1
            except ModelError as error:
                if not winners:
                    raise
                progress.notice(f"{example.id} is not judged. {error}")
    for index, line in enumerate(table.lines):
        line.preferred = winners[index] / max(1, winners.total())


def plot(tables: Sequence[Comparison], path: Path) -> None:
    """Draw the first metric of each table, with its intervals."""
    heights = [1.1 + 0.28 * len(table.lines) for table in tables]
    with picture(path, sum(heights), dpi=110) as figure:
        panels = figure.subplots(len(tables), squeeze=False, height_ratios=heights)[:, 0]
        for axes, table in zip(panels, tables, strict=True):
            _draw(axes, table)


def _comparison(home: Path, runs: Sequence[TaskRun], against: str) -> Comparison:
    shared = [item for item in _details(runs[0]) if all(item in _details(run) for run in runs)]
    by_name: dict[str, list[TaskRun]] = defaultdict(list)
    for run in runs:
        name = _line_name(run, shared)
        # A run replaces its repeats, and those from before the user's code or the data changed.
        kept = [old for old in by_name[name] if old.edition == run.edition and old.seed != run.seed]
        by_name[name] = [*kept, run]
    draws = {name: _mean_draws(home, seeds) for name, seeds in by_name.items()}
    headline = next(iter(runs[0].metrics))
    errors = sorted({name for run in runs for name in run.lower_is_better})
    sign = -1 if headline in errors else 1
    lines, values = [], {}
    for name, seeds in by_name.items():
        metrics = {metric: Estimate.of(drawn) for metric, drawn in draws[name].items()}
        line = ComparisonRow(name=name, runs=[run.id for run in seeds], metrics=metrics)
        if name != against and headline in metrics and headline in draws.get(against, ()):
            line.gain = Estimate.of(sign * (draws[name][headline] - draws[against][headline]))
        lines.append(line)
        value = metrics[headline].value if headline in metrics else None
        values[name] = -np.inf if value is None else sign * value
    lines.sort(key=lambda line: -values[line.name])
    run = runs[-1]
    size = f"{counted(run.examples[run.on], 'example')} from {counted(run.papers, 'paper')}"
    title = ", ".join([f"{run.task}, split {run.split}: {run.on}", size, *shared])
    return Comparison(title=title, lines=lines, caveats=_caveats(by_name), lower_is_better=errors)


def _caveats(by_name: Mapping[str, Sequence[TaskRun]]) -> list[str]:
    """Those of all the lines. One that holds for only some of them names them."""
    lines: dict[str, list[str]] = defaultdict(list)
    for name, seeds in by_name.items():
        own = (text for run in seeds for text in (*run.caveats, *caveats.of_scores(run)))
        for text in dict.fromkeys(own):
            lines[text].append(name)
    return [
        text if len(names) == len(by_name) else f"{'; '.join(names)}: {text}"
        for text, names in lines.items()
    ]


def _details(run: TaskRun) -> list[str]:
    """How a run's setup and backbones differ from the defaults, such as `hops=3`."""
    setup = run.setup.model_dump(exclude_defaults=True, exclude=_SETUP_IN_THE_TITLE)
    switches = [f"no {name}" for name, value in setup.items() if value is False]
    values = {name: value for name, value in setup.items() if value is not False}
    return [f"{name}={value}" for name, value in (values | run.backbones).items()] + switches


def _line_name(run: TaskRun, shared: Sequence[str]) -> str:
    options = (f"{name}={value}" for name, value in run.options.items())
    own = (detail for detail in _details(run) if detail not in shared)
    return ", ".join([run.model, *own, *options])


def _mean_draws(home: Path, runs: Sequence[TaskRun]) -> dict[str, Any]:
    draws = defaultdict(list)
    for run in runs:
        path = home / RUNS / run.id / DRAWS_FILE
        with file_errors(path), np.load(path) as saved:
            for name in run.metrics:
                draws[name].append(saved[name])
    return {name: np.mean(by_run, axis=0) for name, by_run in draws.items()}


def _predictions(home: Path, id: str) -> dict[str, str]:
    lines = read_bytes(home / RUNS / id / PREDICTIONS_FILE).splitlines()
    return {outcome["id"]: outcome["prediction"] for outcome in map(json.loads, lines)}


def _draw(axes: Any, table: Comparison) -> None:
    metric = next(iter(table.lines[0].metrics))
    for index, line in enumerate(table.lines):
        if (score := line.metrics.get(metric)) and score.value is not None:
            axes.plot([score.low, score.high], [index, index], color="C0")
            axes.plot(score.value, index, "o", color="C0")
    names = [line.name for line in table.lines]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    note = " (lower is better)" if metric in table.lower_is_better else ""
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=f"{metric}{note}, with its 95% interval")
    axes.set_title(table.title.replace(": ", ":\n"), fontsize="medium", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="x", alpha=0.3)
