"""`papertide task`. Importing `papertide.tasks` is slow, so each command does it as it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from papertide.core.errors import InputError
from papertide.core.files import typed_path
from papertide.core.text import counted
from papertide.frontends.cli import common
from papertide.frontends.cli.common import PROGRESS, JsonFlag, show, show_json, show_table, warn

if TYPE_CHECKING:
    from papertide.tasks import Experiment
    from papertide.tasks.comparison import Comparison

_SHOWN_LENGTH = 300


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


TaskName = Annotated[str, typer.Argument(metavar="NAME", help="A task; `task list` names them.")]
Files = Annotated[
    list[str] | None,
    typer.Option("--file", metavar="FILE.py", help="Your own tasks and models. The file is run."),
]
Hops = Annotated[int | None, _option("N", "How far the neighbourhood reaches.")]
Figures = Annotated[bool, typer.Option(help="Whether figures are in it.")]
Tables = Annotated[bool, typer.Option(help="Whether tables are in it.")]
Reviews = Annotated[bool, typer.Option(help="Whether reviews are in it.")]
Venue = Annotated[str, _option("WORDS", "Only venues that have these words, or arXiv.")]
Split = Annotated[str | None, _option("paper|time", "How papers are divided.")]
TestYear = Annotated[int | None, _option("YEAR", "Test on it, and train on earlier years.")]
Folds = Annotated[int | None, _option("N", "Cross-validate by paper.")]
PerPaper = Annotated[int | None, _option("N", "The most examples from one paper.")]
Limit = Annotated[int | None, _option("N", "The most examples in each split.")]
TestLimit = Annotated[int | None, _option("N", "The most in the split that is scored.")]


def list_tasks(files: Files = None, as_json: JsonFlag = False) -> None:
    """The tasks, and the models that can do each."""
    from papertide.tasks.registry import Registry

    registry = Registry([typed_path(file) for file in files or ()])
    rows = [registry.describe(name) for name in registry.tasks]
    if as_json:
        show_json(rows)
        return
    tasks = ((row["name"], row["kind"], row["about"]) for row in rows)
    show_table(("Task", "Kind", "Question"), tasks)
    for kind, models in {row["kind"]: row["models"] for row in rows}.items():
        show(f"Models for {kind}: {', '.join(models)}")


def run(
    context: typer.Context,
    name: TaskName,
    model: Annotated[
        str | None, _option("NAME", "By default best, or copy for generation.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A model's option.")
    ] = None,
    seed: Annotated[int, _option("N", "Of the model; splits never vary.")] = 0,
    on: Annotated[str, _option("test|validation", "The split that is scored.")] = "test",
    judge: Annotated[
        bool, typer.Option("--judge", help="Have the language model judge each text.")
    ] = False,
    files: Files = None,
    hops: Hops = None,
    figures: Figures = True,
    tables: Tables = True,
    reviews: Reviews = True,
    venue: Venue = "",
    split: Split = None,
    test_year: TestYear = None,
    folds: Folds = None,
    per_paper: PerPaper = None,
    limit: Limit = None,
    test_limit: TestLimit = None,
    as_json: JsonFlag = False,
) -> None:
    """Train a model, score it and save both. An interrupted run goes on when it is repeated."""
    chosen = dict(map(_assignment, settings or ()))
    with _open_experiment(context) as experiment:
        done = experiment.run(model, seed=seed, options=chosen, on=on, judge=judge)
    for caveat in done.caveats:
        warn(caveat)
    if as_json:
        show_json(done.model_dump(mode="json"))
        return
    sizes = ", ".join(f"{size:,} {split}" for split, size in done.examples.items())
    show(f"{done.model} on {done.task}, split {done.split}. Examples: {sizes}.")
    heading = f"On {done.on}, {counted(done.papers, 'paper')} (95% interval)"
    show_table(("Metric", heading), done.metrics.items())
    _show_errors(done.lower_is_better)
    show(f"Saved as {done.id}.")


def export(
    context: typer.Context,
    name: TaskName,
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Gets a file for each split.")],
    format: Annotated[str, _option("jsonl|parquet", "Of the files.")] = "jsonl",
    files: Files = None,
    hops: Hops = None,
    figures: Figures = True,
    tables: Tables = True,
    reviews: Reviews = True,
    venue: Venue = "",
    split: Split = None,
    test_year: TestYear = None,
    per_paper: PerPaper = None,
    limit: Limit = None,
    test_limit: TestLimit = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the examples, each as a text and as a graph, for Hugging Face datasets."""
    with _open_experiment(context) as experiment:
        sizes = experiment.export(typed_path(folder), format)
    if as_json:
        show_json(sizes)
        return
    show_table(("Split", "Examples"), ((split, f"{size:,}") for split, size in sizes.items()))


