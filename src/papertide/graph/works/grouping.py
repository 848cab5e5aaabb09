"""Which spellings mean one work. The answer depends on the spellings alone, not on their order.

Each spelling starts as a group of its own. Pairs then join their groups, the surest first, unless
the groups as wholes contradict each other. So one careless entry cannot chain two works together.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, product

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from papertide.graph.titles import likeness
from papertide.graph.works.spelling import Spelling

NEAR_KEYS = ("by_opening", "by_ending")
_SIMILAR_TITLES = 85
_MOST_YEARS_APART = 3

Pair = tuple[Spelling, Spelling]


@dataclass(eq=False, slots=True)
class _Group:
    members: list[Spelling]

    def said(self, field: str) -> set[str]:
        return {getattr(member, field) for member in self.members} - {""}

    @property
    def families(self) -> set[str]:
        return {family for member in self.members for family in member.families}


def grouped(spellings: Iterable[Spelling]) -> list[list[Spelling]]:
    """The spellings of each work, of which at most one is a paper's."""
    ordered = sorted(spellings, key=lambda one: (not one.paper_id, not one.authors, one.id))
    groups = {one.id: _Group([one]) for one in ordered}

    def join(pairs: Iterable[Pair], agree: Callable[[Pair, _Group, _Group], bool]) -> None:
        for pair in pairs:
            one, other = groups[pair[0].id], groups[pair[1].id]
            if one is other or (one.said("paper_id") and other.said("paper_id")):
                continue
            if agree(pair, one, other):
                one.members += other.members
                groups.update((member.id, one) for member in other.members)

    def doubt(pair: Pair) -> tuple[bool, int]:
        """An id that two works claim goes to its paper, or to the one that has no other."""
        return not pair[0].paper_id, sum(len(groups[one.id].said("arxiv_id")) > 1 for one in pair)

    def sharing_key(*names: str) -> Iterator[Pair]:
        return _pairs(ordered, lambda one: [one.keys[name] for name in names if name in one.keys])

    join(_pairs(ordered, lambda one: [(id, one.letters) for id in sorted(one.ids)]), _same_entry)
    join(sharing_key("by_title"), _same_title)
    join(sharing_key("by_place"), _same_place)
    join(sorted(_pairs(ordered, lambda one: sorted(one.ids)), key=doubt), _same_id)
    join(sharing_key(*NEAR_KEYS), _near_title)
    return [group.members for group in dict.fromkeys(groups.values())]


def are_near(one: Spelling, other: Spelling) -> bool:
    return one.letters != other.letters and bool(likeness(one.identity, other.identity))


def _pairs(
    spellings: Iterable[Spelling], keys: Callable[[Spelling], Iterable[Hashable]]
) -> Iterator[Pair]:
    sharing: Mapping[Hashable, list[Spelling]] = defaultdict(list)
    for spelling in spellings:
        for key in keys(spelling):
            sharing[key].append(spelling)
    for members in sharing.values():
        yield from combinations(members, 2)


def _same_entry(pair: Pair, _one: _Group, _other: _Group) -> bool:
    """An id and a title together outweigh the authors, who may have been misread."""
    return bool(pair[0].letters)


def _same_title(pair: Pair, one: _Group, other: _Group) -> bool:
    first, second = pair
    if _differ(one.families, other.families) and not _same_initials(first, second):
        return False
    if _differ(one.said("arxiv_id"), other.said("arxiv_id")):
        return _same_team(first, second)  # One of the ids was mistyped.
    if not (first.authors and second.authors):
        return _same_period(first, second) and not _printed_apart(first, second)
    if first.is_specific:
        return True
    if _printed_apart(first, second):
        return False
    if len(first.authors) > 1 and len(second.authors) > 1 and _same_team(first, second):
        return True
    # Such as a thesis, or a private communication.
    return first.authors[0] == second.authors[0] and _same_period(first, second, years=1)


def _same_place(pair: Pair, one: _Group, other: _Group) -> bool:
    """A journal's abbreviation has the letters of its name, in their order."""
    journals = [spelling.journal for spelling in pair]
    is_same_journal = LCSseq.similarity(*journals) == min(map(len, journals))
    return is_same_journal and _titles_fit(one, other) and not _ids_differ(one, other)


def _same_id(pair: Pair, one: _Group, other: _Group) -> bool:
    """A work may have been retitled, but an id may also have been copied from another entry."""
    if _differ(one.said("arxiv_id"), other.said("arxiv_id")):
        return False
    if _titles_fit(one, other):
        titles = product(one.said("letters"), other.said("letters"))
        is_same = any(fuzz.ratio(*two) >= _SIMILAR_TITLES for two in titles)
        return is_same or not _differ(one.families, other.families)
    if len(one.said("arxiv_id") | other.said("arxiv_id")) > 1:
        return False
    if one.families and other.families:
        return any(_same_team(*two) for two in product(one.members, other.members))
    shared = pair[0].ids & pair[1].ids
    return any(
        all(member.ids & shared and not member.paper_id for member in group.members)
        for group in (one, other)
    )


def _near_title(pair: Pair, one: _Group, other: _Group) -> bool:
    """A team's sequel often has a word more, and comes a year later."""
    if _ids_differ(one, other) or _printed_apart(*pair) or not are_near(*pair):
        return False
    return len(pair[0].stems) == len(pair[1].stems) or _same_period(*pair, years=0)


def _titles_fit(one: _Group, other: _Group) -> bool:
    pairs = list(product(one.said("title"), other.said("title")))
    return not pairs or any(fuzz.token_set_ratio(*titles) >= _SIMILAR_TITLES for titles in pairs)


def _ids_differ(one: _Group, other: _Group) -> bool:
    return any(_differ(one.said(field), other.said(field)) for field in ("arxiv_id", "doi"))


def _differ(values: set[str], others: set[str]) -> bool:
    return bool(values and others) and values.isdisjoint(others)


def _same_team(one: Spelling, other: Spelling) -> bool:
    names, others = set(one.families), set(other.families)
    return 2 * len(names & others) > min(len(names), len(others))


def _same_initials(one: Spelling, other: Spelling) -> bool:
    """Whether they list several authors alike, but for which of their names is the family's."""
    lists = ([{name[0] for name in author.split()} for author in x.authors] for x in (one, other))
    alike = [mine == theirs for mine, theirs in zip(*lists, strict=False)]
    return len(alike) > 1 and all(alike)


def _same_period(one: Spelling, other: Spelling, years: int = _MOST_YEARS_APART) -> bool:
    return not (one.year and other.year) or abs(one.year - other.year) <= years


def _printed_apart(one: Spelling, other: Spelling) -> bool:
    return bool(one.journal and other.journal) and one.place != other.place
