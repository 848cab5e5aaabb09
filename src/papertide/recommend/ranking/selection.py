"""Spending the display budget: rules first, then each direction's share, then the best."""

from collections.abc import Iterable

from papertide.recommend.ranking.matching import ScoredCandidates
from papertide.recommend.ranking.scoring import Scored

RESERVED_SHARE = 0.5
"""Of the list, this much is divided among the directions by weight. The rest goes by score."""
WORTH_A_PLACE = 0.4
"""A paper takes a reserved place only if it fits its direction this well."""


def compose(matches: ScoredCandidates, size: int) -> list[Scored]:
    """At most `size` papers, in the order in which they earned their places."""
    chosen: dict[int, Scored] = {}

    def take(candidates: Iterable[Scored], places: int) -> None:
        goal = min(len(chosen) + places, size)
        for each in candidates:
            if len(chosen) >= goal:
                return
            if each.is_must_read or not any(
                matches.are_duplicates(each, o) for o in chosen.values()
            ):
                chosen.setdefault(each.row, each)

    required = [each for each in matches.shortlist.values() if each.is_must_read]
    # Rules that match more than the list can hold must not shut the directions out as well.
    take(required, size if len(required) <= size else (size + 1) // 2)
    relevant = [each for each in matches.shortlist.values() if each.is_relevant]
    reserved = RESERVED_SHARE * (size - len(chosen))
    weights = [direction.weight for direction in matches.profile.subjects]
    for direction, weight in enumerate(weights):
        deserving = (
            each
            for each in relevant
            if each.direction == direction and each.fit >= WORTH_A_PLACE and not each.is_muted
        )
        take(deserving, round(reserved * weight / (sum(weights) or 1)))
    take(relevant, size)
    take(required, size)
    return list(chosen.values())