def predict(
    id: Annotated[str, typer.Argument(metavar="RUN", help="As `task run` printed it.")],
    papers: Annotated[
        list[str] | None,
        typer.Option("--paper", metavar="ID", help="Of the graph. By default, the test split."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Predict with a saved model. Loading one can run code: use only runs that you trust."""
    from papertide.tasks import Experiment, model, registry, runs

    with common.open_library() as library:
        run = runs.saved_run(library.path, id)
        with registry.blaming(run.files), Experiment.of(library, run, PROGRESS) as experiment:
            answers = PROGRESS.track(experiment.predict(run, papers or ()), "Predicting")
            rows = [
                {
                    "id": example.id,
                    "paper": example.paper,
                    "prediction": given,
                    "answer": model.answer_of(example, given),
                }
                for example, given in answers
            ]
    if as_json:
        show_json(rows)
        return
    shown = ((row["id"], str(row["answer"])[:_SHOWN_LENGTH]) for row in rows)
    show_table(("Example", "Answer"), shown)


def compare(
    name: TaskName,
    against: Annotated[str, _option("MODEL", "Show each line's gain over this one.")] = "",
    plot: Annotated[str | None, _option("FILE", "A .png, .svg or .pdf.")] = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Have the language model choose the best text.")
    ] = False,
    with_ids: Annotated[bool, typer.Option("--runs", help="Show the runs' ids.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """A task's saved runs with their intervals, averaged over seeds."""
    from papertide.tasks import comparison, runs

    with common.open_library() as library:
        saved = runs.saved_runs(library.path, name, PROGRESS)
        tables = comparison.compare(library.path, saved, against)
        if judge:
            for table in tables:
                comparison.add_preferences(library, table, PROGRESS)
    if plot:
        comparison.plot(tables, typed_path(plot))
    if as_json:
        show_json([table.model_dump(mode="json") for table in tables])
        return
    for table in tables:
        _show_comparison(table, against, with_ids)


@contextmanager
def _open_experiment(context: typer.Context) -> Iterator["Experiment"]:
    """From a command that has the options above, under the names of `Setup`'s fields."""
    from papertide.tasks import Experiment, dataset, registry

    given = context.params
    setup = {name: given[name] for name in dataset.Setup.model_fields if name in given}
    files = [typed_path(file) for file in given["files"] or ()]
    with (
        common.open_library() as library,
        registry.blaming(files),
        Experiment(library, given["name"], files=files, progress=PROGRESS, **setup) as experiment,
    ):
        yield experiment


def _assignment(typed: str) -> tuple[str, str]:
    name, sign, value = typed.partition("=")
    if not sign:
        raise InputError(f"--set takes NAME=VALUE, not {typed!r:.80}.")
    return name.strip().replace("-", "_"), value.strip()


def _show_comparison(table: "Comparison", against: str, with_ids: bool) -> None:
    """The first metric has its interval; --json has them all."""
    first, *others = dict.fromkeys(name for line in table.lines for name in line.metrics)
    rows = []
    for line in table.lines:
        values = {name: score.value for name, score in line.metrics.items()}
        runs = " ".join(line.runs) if with_ids else len(line.runs)
        cells: dict[str, object] = {"Model": line.name, "Runs": runs}
        cells[f"{first} (95% interval)"] = line.metrics.get(first, "")
        if against:
            cells[f"Gain over {against}"] = line.gain or ""
        for name in others:
            cells[name] = "" if values.get(name) is None else f"{values[name]:.3f}"
        if line.preferred is not None:
            cells["Judged best"] = f"{line.preferred:.3f}"
        rows.append(cells)
    show(table.title)
    show_table(list(rows[0]), (list(cells.values()) for cells in rows))
    _show_errors(table.lower_is_better)
    for caveat in table.caveats:
        warn(caveat)


def _show_errors(metrics: list[str]) -> None:
    if metrics:
        show(f"Lower is better for {' and '.join(metrics)}.")
