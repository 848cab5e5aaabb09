"""Authors in the index: how their names are filed, and the papers that a typed name means."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from papertide.core.errors import InputError
from papertide.graph.search.query import ET_AL, in_plain_letters
from papertide.graph.search.slips import one_letter_away
from papertide.nlp.people import name_parts
from papertide.nlp.terms import has_phrase
from papertide.store import search_index
from papertide.store.search_index import Index, Rows

_Parts = tuple[str, ...]
"""The words and initials of a name, in plain letters, with the family name last."""

_SUFFIX = re.compile(r"(?<=\w),? (?:Jr|Sr|II|III)\b\.?$")
_APOSTROPHE = re.compile("['’ʼ]")
_INITIALS = re.compile(r"(?<![\w-])[A-Z]{2,3}(?![\w-])")
_YEAR = re.compile(r"[ ,(]+((?:19|20)\d\d)[a-z]?[).]*$")
_BETWEEN_NAMES = re.compile(r" and |[&;]")
_NAMES = re.compile(r"(?:[^\W\d_]|[-.,;&'’ ]){2,120}")
_MOST_WORDS = 5
_SHORTEST_MENDED = 3
_MENTIONS_READ = 50


@dataclass(frozen=True, slots=True)
class Authored:
    names: str
    """As they were typed, but for slips, and without "et al." and the year."""
    family: str
    """The first one's family name."""
    numbers: list[int]
    """Their papers, the likeliest first, and among equals the newest."""


def author_facets(authors: Sequence[str]) -> set[str]:
    leading = (f"led by {parts[-1]}" for author in authors[:1] for parts in _spellings(author))
    return set(leading).union(*map(_facets, authors))


def papers_of(index: Index, author: str) -> Rows:
    """The papers that have an author with this one's first and last name."""
    return index.with_facet(f"by {parts[0]} {parts[-1]}" for parts in _spellings(author))


def papers_by(index: Index, typed: str) -> Rows:
    """A full name also finds its initial, and an initial finds every name that begins with it."""
    name = ET_AL.sub("", typed).strip(" ,")
    if not _spellings(name):
        raise InputError(f"{typed[:80]!r} is not a name.")
    return np.array(sorted(_Person(index, name).papers), np.int64)


def authored(index: Index, text: str, among: Rows | None) -> Authored | None:
    """The papers that the text asks for, if it is nothing but names, as in a citation."""
    year = _YEAR.search(text)
    names, has_et_al = ET_AL.subn("", _YEAR.sub("", text.strip("()[] ")))
    names = names.strip(" ,")
    if not _NAMES.fullmatch(names):
        return None
    people = list(_people_in(index, names))
    # "large eddy" is no name, although there is an L. Eddy.
    if not people or not all(person.is_exact or person.has_capitals for person in people):
        return None
    numbers = reduce(np.intersect1d, (np.array(list(each.papers), np.int64) for each in people))
    if not len(numbers) or (not has_et_al and _is_subject(index, names, len(numbers))):
        return None
    numbers = numbers if among is None else np.intersect1d(numbers, among)
    merits = sum((person.papers for person in people), Counter[int]())
    if has_et_al or year or len(people) > 1:
        merits.update(index.with_facet([f"led by {people[0].family}"]).tolist())
    if year:  # A preprint may be a year older than what is cited.
        for first in int(year[1]) - 1, int(year[1]):
            merits.update(index.dated(dt.date(first, 1, 1), dt.date(int(year[1]), 12, 31)).tolist())
    best = sorted(index.newest(numbers), key=lambda number: -merits[number])
    return (
        Authored(" and ".join(each.name for each in people), people[0].family, best)
        if best
        else None
    )


