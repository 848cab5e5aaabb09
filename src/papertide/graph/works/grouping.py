"""Which spellings mean one work. The answer depends on the spellings alone, not on their order.

Each spelling starts as a group of its own. Pairs then join their groups, on the surest evidence
first, unless the groups as wholes contradict each other. So one careless entry cannot chain two
works together.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import product

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from papertide.graph.titles import likeness
from papertide.graph.works.spelling import WorkSpelling

NEAR_KEYS = ("by_opening", "by_ending")
_SIMILAR_TITLES = 85
_MOST_YEARS_APART = 3
# Among spellings that share a key, each is compared with the first few, and with so many more
# that fitted none before them. All pairs would be too many for a famous work.
_ALWAYS_COMPARED, _MOST_COMPARED = 20, 100

Pair = tuple[WorkSpelling, WorkSpelling]


class _Group:
    """Spellings, and all that they say."""

    def __init__(self, spelling: WorkSpelling) -> None:
        self.members = [spelling]
        self.is_paper = bool(spelling.paper_id)
        self.titles = {spelling.title} - {""}
        self.families = set(spelling.families)
        self.arxiv_ids = {spelling.arxiv_id} - {""}
        self.dois = {spelling.doi} - {""}

    def take(self, other: "_Group") -> None:
        self.members += other.members
        self.is_paper |= other.is_paper
        self.titles |= other.titles
        self.families |= other.families
        self.arxiv_ids |= other.arxiv_ids
        self.dois |= other.dois


Rule = Callable[[Pair, _Group, _Group], bool]


def grouped(spellings: Iterable[WorkSpelling]) -> list[list[WorkSpelling]]:
    """The spellings of each work, of which at most one is a paper's."""
    ordered = sorted(spellings, key=lambda one: (not one.paper_id, not one.authors, one.id))
    groups = {one: _Group(one) for one in ordered}

    def join(pair: Pair, agree: Rule) -> bool:
        one, other = groups[pair[0]], groups[pair[1]]
        if one is other:
            return True
        if (one.is_paper and other.is_paper) or not agree(pair, one, other):
            return False
        one.take(other)
        groups.update(dict.fromkeys(other.members, one))
        return True

    def join_sharing(keys: Callable[[WorkSpelling], Iterable[Hashable]], agree: Rule) -> None:
        earlier: Mapping[Hashable, list[WorkSpelling]] = defaultdict(list)
        for spelling in ordered:
            for others in (earlier[key] for key in keys(spelling)):
                joined = [join((other, spelling), agree) for other in others]
                if len(others) < (_ALWAYS_COMPARED if any(joined) else _MOST_COMPARED):
                    others.append(spelling)

    def named(*names: str) -> Callable[[WorkSpelling], list[int]]:
        return lambda one: [one.keys[name] for name in names if name in one.keys]

    # An id and a title together outweigh the authors, who may have been misread.
    join_sharing(lambda one: [(id, one.letters) for id in one.ids if one.letters], lambda *_: True)
    join_sharing(named("by_title"), _same_title)
    join_sharing(named("by_place"), _same_place)
    # An id that two works claim goes to its paper, or to the one that has no other.
    ordered.sort(key=lambda one: (not one.paper_id, len(groups[one].arxiv_ids) > 1))
    join_sharing(lambda one: one.ids, _same_id)
    join_sharing(named(*NEAR_KEYS), _near_title)
    return [group.members for group in dict.fromkeys(groups.values())]


def are_near(one: WorkSpelling, other: WorkSpelling) -> bool:
    return one.letters != other.letters and bool(likeness(one.identity, other.identity))


def _same_title(pair: Pair, one: _Group, other: _Group) -> bool:
    first, second = pair
    if _differ(one.families, other.families) and not _same_initials(first, second):
        return False
    if _differ(one.arxiv_ids, other.arxiv_ids):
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
    if _differ(one.arxiv_ids, other.arxiv_ids):
        return False
    if _any_alike(one, other, fuzz.ratio):
        return True
    titles_fit, teams_fit = _titles_fit(one, other), not _differ(one.families, other.families)
    if (one.is_paper or other.is_paper) and _never_without_id(pair, one, other):
        return titles_fit or teams_fit  # Only entries that name the paper are at stake.
    if titles_fit:
        return teams_fit
    if len(one.arxiv_ids | other.arxiv_ids) > 1:
        return False
    if one.families and other.families:
        # Only a preprint is retitled over the years.
        is_preprint = pair[0].arxiv_id and pair[0].arxiv_id == pair[1].arxiv_id
        return _same_team(*pair) and (bool(is_preprint) or _same_period(*pair, years=1))
    # With no authors to go by, a title that is never seen without the id is that work's.
    return _never_without_id(pair, one, other)


def _never_without_id(pair: Pair, one: _Group, other: _Group) -> bool:
    """Whether either is a group of entries that all give the id which the pair shares."""
    shared = set(pair[0].ids).intersection(pair[1].ids)
    return any(
        not group.is_paper and not any(shared.isdisjoint(each.ids) for each in group.members)
        for group in (one, other)
    )


def _near_title(pair: Pair, one: _Group, other: _Group) -> bool:
    """A team's sequel often has a word more, and comes a year later."""
    if _ids_differ(one, other) or _printed_apart(*pair) or not are_near(*pair):
        return False
    return len(pair[0].stems) == len(pair[1].stems) or _same_period(*pair, years=0)


def _titles_fit(one: _Group, other: _Group) -> bool:
    """Whether a group has no title, or one with nearly all the words of the other's."""
    return not (one.titles and other.titles) or _any_alike(one, other, fuzz.token_set_ratio)


def _any_alike(one: _Group, other: _Group, score: Callable[[str, str], float]) -> bool:
    return any(score(*two) >= _SIMILAR_TITLES for two in product(one.titles, other.titles))


def _ids_differ(one: _Group, other: _Group) -> bool:
    return _differ(one.arxiv_ids, other.arxiv_ids) or _differ(one.dois, other.dois)


def _differ(values: set[str], others: set[str]) -> bool:
    return bool(values and others) and values.isdisjoint(others)


def _same_team(one: WorkSpelling, other: WorkSpelling) -> bool:
    names, others = set(one.families), set(other.families)
    return 2 * len(names & others) > min(len(names), len(others))


def _same_initials(one: WorkSpelling, other: WorkSpelling) -> bool:
    """Whether they list several authors alike, but for which of their names is the family's."""
    alike = [
        {name[0] for name in mine.split()} == {name[0] for name in theirs.split()}
        for mine, theirs in zip(one.authors, other.authors, strict=False)
    ]
    return len(alike) > 1 and 2 * sum(alike) > len(alike)


def _same_period(one: WorkSpelling, other: WorkSpelling, years: int = _MOST_YEARS_APART) -> bool:
    return not (one.year and other.year) or abs(one.year - other.year) <= years


def _printed_apart(one: WorkSpelling, other: WorkSpelling) -> bool:
    return bool(one.journal and other.journal) and one.place != other.place
