"""Listing, running and exporting tasks."""

from typing import Annotated

import typer

from papertide.core.errors import InputError
from papertide.core.text import counted
from papertide.frontends.cli.common import typed_path
from papertide.frontends.cli.output import JsonFlag, show, show_json, show_table, warn
from papertide.frontends.cli.task import options


def list_tasks(files: options.Files = None, as_json: JsonFlag = False) -> None:
    """The tasks, and the models that can do each."""
    from papertide.tasks.registry import Registry

    registry = Registry([typed_path(file) for file in files or ()])
    rows = [registry.describe(name) for name in registry.tasks]
    if as_json:
        return show_json(rows)
    show_table(("Task", "Kind", "Question"), ((r["name"], r["kind"], r["about"]) for r in rows))
    for kind, models in {row["kind"]: row["models"] for row in rows}.items():
        show(f"Models for {kind}: {', '.join(models)}")
    return None


def run(
    context: typer.Context,
    name: options.Name,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default best, or copy for generation.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A model's option.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the model; splits never vary.")] = 0,
    on: Annotated[
        str, typer.Option(metavar="test|validation", help="The split that is scored.")
    ] = "test",
    judge: Annotated[
        bool, typer.Option("--judge", help="Have the language model judge each text.")
    ] = False,
    files: options.Files = None,
    hops: options.Hops = None,
    figures: options.Figures = True,
    tables: options.Tables = True,
    reviews: options.Reviews = True,
    venue: options.Venue = "",
    split: options.Split = None,
    test_year: options.TestYear = None,
    folds: options.Folds = None,
    per_paper: options.PerPaper = None,
    limit: options.Limit = None,
    test_limit: options.TestLimit = None,
    as_json: JsonFlag = False,
) -> None:
    """Train a model, score it and save both. An interrupted run goes on when it is repeated."""
    chosen = dict(map(_assignment, settings or ()))
    with options.open_experiment(context) as experiment:
        done = experiment.run(model, seed=seed, options=chosen, on=on, judge=judge)
    for caveat in done.caveats:
        warn(caveat)
    if as_json:
        return show_json(done.model_dump(mode="json"))
    sizes = ", ".join(f"{size:,} {split}" for split, size in done.examples.items())
    show(f"{done.model} on {done.task}, split {done.split}. Examples: {sizes}.")
    heading = f"On {done.on}, {counted(done.papers, 'paper')} (95% interval)"
    show_table(("Metric", heading), done.metrics.items())
    return show(f"Saved as {done.id}.")


def export(
    context: typer.Context,
    name: options.Name,
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Gets a file for each split.")],
    format: Annotated[str, typer.Option(metavar="jsonl|parquet", help="Of the files.")] = "jsonl",
    files: options.Files = None,
    hops: options.Hops = None,
    figures: options.Figures = True,
    tables: options.Tables = True,
    reviews: options.Reviews = True,
    venue: options.Venue = "",
    split: options.Split = None,
    test_year: options.TestYear = None,
    per_paper: options.PerPaper = None,
    limit: options.Limit = None,
    test_limit: options.TestLimit = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the examples, each as a text and as a graph, for Hugging Face datasets."""
    with options.open_experiment(context) as experiment:
        sizes = experiment.export(typed_path(folder), format)
    if as_json:
        return show_json(sizes)
    return show_table(("Split", "Examples"), ((split, f"{n:,}") for split, n in sizes.items()))


def _assignment(typed: str) -> tuple[str, str]:
    name, sign, value = typed.partition("=")
    if not sign:
        raise InputError(f"--set takes NAME=VALUE, not {typed!r:.80}.")
    return name.strip().replace("-", "_"), value.strip()
