"""The paper's benchmark: build, run, evaluate, and the checks on it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from papertide.core.errors import InputError
from papertide.core.text import tidy
from papertide.frontends.cli.bench.shared import Days, Methods, Plot, open_home
from papertide.frontends.cli.output import (
    JsonFlag,
    TerminalProgress,
    print_table,
    show,
    show_json,
    warn,
)

PackageDir = Annotated[
    Path, typer.Argument(metavar="PACKAGE_DIR", help="A PaperFlow-Bench package.")
]
Results = Annotated[Path, typer.Argument(help="The folder that `bench run` wrote.")]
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


def build(
    days: Days,
    out: Out,
    length: Annotated[int, typer.Option(min=1, help="How many days, from the first.")] = 50,
    seed: Seed = 42,
    as_json: JsonFlag = False,
) -> None:
    """Make a package from real days, with 24 model-written researchers."""
    from papertide.bench.simulation import building
    from papertide.bench.stream import Stream

    progress = TerminalProgress()
    report = building.build(Stream.read(days, progress), out, length, seed, progress)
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
    from papertide.bench.methods import chosen_methods
    from papertide.bench.plots import check_plot, plot_methods
    from papertide.bench.simulation import running
    from papertide.bench.simulation.package import Package
    from papertide.bench.simulation.running import EpisodeWriter

    methods = chosen_methods(method or ())
    check_plot(plot)
    with open_home() as home:
        model = home.open_model(home.settings.llm.model, cached=False) if reports else None
        writer = EpisodeWriter(home, model, writes_reports=reports)
        results = running.run(
            Package(package), methods, out, home.embeddings, home.progress, writer
        )
    (show_json if as_json else _compare)(results)
    if plot:
        plot_methods(plot, results, "RecommendationScore", "Simulated researchers")


def evaluate(
    package: PackageDir,
    predictions: Annotated[
        list[Path], typer.Argument(help="One or more files of {episode_id, paper_ids}.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Score a submission. With several, their DriftAutoScores are compared too."""
    from papertide.bench.simulation import metrics
    from papertide.bench.simulation.package import Package

    submissions = {str(path): metrics.Predictions.read(path) for path in predictions}
    opened = Package(package)
    for name, submission in submissions.items():
        if unknown := submission.lists.keys() - opened.episodes.keys():
            warn(f"{name}: ignoring {len(unknown):,} unknown episodes, such as {min(unknown)}.")
        if not submission.lists:
            warn(f"{name} holds no prediction.")
        pools = ((opened.episodes.get(id), listed) for id, listed in submission.lists.items())
        if strays := [id for e, listed in pools if e for id in listed if id not in e.gains]:
            warn(f"{name}: {len(strays):,} ids are not in their episodes, such as {strays[0]}.")
    results = metrics.with_drift_scores(
        {n: metrics.evaluate(opened, each) for n, each in submissions.items()}
    )
    if len(results) > 1:
        (show_json if as_json else _compare)(results)
        return
    [scores] = results.values()
    if as_json:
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
    from papertide.bench.simulation.analysis import case_studies
    from papertide.bench.simulation.package import Package
    from papertide.bench.simulation.run_log import read_runs

    runs = read_runs(results)
    if method not in runs and len(runs) > 1:
        raise InputError(f"{results} has no run of {method!r}, only of {', '.join(runs)}.")
    found = case_studies(Package(package), runs.get(method) or next(iter(runs.values())))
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
    replay: Annotated[Path, typer.Argument(help="The saved output of `bench replay --json`.")],
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the simulator against people: do both order the methods alike?"""
    from papertide.bench.plots import check_plot, plot_validity
    from papertide.bench.simulation.analysis import validity_report

    check_plot(plot)
    report = validity_report(results, replay)
    if as_json:
        show_json(report)
    else:
        print_table(
            "Against real NDCG@20",
            {name: both or {} for name, both in report["correlation"].items()},
        )
        print_table(
            "Papers", {name: {"a day": count} for name, count in report["picks_a_day"].items()}
        )
    if plot:
        plot_validity(plot, report["methods"])


def packets(
    package: PackageDir,
    results: Results,
    out: Out,
    episodes: Annotated[int, typer.Option(min=1, help="Episodes to sample for each kind.")] = 6,
    seed: Seed = 42,
    as_json: JsonFlag = False,
) -> None:
    """Export shuffled, anonymous lists with empty rating sheets, for people to rate."""
    from papertide.bench.simulation.human_eval import export_packets
    from papertide.bench.simulation.package import Package
    from papertide.bench.simulation.run_log import read_runs

    counts = export_packets(Package(package), read_runs(results), out, episodes, seed)
    if not counts["reports"]:
        warn("No packet of reports: it needs runs of `bench run --reports` or `bench models`.")
    if as_json:
        show_json(counts)
    else:
        print_table("Packet", {kind: {"Items": count} for kind, count in counts.items()})
        show(f"Hand out {out / 'raters'}. Keep the key beside it to yourself.")


def ratings(
    folder: Annotated[Path, typer.Argument(metavar="PACKETS", help="What `bench packets` wrote.")],
    sheets: Annotated[list[Path], typer.Argument(help="Filled sheets, each from one rater.")],
    as_json: JsonFlag = False,
) -> None:
    """Compute the human scores, rater agreement and correlations from filled sheets."""
    from papertide.bench.simulation.human_eval import score_ratings

    report = score_ratings(folder, sheets, TerminalProgress())
    if as_json:
        show_json(report)
        return
    for kind, summary in report.items():
        show(
            f"## {kind.capitalize()}: {summary['rated_items']} of {summary['items']} items rated",
            "",
        )
        print_table("Method", summary["methods"])
        for corner, name in (("Agreement of raters", "agreement"), ("Correlation", "correlation")):
            print_table(
                corner, {row: both or {"pearson": None} for row, both in summary[name].items()}
            )


def _compare(results: Mapping[str, Mapping[str, float]]) -> None:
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
        str(each["system_rank"]): each | {"title": each["title"][:70]}
        for each in case["shown_list"]
    }
    print_table("Rank", rows, ["title", "system_label", "oracle_label", "selected"])
    show(*map(tidy, case.get("report", "").splitlines()))
