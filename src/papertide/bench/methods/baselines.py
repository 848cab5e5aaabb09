"""The methods that ours is compared with, all rebuilt on our features."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

from papertide.bench.methods.base import Brief, Reaction, Scores, ScoringMethod
from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings
from papertide.nlp.key_phrases import key_phrases
from papertide.nlp.people import name_key
from papertide.nlp.terms import has_phrase, overlaps
from papertide.recommend.ranking.features import CandidateFeatures, signs_of_quality

_FACET_CUES = {
    "method": re.compile(
        r"(?i)\b(?:propose|introduce|present|develop|method|approach|framework|using)\b"
    ),
    "result": re.compile(
        r"(?i)\b(?:results?|show|find|outperform|achieve|demonstrate|experiments?)\b"
    ),
    "conclusion": re.compile(r"(?i)\b(?:suggest|conclude|implications?|enable|future|overall)\w*"),
}
_FACETS = ("objective", *_FACET_CUES)

# PaperFlow's parameters. Its Table 8.
INTEREST, TOPIC, HEAT, QUALITY = 0.35, 0.25, 0.20, 0.20
MUST_READ, SHORT_TOPIC, READING = 0.15, 0.03, 0.05
DRIFT_BONUS = {"shifting": 0.08, "recovered": 0.04}
# Table 10.
WINDOW, DAYS, HITS, RATIO, MARGIN = 3, 2, 2, 0.30, 1
INTENT_STEP, INTENT_DECAY, LOCK = 0.15, 0.05, 0.30
BOOST, DOWNWEIGHT, LEAST_WEIGHT, COMMITMENT = 0.12, 0.08, 0.05, 3
# Table 11.
SIGNAL_DAYS, ACTIVATION, SIGNAL_BASE, SIGNAL_STEP = 21, 2, 0.35, 0.18
CORE_SEED, TOPIC_STEP = 0.45, 0.03
SUPPRESSION = 0.08
"""The paper names this penalty without a value; it is taken to equal the drift bonus."""


# Plain references, and the recipes of other open tools.


class Listing(ScoringMethod):
    """arXiv's own mail: the order of listing, within the categories of the first picks."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        followed = {code for paper in self.brief.seeds for code in paper.categories[:1]}
        return np.array([bool(followed.intersection(p.categories)) for p in pool.papers], float)


class Static(ScoringMethod):
    """Mean similarity to the description and the first picks, never updated."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        scores: Scores = self.embed(pool.papers) @ self.embed(self.positives()).mean(axis=0)
        return scores

    def learn(self, date: dt.date, reaction: Reaction) -> None:
        pass


class RecentMean(ScoringMethod):
    """After zotero-arxiv-daily: mean similarity to the library, its newest papers counting most."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        library = self.embed(self.positives()[::-1])
        weights = 1 / (1 + np.log10(np.arange(len(library)) + 1))
        scores: Scores = self.embed(pool.papers) @ (weights @ library / weights.sum())
        return scores


class MovingVector(ScoringMethod):
    """PaperFlow's semantic term alone: one interest vector that each pick pulls along."""

    STEP = 0.1

    def scores(self, pool: CandidateFeatures) -> Scores:
        vectors = self.embed(self.positives())
        start = max(len(self.brief.statement()) + len(self.brief.seeds), 1)
        interest = vectors[:start].mean(axis=0)
        for vector in vectors[start:]:
            interest = (1 - self.STEP) * interest + self.STEP * vector
        scores: Scores = self.embed(pool.papers) @ (interest / np.linalg.norm(interest))
        return scores


class WordSvm(ScoringMethod):
    """After arxiv-sanity-lite: a linear SVM on TF-IDF, the library against everything else."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        from sklearn.svm import LinearSVC

        positives = self.positives()
        words = pool.words([*positives, *_negatives(self, pool)])
        model = LinearSVC(C=0.1, class_weight="balanced", random_state=0)
        return _linear_scores(model, words, len(positives), pool.word_matrix)


class EmbeddingLogistic(ScoringMethod):
    """After Scholar Inbox as published: logistic regression on embeddings."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        from sklearn.linear_model import LogisticRegression

        positives = self.positives()
        vectors = self.embed([*positives, *_negatives(self, pool)])
        model = LogisticRegression(C=3.0, class_weight="balanced", max_iter=200)
        model.fit(vectors, np.arange(len(vectors)) < len(positives))
        scores: Scores = model.decision_function(self.embed(pool.papers))
        return scores


# The PaperFlow paper's five baselines: our rebuilds, with the weights of its public program.
# Like the originals there, they use TF-IDF and no neural model. The days carry no references or
# citation counts, so stand-ins are named where these would go.


