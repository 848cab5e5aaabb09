"""The one interface of every method, and all that a method is ever told."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from papertide.core.errors import ServiceError
from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings, Vectors
from papertide.recommend.profile.description import read_description
from papertide.recommend.ranking.features import CandidateFeatures

LIST_SIZE = 20

Ids = Sequence[str]
Scores = NDArray[np.floating[Any]]


@dataclass(frozen=True, slots=True)
class Brief:
    """What a reader tells a method before the first day."""

    about: str = ""
    seeds: Sequence[Paper] = ()
    directions: Mapping[str, float] = field(default_factory=dict)
    keywords: Sequence[str] = ()
    """Must-read rules."""

    def topics(self) -> dict[str, float]:
        """The weighted directions or, failing those, the ones that the description names."""
        described = read_description(self.about).directions
        return dict(self.directions) or {topic.name: 1.0 for topic in described}

    def statement(self) -> list[Paper]:
        """The reader's own words as if they were a paper, if there are any."""
        text = ". ".join(filter(None, [self.about, *self.directions, *self.keywords]))
        return [Paper("", text)] if text else []


@dataclass(frozen=True, slots=True)
class Reaction:
    """What a reader did with one list."""

    selected: Sequence[Paper] = ()
    skipped: Sequence[Paper] = ()
    brought: Sequence[Paper] = ()
    """Papers that the reader found elsewhere."""

    @classmethod
    def of(cls, papers: Mapping[str, Paper], shown: Ids, selected: Ids, brought: Ids) -> Self:
        return cls(
            selected=[papers[id] for id in selected],
            skipped=[papers[id] for id in shown if id not in selected],
            brought=[papers[id] for id in brought],
        )


class Shown(NamedTuple):
    id: str
    score: float
    tier: str | None = None


class Method(ABC):
    """A method is made for one reader. Each day it ranks, which changes nothing, then learns."""

    def __init__(self, brief: Brief, embeddings: Embeddings) -> None:
        self.brief = brief
        self.embeddings = embeddings

    @abstractmethod
    def rank(self, pool: CandidateFeatures) -> list[Shown]:
        """At most `LIST_SIZE` different papers of the pool, best first."""

    @abstractmethod
    def learn(self, date: dt.date, reaction: Reaction) -> None: ...

    def snapshot(self) -> dict[str, Any]:
        """Its picture of the reader, for the logs."""
        return {}


class ScoringMethod(Method):
    """A method that remembers what it was told, gives each paper a score and shows the best."""

    def __init__(self, brief: Brief, embeddings: Embeddings) -> None:
        super().__init__(brief, embeddings)
        self.liked = list(brief.seeds)
        self.skipped: list[Paper] = []

    @abstractmethod
    def scores(self, pool: CandidateFeatures) -> Scores: ...

    def rank(self, pool: CandidateFeatures) -> list[Shown]:
        scores = self.scores(pool) if pool.papers else np.zeros(0)
        best = np.argsort(-scores, kind="stable")[:LIST_SIZE]
        return [Shown(pool.papers[row].id, round(float(scores[row]), 4)) for row in best]

    def learn(self, date: dt.date, reaction: Reaction) -> None:
        self.liked += [*reaction.selected, *reaction.brought]
        self.skipped = [*self.skipped, *reaction.skipped][-500:]

    def snapshot(self) -> dict[str, Any]:
        return {"liked": len(self.liked)}

    def positives(self) -> list[Paper]:
        """Never empty: a reader who said nothing is an empty text."""
        return [*self.brief.statement(), *self.liked] or [Paper("", "")]

    def embed(self, papers: Sequence[Paper]) -> Vectors:
        vectors = self.embeddings.vectors([paper.text for paper in papers])
        if vectors is None:
            raise ServiceError("This method needs the embedding model, which is not available.")
        return vectors
