"""Blind human evaluation, first half: shuffled, anonymous packets and empty rating sheets."""

import csv
import html
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from papertide.bench.jsonl import Row, write_rows
from papertide.bench.simulation import metrics as automatic
from papertide.bench.simulation.logs import Run
from papertide.bench.simulation.package import Episode, Package
from papertide.bench.simulation.reports import Report, report_scores, reports_of
from papertide.core.errors import InputError
from papertide.core.files import replacing, write_text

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


class Item(Row):
    """What the raters must not see."""

    item: str
    kind: Kind
    method: str
    episode_id: str
    automatic: dict[str, float]


def export(
    package: Package, runs: Mapping[str, Run], out: Path, episodes: int, seed: int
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
    key: list[Item] = []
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
                Item(item=label, kind=kind, method=name, episode_id=episode.id, automatic=scores)
            )
            pages += _page(label, kind, package, episode, shown, written)
        if units:
            _write_packet(
                out / "raters", kind, pages, [each.item for each in key if each.kind == kind]
            )
    write_rows(out / KEY, (each.model_dump() for each in key))
    return {kind: sum(each.kind == kind for each in key) for kind in QUESTIONS}


def _suits(
    kind: Kind, package: Package, episode: Episode, reports: Mapping[str, Sequence[Report]]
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
    reports: Sequence[Report],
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
    reports: Sequence[Report],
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
