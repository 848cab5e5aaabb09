"""What finished runs show: case studies, and whether they order methods as real readers do."""

import json
from pathlib import Path
from typing import Any

from papertide.bench.measures import correlations, mean
from papertide.bench.methods import OURS
from papertide.bench.replay import NDCG
from papertide.bench.simulation.metrics import per_episode
from papertide.bench.simulation.package import Package
from papertide.bench.simulation.run_log import METRICS, RunLog, Subsession, reports_of
from papertide.core.errors import InputError
from papertide.core.files import read_text

_CONFIDENT = ("must_read", "high_relevant")
_COMPARED = ("RecommendationScore", "gNDCG@20", "SelectedNDCG@20")


def case_studies(package: Package, run: RunLog) -> dict[str, dict[str, Any] | None]:
    """The paper's five kinds of case (its section 14), each chosen by rule. None if none fits."""
    metrics = per_episode(package, run.predictions())
    episodes = [episode for name, episode in run.episodes.items() if name in metrics]

    def measure(episode: Subsession, name: str) -> float:
        return metrics[episode.subsession_id][name]

    def disagreement(episode: Subsession) -> int:
        return sum(
            (paper.selected or paper.system_label in _CONFIDENT)
            and paper.oracle_label == "irrelevant"
            for paper in episode.shown_list
        )

    def follows_plan(episode: Subsession) -> bool:
        drift = package.drifts.get(episode.user_id)
        return drift is not None and 0 <= (episode.date - drift.began).days <= 14

    locks = [one for one in episodes if one.drift_state != "shifting" == one.drift_state_after]
    report = max(reports_of(run), key=lambda row: row.auto_score, default=None)
    chosen = {
        "successful list": max(
            episodes, key=lambda e: measure(e, "gNDCG@20") * measure(e, "Useful@20"), default=None
        ),
        "interest drift": max(
            locks, key=lambda e: (follows_plan(e), measure(e, "gNDCG@20")), default=None
        ),
        "behaviour consistency": max(
            episodes,
            key=lambda e: measure(e, "SelectedNDCG@20") * min(len(e.selected()), 4),
            default=None,
        ),
        "boundary": max(filter(disagreement, episodes), key=disagreement, default=None),
        "reading report": run.episodes.get(report.episode_id) if report else None,
    }
    cases: dict[str, dict[str, Any] | None] = dict.fromkeys(chosen)
    for kind, episode in chosen.items():
        if episode:
            text = {"report": report.report_content} if report and kind == "reading report" else {}
            measured = {"metrics": metrics[episode.subsession_id]}
            cases[kind] = episode.model_dump(mode="json", exclude={"reports"}) | measured | text
    return cases


def validity_report(results: Path, replay: Path) -> dict[str, Any]:
    """Correlate the scores in the folder of `bench run` and the JSON of `bench replay`."""
    try:
        real = json.loads(read_text(replay))
        runs = {
            path.parent.name: json.loads(read_text(path)) for path in results.glob(f"*/{METRICS}")
        }
        methods = {
            name: {NDCG: scores[NDCG]} | {key: runs[name][key] for key in _COMPARED}
            for name, scores in real["methods"].items()
            if name in runs
        }
        if len(methods) < 3:
            raise InputError(
                "A rank correlation needs three methods that both benchmarks have run."
            )
        name = OURS if OURS in methods else next(iter(methods))
        played, readers = real["methods"][name]["readers"].values(), real["readers"].values()
        picks = {
            "simulated selections": runs[name]["selections_a_day"],
            "real selections": mean(reader["selections_a_day"] for reader in played),
            "real picks, shown or not": mean(reader["picks_a_day"] for reader in readers),
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{replay} must be the output of `bench replay --json`, "
            f"and {results} the folder of `bench run`."
        ) from error
    real_scores = [scores[NDCG] for scores in methods.values()]
    correlation = {
        key: correlations([scores[key] for scores in methods.values()], real_scores)
        for key in _COMPARED
    }
    return {"methods": methods, "correlation": correlation, "picks_a_day": picks}
