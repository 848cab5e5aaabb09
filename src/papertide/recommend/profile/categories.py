"""The categories that should be fetched for a direction, told without any stored paper."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from papertide.core.categories import CATEGORIES, archive_of
from papertide.core.records.events import Edit, Feedback
from papertide.core.records.profile import Direction, Profile
from papertide.nlp.embedding import Embeddings, Vectors, similarity
from papertide.nlp.terms import phrases_of, stemmed
from papertide.nlp.topics import written_out
from papertide.nlp.vocabulary import topics_in
from papertide.recommend.profile.confirmations import describe_edit

WEIGHTS_FILE = Path(__file__).with_name("categories.npz")
"""Made by `scripts/fit/categories.py`."""

_CODES = list(CATEGORIES)
# What each kind of evidence adds to the logarithm of a category's odds.
_KEYWORDS_WEIGHT, _PAPERS_WEIGHT, _LIKENESS_WEIGHT = 1.5, 2.0, 15.0
_MOST_IN_CONTEXT = 8
_FITS_CONTEXT, _OUT_OF_CONTEXT = 0.1, 0.001
"""Bounds on a category's odds for the rest of the description, as a share of the best one's."""
_DOUBT = 3.0
"""Taken off the fitted odds, since few of the examples were words that name no field."""
_NO_CATEGORY = 0.3
"""The likeness to a category's keywords that says nothing."""
_FRAGMENT = 0.25
"""What one word of a longer keyword counts for: "web" says little of "food webs"."""
_FEW_PAPERS = 8

_PER_DIRECTION, _NEARLY_AS_LIKELY, _PLAUSIBLE = 3, 0.2, 0.12
_MANY_OF_ITS_PAPERS = 0.15
_WELL_FOUNDED, _FETCHED_ALREADY = 0.4, 0.25
_LEARNING = ("cs.AI", "cs.LG")
_APPLIED_LEARNING = {*_LEARNING, "cs.CL", "cs.CV", "cs.MA", "cs.RO", "stat.ML"}
"""Papers on one subject are scattered over these, and many are also listed in `_LEARNING`."""

Scores = NDArray[np.float64]


def suggest_categories(
    directions: Iterable[Direction], embeddings: Embeddings, fields: Sequence[str] = ()
) -> list[str]:
    """The categories of each direction's own papers, and those that its words point to.

    The other directions and the reader's `fields` decide where a word has several meanings.
    """
    texts = {one: one.statement or ", ".join(one.phrases) for one in directions}
    found: list[str] = []
    for direction, text in texts.items():
        found += direction.categories
        if direction.statement or not direction.categories:
            rest = [*fields, *(other for other in texts.values() if other != text)]
            context = _evidence(", ".join(rest[:_MOST_IN_CONTEXT]), embeddings) if rest else None
            chances = _chances(_evidence(text, embeddings), context)
            found += _likeliest(chances, text)
            if not direction.categories and _sum_of(chances, _APPLIED_LEARNING) >= _WELL_FOUNDED:
                found += _LEARNING
    return list(dict.fromkeys(found))


def likeliest_category(text: str, embeddings: Embeddings) -> str | None:
    return next(iter(_likeliest(_chances(_evidence(text, embeddings)), text)), None)


def with_categories(feedback: Feedback, profile: Profile, embeddings: Embeddings) -> Feedback:
    """A new direction is of no use unless its papers are fetched, so follow its category.

    None is added if it is in doubt, or if those that are followed hold many of those papers.
    """
    known = {subject.key for subject in profile.subjects}
    followed = set(profile.categories)
    for edit in feedback.edits:
        if (
            followed
            and (edit.action, edit.part) == ("set", "direction")
            and edit.value not in known
        ):
            chances = _chances(_evidence(edit.detail or edit.value, embeddings))
            if chances.max() >= _WELL_FOUNDED and _sum_of(chances, followed) < _FETCHED_ALREADY:
                added = Edit(action="set", part="category", value=_CODES[chances.argmax()])
                followed.add(added.value)
                feedback = feedback.replace(
                    edits=(*feedback.edits, added),
                    changes=(*feedback.changes, describe_edit(profile, added)),
                )
    return feedback


