"""PaperFlow-Bench's ranking, behaviour, drift and report metrics, under the paper's names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from pydantic import Field

from papertide.bench.jsonl import Id, Row, read_records
from papertide.bench.measures import TOP, gains_of, mean, ndcg, ratio
from papertide.bench.simulation.package import DriftEvent, Episode, Package, choose
from papertide.core.progress import Progress

if TYPE_CHECKING:
    pass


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


class _Prediction(Row):
    episode_id: str
    paper_ids: tuple[Id, ...]


@dataclass(frozen=True, slots=True)
class Predictions:
    lists: Lists
    selections: Lists | None = None
    """What the simulated reader chose from these very lists, if a run recorded it."""

    @classmethod
    def read(cls, path: Path) -> "Predictions":
        """A repeated episode's last line wins."""
        return cls({row.episode_id: row.paper_ids for row in read_records(path, _Prediction)})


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


def drift_score(metrics: Mapping[str, float], promptness: float) -> float:
    """`promptness` is 1 for the shortest delay among the compared methods, 0 for the longest."""
    weighted = sum(weight * metrics.get(name, 0) for name, weight in _DRIFT.items())
    return 100 * (weighted + 0.15 * (1 - metrics["OldTopicRate@20"]) + 0.10 * promptness)


def evaluate_files(folder: Path, paths: Sequence[Path], progress: Progress) -> dict[str, Metrics]:
    """Score each file of predictions on the package in `folder`, and say what is ignored."""
    submissions = {str(path): Predictions.read(path) for path in paths}
    package = Package(folder)
    for name, submission in submissions.items():
        if unknown := submission.lists.keys() - package.episodes.keys():
            count = f"{len(unknown):,}"
            progress.notice(f"{name}: ignoring {count} unknown episodes, such as {min(unknown)}.")
        if not submission.lists:
            progress.notice(f"{name} holds no prediction.")
        strays = [
            paper
            for episode, listed in submission.lists.items()
            for paper in listed
            if episode not in unknown and paper not in package.episodes[episode].gains
        ]
        if strays:
            count = f"{len(strays):,}"
            progress.notice(f"{name}: {count} ids are not in their episodes, such as {strays[0]}.")
    return with_drift_scores(
        {name: evaluate(package, submission) for name, submission in submissions.items()}
    )


def evaluate(package: Package, submission: Predictions) -> Metrics:
    each = per_episode(package, submission)
    predicted = sum(episode in submission.lists for episode in package.episodes)
    metrics = {"StrictR@20+": 0.0, "Lift@20": 0.0} | _means(each.values())
    return (
        {
            "episodes": len(each),
            "predicted_episodes": predicted,
            "missing_predictions": len(each) - predicted,
        }
        | metrics
        | {"RecommendationScore": recommendation_score(metrics)}
        | _drift_metrics(package, submission.lists, each)
    )


def per_episode(package: Package, submission: Predictions) -> dict[str, Metrics]:
    is_logged = any(episode.selected is not None for episode in package.episodes.values())

    def selected(episode: Episode, shown: Sequence[str]) -> Collection[str] | None:
        if submission.selections is not None:
            return submission.selections.get(episode.id, ())
        if package.manifest:
            return choose(package, episode, shown)
        return (episode.selected or ()) if is_logged else None

    return {
        name: episode_metrics(
            episode, shown := submission.lists.get(name, ()), selected(episode, shown)
        )
        for name, episode in package.episodes.items()
    }


def with_drift_scores(compared: Mapping[str, Metrics]) -> dict[str, Metrics]:
    """Delays are scaled across the methods, so one method alone has no DriftAutoScore."""
    needed = {*_DRIFT, "OldTopicRate@20"}
    if len(compared) < 2 or not all(needed <= set(metrics) for metrics in compared.values()):
        return dict(compared)
    speeds = promptness(compared)
    return {
        name: m | {"DriftAutoScore": drift_score(m, speeds[name])} for name, m in compared.items()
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
    found = {
        "new": len(new.intersection(listed)),
        "OldTopicRate@20": sum(package.is_about(episode, paper, drift.old) for paper in listed)
        / TOP,
    }
    return found | ({"NewTopicRecall@20": found["new"] / len(new)} if new else {})


def post_drift(metrics: Metrics, topics: Metrics) -> Metrics:
    named = {f"PostDrift {name}": value for name, value in metrics.items()}
    return {name: value for name, value in named.items() if name in _DRIFT} | {
        name: value for name, value in topics.items() if name != "new"
    }


def _drift_metrics(package: Package, lists: Lists, each: Mapping[str, Metrics]) -> Metrics:
    rows = []
    adapted: dict[str, list[int]] = defaultdict(list)
    for name, episode in package.episodes.items():
        if not (drift := package.drifts.get(episode.user)) or not episode.date:
            continue
        offset = (episode.date - drift.locked).days
        if offset not in (*PRE_WINDOW, *POST_WINDOW):
            continue
        topics = (
            topic_metrics(package, episode, lists.get(name, ()), drift) if package.papers else {}
        )
        row = post_drift(each[name], topics)
        if offset in PRE_WINDOW:
            row = {
                f"PreDrift {key.removeprefix('PostDrift ')}": value for key, value in row.items()
            }
        elif topics.get("new", 0) >= ADAPTED:
            adapted[episode.user].append(offset)
        rows.append(row)
    return _means(rows) | _means({DELAY: min(offsets)} for offsets in adapted.values())


def _means(rows: Iterable[Mapping[str, float]]) -> Metrics:
    values: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            values[name].append(value)
    return {name: mean(each) or 0.0 for name, each in values.items()}


REPORTS = "reading_reports.jsonl"
FIELDS = (
    "one_sentence_summary",
    "research_background",
    "main_contributions",
    "core_method",
    "key_results",
    "limitations",
    "relevance_points",
    "reading_focus",
    "recommendation_label",
    "estimated_reading_minutes",
)


class ReportRow(Row):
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
        has_evidence = bool(
            payload.get("retrieved_evidence") or payload.get("report_evidence_anchors")
        )
        return 100 * (0.7 * fmean(bool(payload.get(name)) for name in FIELDS) + 0.3 * has_evidence)


def report_scores(recommendation: float, reports: Sequence[ReportRow]) -> dict[str, float]:
    if not reports:
        return {}
    score = fmean(each.auto_score for each in reports)
    return {
        "reports": len(reports),
        "ReportAutoScore": score,
        "ModelAutoScore": 0.8 * recommendation + 0.2 * score,
        "generated_share": fmean(each.generated_share for each in reports),
    }
