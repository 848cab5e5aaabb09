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
    named = {rating.paper for reader in readers for rating in reader.ratings}
    named |= {paper for reader in readers for draw in reader.official_profiles for paper in draw}
    if not readers or not named <= set(papers):
        raise InputError(f"{folder} has no readers, or they name papers that it does not hold.")
    background = [papers[id] for id in background_sample(papers)]
    costs: dict[str, list[float]] = {name: [] for name in methods}
    weights = []
    for reader in progress.track(readers, "Scoring readers", len(readers)):
        pool = CandidateFeatures([papers[rated.paper] for rated in reader.ratings], background)
        ratings = [rated.rating for rated in reader.ratings]
        weights.append(sum(abs(a - b) for a, b in combinations(ratings, 2)))
        briefs = [Brief(seeds=[papers[id] for id in draw]) for draw in reader.official_profiles]
        for name in methods:
            draws = (_scores(METHODS[name](brief, embeddings), pool) for brief in briefs)
            costs[name].append(fmean(pairwise_cost(ratings, scores) for scores in draws))
    return {"methods": {name: _loss(costs[name], weights) for name in methods}}


def pairwise_cost(ratings: Sequence[float], scores: Sequence[float]) -> float:
    """A pair in the wrong order costs the difference of its ratings; a tie costs half."""
    cost = 0.0
    for (rating, score), (other, other_score) in combinations(zip(ratings, scores, strict=True), 2):
        if score == other_score:
            cost += abs(rating - other) / 2
        elif (rating - other) * (score - other_score) < 0:
            cost += abs(rating - other)
    return cost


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
