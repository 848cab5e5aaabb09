"""`papertide bench`: the benchmarks on real readers, then the paper's on simulated ones."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from papertide import app, bench
from papertide.bench import simulation
from papertide.core.errors import InputError, ModelError
from papertide.core.text import tidy
from papertide.frontends.cli.common import PROGRESS, JsonFlag, print_table, show, show_json, warn

Days = Annotated[Path, typer.Option(metavar="DIR", help="A folder of day files.")]
Methods = Annotated[
    list[str] | None,
    typer.Option("--method", metavar="M", help="A method, or all. Repeatable. By default, ours."),
]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw a .png, .svg or .pdf.")]
Readers = Annotated[Path, typer.Option(metavar="FILE", help="Lines of {id, about, picks}.")]
Attention = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Hugging Face's daily lists: lines of {id, date, upvotes}."),
]
Predictions = Annotated[
    Path | None, typer.Option(metavar="OUT", help="Write the lists, as JSON Lines.")
]
PackageDir = Annotated[
    Path, typer.Argument(metavar="PACKAGE_DIR", help="A PaperFlow-Bench package.")
]
Results = Annotated[
    Path, typer.Argument(metavar="RESULTS", help="The folder that `bench run` wrote.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same files.")]

_RANKING = [
    "RecommendationScore",
    "gNDCG@20",
    "Useful@5",
    "Useful@20",
    "OracleRecall@20",
    "Lift@20",
    "StrictR@20+",
    "MRR@20",
    "SelectedNDCG@20",
    "ReportAutoScore",
]
_DRIFT = [
    "DriftAutoScore",
    "PostDrift gNDCG@20",
    "PostDrift SelectedNDCG@20",
    "NewTopicRecall@20",
    "OldTopicRate@20",
    "AdaptationDelayDays",
]


def replay(
    days: Days,
    readers: Readers,
    method: Methods = None,
    predictions: Predictions = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
    attention: Attention = None,
    from_description: Annotated[
        bool,
        typer.Option(
            "--from-description", help="Start with no picks, and score the first five days."
        ),
    ] = False,
) -> None:
    """Rank each day for real readers, who reveal only the picks that were shown."""
    methods = _checked_methods(method, predictions, readers, plot)
    stream = bench.stream.Stream.read(days, PROGRESS, attention)
    people = bench.replay.read_people(readers, stream, PROGRESS)
    write = bench.replay.description_scripts if from_description else bench.replay.replay_scripts
    scripts = write(people, stream, PROGRESS)
    with app.home.open_default_embeddings(PROGRESS) as embeddings:
        results = bench.replay.play(stream, scripts, methods, embeddings, PROGRESS)
    if predictions:
        bench.jsonl.write_rows(predictions, bench.replay.predictions(results[methods[0]]))
    report = bench.replay.replay_report(people, scripts, results, stream)
    if as_json:
        show_json(report)
    else:
        _show_replay(report, methods[0])
    if plot:
        title = "Real readers, with 95% intervals over readers"
        bench.plots.plot_methods(plot, report["methods"], bench.replay.NDCG, title)


def drift(
    days: Days,
    readers: Readers,
    typed_pairs: Annotated[
        list[str] | None,
        typer.Option(
            "--pair",
            metavar="A:B",
            help="A turns into B; in A+B, A also gains B's picks. Repeatable.",
        ),
    ] = None,
    both: Annotated[bool, typer.Option("--both", help="Play each pair in both forms.")] = False,
    method: Methods = None,
    predictions: Predictions = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
    attention: Attention = None,
) -> None:
    """Splice two real readers on day 31, and score days 36 to 45."""
    methods = _checked_methods(method, predictions, readers, plot)
    stream = bench.stream.Stream.read(days, PROGRESS, attention)
    people = bench.replay.read_people(readers, stream, PROGRESS)
    pairs = bench.replay.read_pairs(typed_pairs or (), people, both=both)
    scripts = bench.replay.drift_scripts(pairs, stream)
    with app.home.open_default_embeddings(PROGRESS) as embeddings:
        results = bench.replay.play(stream, scripts, methods, embeddings, PROGRESS)
    if predictions:
        played = {pair.name: results[methods[0]][pair.name] for pair in pairs}
        bench.jsonl.write_rows(predictions, bench.replay.predictions(played))
    report = bench.replay.drift_report(pairs, results, stream)
    scored = report["methods"]
    if as_json:
        show_json(report)
    else:
        kept = ["old_kept", "new_kept"] if any(pair.keeps_old for pair in pairs) else []
        print_table("Method", scored, [bench.replay.NDCG, "interval", "share_on_old", *kept])
        print_table(methods[0], scored[methods[0]]["pairs"])
    if plot:
        bench.plots.plot_drift(plot, scored)


def coldstart(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", help="With papers.jsonl and readers.jsonl, gzipped or not."
        ),
    ],
    method: Methods = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Start from researchers' own papers, and compare with how they rated their expertise."""
    bench.plots.check_plot(plot)
    methods = bench.methods.chosen_methods(method or ())
    with app.home.open_default_embeddings(PROGRESS) as embeddings:
        report = bench.coldstart.coldstart_report(folder, methods, embeddings, PROGRESS)
    if as_json:
        show_json(report)
    else:
        print_table("Method", report["methods"])
    if plot:
        bench.plots.plot_methods(plot, report["methods"], "loss", "Cold start: lower is better")


