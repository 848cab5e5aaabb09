"""PaperFlow's own formula and parameters (its section 9), on our embeddings.

Topics are phrases from the reader's words and picks, where the original has a fixed lexicon.
"""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from papertide.bench.methods.base import Brief, Reaction, Scores
from papertide.bench.methods.baselines import MovingVector, first_topics, quality, topic_match
from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings
from papertide.nlp.people import name_key
from papertide.nlp.terms import key_phrases, mentions, overlaps
from papertide.recommend.ranking.features import CandidateFeatures

# Table 8.
INTEREST, TOPIC, HEAT, QUALITY = 0.35, 0.25, 0.20, 0.20
MUST_READ, SHORT_TOPIC, READING = 0.15, 0.03, 0.05
DRIFT_BONUS = {"shifting": 0.08, "recovered": 0.04}
# Table 10.
WINDOW, DAYS, HITS, RATIO, MARGIN = 3, 2, 2, 0.30, 1
INTENT_STEP, INTENT_DECAY, LOCK = 0.15, 0.05, 0.30
BOOST, DOWNWEIGHT, LEAST_WEIGHT, COMMITMENT = 0.12, 0.08, 0.05, 3
# Table 11.
SIGNAL_DAYS, ACTIVATION, SIGNAL_BASE, SIGNAL_STEP, CORE_SEED, TOPIC_STEP = (
    21,
    2,
    0.35,
    0.18,
    0.45,
    0.03,
)
SUPPRESSION = 0.08
"""The paper names this penalty without a value; it is taken to equal the drift bonus."""


class PaperFlow(MovingVector):
    def __init__(self, brief: Brief, embeddings: Embeddings) -> None:
        super().__init__(brief, embeddings)
        self.topics = first_topics(self)
        self.history: list[tuple[dt.date, list[Paper]]] = []
        self.state, self.anchor, self.intent, self.days_left = "stable", "", 0.0, 0
        self.suppressed: list[str] = []
        self.signals: dict[str, float] = {}

    def scores(self, pool: CandidateFeatures) -> Scores:
        heat = Counter(name_key(author) for paper in self.liked for author in paper.authors[:30])
        authors = [max((heat[name_key(a)] for a in p.authors[:30]), default=0) for p in pool.papers]
        anchor = _holding(pool, {self.anchor: 1.0})
        scores: Scores = (
            INTEREST * super().scores(pool)
            + TOPIC * topic_match(pool, self.topics)
            + HEAT * np.minimum(0.05 * np.array(authors), 1)
            + QUALITY * quality(pool)
            + MUST_READ * _holding(pool, dict.fromkeys(self.brief.keywords, 1.0))
            + DRIFT_BONUS.get(self.state, SHORT_TOPIC) * anchor
            + READING * _holding(pool, self.signals)
            - SUPPRESSION * _holding(pool, dict.fromkeys(self.suppressed, 1.0)) * (1 - anchor)
        )
        return scores

    def learn(self, date: dt.date, outcome: Reaction) -> None:
        super().learn(date, outcome)
        picked = [*outcome.selected, *outcome.brought]
        self.history.append((date, picked))
        for topic, hits in _hits(self.topics, picked).items():
            self.topics[topic] = min(1, self.topics[topic] + TOPIC_STEP * hits)
        lately = [
            p for day, papers in self.history if (date - day).days < SIGNAL_DAYS for p in papers
        ]
        self.signals = {
            topic: min(1, SIGNAL_BASE + SIGNAL_STEP * (hits - ACTIVATION))
            for topic, hits in _hits(self._phrases(lately), lately).items()
            if hits >= ACTIVATION
        }
        if self.state == "shifting":
            self._shift()
        else:
            self._observe()

    def snapshot(self) -> dict[str, Any]:
        return {
            "directions": {topic: round(weight, 2) for topic, weight in self.topics.items()},
            "reading_signals": self.signals,
            "drift_state": self.state,
            "drift_score": round(self.intent, 2),
            "drift_anchor": self.anchor or None,
        }

    def _phrases(self, papers: Sequence[Paper]) -> list[str]:
        return [each for each in key_phrases(papers, self.skipped[-60:], 8) if " " in each]

    def _observe(self) -> None:
        days = [papers for _, papers in self.history[-WINDOW:]]
        window = [paper for papers in days for paper in papers]
        new = [p for p in self._phrases(window) if not any(overlaps(p, old) for old in self.topics)]
        (topic, hits), (_, second) = [*_hits(new, window).most_common(2), ("", 0), ("", 0)][:2]
        running = sum(_hits([topic], papers)[topic] > 0 for papers in days[-DAYS:])
        if hits >= max(HITS, RATIO * len(window), second + MARGIN):
            self.intent = INTENT_STEP + self.intent * (topic == self.anchor)
            self.state, self.anchor = "observing", topic
            if self.intent >= LOCK and running >= DAYS:
                self.state, self.days_left = "shifting", COMMITMENT
                self.suppressed = [old for old in self.topics if not _hits([old], window)[old]]
                self.topics[topic] = CORE_SEED
        else:
            self.intent = max(0, self.intent - INTENT_DECAY)
            if self.intent < INTENT_DECAY:
                self.state, self.anchor, self.suppressed = "stable", "", []

    def _shift(self) -> None:
        self.topics[self.anchor] = min(1, self.topics[self.anchor] + BOOST)
        for topic in self.suppressed:
            self.topics[topic] = max(LEAST_WEIGHT, self.topics[topic] - DOWNWEIGHT)
        self.days_left -= 1
        if not self.days_left:
            self.state = "recovered"


def _hits(topics: Iterable[str], papers: Sequence[Paper]) -> Counter[str]:
    return Counter({topic: sum(mentions(p.text, topic) for p in papers) for topic in topics})


def _holding(pool: CandidateFeatures, topics: Mapping[str, float]) -> Scores:
    scores = np.zeros(len(pool.papers))
    for topic, strength in topics.items():
        rows = pool.mentioning(topic)
        scores[rows] = np.maximum(scores[rows], strength)
    return scores
