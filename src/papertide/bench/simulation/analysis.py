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


def case_studies(package: Package, run: RunLog) -> dict[str, dict[str, Any] | None]:
    """A kind is None if the run has no such episode."""
    metrics = per_episode(package, run.submission())
    episodes = [each for each in run.episodes.values() if each.subsession_id in metrics]

    def measure(each: Subsession, name: str) -> float:
        return metrics[each.subsession_id][name]

    def disagreement(each: Subsession) -> int:
        return sum(
            (paper.selected or paper.system_label in _CONFIDENT)
            and paper.oracle_label == "irrelevant"
            for paper in each.shown_list
        )

    def follows_plan(each: Subsession) -> bool:
        drift = package.drifts.get(each.user_id)
        return drift is not None and 0 <= (each.date - drift.began).days <= 14

    locks = [e for e in episodes if e.drift_state != "shifting" == e.drift_state_after]
    report = max(reports_of(run), key=lambda each: each.auto_score, default=None)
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


_COMPARED = ("RecommendationScore", "gNDCG@20", "SelectedNDCG@20")


def validity_report(results: Path, replay: Path) -> dict[str, Any]:
    """`results` is the folder of `bench run`; `replay` is the JSON of `bench replay`."""
    try:
        real = json.loads(read_text(replay))
        runs = {
            path.parent.name: json.loads(read_text(path)) for path in results.glob(f"*/{METRICS}")
        }
        methods = {
            name: {NDCG: scores[NDCG]} | {each: runs[name][each] for each in _COMPARED}
            for name, scores in real["methods"].items()
            if name in runs
        }
        if len(methods) < 3:
            raise InputError(
                "A rank correlation needs three methods that both benchmarks have run."
            )
        name = OURS if OURS in methods else next(iter(methods))
        picks = {
            "simulated selections": runs[name]["selections_a_day"],
            "real selections": mean(
                r["selections_a_day"] for r in real["methods"][name]["readers"].values()
            ),
            "real picks, shown or not": mean(
                each["picks_a_day"] for each in real["readers"].values()
            ),
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{replay} must be the output of `bench replay --json`, "
            f"and {results} the folder of `bench run`."
        ) from error
    real_scores = [each[NDCG] for each in methods.values()]
    return {
        "methods": methods,
        "correlation": {
            each: correlations([m[each] for m in methods.values()], real_scores)
            for each in _COMPARED
        },
        "picks_a_day": picks,
    }
