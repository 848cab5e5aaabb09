"""Benchmarks on real people: replay, drift and coldstart."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.core.errors import InputError
from papertide.frontends.cli.bench.shared import Days, Methods, Plot, home_embeddings
from papertide.frontends.cli.output import JsonFlag, TerminalProgress, print_table, show_json

if TYPE_CHECKING:
    from papertide.bench.replay import Played, Script
    from papertide.bench.stream import Stream

Readers = Annotated[Path, typer.Option(metavar="FILE", help="Lines of {id, about, picks}.")]
Predictions = Annotated[
    Path | None, typer.Option(metavar="OUT", help="Write the lists, as JSON Lines.")
]


def replay(
    days: Days,
    readers: Readers,
    method: Methods = None,
    predictions: Predictions = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Rank each day for real readers, who reveal only the picks that were shown."""
    from papertide.bench.plots import plot_methods
    from papertide.bench.replay import NDCG, RECALL, read_people, replay_report, replay_scripts
    from papertide.bench.stream import Stream

    methods, progress = _checked(method, predictions, readers, plot), TerminalProgress()
    stream = Stream.read(days, progress)
    people = read_people(readers, stream, progress)
    scripts = replay_scripts(people, stream, progress)
    results = _play(stream, scripts, methods)
    _save(predictions, results[methods[0]])
    report = replay_report(people, scripts, results, stream)
    scored = report["methods"]
    if as_json:
        show_json(report)
    else:
        rows = {name: each | each["kinds"] for name, each in scored.items()}
        kinds = scored[methods[0]]["kinds"]
        print_table(
            "Method",
            rows,
            [NDCG, "interval", RECALL, *kinds, *["our_lead_interval"] * (len(rows) > 1)],
        )
        print_table(
            NDCG, {n: {r: s[NDCG] for r, s in m["readers"].items()} for n, m in scored.items()}
        )
        ours = scored[methods[0]]["readers"]
        print_table(
            "Reader",
            {
                r: about | {"drifts_declared": ours[r]["drifts_declared"]}
                for r, about in report["readers"].items()
            },
        )
    if plot:
        plot_methods(plot, scored, NDCG, "Real readers, with 95% intervals over readers")


def drift(
    days: Days,
    readers: Readers,
    pair: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A:B", help="A turns into B; in A+B, A also gains B's picks. Repeatable."
        ),
    ] = None,
    both: Annotated[bool, typer.Option("--both", help="Play each pair in both forms.")] = False,
    method: Methods = None,
    predictions: Predictions = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Splice two real readers on day 31, and score days 36 to 45."""
    from papertide.bench.drift import drift_report, drift_scripts, read_pairs
    from papertide.bench.plots import plot_drift
    from papertide.bench.replay import NDCG, read_people
    from papertide.bench.stream import Stream

    methods, progress = _checked(method, predictions, readers, plot), TerminalProgress()
    stream = Stream.read(days, progress)
    pairs = read_pairs(pair or (), read_people(readers, stream, progress), both=both)
    results = _play(stream, drift_scripts(pairs, stream), methods)
    _save(predictions, {each.name: results[methods[0]][each.name] for each in pairs})
    report = drift_report(pairs, results, stream)
    scored = report["methods"]
    if as_json:
        show_json(report)
    else:
        kept = ["old_kept", "new_kept"] * any(each.keeps_old for each in pairs)
        print_table("Method", scored, [NDCG, "interval", "share_on_old", *kept])
        print_table(methods[0], scored[methods[0]]["pairs"])
    if plot:
        plot_drift(plot, scored)


def coldstart(
    folder: Annotated[
        Path, typer.Argument(help="With papers.jsonl and readers.jsonl, gzipped or not.")
    ],
    method: Methods = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Start from researchers' own papers, and compare with how they rated their expertise."""
    from papertide.bench.coldstart import coldstart_report
    from papertide.bench.methods import chosen_methods
    from papertide.bench.plots import check_plot, plot_methods

    check_plot(plot)
    with home_embeddings() as embeddings:
        report = coldstart_report(
            folder, chosen_methods(method or ()), embeddings, TerminalProgress()
        )
    if as_json:
        show_json(report)
    else:
        print_table("Method", report["methods"])
    if plot:
        plot_methods(plot, report["methods"], "loss", "Cold start: lower is better")


def _checked(
    typed: Sequence[str] | None, predictions: Path | None, readers: Path, plot: Path | None
) -> list[str]:
    """The methods to play. What can be refused is refused before the days are read."""
    from papertide.bench.methods import chosen_methods
    from papertide.bench.plots import check_plot

    methods = chosen_methods(typed or ())
    check_plot(plot)
    if not readers.is_file():
        raise InputError(f"Cannot read {readers}: there is no such file.")
    if predictions and len(methods) > 1:
        raise InputError("--predictions holds the lists of one method. Choose one with --method.")
    return methods


def _play(
    stream: "Stream", scripts: Sequence["Script"], methods: Sequence[str]
) -> dict[str, dict[str, "Played"]]:
    from papertide.bench.replay import play

    with home_embeddings() as embeddings:
        return play(stream, scripts, methods, embeddings, TerminalProgress())


def _save(path: Path | None, played: Mapping[str, "Played"]) -> None:
    from papertide.bench.jsonl import write_rows
    from papertide.bench.replay import predictions

    if path:
        write_rows(path, predictions(played))
