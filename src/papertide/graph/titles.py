"""Whether two identities, each a title with authors and a year, mean one paper.

A missed link costs less than a false one. The candidates are those that share one of the
`title_keys`, and `best_match` decides among them.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from rapidfuzz.distance import OSA

from papertide.core.records.graph import Citation
from papertide.core.records.paper import Paper
from papertide.core.text import title_key, words
from papertide.nlp.terms import stem

K = TypeVar("K")
Likeness = Literal["equal", "near"]

KEY_LENGTH = 16
_INDEX_KEY_LENGTH = 200
_FEWEST_TELLING_WORDS = 4
_MOST_WORDS_VARIED = 30
_SHORTEST_MISSPELT_WORD = 7
_MOST_YEARS_APART = 3
_SMALL_WORDS = frozenset({"a", "an", "the", "and", "of", "for", "in", "on", "to", "via", "with"})
# With one of these added, a title names a sequel, a reply or the opposite claim.
# They are matched as stems, in which "plus" has lost its s.
_DISTINGUISHING = re.compile(
    r".*\d.*|[ivx]+|part|plus?|no|not|non|without|beyond|improved|revisit(?:ed|ing)|extended"
    r"|comment|reply|response|erratum|corrigendum|correction|addendum|supplement(?:ary|al)?"
    r"|survey|review|reproduc.*|replication|companion|re"
)
_SUBTITLE = re.compile(r"[:?]\s+|\s+(?:--+|[-–—])\s+")
_BRITISH_ENDING = re.compile(r"is(?=(?:e|ed|er|ing|ation)$)")
_NO_NAMES = frozenset({"al", "others", "anonymous", "authors", "collaboration", "team", "jr"})


@dataclass(frozen=True, slots=True)
class Identity:
    """What a citation, a submission or a paper says about which paper it is."""

    title: str
    authors: Sequence[str] = ()
    """Each as "Given Family" or "Family, Given". Empty if unknown."""
    year: int | None = None


def title_index_key(title: str) -> str:
    return title_key(title)[:_INDEX_KEY_LENGTH]


def paper_identity(paper: Paper) -> Identity:
    return Identity(paper.title, paper.authors, paper.date.year if paper.date else None)


def citation_identity(citation: Citation) -> Identity:
    return Identity(citation.title, citation.authors, citation.year)


def title_keys(title: str) -> set[str]:
    """About ten keys of `KEY_LENGTH` characters. Titles that `likeness` accepts share one.

    They stand for the title, for it without each word in turn, and for each side of its colon.
    """
    stems = title_stems(title)
    forms = [stems, *(part for part in _parts(title) if _is_telling(part))]
    if _FEWEST_TELLING_WORDS <= len(stems) <= _MOST_WORDS_VARIED:
        forms += (_without(stems, place) for place in range(len(stems)))
    texts = {title_letters(title), *map("".join, forms)} - {""}
    return {hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH] for text in texts}


def likeness(one: Identity, other: Identity) -> Likeness | None:
    """None unless the two are very probably one paper. The more the titles differ, the more
    the authors must confirm it."""
    names, other_names = _family_names(one), _family_names(other)
    shared = len(names & other_names)
    if names and other_names and not shared:
        return None
    same_team = 2 * shared > min(len(names), len(other_names))
    same_period = _is_same_period(one, other)
    stems, other_stems = title_stems(one.title), title_stems(other.title)
    if not (stems and other_stems):
        return None
    if title_letters(one.title) == title_letters(other.title):
        is_specific = len(words(one.title)) >= _FEWEST_TELLING_WORDS
        return "equal" if same_team or (is_specific and same_period) else None
    if not same_period:
        return None
    if "".join(stems) == "".join(other_stems):
        return "near" if same_team or len(stems) > _FEWEST_TELLING_WORDS else None
    return "near" if same_team and _is_retitled(one.title, other.title) else None


def could_be_one(one: Identity, other: Identity) -> bool:
    """Whether neither their authors nor their years tell them apart."""
    names, other_names = _family_names(one), _family_names(other)
    is_other_team = bool(names and other_names) and names.isdisjoint(other_names)
    return _is_same_period(one, other) and not is_other_team


def best_match(wanted: Identity, candidates: Mapping[K, Identity]) -> K | None:
    """The one candidate that is this work. None if there is none, or if two fit equally well."""
    verdicts = {key: likeness(wanted, work) for key, work in candidates.items()}
    for grade in ("equal", "near"):
        if fitting := [key for key, verdict in verdicts.items() if verdict == grade]:
            return fitting[0] if len(fitting) == 1 else None
    return None


def _is_same_period(one: Identity, other: Identity) -> bool:
    return not (one.year and other.year) or abs(one.year - other.year) <= _MOST_YEARS_APART


def _is_retitled(title: str, other_title: str) -> bool:
    """Whether a word was misspelt, added or dropped, or a name or subtitle came or went.

    One word in place of another is not enough: a team's series of papers differs in just that.
    """
    shorter, longer = sorted((title_stems(title), title_stems(other_title)), key=len)
    differing = set(shorter) ^ set(longer)
    if not _is_telling(shorter) or any(map(_DISTINGUISHING.fullmatch, differing)):
        return False
    if len(shorter) == len(longer) <= _MOST_WORDS_VARIED:
        changes = [pair for pair in zip(shorter, longer, strict=True) if pair[0] != pair[1]]
        return len(changes) == 1 and _is_misspelling(*changes[0])
    if len(longer) == len(shorter) + 1 <= _MOST_WORDS_VARIED:
        return any(_without(longer, place) == shorter for place in range(len(longer)))
    return shorter in _parts(title) + _parts(other_title)


def _is_misspelling(word: str, other: str) -> bool:
    # A first letter can turn the meaning round: "symmetric", "asymmetric".
    is_long = max(len(word), len(other)) >= _SHORTEST_MISSPELT_WORD
    return is_long and word[:2] == other[:2] and OSA.distance(word, other) == 1


def _is_telling(stems: list[str]) -> bool:
    return len(stems) >= _FEWEST_TELLING_WORDS


def _without(stems: list[str], place: int) -> list[str]:
    return stems[:place] + stems[place + 1 :]


def _parts(title: str) -> list[list[str]]:
    parts = _SUBTITLE.split(title, maxsplit=1)
    return [title_stems(part) for part in parts] if len(parts) > 1 else []


def title_letters(title: str) -> str:
    return title_key(title.replace("+", " plus "))


def telling_words(title: str) -> list[str]:
    return [word for word in words(title.replace("+", " plus ")) if word not in _SMALL_WORDS]


def title_stems(title: str) -> list[str]:
    """The words that carry meaning, without plurals and in one spelling."""
    return [_BRITISH_ENDING.sub("iz", stem(word)) for word in telling_words(title)]


def family_name(author: str) -> str:
    """Empty for a team, or for what stands in place of names."""
    name = words(author.partition(",")[0].removesuffix(" et al."))
    return name[-1] if name and name[-1] not in _NO_NAMES else ""


def _family_names(work: Identity) -> set[str]:
    return set(map(family_name, work.authors)) - {""}
