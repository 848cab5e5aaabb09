"""Telling that a fetched paper is another version of one that a digest has shown.

Ids and titles join most preprints with their articles. This is for those that got another title.
A false join would hide a paper, which is worse than showing one twice.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import pairwise

from papertide.core.records.paper import Paper, family_names, is_preprint
from papertide.core.text import short_title, words
from papertide.nlp.terms import STOP_WORDS
from papertide.store import papers, readers
from papertide.store.database import Connection

_SHARED_AUTHORS = 0.6
_SHARED_WORDING = 0.75
"""Of the word pairs of two abstracts. A team's companion papers often share over half."""


def join_versions(connection: Connection, fetched: Sequence[Paper]) -> list[str]:
    """Make the id of each such paper a name of the one that was shown, so that they merge.

    Returns a sentence on each, since it is a guess.
    """
    known = papers.resolve(connection, (paper.id for paper in fetched))
    new = [paper for paper in fetched if paper.authors and paper.abstract and paper.id not in known]
    kinds = {is_preprint(paper) for paper in new}
    by_author: defaultdict[str, list[Paper]] = defaultdict(list)
    for kind in kinds:
        for other in papers.get(connection, readers.ids_shown(connection, in_venue=kind)).values():
            if other.authors:
                by_author[family_names(other)[0]].append(other)
    said = []
    for paper in new if by_author else ():
        others = by_author[family_names(paper)[0]]
        if same := next((other for other in others if are_versions(paper, other)), None):
            papers.add_alias(connection, paper.id, same.id)
            others.remove(same)  # The two parts of a work cannot both be its other version.
            said.append(
                f"“{short_title(paper.title)}” ({paper.link or paper.id}) is not listed: by its "
                f"authors and abstract, it is another version of “{short_title(same.title)}”."
            )
    return said


def are_versions(one: Paper, other: Paper) -> bool:
    """Whether one is a preprint and the other an article, with the same team and wording."""
    return is_preprint(one) != is_preprint(other) and say_the_same(one, other)


def say_the_same(one: Paper, other: Paper) -> bool:
    if _shared(set(family_names(one)), set(family_names(other))) < _SHARED_AUTHORS:
        return False
    # A book's chapters may share its abstract, and authors sometimes paste the wrong one.
    if set(words(one.title)).intersection(words(other.title)) <= STOP_WORDS:
        return False
    pairs = (set(pairwise(words(paper.abstract))) for paper in (one, other))
    return _shared(*pairs) >= _SHARED_WORDING


def _shared(one: Set[object], other: Set[object]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)