def build(
    days: Days,
    out: Out,
    length: Annotated[int, typer.Option(min=1, help="How many days, from the first.")] = 50,
    seed: Seed = 42,
    as_json: JsonFlag = False,
) -> None:
    """Make a package from real days, with 24 model-written researchers."""
    stream = bench.stream.Stream.read(days, PROGRESS)
    report = simulation.building.build(stream, out, length, seed, PROGRESS)
    if as_json:
        show_json(report)
    else:
        print_table("Field", report["fields"])
        show(f"Wrote {report['episodes']:,} episodes on {report['papers']:,} papers to {out}.")


def run(
    package: PackageDir,
    out: Out,
    method: Methods = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
    reports: Annotated[
        bool, typer.Option("--reports", help="Report on each selection, with llm.model if set.")
    ] = False,
) -> None:
    """Play methods through a package and write their logs. A run that was stopped resumes."""
    methods = bench.methods.chosen_methods(method or ())
    bench.plots.check_plot(plot)
    with app.home.open_default_home(PROGRESS) as home:
        model = home.open_model(home.settings.llm.model, cached=False) if reports else None
        writer = simulation.running.EpisodeWriter(home, model, writes_reports=reports)
        opened = simulation.package.Package(package)
        results = simulation.running.run(
            opened, methods, out, home.embeddings, home.progress, writer
        )
    _show_methods(results, as_json)
    if plot:
        bench.plots.plot_methods(plot, results, "RecommendationScore", "Simulated researchers")


