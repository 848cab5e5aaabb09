"""Describing directions: their names, their phrases, and the categories of their papers."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from papertide.core.categories import CATEGORIES, archive_of, find_category
from papertide.core.records.events import Edit, Feedback
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.key_phrases import key_phrases
from papertide.nlp.terms import overlaps, phrases_of, stemmed
from papertide.recommend.profile.edits import describe_edit

_SAMPLE = 40
_PHRASES = 6
_PICKS_TO_FOLLOW = 3


_PER_DIRECTION = 3
_NEARLY_AS_GOOD = 0.75
_WORDS_WEIGHT = 0.3
_PLAUSIBLE = 0.2
_FRAGMENT = 0.25
"""What one word of a longer keyword counts for: "web" says little of "food webs"."""
_LEARNING = ("cs.AI", "cs.LG")
_APPLIED_LEARNING = {*_LEARNING, "cs.CL", "cs.CV", "cs.MA", "cs.RO", "stat.ML"}
"""Papers on one subject are scattered over these, and many are also listed in `_LEARNING`."""


def describe_directions(
    profile: Profile, papers: Mapping[str, Paper], keys: Collection[str]
) -> Profile:
    """Refresh the phrases of these directions. A name is final once a direction is established."""
    subjects = profile.subjects
    skipped = [papers[skip.paper] for skip in profile.skipped[-_SAMPLE:]]
    names = [known.name for known in subjects if known.name != known.key or known.statement]

    def described(direction: Direction) -> Direction:
        own = [papers[pick.paper] for pick in direction.picks if not pick.loose][-_SAMPLE:]
        if direction.key not in keys or not own:
            return direction
        others = [
            papers[pick.paper]
            for other in subjects
            if other is not direction
            for pick in other.picks[-_SAMPLE:]
        ]
        is_new = direction in profile.candidates
        if is_new:  # Skips come from the established subjects, and would hide what those are about.
            others += skipped
        phrases = key_phrases(own, others, _PHRASES)
        primary = Counter(_primary_categories(own)).most_common(3)
        direction = direction.replace(
            phrases=tuple(phrases), categories=tuple(code for code, _ in primary)
        )
        if direction.statement or not (is_new or direction.name == direction.key):
            return direction
        taken = [name for name in names if name != direction.name]
        free = [phrase for phrase in phrases if not any(overlaps(phrase, name) for name in taken)]
        names.append(_name(free or phrases, own[0]))
        return direction.replace(name=names[-1])

    return profile.replace(
        directions=tuple(map(described, profile.directions)),
        candidates=tuple(map(described, profile.candidates)),
        categories=_followed(profile, papers),
    )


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


def _followed(profile: Profile, papers: Mapping[str, Paper]) -> tuple[str, ...]:
    """Categories that were only suggested are joined by those in which picks keep appearing."""
    followed = profile.categories
    if profile.categories_chosen or not followed:
        return followed
    picks = (
        pick
        for direction in profile.directions
        for pick in direction.picks[-_SAMPLE:]
        if pick.is_strong
    )
    primary = Counter(_primary_categories(papers[pick.paper] for pick in picks))
    return followed + tuple(
        code
        for code, count in primary.items()
        if count >= _PICKS_TO_FOLLOW and not {code, archive_of(code)}.intersection(followed)
    )


def _primary_categories(papers: Iterable[Paper]) -> Iterator[str]:
    """The primary category of each paper, where it is a known one."""
    return filter(None, (find_category(code) for paper in papers for code in paper.categories[:1]))


def _name(phrases: list[str], paper: Paper) -> str:
    if not phrases:
        return paper.title[:60]
    return phrases[0] if " " in phrases[0] else ", ".join(phrases[:2])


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