class _Person:
    """The papers of whoever a typed name may mean, each with how well its author's name fits."""

    def __init__(self, index: Index, typed: str) -> None:
        self._index, self.name = index, typed
        self.papers: Counter[int] = Counter()
        self.family = ""
        self.is_exact = False
        for readings in self._readings():
            for parts in readings:
                self._add(parts)
            if self.papers:
                break

    @property
    def has_capitals(self) -> bool:
        return all(word[0].isupper() for word in self.name.split())

    def mended(self) -> "_Person":
        """If nobody has this full name, the author whose name is a letter away."""
        parts = _spellings(self.name)[0]
        if self.papers or len(parts) != 2 or min(map(len, parts)) < _SHORTEST_MENDED:
            return self
        given, family = parts
        near = [f"{given} {other}" for other in sorted(one_letter_away(family))]
        near += (f"{other} {family}" for other in sorted(one_letter_away(given)))
        if not len(self._with(near)):
            return self
        return _Person(self._index, max(near, key=lambda name: len(self._with([name]))).title())

    def _readings(self) -> Iterator[list[_Parts]]:
        """The likeliest first."""
        written = [parts for parts in _spellings(self.name) if len(parts) <= _MOST_WORDS]
        spaced = _INITIALS.sub(lambda initials: " ".join(initials[0]), self.name)
        with_initials = [
            _initials_first(parts) if " " in self.name else parts
            for parts in _spellings(spaced)
            if len(parts) <= _MOST_WORDS and max(map(len, parts)) > 1
        ]
        if any(len(parts[-1]) == 1 for parts in written):
            written += with_initials
        yield written
        yield with_initials
        turned = ((*parts[1:], parts[0]) for parts in written if min(map(len, parts)) > 1)
        yield [parts for parts in turned if len(self._with([f"{parts[0]} {parts[-1]}"]))]

    def _add(self, parts: _Parts) -> None:
        *given, family = parts
        if not given:
            exact = loose = self._with([family, f"{family} collaboration"])
        elif len(given[0]) == 1:
            exact = loose = self._with([f"{given[0]}. {family}"])
        else:
            whole = (self._with([f"{name} {family}"]) for name in given if len(name) > 1)
            joined = self._with([f"{''.join(given)} {family}"])
            exact = np.union1d(reduce(np.intersect1d, whole), joined)
            loose = np.union1d(
                exact, self._with([f"{given[0]} {family}", f"{given[0][0]} {family}"])
            )
        if len(loose):
            self.papers |= Counter([*exact.tolist(), *loose.tolist()])
            self.family, self.is_exact = family, self.is_exact or bool(len(exact))

    def _with(self, keys: Iterable[str]) -> Rows:
        return self._index.with_facet(f"by {key}" for key in keys)


def _people_in(index: Index, names: str) -> Iterator[_Person]:
    """A comma may stand within a name, or between two."""
    for name in filter(_spellings, _BETWEEN_NAMES.split(names)):
        whole = _Person(index, name.strip(" ,"))
        if whole.is_exact or "," not in whole.name:
            yield whole.mended() if whole.has_capitals else whole
        else:
            yield from (
                _Person(index, part.strip()) for part in filter(_spellings, name.split(","))
            )


def _initials_first(parts: _Parts) -> _Parts:
    """Turns "Hinton G E" into "G E Hinton"."""
    end = max(place for place, part in enumerate(parts, 1) if len(part) > 1)
    return (*parts[end:], *parts[:end])


def _is_subject(index: Index, names: str, papers: int) -> bool:
    """Whether abstracts speak of it: at all for "Moon", and more than it writes for "Vitamin D"."""
    clause = search_index.in_prose(search_index.phrase(names))
    texts = index.texts(index.matching(clause, paragraphs=False, most=_MENTIONS_READ).tolist())
    mentions = sum(has_phrase(f"{text.title}. {text.body}", names) for text in texts.values())
    return mentions >= (min(papers, _MENTIONS_READ // 2) if " " in names else 1)


def _spellings(name: str) -> list[_Parts]:
    forms = in_plain_letters(_APOSTROPHE.sub("", _SUFFIX.sub("", name)))
    return [parts for parts in map(name_parts, forms) if parts]


@lru_cache(maxsize=1 << 15)
def _facets(author: str) -> frozenset[str]:
    """The family name: alone, after each other name or its initial, and after all as one word."""
    keys = []
    for *given, family in _spellings(author):
        names = given[:1] + [name for name in (*given[1:], "".join(given)) if len(name) > 1]
        keys += [family, *(f"{lead} {family}" for name in names for lead in (name, f"{name[0]}."))]
    return frozenset(f"by {key}" for key in keys)
