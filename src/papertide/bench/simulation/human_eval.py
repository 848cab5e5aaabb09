"""Blind human evaluation: anonymous packets for raters, and scores from their filled sheets."""

import csv
import html
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from papertide.bench.jsonl import Row, read_records, write_rows
from papertide.bench.measures import correlations, mean
from papertide.bench.simulation.metrics import (
    POST_WINDOW,
    Metrics,
    ReportRow,
    drift_score,
    evaluate,
    per_episode,
    post_drift,
    promptness,
    recommendation_score,
    report_scores,
    topic_metrics,
)
from papertide.bench.simulation.package import Episode, Package
from papertide.bench.simulation.run_log import RunLog, reports_of
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, read_text, replacing, write_text
from papertide.core.progress import Progress
from papertide.core.rows import CsvRows, read_csv
from papertide.core.text import fold, title_key

Kind = Literal["lists", "reports", "drift"]

KEY = "key.jsonl"

# The dimensions are those of the paper's section 12.
QUESTIONS: dict[Kind, dict[str, str]] = {
    "lists": {
        "ProfileMatch": "Do the papers fit this researcher?",
        "RankingQuality": "Do the better papers come first?",
        "DecisionUsefulness": "Would the list make it easy to choose what to read?",
        "DiversityFocusBalance": "Is it neither too narrow nor too scattered?",
    },
    "reports": {
        "HumanRelevance": "Do the papers fit this researcher?",
        "HumanUsefulness": "Is the list worth their time?",
        "RecommendationDecisionHelpfulness": "Would it make it easy to choose what to read?",
        "ReportFaithfulness": "Do the reports say only what the papers say?",
        "ReportSpecificity": "Are they about these papers, not about any paper?",
        "ReportDecisionHelpfulness": "Could the researcher decide from them whether to read on?",
    },
    "drift": {
        "NewTopicFit": "Does the list serve the new interest?",
        "AdaptationAppropriateness": "Has it moved neither too far nor too little?",
        "OldNewBalance": "Is the mix of old and new interests sensible?",
        "DriftDecisionHelpfulness": "Would it help them judge whether to pursue the new interest?",
    },
}
# Equations 13 to 17: each score is 20 times a weighted mean of marks.
SCORES: dict[Kind, tuple[str, Sequence[float]]] = {
    "lists": ("HumanEval", (1 / 3, 1 / 3, 1 / 3, 0)),
    "reports": ("ModelHumanScore", (0.8 / 3,) * 3 + (0.2 / 3,) * 3),
    "drift": ("AdaptationHumanScore", (1 / 4,) * 4),
}
_MARK = re.compile(r"([1-5])(?:[.,]0+)?(?:e\+0+)?")

Ratings = dict[str, dict[str, int]]
"""One rater's marks, by item and dimension."""


class PacketItem(Row):
    """What the raters must not see."""

    item: str
    kind: Kind
    method: str
    episode_id: str
    automatic: dict[str, float]


def export_packets(
    package: Package, runs: Mapping[str, RunLog], out: Path, episodes: int, seed: int
) -> dict[str, int]:
    """Returns the number of items of each kind. Hand out only the folder `raters`."""
    if (out / KEY).exists():
        raise InputError(
            f"{out} holds packets already, and sheets may refer to them. Choose another --out."
        )
    chance = random.Random(seed)
    scored = {name: per_episode(package, run.predictions()) for name, run in runs.items()}
    speeds = promptness({name: evaluate(package, run.predictions()) for name, run in runs.items()})
    reports = {name: reports_of(run) for name, run in runs.items()}
    key: list[PacketItem] = []
    for kind in QUESTIONS:
        eligible = [
            episode
            for episode in package.episodes.values()
            if all(episode.id in run.episodes for run in runs.values())
            and _suits(kind, package, episode, reports)
        ]
        drawn = chance.sample(eligible, min(episodes, len(eligible)))
        units = [(episode, name) for episode in drawn for name in runs]
        chance.shuffle(units)
        pages: list[str] = []
        for number, (episode, name) in enumerate(units, 1):
            label, shown = f"{kind[0].upper()}{number:03}", runs[name].episodes[episode.id].ids()
            written = [row for row in reports[name] if row.episode_id == episode.id][:2]
            scores = _automatic(
                kind, package, episode, shown, scored[name][episode.id], speeds[name], written
            )
            key.append(
                PacketItem(
                    item=label, kind=kind, method=name, episode_id=episode.id, automatic=scores
                )
            )
            pages += _page(label, kind, package, episode, shown, written)
        if units:
            labels = [item.item for item in key if item.kind == kind]
            _write_packet(out / "raters", kind, pages, labels)
    write_rows(out / KEY, (item.model_dump() for item in key))
    return {kind: sum(item.kind == kind for item in key) for kind in QUESTIONS}


