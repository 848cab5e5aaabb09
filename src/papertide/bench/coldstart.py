"""Cold start from a researcher's own papers, against their ratings of their own expertise."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from papertide.bench.jsonl import Row, read_records
from papertide.bench.measures import bootstrap, ratio
from papertide.bench.methods import METHODS
from papertide.bench.methods.base import Brief, Method, ScoringMethod
from papertide.bench.methods.ours import Papertide
from papertide.core.errors import InputError
from papertide.core.progress import Progress
from papertide.core.records.paper import Paper
from papertide.core.text import tidy
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking.features import CandidateFeatures, background_sample


class _PaperRow(Row):
    id: str
    title: str
    abstract: str | None = None


class _Rating(Row):
    paper: str
    rating: float


class _ReaderRow(Row):
    id: str
    official_profiles: list[list[str]]
    ratings: list[_Rating]


def coldstart_report(
    folder: Path, methods: Sequence[str], embeddings: Embeddings, progress: Progress
) -> dict[str, Any]:
    """The loss of Stelmakh et al. (arXiv 2303.16750), averaged over the official draws."""
    papers = {
        row.id: Paper(row.id, tidy(row.title), tidy(row.abstract or ""))
        for row in read_records(_file(folder, "papers"), _PaperRow)
    }
    readers = list(read_records(_file(folder, "readers"), _ReaderRow))
    named = {r.paper for each in readers for r in each.ratings}
    named |= {paper for each in readers for draw in each.official_profiles for paper in draw}
    if not readers or not named <= set(papers):
        raise InputError(f"{folder} has no readers, or they name papers that it does not hold.")
    background = [papers[each] for each in background_sample(papers)]
    costs: dict[str, list[float]] = {name: [] for name in methods}
    weights = []
    for reader in progress.track(readers, "Scoring readers", len(readers)):
        pool = CandidateFeatures([papers[each.paper] for each in reader.ratings], background)
        ratings = [each.rating for each in reader.ratings]
        weights.append(sum(abs(a - b) for a, b in combinations(ratings, 2)))
        for name in methods:
            draws = ([papers[each] for each in draw] for draw in reader.official_profiles)
            scores = (
                _scores(METHODS[name](Brief(seeds=seeds), embeddings), pool) for seeds in draws
            )
            costs[name].append(fmean(pairwise_cost(ratings, each) for each in scores))
    return {"methods": {name: _loss(costs[name], weights) for name in methods}}


def pairwise_cost(ratings: Sequence[float], scores: Sequence[float]) -> float:
    """A pair in the wrong order costs the difference of its ratings; a tie costs half."""
    return sum(
        abs(a - b) * (0.5 if x == y else (a - b) * (x - y) < 0)
        for (a, x), (b, y) in combinations(zip(ratings, scores, strict=True), 2)
    )


def _scores(method: Method, pool: CandidateFeatures) -> list[float]:
    if isinstance(method, Papertide):
        return method.ranking(pool).scores()
    assert isinstance(method, ScoringMethod)
    return [float(score) for score in method.scores(pool)]


def _loss(costs: Sequence[float], weights: Sequence[float]) -> dict[str, Any]:
    return {"loss": ratio(sum(costs), sum(weights)), "interval": bootstrap(costs, weights)}


def _file(folder: Path, name: str) -> Path:
    packed = folder / f"{name}.jsonl.gz"
    return packed if packed.exists() else folder / f"{name}.jsonl"