def models(
    package: PackageDir,
    out: Out,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A model at the llm endpoint, or none. Repeatable. [default: none and llm.model]",
        ),
    ] = None,
    length: Annotated[int | None, typer.Option(min=1, help="Only the first days.")] = None,
    users: Annotated[int | None, typer.Option(min=1, help="Only the first users.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare language models with all else fixed. A run that was stopped resumes."""
    opened = simulation.package.Package(package)
    opened.keep_first(length, users)
    with app.home.open_default_home(PROGRESS) as home:
        no_model = simulation.running.NO_MODEL
        typed = model or [no_model, home.settings.llm.model or no_model]
        names = [name.strip() for text in typed for name in text.split(",")]
        rows = simulation.running.compare_models(opened, names, out, home)
    if as_json:
        show_json(rows)
    else:
        print_table("Model", rows)
    if all(rows[name]["status"] == "incomplete" for name in names):
        raise ModelError("No model completed its run.")


def evaluate(
    package: PackageDir,
    predictions: Annotated[
        list[Path],
        typer.Argument(metavar="PREDICTIONS", help="One or more files of {episode_id, paper_ids}."),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Score a submission. With several, their DriftAutoScores are compared too."""
    results = simulation.metrics.evaluate_files(package, predictions, PROGRESS)
    scores, *others = results.values()
    if others:
        _show_methods(results, as_json)
    elif as_json:
        show_json(scores)
    else:
        print_table("Metric", {name: {"Value": value} for name, value in scores.items()})


def cases(
    package: PackageDir,
    results: Results,
    method: Annotated[str, typer.Option(metavar="M", help="Whose run to look at.")] = "papertide",
    as_json: JsonFlag = False,
) -> None:
    """Pick and show the paper's five kinds of case study from a run."""
    runs = simulation.run_log.read_runs(results)
    if method not in runs and len(runs) > 1:
        raise InputError(f"{results} has no run of {method!r}, only of {', '.join(runs)}.")
    chosen = runs.get(method) or next(iter(runs.values()))
    found = simulation.analysis.case_studies(simulation.package.Package(package), chosen)
    if as_json:
        show_json(found)
        return
    for kind, case in found.items():
        show(f"## {kind.capitalize()}", "")
        if case:
            _show_case(case)
        else:
            show("This run has no such episode.", "")


def validity(
    results: Results,
    replay: Annotated[
        Path, typer.Argument(metavar="REPLAY", help="The saved output of `bench replay --json`.")
    ],
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the simulator against people: do both order the methods alike?"""
    bench.plots.check_plot(plot)
    report = simulation.analysis.validity_report(results, replay)
    if as_json:
        show_json(report)
    else:
        correlations = {name: both or {} for name, both in report["correlation"].items()}
        print_table("Against real NDCG@20", correlations)
        picks = {name: {"a day": count} for name, count in report["picks_a_day"].items()}
        print_table("Papers", picks)
    if plot:
        bench.plots.plot_validity(plot, report["methods"])


def packets(
    package: PackageDir,
    results: Results,
    out: Out,
    episodes: Annotated[int, typer.Option(min=1, help="Episodes to sample for each kind.")] = 6,
    seed: Seed = 42,
    as_json: JsonFlag = False,
) -> None:
    """Export shuffled, anonymous lists with empty rating sheets, for people to rate."""
    opened, runs = simulation.package.Package(package), simulation.run_log.read_runs(results)
    counts = simulation.human_eval.export_packets(opened, runs, out, episodes, seed)
    if not counts["reports"]:
        warn("No packet of reports: it needs runs of `bench run --reports` or `bench models`.")
    if as_json:
        show_json(counts)
    else:
        print_table("Packet", {kind: {"Items": count} for kind, count in counts.items()})
        show(f"Hand out {out / 'raters'}. Keep the key beside it to yourself.")


def ratings(
    folder: Annotated[Path, typer.Argument(metavar="PACKETS", help="What `bench packets` wrote.")],
    sheets: Annotated[
        list[Path], typer.Argument(metavar="SHEETS", help="Filled sheets, each from one rater.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Compute the human scores, rater agreement and correlations from filled sheets."""
    report = simulation.human_eval.score_ratings(folder, sheets, PROGRESS)
    if as_json:
        show_json(report)
        return
    for kind, summary in report.items():
        rated = f"{summary['rated_items']} of {summary['items']} items rated"
        show(f"## {kind.capitalize()}: {rated}", "")
        print_table("Method", summary["methods"])
        for corner, name in (("Agreement of raters", "agreement"), ("Correlation", "correlation")):
            rows = {row: both or {"pearson": None} for row, both in summary[name].items()}
            print_table(corner, rows)


def _checked_methods(
    typed: Sequence[str] | None, predictions: Path | None, readers: Path, plot: Path | None
) -> list[str]:
    """The methods to play. What can be refused is refused before the days are read."""
    methods = bench.methods.chosen_methods(typed or ())
    bench.plots.check_plot(plot)
    if not readers.is_file():
        raise InputError(f"Cannot read {readers}: there is no such file.")
    if predictions and len(methods) > 1:
        raise InputError("--predictions holds the lists of one method. Choose one with --method.")
    return methods


def _show_replay(report: Mapping[str, Any], first_method: str) -> None:
    scored, ndcg = report["methods"], bench.replay.NDCG
    first = scored[first_method]
    columns = [ndcg, "interval", bench.replay.RECALL, *first["kinds"]]
    if len(scored) > 1:
        columns.append("our_lead_interval")
    print_table("Method", {name: row | row["kinds"] for name, row in scored.items()}, columns)
    by_reader = {
        name: {reader: scores[ndcg] for reader, scores in row["readers"].items()}
        for name, row in scored.items()
    }
    print_table(ndcg, by_reader)
    readers = {
        reader: about | {"drifts_declared": first["readers"][reader]["drifts_declared"]}
        for reader, about in report["readers"].items()
    }
    print_table("Reader", readers)


def _show_methods(results: Mapping[str, Mapping[str, float]], as_json: bool) -> None:
    if as_json:
        show_json(results)
        return
    print_table("Method", results, _RANKING)
    if any(name in metrics for metrics in results.values() for name in _DRIFT):
        print_table("After a drift", results, _DRIFT)


def _show_case(case: Mapping[str, Any]) -> None:
    directions = case["profile_snapshot"].get("directions", {})
    measures = ", ".join(
        f"{name} {case['metrics'][name]:.2f}" for name in ("gNDCG@20", "SelectedNDCG@20")
    )
    lines = [
        f"{case['subsession_id']}: {measures}",
        f"Directions: {', '.join(directions) or 'none kept'}",
    ]
    if case["drift_state"] != case["drift_state_after"]:
        lines.append(
            "From {drift_state} to {drift_state_after}: {drift_anchor_after}".format_map(case)
        )
    show(*map(tidy, lines), "")
    rows = {
        str(paper["system_rank"]): paper | {"title": paper["title"][:70]}
        for paper in case["shown_list"]
    }
    print_table("Rank", rows, ["title", "system_label", "oracle_label", "selected"])
    show(*map(tidy, case.get("report", "").splitlines()))