class ScholarInbox(ScoringMethod):
    def scores(self, pool: CandidateFeatures) -> Scores:
        from sklearn.linear_model import LogisticRegression

        positives = self.positives()
        content = _centroid(pool, positives)
        if len(self.liked) >= 3 and len(self.skipped) >= 8:
            model = LogisticRegression(
                class_weight="balanced", solver="liblinear", dual=True, random_state=0
            )
            words = pool.words([*positives, *_negatives(self, pool)])
            content = _scaled(expit(_linear_scores(model, words, len(positives), pool.word_matrix)))
        return 0.85 * content + 0.15 * _centroid(pool, [*self.brief.statement(), *self.brief.seeds])


class CitationEnhanced(ScoringMethod):
    """Shared authors and shared phrases stand in for citations; signs of quality for impact."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        relation = 0.5 * _shared(pool, self.liked, _authors) + 0.5 * _nearest(pool, self.liked, 3)
        has_venue = np.array([bool(paper.venue or paper.doi) for paper in pool.papers])
        content = _centroid(pool, self.positives())
        return _mix((0.50, content), (0.25, relation), (0.20, _quality(pool)), (0.05, has_venue))


class DiscourseFacets(ScoringMethod):
    """OMRC-MR, with cue words instead of a language model to split an abstract into facets."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        positives = self.positives()[-200:]
        facets = []
        for facet in _FACETS:
            wanted = pool.words([_facet(paper, facet) for paper in positives]).sum(axis=0)
            facets.append(_scaled(_facet_matrix(pool, facet) @ wanted))
        coverage = np.mean(np.array(facets) > 0.3, axis=0)
        return _mix(
            (0.70, np.mean(facets, axis=0)), (0.20, coverage), (0.10, _states_results(pool))
        )


class WrittenProfile(ScoringMethod):
    """UPR: a profile in words, fixed at the start. Key phrases stand in for a model's summary."""

    def learn(self, date: dt.date, reaction: Reaction) -> None:
        pass

    def scores(self, pool: CandidateFeatures) -> Scores:
        phrases = _first_topics(self)
        in_title = _scaled(_facet_matrix(pool, "title") @ pool.words(self.positives()).sum(axis=0))
        aspects = _shared(pool, self.liked, lambda paper: paper.categories)
        profile = _centroid(pool, self.positives())
        return _mix(
            (0.65, profile), (0.20, _topic_match(pool, phrases)), (0.10, in_title), (0.05, aspects)
        )


class KnowledgeGraph(ScoringMethod):
    """KUCNet, with phrases, authors and categories as entities, and no trained graph network."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        history = dict.fromkeys(key_phrases(self.liked[-60:], self.skipped[-60:], 15), 1.0)
        facets = 0.5 * _centroid(pool, self.positives()) + 0.5 * _nearest(pool, self.liked, 3)
        metadata = _shared(pool, self.liked, lambda paper: (*_authors(paper), *paper.categories))
        density = _scaled(np.diff(pool.word_matrix.indptr).astype(float))
        return _mix(
            (0.30, _topic_match(pool, _first_topics(self))),
            (0.25, _topic_match(pool, history)),
            (0.30, facets),
            (0.10, metadata),
            (0.05, density),
        )


class PaperFlow(MovingVector):
    """PaperFlow's own formula and parameters (its section 9), on our embeddings.

    Topics are phrases from the reader's words and picks, where the original has a fixed lexicon.
    """

    def __init__(self, brief: Brief, embeddings: Embeddings) -> None:
        super().__init__(brief, embeddings)
        self.topics = _first_topics(self)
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
            + TOPIC * _topic_match(pool, self.topics)
            + HEAT * np.minimum(0.05 * np.array(authors), 1)
            + QUALITY * _quality(pool)
            + MUST_READ * _holding(pool, dict.fromkeys(self.brief.keywords, 1.0))
            + DRIFT_BONUS.get(self.state, SHORT_TOPIC) * anchor
            + READING * _holding(pool, self.signals)
            - SUPPRESSION * _holding(pool, dict.fromkeys(self.suppressed, 1.0)) * (1 - anchor)
        )
        return scores

    def learn(self, date: dt.date, reaction: Reaction) -> None:
        super().learn(date, reaction)
        picked = [*reaction.selected, *reaction.brought]
        self.history.append((date, picked))
        for topic, hits in _hits(self.topics, picked).items():
            self.topics[topic] = min(1, self.topics[topic] + TOPIC_STEP * hits)
        recent_days = (papers for day, papers in self.history if (date - day).days < SIGNAL_DAYS)
        lately = [paper for papers in recent_days for paper in papers]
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
        return [phrase for phrase in key_phrases(papers, self.skipped[-60:], 8) if " " in phrase]

    def _observe(self) -> None:
        """Follow the leading new topic of the last days, and lock on to it if it lasts."""
        days = [papers for _, papers in self.history[-WINDOW:]]
        window = [paper for papers in days for paper in papers]
        new = [p for p in self._phrases(window) if not any(overlaps(p, old) for old in self.topics)]
        (topic, hits), (_, second) = [*_hits(new, window).most_common(2), ("", 0), ("", 0)][:2]
        running = sum(_hits([topic], papers)[topic] > 0 for papers in days[-DAYS:])
        if hits >= max(HITS, RATIO * len(window), second + MARGIN):
            self.intent = INTENT_STEP + (self.intent if topic == self.anchor else 0)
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


def _negatives(method: ScoringMethod, pool: CandidateFeatures) -> list[Paper]:
    """Skips and background papers. On the first day, the day itself is the background."""
    liked = {paper.id for paper in method.liked}
    others = [*method.skipped, *(pool.background or pool.papers[:600])]
    return [paper for paper in others if paper.id not in liked] or [Paper("", "")]


def _linear_scores(
    model: Any, words: sparse.csr_array, positives: int, candidates: sparse.csr_array
) -> Scores:
    """Fit to the first rows against the rest, on the columns in use, and score the candidates."""
    used = np.flatnonzero(np.bincount(np.append(words.indices, 0)))
    model.fit(words[:, used].astype(np.float64), np.arange(words.shape[0]) < positives)
    scores: Scores = model.decision_function(candidates[:, used])
    return scores


def _first_topics(method: ScoringMethod) -> dict[str, float]:
    """What the reader named, and the key phrases of their first picks."""
    brief = method.brief
    found = dict.fromkeys(key_phrases(brief.seeds, [], 5), 0.5)
    return found | dict.fromkeys(brief.keywords, 0.5) | brief.topics()


def _topic_match(pool: CandidateFeatures, topics: Mapping[str, float]) -> Scores:
    """By the share of each topic's words and word pairs that a paper holds."""
    scores = np.zeros(len(pool.papers))
    for topic, weight in topics.items():
        scores += weight * pool.coverage(topic) ** 2
    return _scaled(scores)


