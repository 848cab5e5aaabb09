"""Papertide's own ranker, and the paper's four ablations applied to it."""

import datetime as dt
from dataclasses import replace
from typing import Any

from papertide.bench.methods.base import Brief, Method, Reaction, Shown
from papertide.core.config import DigestSettings
from papertide.core.errors import InputError
from papertide.core.records.events import Event, Feedback, Reading
from papertide.core.records.profile import Direction, Preferences, Profile, Rule
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel
from papertide.recommend.learning.update import adapt
from papertide.recommend.profile.coldstart import StartSource, cold_start
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.rank import Ranking, rank


class Papertide(Method):
    follows_drift = True

    def __init__(self, brief: Brief, embeddings: Embeddings) -> None:
        super().__init__(brief, embeddings)
        self.papers = {paper.id: paper for paper in brief.seeds}
        self.profile = first_profile(brief, embeddings)

    def ranking(self, pool: CandidateFeatures) -> Ranking:
        """Uncut, since every method is scored on a list of the same length."""
        return rank(self.profile, self.papers, pool, self.embeddings, DigestSettings(), cut=False)

    def rank(self, pool: CandidateFeatures) -> list[Shown]:
        return [Shown(*row) for row in self.ranking(pool).outline()]

    def learn(self, date: dt.date, reaction: Reaction) -> None:
        for paper in (*reaction.selected, *reaction.skipped, *reaction.brought):
            self.papers[paper.id] = paper
        events: list[Event] = [
            Feedback(
                selected=tuple(paper.id for paper in reaction.selected),
                skipped=tuple(paper.id for paper in reaction.skipped),
            ),
            *(Reading(paper=paper.id) for paper in reaction.brought),
        ]
        self.profile = adapt(
            self.profile,
            date,
            events,
            self.papers,
            self.embeddings,
            follow_drift=self.follows_drift,
        )

    def snapshot(self) -> dict[str, Any]:
        profile = self.profile
        names = {direction.key: direction.name for direction in profile.subjects}
        return {
            "directions": {one.name: one.weight for one in profile.directions},
            "candidates": {one.name: one.weight for one in profile.candidates},
            "must_read": [rule.value for rule in profile.must_read],
            "reading_signals": {one.topic: one.strength for one in profile.signals},
            "drift_state": profile.drift.state,
            "drift_score": profile.drift.score,
            "drift_anchor": names.get(profile.drift.anchor or ""),
        }


class FixedProfile(Papertide):
    def learn(self, date: dt.date, reaction: Reaction) -> None:
        """The profile stays as the cold start left it."""


class WithoutExplicitPreferences(Papertide):
    """No rules, mutes, preferences or topics, and no description if papers can stand in."""

    def __init__(self, brief: Brief, embeddings: Embeddings) -> None:
        super().__init__(replace(brief, about="" if brief.seeds else brief.about), embeddings)
        self.profile = self.profile.replace(
            must_read=(), muted={}, topics={}, preferences=Preferences()
        )


class WithoutDrift(Papertide):
    """It learns from picks, but finds no direction and moves no weight."""

    follows_drift = False


class WithoutReadingSignals(Papertide):
    """No bonus for recurring topics, and no evidence from papers brought from elsewhere."""

    def learn(self, date: dt.date, reaction: Reaction) -> None:
        super().learn(date, replace(reaction, brought=()))
        self.profile = self.profile.replace(signals=())


def first_profile(
    brief: Brief, embeddings: Embeddings, model: LanguageModel | None = None
) -> Profile:
    if brief.directions:
        heaviest = max(brief.directions.values()) or 1
        weights = {name: weight / heaviest for name, weight in brief.directions.items()}
        directions = tuple(
            Direction(key=name, name=name, statement=name, weight=weight, full_weight=weight)
            for name, weight in weights.items()
        )
        profile = Profile(directions=directions)
    else:
        sources = [
            StartSource("description", brief.about),
            StartSource("picks", papers=brief.seeds),
        ]
        try:
            profile = cold_start(sources, embeddings, brief.about, model)
        except InputError:  # A reader who names no interest still takes part.
            profile = Profile()
    rules = tuple(Rule(kind="keyword", value=keyword) for keyword in brief.keywords)
    return profile.replace(must_read=rules)
