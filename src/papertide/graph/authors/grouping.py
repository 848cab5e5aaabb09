"""Deciding which authors with one initial and family name are the same person."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, product

from papertide.graph.authors.evidence import Byline, log_odds
from papertide.graph.authors.names import PersonName

_LEAST_LOG_ODDS = math.log(8)
"""A false join spreads to all that either person wrote, so it costs far more than a missed one."""


@dataclass(frozen=True, eq=False)
class Namesake:
    """An author as the graph has them now."""

    id: str
    bylines: Sequence[Byline]
    """Those to compare."""
    names: frozenset[PersonName]
    lists: frozenset[str]
    """Of all the versions and submissions that name them."""
    is_identified: bool = False
    is_new: bool = True
    """Whether they have changed since they were last compared."""


def same_people(authors: Sequence[Namesake]) -> list[list[Namesake]]:
    """Groups of two or more. The surest joins come first, and bar those that contradict them."""
    groups = {author: [author] for author in authors}
    for _, one, other in sorted(_joins(authors), key=lambda j: (-j[0], j[1].id, j[2].id)):
        group, more = groups[one], groups[other]
        if group is not more and _may_be_one(group, more):
            group += more
            groups.update(dict.fromkeys(more, group))
    return [group for author, group in groups.items() if len(group) > 1 and group[0] is author]


def _joins(authors: Sequence[Namesake]) -> Iterator[tuple[float, Namesake, Namesake]]:
    by_name = defaultdict(list)
    for author in authors:
        for byline in author.bylines:
            by_name[byline.name].append((author, byline))
    for name, other_name in combinations_with_replacement(by_name, 2):
        if not name.fits(other_name):
            continue
        first, second = by_name[name], by_name[other_name]
        pairs = combinations(first, 2) if first is second else product(first, second)
        for (one, byline), (other, other_byline) in pairs:
            if one is other or not (one.is_new or other.is_new):
                continue
            if (odds := log_odds(byline, other_byline)) >= _LEAST_LOG_ODDS:
                yield odds, one, other


def _may_be_one(group: Sequence[Namesake], more: Sequence[Namesake]) -> bool:
    return all(
        not (one.is_identified and other.is_identified)
        and one.lists.isdisjoint(other.lists)
        and all(name.fits(other_name) for name, other_name in product(one.names, other.names))
        for one, other in product(group, more)
    )
