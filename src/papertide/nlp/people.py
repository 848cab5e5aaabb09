"""Telling whether a name that a reader typed is an author of a paper."""

from functools import lru_cache

from papertide.core.records.paper import Paper
from papertide.core.text import words

LARGEST_TEAM = 30
"""A longer list of authors says nothing about any one of them."""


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
    """True for a family name, a full name against initials or the reverse, or a team's name."""
    wanted, actual = name_parts(typed), name_parts(author)
    if not wanted or not actual:
        return False
    if actual[-1] in ("collaboration", "team", "consortium", "group"):
        return f" {' '.join(wanted)} " in f" {' '.join(actual)} "
    if wanted[-1] != actual[-1]:
        return False
    if actual[-len(wanted) :] == wanted:
        return True
    shorter, longer = sorted((wanted[0], actual[0]), key=len)
    return shorter == longer or (len(shorter) == 1 and longer.startswith(shorter))


def credited_authors(paper: Paper) -> tuple[str, ...]:
    """Its authors, unless they are too many for the paper to say anything of one."""
    return paper.authors if len(paper.authors) <= LARGEST_TEAM else ()


def author_named(paper: Paper, typed: str) -> str | None:
    return next((author for author in paper.authors if is_named(author, typed)), None)
