"""What the changes to a reader's own library do to their directions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from papertide.core.records.events import LibraryChange
from papertide.core.records.profile import Direction, Pick, Profile, by_weight
from papertide.core.records.subscription import each_once
from papertide.nlp.embedding import Affinity
from papertide.recommend.learning.picks import CENTRAL

COLLECTION = "start:collection-"
"""How the key of a direction begins that stands for one of the reader's collections."""
_UNRELATED = 0.5
"""A seed that is less close to every direction, as a share of how close its own papers are, is
left out. It may be on a subject that the reader has removed."""


def with_library(profile: Profile, change: LibraryChange, affinity: Affinity) -> Profile:
    """The profile with the collections, the seeds, and the papers that the reader has filed.

    Other picks and withdrawals are a day's evidence like any other.
    """
    kept = (one for one in (*profile.directions, *change.interests) if one.key not in change.ended)
    followed = dict.fromkeys((*profile.categories, *change.categories))
    profile = profile.replace(
        directions=by_weight(kept),
        categories=tuple(followed),
        subscriptions=each_once((*profile.subscriptions, *change.alerts)),
    )
    keys = {direction.key for direction in profile.directions}
    rejected = {passed.paper for passed in profile.rejected}
    held = {pick.paper: pick for pick in profile.picks()}
    new = {pick.paper: pick for pick in change.picks if pick.paper not in rejected}
    filed = [
        (key, pick.replace(loose=False))
        for paper, key in change.filed.items()
        if key in keys and (pick := held.get(paper) or new.get(paper))
    ]
    unfiled = {paper for paper, key in change.filed.items() if not key}
    profile = _with_picks(profile.without_picks(unfiled), filed)
    taken = {pick.paper for pick in profile.picks()}
    seeds = [pick for pick in new.values() if pick.kind == "seed" and pick.paper not in taken]
    return _with_picks(profile, list(_credited(seeds, profile.directions, affinity)))


def without_emptied(profile: Profile) -> Profile:
    """A direction that was only a group of papers goes when the last of them is gone."""
    kept = (
        direction
        for direction in profile.directions
        if direction.statement
        or direction.key.startswith(COLLECTION)
        or not all(pick.loose for pick in direction.picks)
    )
    return profile.replace(directions=tuple(kept))


def _credited(
    seeds: Sequence[Pick], directions: Sequence[Direction], affinity: Affinity
) -> Iterator[tuple[str, Pick]]:
    if not (seeds and directions):
        return
    measured = [affinity.to(one, [seed.paper for seed in seeds]) for one in directions]
    closeness = np.array([close for close, _ in measured])
    for place, seed in enumerate(seeds):
        best = int(closeness[:, place].argmax())
        share = closeness[best, place] / measured[best][1]
        if share >= _UNRELATED:
            yield directions[best].key, seed.replace(loose=bool(share < CENTRAL["seed"]))


def _with_picks(profile: Profile, placed: Sequence[tuple[str, Pick]]) -> Profile:
    """Each pick moves to the direction with that key. Among equal days, it counts as older."""
    by_key = defaultdict(list)
    for key, pick in placed:
        by_key[key].append(pick)
    profile = profile.without_picks({pick.paper for _, pick in placed})
    directions = (
        one.replace(picks=tuple(sorted((*by_key[one.key], *one.picks), key=lambda pick: pick.day)))
        for one in profile.directions
    )
    return profile.replace(directions=tuple(directions))