def _sum_of(chances: Scores, codes: set[str]) -> float:
    """`codes` may name whole archives."""
    return float(chances[[code in codes or archive_of(code) in codes for code in _CODES]].sum())


def _likeliest(chances: Scores, text: str) -> list[str]:
    """The runner-up counts, however far behind, if it shares a topic of the text with the best."""
    least = max(_NEARLY_AS_LIKELY * chances.max(), _PLAUSIBLE)
    best = np.argsort(-chances, kind="stable")[:_PER_DIRECTION]
    likely = [_CODES[index] for index in best if chances[index] >= least]
    pair = [_CODES[index] for index in best[:2]]
    is_shared = any(
        all(topic.categories.get(code, 0) >= _MANY_OF_ITS_PAPERS for code in pair)
        for topic in topics_in(text)
        if topic.papers >= _FEW_PAPERS
    )
    return pair if len(likely) == 1 and is_shared else likely


def _chances(evidence: Scores, context: Scores | None = None) -> Scores:
    """Of each category. What they leave of 1 is the chance that none fits."""
    odds: Scores = np.exp(evidence)
    chances: Scores = odds / (1 + odds.sum())
    if context is None:
        return chances
    # The context chooses among the categories. It does not make nonsense a topic.
    odds *= np.exp(context - context.max()).clip(_OUT_OF_CONTEXT, _FITS_CONTEXT)
    odds *= chances.sum() / odds.sum()
    return odds


def _evidence(text: str, embeddings: Embeddings) -> Scores:
    """For each category, the logarithm of its odds against none."""
    return (
        _by_meaning(text, embeddings)
        + _KEYWORDS_WEIGHT * _by_keywords(text)
        + _PAPERS_WEIGHT * _by_papers(text)
    )


def _by_meaning(text: str, embeddings: Embeddings) -> Vectors:
    model, weights = _fitted()
    is_fitted = embeddings.model == model
    if is_fitted and (vectors := embeddings.vectors([written_out(text)])) is not None:
        scores: Vectors = vectors[0] @ weights - _DOUBT
    else:
        described = [f"{category.name}: {category.keywords}" for category in CATEGORIES.values()]
        scores = _LIKENESS_WEIGHT * (similarity(embeddings, [text], described)[0] - _NO_CATEGORY)
    return scores


@cache
def _fitted() -> tuple[str, Vectors]:
    """The embedder that the weights are for, and a column of them for each category."""
    with np.load(WEIGHTS_FILE) as file:
        *places, none = map(list(file["codes"]).index, [*_CODES, "none"])
        weights = file["weights"].astype(np.float32)
        return str(file["model"]), weights[:, places] - weights[:, [none]]


def _by_papers(text: str) -> Scores:
    """Up to 1 for a category that lists all the papers on a topic of the text.

    Shares are squared, because large categories have some papers on anything.
    """
    worth = np.zeros(len(_CODES))
    for topic in topics_in(text):
        shares = np.array([topic.categories.get(code, 0) for code in _CODES])
        worth = np.maximum(worth, shares**2 * topic.papers / (topic.papers + _FEW_PAPERS))
    return worth


def _by_keywords(text: str) -> Scores:
    """Up to 1 for each category. A phrase that few of them list says more than one that many do."""
    listed = _keywords()
    joined = [f" {' , '.join(keywords)} " for keywords in listed]
    worth = np.zeros(len(listed))
    for key in phrases_of(text):
        holders = np.array([f" {key} " in keywords for keywords in joined])
        shares = [1 if " " in key or key in keywords else _FRAGMENT for keywords in listed]
        worth += holders * shares * len(key.split()) / max(holders.sum(), 1) ** 0.5
    worth /= max(worth.max(), 1)
    return worth


@cache
def _keywords() -> list[set[str]]:
    return [
        {stemmed(keyword).strip() for keyword in (category.name, *category.keywords.split(","))}
        for category in CATEGORIES.values()
    ]
