"""The odds that a name on one paper and a name on another are the same person.

They start from how common the name is, and move with what else the two papers share.
`scripts/fit/namesakes.py` fits the weights.
"""

import json
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, utils

from papertide.core.categories import archive_of
from papertide.graph.authors.names import PersonName, person_name, share_of
from papertide.nlp.overlap import WordWeights, overlap, word_weights
from papertide.nlp.people import LARGEST_TEAM

EVIDENCE_WEIGHTS = Path(__file__).with_name("evidence_weights.json")

CERTAIN = 100.0
"""The log odds for a name on two versions of one paper, or on a paper and its submission."""
# The papers that the rest is fitted on have no references or affiliations, and small teams.
_CITES_THE_OTHER = 3.0
_SAME_AFFILIATION = 2.0
_SAME_COLLABORATION = 10.0
_LEAST_LIKENESS_OF_AFFILIATIONS = 90
_LEAST_EVIDENCE = -1.0
"""Below it, the papers have nothing in common, and even the rarest name joins nobody."""


@dataclass(frozen=True, eq=False)
class Team:
    """The authors of one version or submission, and what they wrote."""

    paper: str
    """The paper's id; or the submission's, if it has no paper."""
    authors: Collection[str]
    text: str
    categories: frozenset[str] = frozenset()
    venue: str = ""
    """Without its year."""
    cites: frozenset[str] = frozenset()

    @cached_property
    def members(self) -> Mapping[str, list[PersonName]]:
        by_key = defaultdict(list)
        for name in map(person_name, self.authors):
            by_key[name.key].append(name)
        return dict(by_key)

    @cached_property
    def words(self) -> WordWeights:
        return word_weights(self.text)

    def member_for(self, name: PersonName) -> PersonName | None:
        """The one member that the name can mean. An equal spelling goes first."""
        near = self.members.get(name.key, ())
        fitting = [one for one in near if one == name] or [one for one in near if one.fits(name)]
        return fitting[0] if len(fitting) == 1 else None


class Byline(NamedTuple):
    """One name in one team."""

    name: PersonName
    team: Team
    affiliations: tuple[str, ...] = ()


def log_odds(one: Byline, other: Byline) -> float:
    """That the two are one person. Minus infinity if either name may mean another in the team."""
    if one.team.member_for(other.name) != one.name or other.team.member_for(one.name) != other.name:
        return -math.inf
    if one.team.paper == other.team.paper:
        return CERTAIN
    weights = _weights()
    evidence = sum(weights[name] * value for name, value in signs(one, other).items())
    if one.team.paper in other.team.cites or other.team.paper in one.team.cites:
        evidence += _CITES_THE_OTHER
    if _share_an_affiliation(one.affiliations, other.affiliations):
        evidence += _SAME_AFFILIATION
    if _are_one_collaboration(one.team, other.team):
        evidence += _SAME_COLLABORATION
    if evidence < _LEAST_EVIDENCE or not one.name.given:
        return -math.inf
    return evidence + math.log(weights["one_person"] / _share(one.name, other.name))


def signs(one: Byline, other: Byline) -> dict[str, float]:
    """What the two papers share, apart from the name."""
    team, others = one.team, other.team
    shared = _shared_members(team, others)
    colleagues = [surprise for surprise, key in shared[:3] if key != one.name.key]
    first, second, *_ = *colleagues, 0.0, 0.0
    archives, other_archives = (set(map(archive_of, each.categories)) for each in (team, others))
    is_one_venue = bool(team.venue) and team.venue == others.venue
    return {
        "bias": 1.0,
        "rarest_colleague": math.sqrt(first),
        "next_colleague": math.sqrt(second),
        "words": math.sqrt(overlap(team.words, others.words)),
        "same_field": is_one_venue or not team.categories.isdisjoint(others.categories),
        "other_archive": bool(archives and other_archives) and archives.isdisjoint(other_archives),
    }


@lru_cache(maxsize=1 << 10)
def _shared_members(one: Team, other: Team) -> list[tuple[float, str]]:
    """How unlikely each is to be on both lists by chance, in nats, the unlikeliest first."""
    pairs = len(one.authors) * len(other.authors)
    found = []
    for key in one.members.keys() & other.members.keys():
        names = ((a, b) for a in one.members[key] for b in other.members[key] if a.fits(b))
        if shares := [_share(*pair) for pair in names]:
            found.append((max(-math.log(min(shares) * pairs), 0), key))
    return sorted(found, reverse=True)


def _are_one_collaboration(one: Team, other: Team) -> bool:
    shared = len(_shared_members(one, other))
    return shared > LARGEST_TEAM and 2 * shared > max(len(one.members), len(other.members))


def _share(one: PersonName, other: PersonName) -> float:
    """An initial says no more for meeting a full name."""
    return max(share_of(one), share_of(other))


def _share_an_affiliation(one: Iterable[str], other: Collection[str]) -> bool:
    return any(
        fuzz.token_sort_ratio(a, b, processor=utils.default_process)
        >= _LEAST_LIKENESS_OF_AFFILIATIONS
        for a in one
        for b in other
    )


@cache
def _weights() -> dict[str, float]:
    """Of the signs; and `one_person`, the chance that any two bylines are one person's."""
    weights: dict[str, float] = json.loads(EVIDENCE_WEIGHTS.read_text(encoding="utf-8"))
    return weights