def score_ratings(packets: Path, sheets: Sequence[Path], progress: Progress) -> dict[str, Any]:
    """Each sheet is one rater's. Cells left empty are not filled in by any rule."""
    key = {item.item: item for item in read_records(packets / KEY, PacketItem)}
    raters = [_read_ratings(path, key, progress) for path in dict.fromkeys(sheets)]
    if not any(raters):
        raise InputError("The sheets hold no ratings.")
    kinds = {
        kind: _summary(kind, [item for item in key.values() if item.kind == kind], raters)
        for kind in QUESTIONS
    }
    return {kind: summary for kind, summary in kinds.items() if summary["rated_items"]}


def _suits(
    kind: Kind, package: Package, episode: Episode, reports: Mapping[str, Sequence[ReportRow]]
) -> bool:
    if kind == "reports":
        return all(episode.id in {row.episode_id for row in rows} for rows in reports.values())
    drift = package.drifts.get(episode.user)
    if not (drift and episode.date):
        return kind == "lists" and any(episode.gains.values())
    if kind == "drift":
        return (episode.date - drift.locked).days in POST_WINDOW
    # Raters know only the first profile, so they could not judge a list from after a drift.
    return any(episode.gains.values()) and episode.date < drift.began


def _automatic(
    kind: Kind,
    package: Package,
    episode: Episode,
    shown: Sequence[str],
    metrics: Metrics,
    speed: float,
    reports: Sequence[ReportRow],
) -> dict[str, float]:
    listwise = recommendation_score(metrics)
    if kind == "lists":
        return {"RecommendationScore": listwise, "gNDCG@20": metrics["gNDCG@20"]}
    if kind == "reports":
        return {"ModelAutoScore": report_scores(listwise, reports)["ModelAutoScore"]}
    topics = topic_metrics(package, episode, shown, package.drifts[episode.user])
    return {"DriftAutoScore": drift_score(post_drift(metrics, topics), speed)}


def _page(
    label: str,
    kind: Kind,
    package: Package,
    episode: Episode,
    shown: Sequence[str],
    reports: Sequence[ReportRow],
) -> Iterator[str]:
    user = package.users[episode.user]
    about = f"{user.description or ''} Interests: {', '.join(user.seed_directions)}."
    yield f"<h2>{label}</h2>{_tag('p', about)}"
    if kind == "drift":
        drift = package.drifts[episode.user]
        old, new = ", ".join(drift.old), ", ".join(drift.new)
        yield _tag("p", f"Lately they have turned from {old} to {new}.")
    papers = [package.papers[id] for id in shown[: 10 if kind == "reports" else None]]
    entries = (f"<li>{_folded(paper.title, paper.abstract)}" for paper in papers)
    yield f"<ol>{''.join(entries)}</ol>"
    for report in reports if kind == "reports" else ():
        yield _tag("pre", report.report_content[:4_000])
        if paper := package.papers.get(report.paper_id):  # To judge its faithfulness by.
            yield _folded("Its abstract", paper.abstract)


def _write_packet(folder: Path, kind: Kind, pages: Sequence[str], items: Sequence[str]) -> None:
    questions = "".join(_tag("li", f"{name}: {text}") for name, text in QUESTIONS[kind].items())
    head = (
        '<!doctype html><meta charset="utf-8"><title>Rating packet</title><style>body{font:16px '
        "sans-serif;max-width:50em;margin:2em auto;padding:0 1em}pre{white-space:pre-wrap}</style>"
        f"<h1>Rating packet: {kind}</h1><p>Rate each item from 1 (poor) to 5 (excellent) in your "
        f"own copy of {kind}.csv. Click a title for its abstract.</p><ul>{questions}</ul>"
    )
    write_text(folder / f"{kind}.html", "\n".join([head, *pages]))
    with replacing(folder / f"{kind}.csv") as file:
        sheet = csv.DictWriter(file, ["item", *QUESTIONS[kind]])
        sheet.writeheader()
        sheet.writerows({"item": item} for item in items)


