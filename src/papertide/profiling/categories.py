"""Suggesting where a direction's papers appear."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from papertide.features.meaning import Meaning
from papertide.features.phrases import phrases_of, plain
from papertide.features.similarity import similarity
from papertide.profiling.edits import describe_edit
from papertide.records.events import Edit, Feedback
from papertide.records.profile import Direction, Profile
from papertide.sources.categories import CATEGORIES, archive_of

_PER_DIRECTION = 3
_NEARLY_AS_GOOD = 0.75
_WORDS_WEIGHT = 0.3
_PLAUSIBLE = 0.2


def suggest_categories(directions: Iterable[Direction], meaning: Meaning) -> list[str]:
    """The categories of a direction's own papers, and those whose keywords are most like it."""
    found: list[str] = []
    for direction in directions:
        found += direction.categories
        if direction.statement or not direction.categories:
            found += _resembling(direction.statement or ", ".join(direction.phrases), meaning)
    return list(dict.fromkeys(found))


def with_categories(feedback: Feedback, profile: Profile, meaning: Meaning) -> Feedback:
    """A new direction is of no use unless its papers are fetched, so follow its best category."""
    known = {each.key for each in profile.subjects}
    followed = set(profile.categories)
    for edit in feedback.edits:
        if (edit.action, edit.part) == ("set", "direction") and edit.value not in known:
            for code in _resembling(edit.detail or edit.value, meaning)[:1]:
                if followed and not {code, archive_of(code)} & followed:
                    followed.add(code)
                    added = Edit(action="set", part="category", value=code)
                    feedback = feedback.but(
                        edits=(*feedback.edits, added),
                        changes=(*feedback.changes, describe_edit(profile, added)),
                    )
    return feedback


def _resembling(text: str, meaning: Meaning) -> list[str]:
    codes = list(CATEGORIES)
    descriptions = [f"{each.name}: {each.keywords}" for each in CATEGORIES.values()]
    plains = list(map(plain, descriptions))
    # A phrase that few categories list says more than one that many do.
    holders = {key: [f" {key} " in each for each in plains] for key in phrases_of(text)}
    spread = Counter({key: sum(held) for key, held in holders.items()})
    words = sum(
        (
            np.array(holders[key]) * len(key.split()) / count**0.5
            for key, count in (+spread).items()
        ),
        np.zeros(len(codes)),
    )
    scores = similarity(meaning, [text], descriptions)[0] + _WORDS_WEIGHT * words / max(
        words.max(), 1
    )
    best = np.argsort(-scores, kind="stable")[:_PER_DIRECTION]
    return [
        codes[index]
        for index in best
        if scores[index] > max(_NEARLY_AS_GOOD * scores.max(), _PLAUSIBLE)
    ]
