"""Filters: the labels under which a paper is filed, and those that a scope asks for."""

import datetime as dt
from collections.abc import Iterator
from functools import lru_cache, reduce

import numpy as np

from papertide.core.categories import archive_of
from papertide.core.errors import InputError
from papertide.core.records.paper import Paper
from papertide.core.records.search import Scope
from papertide.nlp.people import name_parts
from papertide.store.search.index import Index, Rows

_FULL_TEXT = "full text"


def facets_of(paper: Paper, *, has_text: bool) -> set[str]:
    codes = {*paper.categories, *map(archive_of, paper.categories)}
    facets = {f"in {code}" for code in codes}.union(*map(_spellings, paper.authors))
    return facets | {_FULL_TEXT} if has_text else facets


def by_name(key: str) -> str:
    """The facet of the papers with an author who has this `name_key`."""
    return f"by {key}"


def allowed(index: Index, scope: Scope) -> Rows | None:
    """The numbers of the papers in the scope; None if that is all of them."""
    limits = list(_limits(index, scope))
    return reduce(lambda kept, other: kept[np.isin(kept, other)], limits) if limits else None


def _limits(index: Index, scope: Scope) -> Iterator[Rows]:
    if scope.papers is not None:
        yield np.array(sorted(index.numbers_of(scope.papers).values()), dtype=np.int64)
    if scope.since or scope.until:
        yield index.dated(scope.since or dt.date.min, scope.until or dt.date.max)
    if scope.categories:
        yield index.with_facet(f"in {code}" for code in scope.categories)
    if scope.author:
        yield index.with_facet(_meant_by(scope.author))
    if scope.full_text:
        yield index.with_facet([_FULL_TEXT])


@lru_cache(maxsize=1 << 15)
def _spellings(author: str) -> frozenset[str]:
    """The family name: alone, after each other name, and after that name's initial."""
    *given, family = name_parts(author) or ("",)
    names = given[:1] + [name for name in given[1:] if len(name) > 1]
    keys = [family, *(f"{lead} {family}" for name in names for lead in (name, f"{name[0]}."))]
    return frozenset(map(by_name, keys))


def _meant_by(typed: str) -> list[str]:
    """A full name also finds its initial, and an initial finds every name that begins with it."""
    if not (parts := name_parts(typed)):
        raise InputError(f"{typed[:80]!r} is not a name.")
    first, family = parts[0], parts[-1]
    if len(parts) == 1:
        return [by_name(family), by_name(f"{family} collaboration")]
    leads = [f"{first}."] if len(first) == 1 else [first, first[0]]
    return [by_name(f"{lead} {family}") for lead in leads]