def _folded(summary: str, text: str) -> str:
    return f"<details>{_tag('summary', summary)}{_tag('p', text)}</details>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(text)}</{name}>"


def _read_ratings(path: Path, key: Mapping[str, PacketItem], progress: Progress) -> Ratings:
    ratings: Ratings = {}
    for line, row in _rows(path):
        item = key.get(row.get("item", "").strip().upper()) if row else None
        if row is None or item is None:
            progress.notice(f"{path}, line {line}: not an item of these packets; left out.")
            continue
        for name in QUESTIONS[item.kind]:
            cell = row.get(title_key(name), "").strip()
            if mark := _MARK.fullmatch(fold(cell)):
                if ratings.setdefault(item.item, {}).setdefault(name, int(mark[1])) != int(mark[1]):
                    raise InputError(
                        f"{path}, line {line}: {item.item} has a second, different {name}. "
                        "Give each rater a sheet of their own."
                    )
            elif cell:
                progress.notice(
                    f"{path}, line {line}: {name} is {cell[:20]!r}, not 1 to 5; left out."
                )
    return ratings


def _rows(path: Path) -> CsvRows:
    dimensions = {title_key(name) for questions in QUESTIONS.values() for name in questions}
    text = read_text(path, 10 * MEGABYTE)
    rows = read_csv(text, lambda columns: "item" in columns and bool(columns & dimensions))
    if rows is None:
        raise InputError(
            f"{path} is no rating sheet: it has no header with item and the dimensions."
        )
    try:
        yield from rows
    except InputError as error:
        raise InputError(f"{path}: {error}.") from error


def _summary(kind: Kind, items: Sequence[PacketItem], raters: Sequence[Ratings]) -> dict[str, Any]:
    name, weights = SCORES[kind]
    dimensions = QUESTIONS[kind]
    needed = {key: weight for key, weight in zip(dimensions, weights, strict=True) if weight}

    def mark(item: PacketItem, dimension: str) -> float | None:
        return mean(rater.get(item.item, {}).get(dimension) for rater in raters)

    def human(item: PacketItem, measure: str) -> float:
        if measure != name:
            return mark(item, measure) or 0
        return 20 * sum(weight * human(item, dimension) for dimension, weight in needed.items())

    rated = [item for item in items if all(mark(item, dimension) for dimension in needed)]
    by_method = defaultdict(list)
    for item in rated:
        by_method[item.method].append(item)
    methods = {
        method: {name: fmean(human(item, name) for item in own)}
        | {dimension: mean(mark(item, dimension) for item in own) for dimension in dimensions}
        for method, own in sorted(by_method.items())
    }
    # The paper correlates models by their means, and lists one by one.
    groups = list(by_method.values()) if kind == "reports" else [[item] for item in rated]
    against = {}
    for measure in rated[0].automatic if rated else ():
        target = "RankingQuality" if measure == "gNDCG@20" else name
        against[f"{measure} with {target}"] = correlations(
            [fmean(item.automatic[measure] for item in group) for group in groups],
            [fmean(human(item, target) for item in group) for group in groups],
        )
    return {
        "rated_items": len(rated),
        "items": len(items),
        "methods": methods,
        "agreement": {dimension: _agreement(dimension, raters) for dimension in dimensions},
        "correlation": against,
    }


def _agreement(dimension: str, raters: Iterable[Ratings]) -> dict[str, float] | None:
    """The mean over pairs of raters, on the items that both marked."""
    found = []
    for first, second in combinations(raters, 2):
        both = [
            (marks[dimension], second[item][dimension])
            for item, marks in first.items()
            if dimension in marks and dimension in second.get(item, {})
        ]
        if pair := correlations([one for one, _ in both], [other for _, other in both]):
            found.append(pair)
    return {name: fmean(pair[name] for pair in found) for name in found[0]} if found else None
