"""Baselines."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

from papertide.bench.methods.base import Reaction, Scores, ScoringMethod
from papertide.core.records.paper import Paper
from papertide.nlp.people import name_key
from papertide.nlp.terms import key_phrases
from papertide.nlp.traits import signs_of_quality
from papertide.recommend.ranking.features import CandidateFeatures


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

    def learn(self, date: dt.date, outcome: Reaction) -> None:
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
        words = pool.words([*positives, *negatives(self, pool)])
        model = LinearSVC(C=0.1, class_weight="balanced", random_state=0)
        return linear_scores(model, words, len(positives), pool.word_matrix)


class EmbeddingLogistic(ScoringMethod):
    """After Scholar Inbox as published: logistic regression on embeddings."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        from sklearn.linear_model import LogisticRegression

        positives = self.positives()
        vectors = self.embed([*positives, *negatives(self, pool)])
        model = LogisticRegression(C=3.0, class_weight="balanced", max_iter=200)
        model.fit(vectors, np.arange(len(vectors)) < len(positives))
        scores: Scores = model.decision_function(self.embed(pool.papers))
        return scores


def negatives(method: ScoringMethod, pool: CandidateFeatures) -> list[Paper]:
    """Skips and background papers. On the first day, the day itself is the background."""
    liked = {paper.id for paper in method.liked}
    others = [*method.skipped, *(pool.background or pool.papers[:600])]
    return [paper for paper in others if paper.id not in liked] or [Paper("", "")]


def linear_scores(
    model: Any, words: sparse.csr_array, positives: int, candidates: sparse.csr_array
) -> Scores:
    """Fit to the first rows against the rest, on the columns in use, and score the candidates."""
    used = np.flatnonzero(np.bincount(np.append(words.indices, 0)))
    model.fit(words[:, used].astype(np.float64), np.arange(words.shape[0]) < positives)
    scores: Scores = model.decision_function(candidates[:, used])
    return scores


# The PaperFlow paper's five baselines: our rebuilds, with the weights of its public program.
#
# Like the originals there, they use TF-IDF and no neural model. The days carry no references or
# citation counts, so stand-ins are named where these would go.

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


class ScholarInbox(ScoringMethod):
    def scores(self, pool: CandidateFeatures) -> Scores:
        from sklearn.linear_model import LogisticRegression

        positives = self.positives()
        content = _centroid(pool, positives)
        if len(self.liked) >= 3 and len(self.skipped) >= 8:
            model = LogisticRegression(
                class_weight="balanced", solver="liblinear", dual=True, random_state=0
            )
            words = pool.words([*positives, *negatives(self, pool)])
            content = scaled(expit(linear_scores(model, words, len(positives), pool.word_matrix)))
        return 0.85 * content + 0.15 * _centroid(pool, [*self.brief.statement(), *self.brief.seeds])


class CitationEnhanced(ScoringMethod):
    """Shared authors and shared phrases stand in for citations; signs of quality for impact."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        relation = 0.5 * _shared(pool, self.liked, _authors) + 0.5 * _nearest(pool, self.liked, 3)
        has_venue = np.array([bool(paper.venue or paper.doi) for paper in pool.papers])
        content = _centroid(pool, self.positives())
        return mix((0.50, content), (0.25, relation), (0.20, quality(pool)), (0.05, has_venue))


class DiscourseFacets(ScoringMethod):
    """OMRC-MR, with cue words instead of a language model to split an abstract into facets."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        positives = self.positives()[-200:]
        facets = []
        for facet in _FACETS:
            wanted = pool.words([_facet(paper, facet) for paper in positives]).sum(axis=0)
            facets.append(scaled(_facet_matrix(pool, facet) @ wanted))
        coverage = np.mean(np.array(facets) > 0.3, axis=0)
        return mix((0.70, np.mean(facets, axis=0)), (0.20, coverage), (0.10, _states_results(pool)))


