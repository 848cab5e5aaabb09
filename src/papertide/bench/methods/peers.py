"""Plain references, and the recipes of other open tools, rebuilt on our features."""

import datetime as dt
from typing import Any

import numpy as np
from scipy import sparse

from papertide.bench.methods.base import Outcome, Scorer, Scores
from papertide.core.records.paper import Paper
from papertide.recommend.ranking.features import CandidateFeatures


class Listing(Scorer):
    """arXiv's own mail: the order of listing, within the categories of the first picks."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        followed = {code for paper in self.brief.seeds for code in paper.categories[:1]}
        return np.array([bool(followed.intersection(p.categories)) for p in pool.papers], float)


class Static(Scorer):
    """Mean similarity to the description and the first picks, never updated."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        scores: Scores = self.embed(pool.papers) @ self.embed(self.positives()).mean(axis=0)
        return scores

    def learn(self, date: dt.date, outcome: Outcome) -> None:
        pass


class RecentMean(Scorer):
    """After zotero-arxiv-daily: mean similarity to the library, its newest papers counting most."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        library = self.embed(self.positives()[::-1])
        weights = 1 / (1 + np.log10(np.arange(len(library)) + 1))
        scores: Scores = self.embed(pool.papers) @ (weights @ library / weights.sum())
        return scores


class MovingVector(Scorer):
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


class WordSvm(Scorer):
    """After arxiv-sanity-lite: a linear SVM on TF-IDF, the library against everything else."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        from sklearn.svm import LinearSVC

        positives = self.positives()
        words = pool.words([*positives, *negatives(self, pool)])
        model = LinearSVC(C=0.1, class_weight="balanced", random_state=0)
        return linear_scores(model, words, len(positives), pool.word_matrix)


class EmbeddingLogistic(Scorer):
    """After Scholar Inbox as published: logistic regression on embeddings."""

    def scores(self, pool: CandidateFeatures) -> Scores:
        from sklearn.linear_model import LogisticRegression

        positives = self.positives()
        vectors = self.embed([*positives, *negatives(self, pool)])
        model = LogisticRegression(C=3.0, class_weight="balanced", max_iter=200)
        model.fit(vectors, np.arange(len(vectors)) < len(positives))
        scores: Scores = model.decision_function(self.embed(pool.papers))
        return scores


def negatives(method: Scorer, pool: CandidateFeatures) -> list[Paper]:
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
