"""The paper's five kinds of case study (its section 14), chosen by rule from a run."""

from typing import Any

from papertide.bench.simulation.logs import Run, Subsession
from papertide.bench.simulation.metrics import per_episode
from papertide.bench.simulation.package import Package
from papertide.bench.simulation.reports import reports_of

_CONFIDENT = ("must_read", "high_relevant")


def case_studies(package: Package, run: Run) -> dict[str, dict[str, Any] | None]:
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
