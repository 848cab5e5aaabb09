"""PaperFlow-Bench's ranking, behaviour, drift and report metrics, under the paper's names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Self

from pydantic import Field

from papertide.bench.jsonl import Id, Row, read_records
from papertide.bench.measures import TOP, gains_of, mean, ndcg, ratio
from papertide.bench.simulation.package import DriftEvent, Episode, Package, choose
from papertide.core.progress import Progress

Lists = Mapping[str, Sequence[str]]
Metrics = dict[str, float]

PRE_WINDOW, POST_WINDOW = range(-3, 0), range(8)
ADAPTED = 3
"""A list with this many papers on the new topic has adapted."""
DELAY = "AdaptationDelayDays"

_RECOMMENDATION = {
    "gNDCG@20": 0.25,
    "Useful@5": 0.15,
    "Useful@20": 0.15,
    "StrictR@20+": 0.20,
    "MRR@20": 0.15,
}
_DRIFT = {
    "PostDrift gNDCG@20": 0.10,
    "PostDrift Useful@20": 0.10,
    "PostDrift OracleRecall@20": 0.10,
    "PostDrift SelectedNDCG@20": 0.20,
    "NewTopicRecall@20": 0.25,
}
FIELDS = (
    "one_sentence_summary", "research_background", "main_contributions", "core_method",
    "key_results", "limitations", "relevance_points", "reading_focus", "recommendation_label",
    "estimated_reading_minutes",
)  # fmt: skip
"""Those of a report that the paper scores, whatever other sections ours have."""


class _Prediction(Row):
    episode_id: str
    paper_ids: tuple[Id, ...]


@dataclass(frozen=True, slots=True)
class Predictions:
    lists: Lists
    selections: Lists | None = None
    """What the simulated reader chose from these very lists, if a run recorded it."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """A repeated episode's last line wins."""
        return cls({row.episode_id: row.paper_ids for row in read_records(path, _Prediction)})


class ReportRow(Row):
    """A reading report in the published format."""

    episode_id: str
    paper_id: str
    date: str | None = None
    user_id: str | None = None
    title: str = ""
    analysis_source: str | None = None
    report_content: str = ""
    report_payload: dict[str, Any] = Field(default_factory=dict)
    generated_share: float = 0
    """Of its claims, those that a language model wrote and that passed the checks."""

    @property
    def auto_score(self) -> float:
        """ReportAutoScore: filled fields, and whether any evidence is cited."""
        payload = self.report_payload
        filled = fmean(bool(payload.get(name)) for name in FIELDS)
        has_evidence = payload.get("retrieved_evidence") or payload.get("report_evidence_anchors")
        return 100 * (0.7 * filled + (0.3 if has_evidence else 0))


def episode_metrics(
    episode: Episode, shown: Sequence[str], selected: Collection[str] | None
) -> Metrics:
    """A metric that is not defined for the episode is left out."""
    earned, pool = gains_of(shown, episode.gains), episode.gains.values()
    useful, strict = sum(gain > 0 for gain in pool), sum(gain >= 1 for gain in pool)
    found = {
        "gNDCG@20": ndcg(earned, pool),
        "Useful@5": sum(gain > 0 for gain in earned[:5]) / 5,
        "Useful@20": sum(gain > 0 for gain in earned) / TOP,
        "OracleRecall@20": ratio(sum(gain >= 1 for gain in earned), strict),
        "MRR@20": next((1 / rank for rank, gain in enumerate(earned, 1) if gain), 0.0),
    }
    if strict:
        found["StrictR@20+"] = found["OracleRecall@20"]
    if useful:
        found["Lift@20"] = found["Useful@20"] / (useful / len(pool))
    if selected is not None:
        chosen = gains_of(shown, dict.fromkeys(selected, 1))
        found["SelectedNDCG@20"] = ndcg(chosen, chosen)
    return found


def recommendation_score(metrics: Mapping[str, float]) -> float:
    weighted = sum(weight * metrics.get(name, 0) for name, weight in _RECOMMENDATION.items())
    return 100 * (weighted + 0.10 * min(metrics.get("Lift@20", 0) / 15, 1))


def report_scores(recommendation: float, reports: Sequence[ReportRow]) -> dict[str, float]:
    if not reports:
        return {}
    score = fmean(report.auto_score for report in reports)
    return {
        "reports": len(reports),
        "ReportAutoScore": score,
        "ModelAutoScore": 0.8 * recommendation + 0.2 * score,
        "generated_share": fmean(report.generated_share for report in reports),
    }


def drift_score(metrics: Mapping[str, float], promptness: float) -> float:
    """`promptness` is 1 for the shortest delay among the compared methods, 0 for the longest."""
    weighted = sum(weight * metrics.get(name, 0) for name, weight in _DRIFT.items())
    return 100 * (weighted + 0.15 * (1 - metrics["OldTopicRate@20"]) + 0.10 * promptness)


