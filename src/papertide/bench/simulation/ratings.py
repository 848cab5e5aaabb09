"""Blind human evaluation, second half: the paper's human scores from filled sheets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from papertide.bench.jsonl import read_rows
from papertide.bench.measures import correlations, mean
from papertide.bench.simulation.packets import KEY, QUESTIONS, Item, Kind
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, read_text
from papertide.core.records.progress import Progress
from papertide.core.rows import CsvRows, read_csv
from papertide.core.text import fold, title_key

Ratings = dict[str, dict[str, int]]
"""One rater's marks, by item and dimension."""

_MARK = re.compile(r"([1-5])(?:[.,]0+)?(?:e\+0+)?")

# Equations 13 to 17: each score is 20 times a weighted mean of marks.
SCORES: dict[Kind, tuple[str, Sequence[float]]] = {
    "lists": ("HumanEval", (1 / 3, 1 / 3, 1 / 3, 0)),
    "reports": ("ModelHumanScore", (0.8 / 3,) * 3 + (0.2 / 3,) * 3),
    "drift": ("AdaptationHumanScore", (1 / 4,) * 4),
}


def score(packets: Path, sheets: Sequence[Path], progress: Progress) -> dict[str, Any]:
    """Each sheet is one rater's. Cells left empty are not filled in by any rule."""
    key = {item.item: item for item in read_rows(packets / KEY, Item)}
    raters = [_read_ratings(path, key, progress) for path in dict.fromkeys(sheets)]
    if not any(raters):
        raise InputError("The sheets hold no ratings.")
    kinds = {
        kind: _summary(kind, [item for item in key.values() if item.kind == kind], raters)
        for kind in QUESTIONS
    }
    return {kind: summary for kind, summary in kinds.items() if summary["rated_items"]}


def _read_ratings(path: Path, key: Mapping[str, Item], progress: Progress) -> Ratings:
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


def _summary(kind: Kind, items: Sequence[Item], raters: Sequence[Ratings]) -> dict[str, Any]:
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