@lru_cache(maxsize=1)
def _quality(pool: CandidateFeatures) -> Scores:
    return np.array([0.4 + 0.1 * len(signs_of_quality(paper)) for paper in pool.papers])


def _mix(*parts: tuple[float, Scores]) -> Scores:
    total: Scores = np.sum([weight * part for weight, part in parts], axis=0)
    return total


def _scaled(scores: Scores) -> Scores:
    """From 0 to 1 within the day, so that a recipe's weights mean what they say."""
    spread: Scores = (scores - scores.min()) / (np.ptp(scores) or 1)
    return spread


@lru_cache(maxsize=1)
def _states_results(pool: CandidateFeatures) -> Scores:
    return np.array([bool(_FACET_CUES["result"].search(p.abstract)) for p in pool.papers], float)


def _centroid(pool: CandidateFeatures, papers: Sequence[Paper]) -> Scores:
    return _scaled(pool.word_matrix @ pool.words(papers).sum(axis=0))


def _nearest(pool: CandidateFeatures, papers: Sequence[Paper], count: int) -> Scores:
    cosines = (pool.word_matrix @ pool.words(papers[-200:]).T).toarray()
    return _scaled(np.sort(cosines, axis=1)[:, -count:].sum(axis=1))


def _shared(
    pool: CandidateFeatures, liked: Sequence[Paper], items: Callable[[Paper], Iterable[str]]
) -> Scores:
    counts = Counter(item for paper in liked for item in items(paper))
    return _scaled(np.log1p([sum(counts[item] for item in items(paper)) for paper in pool.papers]))


@lru_cache(maxsize=10_000)
def _authors(paper: Paper) -> tuple[str, ...]:
    return tuple(map(name_key, paper.authors[:30]))


@lru_cache(maxsize=20_000)
def _facet(paper: Paper, facet: str) -> Paper:
    """The title with the sentences of one facet; for any other name, the title alone."""

    def facet_of(sentence: str) -> str:
        cued = (name for name, cue in _FACET_CUES.items() if cue.search(sentence))
        return next(cued, "objective")

    sentences = [sentence for sentence in paper.abstract.split(". ") if facet_of(sentence) == facet]
    return Paper(paper.id, paper.title, ". ".join(sentences))


@lru_cache(maxsize=len(_FACETS) + 1)
def _facet_matrix(pool: CandidateFeatures, facet: str) -> sparse.csr_array:
    return pool.words([_facet(paper, facet) for paper in pool.papers])


def _hits(topics: Iterable[str], papers: Sequence[Paper]) -> Counter[str]:
    return Counter({topic: sum(has_phrase(p.text, topic) for p in papers) for topic in topics})


def _holding(pool: CandidateFeatures, topics: Mapping[str, float]) -> Scores:
    scores = np.zeros(len(pool.papers))
    for topic, strength in topics.items():
        rows = pool.mentioning(topic)
        scores[rows] = np.maximum(scores[rows], strength)
    return scores
