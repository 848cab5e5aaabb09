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
from papertide.bench.simulation import metrics as automatic
from papertide.bench.simulation.metrics import ReportRow, report_scores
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
    scored = {name: automatic.per_episode(package, run.submission()) for name, run in runs.items()}
    speeds = automatic.promptness(
        {name: automatic.evaluate(package, run.submission()) for name, run in runs.items()}
    )
    reports = {name: reports_of(run) for name, run in runs.items()}
    key: list[PacketItem] = []
    for kind in QUESTIONS:
        eligible = [
            episode
            for episode in package.episodes.values()
            if all(episode.id in run.episodes for run in runs.values())
            and _suits(kind, package, episode, reports)
        ]
        units = [
            (e, name)
            for e in chance.sample(eligible, min(episodes, len(eligible)))
            for name in runs
        ]
        chance.shuffle(units)
        pages: list[str] = []
        for number, (episode, name) in enumerate(units, 1):
            label, shown = f"{kind[0].upper()}{number:03}", runs[name].episodes[episode.id].ids()
            written = [each for each in reports[name] if each.episode_id == episode.id][:2]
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
            _write_packet(
                out / "raters", kind, pages, [each.item for each in key if each.kind == kind]
            )
    write_rows(out / KEY, (each.model_dump() for each in key))
    return {kind: sum(each.kind == kind for each in key) for kind in QUESTIONS}


def _suits(
    kind: Kind, package: Package, episode: Episode, reports: Mapping[str, Sequence[ReportRow]]
) -> bool:
    if kind == "reports":
        return all(
            any(each.episode_id == episode.id for each in written) for written in reports.values()
        )
    drift = package.drifts.get(episode.user)
    offset = (episode.date - drift.locked).days if drift and episode.date else None
    if kind == "drift":
        return offset in automatic.POST_WINDOW
    # Raters know only the first profile, so they could not judge a list from after a drift.
    return any(episode.gains.values()) and not (
        drift and episode.date and episode.date >= drift.began
    )


def _automatic(
    kind: Kind,
    package: Package,
    episode: Episode,
    shown: Sequence[str],
    metrics: automatic.Metrics,
    promptness: float,
    reports: Sequence[ReportRow],
) -> dict[str, float]:
    listwise = automatic.recommendation_score(metrics)
    if kind == "lists":
        return {"RecommendationScore": listwise, "gNDCG@20": metrics["gNDCG@20"]}
    if kind == "reports":
        return {"ModelAutoScore": report_scores(listwise, reports)["ModelAutoScore"]}
    topics = automatic.topic_metrics(package, episode, shown, package.drifts[episode.user])
    return {
        "DriftAutoScore": automatic.drift_score(automatic.post_drift(metrics, topics), promptness)
    }


def _page(
    label: str,
    kind: Kind,
    package: Package,
    episode: Episode,
    shown: Sequence[str],
    reports: Sequence[ReportRow],
) -> Iterator[str]:
    user = package.users[episode.user]
    yield f"<h2>{label}</h2>" + _tag(
        "p", f"{user.description or ''} Interests: {', '.join(user.seed_directions)}."
    )
    if kind == "drift":
        drift = package.drifts[episode.user]
        yield _tag(
            "p", f"Lately they have turned from {', '.join(drift.old)} to {', '.join(drift.new)}."
        )
    papers = [package.papers[each] for each in shown[: 10 if kind == "reports" else None]]
    entries = (
        f"<li><details>{_tag('summary', p.title)}{_tag('p', p.abstract)}</details>" for p in papers
    )
    yield f"<ol>{''.join(entries)}</ol>"
    for report in reports if kind == "reports" else ():
        yield _tag("pre", report.report_content[:4_000])
        if paper := package.papers.get(report.paper_id):  # To judge its faithfulness by.
            yield f"<details>{_tag('summary', 'Its abstract')}{_tag('p', paper.abstract)}</details>"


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
        csv.writer(file).writerows(
            [["item", *QUESTIONS[kind]], *([item] + [""] * len(QUESTIONS[kind]) for item in items)]
        )


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(text)}</{name}>"


Ratings = dict[str, dict[str, int]]
"""One rater's marks, by item and dimension."""

_MARK = re.compile(r"([1-5])(?:[.,]0+)?(?:e\+0+)?")

# Equations 13 to 17: each score is 20 times a weighted mean of marks.
SCORES: dict[Kind, tuple[str, Sequence[float]]] = {
    "lists": ("HumanEval", (1 / 3, 1 / 3, 1 / 3, 0)),
    "reports": ("ModelHumanScore", (0.8 / 3,) * 3 + (0.2 / 3,) * 3),
    "drift": ("AdaptationHumanScore", (1 / 4,) * 4),
}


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
    needed = {each: weight for each, weight in zip(QUESTIONS[kind], weights, strict=True) if weight}
    marks = {
        item.item: {
            each: mark
            for each in QUESTIONS[kind]
            if (mark := mean(rater.get(item.item, {}).get(each) for rater in raters)) is not None
        }
        for item in items
    }
    rated = [item for item in items if needed.keys() <= marks[item.item].keys()]
    human = {
        item.item: 20 * sum(w * marks[item.item][each] for each, w in needed.items())
        for item in rated
    }
    by_method = defaultdict(list)
    for item in rated:
        by_method[item.method].append(item)
    methods = {
        method: {name: fmean(human[item.item] for item in its)}
        | {each: mean(marks[item.item].get(each) for item in its) for each in QUESTIONS[kind]}
        for method, its in sorted(by_method.items())
    }
    # The paper correlates models by their means, and lists one by one.
    groups = list(by_method.values()) if kind == "reports" else [[item] for item in rated]
    against = {}
    for measure in rated[0].automatic if rated else ():
        target = "RankingQuality" if measure == "gNDCG@20" else name
        theirs = (
            human if target == name else {item.item: marks[item.item][target] for item in rated}
        )
        against[f"{measure} with {target}"] = correlations(
            [fmean(item.automatic[measure] for item in group) for group in groups],
            [fmean(theirs[item.item] for item in group) for group in groups],
        )
    return {
        "rated_items": len(rated),
        "items": len(items),
        "methods": methods,
        "agreement": {each: _agreement(each, raters) for each in QUESTIONS[kind]},
        "correlation": against,
    }


def _agreement(dimension: str, raters: Iterable[Ratings]) -> dict[str, float] | None:
    """The mean over pairs of raters, on the items that both marked."""
    columns = [
        {item: m[dimension] for item, m in rater.items() if dimension in m} for rater in raters
    ]
    found = [
        both
        for first, second in combinations(columns, 2)
        if (
            both := correlations(
                *([each[i] for i in first if i in second] for each in (first, second))
            )
        )
    ]
    return {name: fmean(each[name] for each in found) for name in found[0]} if found else None
