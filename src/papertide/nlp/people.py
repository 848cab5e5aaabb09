"""Telling whether a name that a reader typed is an author of a paper."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain

from papertide.core.categories import is_followed
from papertide.core.records.paper import Paper
from papertide.core.text import words

LARGEST_TEAM = 30
"""A longer list of authors says nothing about any one of them."""

_HYPHEN_IN_GIVEN_NAME = re.compile(r"(?<=\w\w)-(?=\w\w\S* )")


@lru_cache(maxsize=1 << 15)
def name_parts(name: str) -> tuple[str, ...]:
    """Given names first, whichever way the name was written."""
    family, _, given = name.partition(",")
    return tuple(words(f"{given} {family}"))


def name_key(name: str) -> str:
    """Equal for spellings of one name that differ in case, accents or middle names."""
    parts = name_parts(name)
    return f"{parts[0]} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def is_named(author: str, typed: str) -> bool:
    """True for a family name, a full name, an initial that the reader typed, or a team's name."""
    wanted, actual = name_parts(typed), name_parts(author)
    if not wanted or not actual:
        return False
    if actual[-1] in ("collaboration", "team", "consortium", "group"):
        return f" {' '.join(wanted)} " in f" {' '.join(actual)} "
    if wanted[-1] != actual[-1]:
        return False
    if wanted == actual:
        return True
    wanted, actual = _whole_names(typed), _whole_names(author)
    return actual[-len(wanted) :] == wanted or wanted[0] in (actual[0], actual[0][0])


def may_abbreviate(author: str, full_name: str) -> bool:
    """Whether it is written as "Y. Li" is for "Yao Li", and for many others."""
    short, full = name_parts(author), name_parts(full_name)
    if len(short) < 2 or len(full) < 2 or len(full[0]) == 1:
        return False
    return (short[0], short[-1]) == (full[0][0], full[-1])


def author_named(paper: Paper, typed: str) -> str | None:
    return next((author for author in paper.authors if is_named(author, typed)), None)


def likely_author(
    paper: Paper, full_name: str, others: Iterable[Paper], field: Collection[str]
) -> str | None:
    """An author who has only the right initial, if more speaks for their being that person.

    That is a co-author whom the person has on one of the `others`. In a small team it may also be
    the field, unless the others have a second person with that initial. The field is the categories
    of the person's papers or, if none is among the others, `field`.
    """
    author = next((name for name in paper.authors if may_abbreviate(name, full_name)), None)
    if author is None:
        return None
    own, has_namesake = [], False
    for other in others:
        for name in filter(partial(may_abbreviate, author), other.authors):
            if is_named(name, full_name):
                own.append(other)
            else:
                has_namesake = True
    colleagues = {_initial_key(name) for other in own for name in credited_authors(other)}
    shared = colleagues.intersection(map(_initial_key, paper.authors)) - {_initial_key(author)}
    if len(shared) > len(paper.authors) / LARGEST_TEAM:  # A long list holds some names by chance.
        return author
    field = {code for other in own for code in other.categories} or field
    is_in_field = not field or is_followed(paper, field)
    return author if is_in_field and credited_authors(paper) and not has_namesake else None


def credited_authors(paper: Paper) -> tuple[str, ...]:
    """Its authors, unless they are too many for the paper to say anything of one."""
    return paper.authors if len(paper.authors) <= LARGEST_TEAM else ()


def authors_in_full(papers: Sequence[Paper]) -> list[tuple[str, ...]]:
    """The credited authors of each of one reader's papers.

    Among those, "O. Brandt" is "Oliver Brandt" if no other Brandt has that initial.
    """
    teams = list(map(credited_authors, papers))
    people: dict[str, dict[str, str]] = defaultdict(dict)
    for name in chain(*teams):
        if len(parts := name_parts(name)) > 1 and len(parts[0]) > 1:
            people[_initial_key(name)][name_key(name)] = name

    def in_full(name: str) -> str:
        found = people.get(name_key(name), {})
        return next(iter(found.values())) if len(found) == 1 else name

    return [tuple(map(in_full, team)) for team in teams]


def _whole_names(name: str) -> tuple[str, ...]:
    """Like `name_parts`, but "Jia-Wei" is one name, and so neither "Jia" nor "Wei"."""
    family, _, given = name.partition(",")
    return tuple(words(_HYPHEN_IN_GIVEN_NAME.sub("", f"{given} {family}".strip())))


def _initial_key(name: str) -> str:
    parts = name_parts(name)
    return f"{parts[0][0]} {parts[-1]}" if len(parts) > 1 else "".join(parts)