def evaluate_files(folder: Path, paths: Sequence[Path], progress: Progress) -> dict[str, Metrics]:
    """Score each file of predictions on the package in `folder`, and say what is ignored."""
    files = {str(path): Predictions.read(path) for path in paths}
    package = Package(folder)
    for name, predictions in files.items():
        if unknown := predictions.lists.keys() - package.episodes.keys():
            count = f"{len(unknown):,}"
            progress.notice(f"{name}: ignoring {count} unknown episodes, such as {min(unknown)}.")
        if not predictions.lists:
            progress.notice(f"{name} holds no prediction.")
        strays = [
            paper
            for episode, listed in predictions.lists.items()
            for paper in listed
            if episode not in unknown and paper not in package.episodes[episode].gains
        ]
        if strays:
            count = f"{len(strays):,}"
            progress.notice(f"{name}: {count} ids are not in their episodes, such as {strays[0]}.")
    return with_drift_scores(
        {name: evaluate(package, predictions) for name, predictions in files.items()}
    )


def evaluate(package: Package, predictions: Predictions) -> Metrics:
    scored = per_episode(package, predictions)
    predicted = sum(episode in predictions.lists for episode in package.episodes)
    metrics = {"StrictR@20+": 0.0, "Lift@20": 0.0} | _means(scored.values())
    return {
        "episodes": len(scored),
        "predicted_episodes": predicted,
        "missing_predictions": len(scored) - predicted,
        **metrics,
        "RecommendationScore": recommendation_score(metrics),
        **_drift_metrics(package, predictions.lists, scored),
    }


def per_episode(package: Package, predictions: Predictions) -> dict[str, Metrics]:
    is_logged = any(episode.selected is not None for episode in package.episodes.values())

    def selected(episode: Episode, shown: Sequence[str]) -> Collection[str] | None:
        if predictions.selections is not None:
            return predictions.selections.get(episode.id, ())
        if package.manifest:
            return choose(package, episode, shown)
        return (episode.selected or ()) if is_logged else None

    scored = {}
    for name, episode in package.episodes.items():
        shown = predictions.lists.get(name, ())
        scored[name] = episode_metrics(episode, shown, selected(episode, shown))
    return scored


def with_drift_scores(compared: Mapping[str, Metrics]) -> dict[str, Metrics]:
    """Delays are scaled across the methods, so one method alone has no DriftAutoScore."""
    needed = {*_DRIFT, "OldTopicRate@20"}
    if len(compared) < 2 or not all(needed <= set(metrics) for metrics in compared.values()):
        return dict(compared)
    speeds = promptness(compared)
    return {
        name: metrics | {"DriftAutoScore": drift_score(metrics, speeds[name])}
        for name, metrics in compared.items()
    }


def promptness(compared: Mapping[str, Metrics]) -> dict[str, float]:
    """A method that never adapts has 0."""
    delays = {name: metrics[DELAY] for name, metrics in compared.items() if DELAY in metrics}
    shortest, longest = min(delays.values(), default=0), max(delays.values(), default=0)
    return {
        name: 1 - ratio(delays[name] - shortest, longest - shortest) if name in delays else 0.0
        for name in compared
    }


def topic_metrics(
    package: Package, episode: Episode, shown: Sequence[str], drift: DriftEvent
) -> Metrics:
    listed = [paper for paper in dict.fromkeys(shown[:TOP]) if paper in episode.gains]
    new = {paper for paper in episode.gains if package.is_about(episode, paper, drift.new)}
    old = [paper for paper in listed if package.is_about(episode, paper, drift.old)]
    found = {"new": len(new.intersection(listed)), "OldTopicRate@20": len(old) / TOP}
    return found | ({"NewTopicRecall@20": found["new"] / len(new)} if new else {})


def post_drift(metrics: Metrics, topics: Metrics) -> Metrics:
    named = {f"PostDrift {name}": value for name, value in metrics.items()}
    kept = {name: value for name, value in named.items() if name in _DRIFT}
    return kept | {name: value for name, value in topics.items() if name != "new"}


def _drift_metrics(package: Package, lists: Lists, scored: Mapping[str, Metrics]) -> Metrics:
    rows = []
    adapted: dict[str, list[int]] = defaultdict(list)
    for name, episode in package.episodes.items():
        if not (drift := package.drifts.get(episode.user)) or not episode.date:
            continue
        offset = (episode.date - drift.locked).days
        if offset not in (*PRE_WINDOW, *POST_WINDOW):
            continue
        shown = lists.get(name, ())
        topics = topic_metrics(package, episode, shown, drift) if package.papers else {}
        row = post_drift(scored[name], topics)
        if offset in PRE_WINDOW:
            row = {f"PreDrift {key.removeprefix('PostDrift ')}": row[key] for key in row}
        elif topics.get("new", 0) >= ADAPTED:
            adapted[episode.user].append(offset)
        rows.append(row)
    return _means(rows) | _means({DELAY: min(offsets)} for offsets in adapted.values())


def _means(rows: Iterable[Mapping[str, float]]) -> Metrics:
    values: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            values[name].append(value)
    return {name: mean(listed) or 0.0 for name, listed in values.items()}