class WrittenProfile(ScoringMethod):
    """UPR: a profile in words, fixed at the start. Key phrases stand in for a model's summary."""

    def learn(self, date: dt.date, outcome: Reaction) -> None:
        pass

    def scores(self, pool: CandidateFeatures) -> Scores:
        phrases = first_topics(self)
        in_title = scaled(_facet_matrix(pool, "title") @ pool.words(self.positives()).sum(axis=0))
        aspects = _shared(pool, self.liked, lambda paper: paper.categories)
        profile = _centroid(pool, self.positives())
        return mix(
            (0.65, profile), (0.20, topic_match(pool, phrases)), (0.10, in_title), (0.05, aspects)
        )


class KnowledgeGraph(ScoringMethod):
    """KUCNet, with phrases, authors and categories as entities, and no trained graph network."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        history = dict.fromkeys(key_phrases(self.liked[-60:], self.skipped[-60:], 15), 1.0)
        facets = 0.5 * _centroid(pool, self.positives()) + 0.5 * _nearest(pool, self.liked, 3)
        metadata = _shared(pool, self.liked, lambda paper: (*_authors(paper), *paper.categories))
        density = scaled(np.diff(pool.word_matrix.indptr).astype(float))
        return mix(
            (0.30, topic_match(pool, first_topics(self))),
            (0.25, topic_match(pool, history)),
            (0.30, facets),
            (0.10, metadata),
            (0.05, density),
        )


def first_topics(method: ScoringMethod) -> dict[str, float]:
    """What the reader named, and the key phrases of their first picks."""
    brief = method.brief
    found = dict.fromkeys(key_phrases(brief.seeds, [], 5), 0.5)
    return found | dict.fromkeys(brief.keywords, 0.5) | brief.topics()


def topic_match(pool: CandidateFeatures, topics: Mapping[str, float]) -> Scores:
    """By the share of each topic's words and word pairs that a paper holds."""
    scores = np.zeros(len(pool.papers))
    for topic, weight in topics.items():
        scores += weight * pool.coverage(topic) ** 2
    return scaled(scores)


@lru_cache(maxsize=1)
def quality(pool: CandidateFeatures) -> Scores:
    return np.array([0.4 + 0.1 * len(signs_of_quality(paper)) for paper in pool.papers])


def mix(*parts: tuple[float, Scores]) -> Scores:
    total: Scores = np.sum([weight * part for weight, part in parts], axis=0)
    return total


def scaled(scores: Scores) -> Scores:
    """From 0 to 1 within the day, so that a recipe's weights mean what they say."""
    spread: Scores = (scores - scores.min()) / (np.ptp(scores) or 1)
    return spread


@lru_cache(maxsize=1)
def _states_results(pool: CandidateFeatures) -> Scores:
    return np.array([bool(_FACET_CUES["result"].search(p.abstract)) for p in pool.papers], float)


def _centroid(pool: CandidateFeatures, papers: Sequence[Paper]) -> Scores:
    return scaled(pool.word_matrix @ pool.words(papers).sum(axis=0))


def _nearest(pool: CandidateFeatures, papers: Sequence[Paper], count: int) -> Scores:
    cosines = (pool.word_matrix @ pool.words(papers[-200:]).T).toarray()
    return scaled(np.sort(cosines, axis=1)[:, -count:].sum(axis=1))


def _shared(
    pool: CandidateFeatures, liked: Sequence[Paper], items: Callable[[Paper], Iterable[str]]
) -> Scores:
    counts = Counter(item for paper in liked for item in items(paper))
    return scaled(np.log1p([sum(counts[item] for item in items(paper)) for paper in pool.papers]))


@lru_cache(maxsize=10_000)
def _authors(paper: Paper) -> tuple[str, ...]:
    return tuple(map(name_key, paper.authors[:30]))


@lru_cache(maxsize=20_000)
def _facet(paper: Paper, facet: str) -> Paper:
    """The title with the sentences of one facet; for any other name, the title alone."""

    def kind(sentence: str) -> str:
        return next(
            (name for name, cue in _FACET_CUES.items() if cue.search(sentence)), "objective"
        )

    sentences = [each for each in paper.abstract.split(". ") if kind(each) == facet]
    return Paper(paper.id, paper.title, ". ".join(sentences))


@lru_cache(maxsize=len(_FACETS) + 1)
def _facet_matrix(pool: CandidateFeatures, facet: str) -> sparse.csr_array:
    return pool.words([_facet(paper, facet) for paper in pool.papers])
