"""The categories in which a direction's papers appear, and which should be fetched for it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from papertide.core.categories import CATEGORIES, archive_of
from papertide.core.records.events import Edit, Feedback
from papertide.core.records.profile import Direction, Profile
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.terms import phrases_of, stemmed
from papertide.recommend.profile.edits import describe_edit

_PER_DIRECTION = 3
_NEARLY_AS_GOOD = 0.75
_WORDS_WEIGHT = 0.3
_PLAUSIBLE = 0.2
_FRAGMENT = 0.25
"""What one word of a longer keyword counts for: "web" says little of "food webs"."""
_LEARNING = ("cs.AI", "cs.LG")
_APPLIED_LEARNING = {*_LEARNING, "cs.CL", "cs.CV", "cs.MA", "cs.RO", "stat.ML"}
"""Papers on one subject are scattered over these, and many are also listed in `_LEARNING`."""


def suggest_categories(directions: Iterable[Direction], embeddings: Embeddings) -> list[str]:
    """The categories of a direction's own papers, and those whose keywords are most like it."""
    found: list[str] = []
    for direction in directions:
        found += direction.categories
        if direction.statement or not direction.categories:
            likely = _resembling(direction.statement or ", ".join(direction.phrases), embeddings)
            found += likely
            if not direction.categories and _APPLIED_LEARNING.intersection(likely[:1]):
                found += _LEARNING
    return list(dict.fromkeys(found))


def with_categories(feedback: Feedback, profile: Profile, embeddings: Embeddings) -> Feedback:
    """A new direction is of no use unless its papers are fetched, so follow its best category."""
    known = {subject.key for subject in profile.subjects}
    followed = set(profile.categories)
    for edit in feedback.edits:
        if (edit.action, edit.part) == ("set", "direction") and edit.value not in known:
            for code in _resembling(edit.detail or edit.value, embeddings)[:1]:
                if followed and not {code, archive_of(code)} & followed:
                    followed.add(code)
                    added = Edit(action="set", part="category", value=code)
                    feedback = feedback.replace(
                        edits=(*feedback.edits, added),
                        changes=(*feedback.changes, describe_edit(profile, added)),
                    )
    return feedback


def _resembling(text: str, embeddings: Embeddings) -> list[str]:
    """The few categories that are most like the text, best first."""
    codes = list(CATEGORIES)
    descriptions = [f"{category.name}: {category.keywords}" for category in CATEGORIES.values()]
    scores = similarity(embeddings, [text], descriptions)[0] + _WORDS_WEIGHT * _by_keywords(text)
    best = np.argsort(-scores, kind="stable")[:_PER_DIRECTION]
    return [
        codes[index]
        for index in best
        if scores[index] > max(_NEARLY_AS_GOOD * scores.max(), _PLAUSIBLE)
    ]


def _by_keywords(text: str) -> NDArray[np.float64]:
    """Up to 1 for each category. A phrase that few of them list says more than one that many do."""
    listed = [
        {stemmed(keyword).strip() for keyword in (category.name, *category.keywords.split(","))}
        for category in CATEGORIES.values()
    ]
    joined = [f" {' , '.join(keywords)} " for keywords in listed]
    worth = np.zeros(len(listed))
    for key in phrases_of(text):
        holders = np.array([f" {key} " in keywords for keywords in joined])
        shares = [1 if " " in key or key in keywords else _FRAGMENT for keywords in listed]
        worth += holders * shares * len(key.split()) / max(holders.sum(), 1) ** 0.5
    worth /= max(worth.max(), 1)
    return worth
