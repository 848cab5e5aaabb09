"""Describing directions: their names, phrases and categories."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from papertide.core.categories import CATEGORIES, archive_of, find_category
from papertide.core.records.events import Edit, Feedback
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile
from papertide.nlp.embedding import Embeddings
from papertide.nlp.similarity import similarity
from papertide.nlp.terms import key_phrases, overlaps, phrases_of, stemmed
from papertide.recommend.profile.edits import describe_edit

_SAMPLE = 40
_PHRASES = 6
_PICKS_TO_FOLLOW = 3


def describe_directions(
    profile: Profile, papers: Mapping[str, Paper], keys: Collection[str]
) -> Profile:
    """Refresh the phrases of these directions. A name is final once a direction is established."""
    subjects = profile.subjects
    passed = [papers[each.paper] for each in profile.skipped[-_SAMPLE:]]
    names = [each.name for each in subjects if each.name != each.key or each.statement]

    def described(direction: Direction) -> Direction:
        own = [papers[pick.paper] for pick in direction.picks if not pick.loose][-_SAMPLE:]
        if direction.key not in keys or not own:
            return direction
        others = [
            papers[pick.paper]
            for each in subjects
            if each is not direction
            for pick in each.picks[-_SAMPLE:]
        ]
        # Skips come from the reader's own subjects, so they would hide what a direction is about.
        is_new = direction in profile.candidates
        phrases = key_phrases(own, others + passed * is_new, _PHRASES)
        homes = Counter(_homes(own)).most_common(3)
        direction = direction.replace(
            phrases=tuple(phrases), categories=tuple(code for code, _ in homes)
        )
        if direction.statement or not (is_new or direction.name == direction.key):
            return direction
        taken = [name for name in names if name != direction.name]
        free = [each for each in phrases if not any(overlaps(each, name) for name in taken)]
        names.append(_name(free or phrases, own[0]))
        return direction.replace(name=names[-1])

    return profile.replace(
        directions=tuple(map(described, profile.directions)),
        candidates=tuple(map(described, profile.candidates)),
        categories=_followed(profile, papers),
    )


def _followed(profile: Profile, papers: Mapping[str, Paper]) -> tuple[str, ...]:
    """Categories that were only suggested are joined by those in which picks keep appearing."""
    followed = profile.categories
    if profile.categories_chosen or not followed:
        return followed
    picks = (p for each in profile.directions for p in each.picks[-_SAMPLE:] if p.is_strong)
    homes = Counter(_homes(papers[pick.paper] for pick in picks))
    return followed + tuple(
        code
        for code, count in homes.items()
        if count >= _PICKS_TO_FOLLOW and not {code, archive_of(code)}.intersection(followed)
    )


def _homes(papers: Iterable[Paper]) -> Iterator[str]:
    """The primary category of each, where it is a known one."""
    return filter(None, (find_category(code) for each in papers for code in each.categories[:1]))


def _name(phrases: list[str], paper: Paper) -> str:
    if not phrases:
        return paper.title[:60]
    return phrases[0] if " " in phrases[0] else ", ".join(phrases[:2])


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
    known = {each.key for each in profile.subjects}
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
    codes = list(CATEGORIES)
    descriptions = [f"{each.name}: {each.keywords}" for each in CATEGORIES.values()]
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
        {stemmed(keyword).strip() for keyword in (each.name, *each.keywords.split(","))}
        for each in CATEGORIES.values()
    ]
    joined = [f" {' , '.join(keywords)} " for keywords in listed]
    worth = np.zeros(len(listed))
    for key in phrases_of(text):
        holders = np.array([f" {key} " in each for each in joined])
        shares = [1 if " " in key or key in keywords else _FRAGMENT for keywords in listed]
        worth += holders * shares * len(key.split()) / max(holders.sum(), 1) ** 0.5
    worth /= max(worth.max(), 1)
    return worth
