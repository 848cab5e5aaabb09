"""The words of a reply, and what the tagger is told of each."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz import distance, process

from papertide.core.records.paper import Paper
from papertide.core.records.profile import LARGEST_DIGEST
from papertide.core.text import fold
from papertide.nlp.networks import word_vectors
from papertide.nlp.terms import stem
from papertide.nlp.vocabulary import MOST_WORDS, is_known_word, topic_key, topic_keys

NUMBER, RANGE, ID, NTH = "<number>", "<range>", "<id>", "<nth>"
ZERO, LARGE = "<zero>", "<large>"
NUMBERS = (NUMBER, RANGE, ID, NTH, LARGE)
CONJUNCTIONS = ("and", "but", "also", "plus", "then", "so", "because", "since", "oh", "btw")
MARKS = 11
"""How many facts `Lexicon.encode` gives about the way that a word is written."""

_MOST_AUTHORS = 10
_EVERYDAY_WORDS = 5_000
_SHORTEST_REPAIRED, _TWO_SLIPS_FROM = 3, 8
_WORD = re.compile(
    r"(?P<id>(?:https?://arxiv\.org/\w+/|arxiv:)?\d{4}\.\d{4,5}(?:v\d+)?|10\.\d{4,9}/[^\s,;]*\w)"
    r"|(?P<range>\d+(?P<gap> ?)(?:[-–—~]|\.\.|to|through|thru)(?P=gap)#?\d+(?!\w))"
    r"|(?P<nth>\d+(?:st|nd|rd|th)\b)|(?P<decimal>\d+\.\d+(?!\w))|(?P<number>\d+(?!\w))"
    r"|[^\W_]+(?:['’](?:t|m|d|ll|ve|re)\b|\+\+|#(?!\d))?|['’](?:s|m|d|ll|ve)\b|\.{2,}|\n+|\S",
    re.IGNORECASE,
)
_PLAIN = str.maketrans(
    {"’": "", "'": "", "“": '"', "”": '"', "–": "-", "—": "-", "、": ",", "。": ".", "\ufe0f": ""}
)


class TypedWord(NamedTuple):
    """A word, a number or a mark of punctuation."""

    text: str
    start: int
    end: int
    key: str
    """Its plain spelling, or what kind of number it is."""


EDGE = TypedWord("<edge>", -2, -2, "<edge>")
"""It stands before and after a reply."""


def words_of(text: str) -> list[TypedWord]:
    found = (
        TypedWord(each[0], each.start(), each.end(), _key(each)) for each in _WORD.finditer(text)
    )
    return [word for word in found if word.key]


def first_number(word: TypedWord) -> int:
    return int(re.findall(r"\d{1,9}", word.text)[0])


def topics_among(words: Sequence[TypedWord], own: Collection[str] = ()) -> list[range]:
    """Where the words name a real topic or one of the reader's `own`. The longest goes first."""
    places = [at for at, word in enumerate(words) if word.key != "-"]
    stems = [stem(fold(words[at].text)) for at in places]
    known, named = topic_keys(), set(map(topic_key, own))
    found, start = [], 0
    while start < len(stems):
        ends = range(min(start + MOST_WORDS, len(stems)), start, -1)
        keys = ((end, " ".join(stems[start:end])) for end in ends)
        if end := next((end for end, key in keys if key in known or key in named), 0):
            found.append(range(places[start], places[end - 1] + 1))
        start = end or start + 1
    return found


def words_listed(papers: Iterable[Paper]) -> set[str]:
    """The words of the papers' titles and authors, by which a reader may point at one."""
    headings = (" ".join((paper.title, *paper.authors[:_MOST_AUTHORS])) for paper in papers)
    return {word.key for heading in headings for word in words_of(heading) if word.key.isalnum()}


class WordFacts(NamedTuple):
    familiar: list[int]
    """Each word's place among the words of replies, from 1; 0 for any other."""
    meanings: list[int]
    """Each word's row of `word_vectors`; 0 for a word that has none."""
    marks: list[tuple[bool, ...]]


@dataclass(frozen=True)
class Lexicon:
    words: tuple[str, ...]
    """The words that replies are made of, apart from topics and names. The commonest are first."""

    @cached_property
    def places(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.words, 1)}

    def encode(
        self, words: Sequence[TypedWord], topics: Sequence[range], listed: Collection[str]
    ) -> WordFacts:
        """`topics` are the stretches that are known to name one. `listed` is `words_listed`."""
        encoded, rows = WordFacts([], [], []), word_vectors()[0]
        begun, continued = {at.start for at in topics}, {at for span in topics for at in span[1:]}
        last_end, last_number = -1, 0
        for at, word in enumerate(words):
            key, text = word.key if _ends_a_name(words, at) else self.meant(word.key), word.text
            number = first_number(word) if key in (NUMBER, RANGE) else last_number
            encoded.familiar.append(self.places.get(key, 0))
            encoded.meanings.append(rows.get(key, 0))
            encoded.marks.append(
                (
                    text[0].isupper(),
                    text[1:] != text[1:].lower(),
                    text[0].isalnum() and not text.isalpha(),
                    not text.isascii(),
                    word.start == last_end,
                    number < last_number,  # In "not 7, 1 4" a new list begins.
                    key != word.key,
                    key not in rows and key not in self.places,
                    at in begun,
                    at in continued,
                    word.key in listed,
                )
            )
            last_end, last_number = word.end, number
        return encoded

    def meant(self, key: str) -> str:
        """The word of replies that an unknown word is a slip of; otherwise the word itself."""
        is_known = key in self.places or key in word_vectors()[0] or is_known_word(key)
        if is_known or len(key) < _SHORTEST_REPAIRED or not key.isalpha():
            return key
        return self._repaired(key)

    @cached_property
    def _repaired(self) -> Callable[[str], str]:
        @lru_cache(maxsize=1 << 16)
        def repaired(key: str) -> str:
            slips = 2 if len(key) >= _TWO_SLIPS_FROM else 1
            near = process.extractOne(
                key, self.words, scorer=distance.OSA.distance, score_cutoff=slips
            )
            return near[0] if near else key

        return repaired


def is_everyday(word: str) -> bool:
    """Whether it is among the commonest words of English, which come first in `word_vectors`."""
    return word_vectors()[0].get(word, _EVERYDAY_WORDS) < _EVERYDAY_WORDS


def _ends_a_name(words: Sequence[TypedWord], at: int) -> bool:
    """Such a word is no slip, as the "Nott" of "Bo Nott" or "B. Nott" is none of "not"."""
    before = [word.text for word in words[max(at - 2, 0) : at]]
    if before[-1:] == ["."]:
        return words[at].text.istitle() and before[0].isupper()
    return words[at].text.istitle() and at > 2 and before[-1].istitle()


def _key(word: re.Match[str]) -> str:
    if word["number"]:
        is_small = len(word[0]) <= len(str(LARGEST_DIGEST)) and int(word[0]) <= LARGEST_DIGEST
        return (NUMBER if int(word[0]) else ZERO) if is_small else LARGE
    if word.lastgroup:
        return f"<{word.lastgroup}>"
    if word[0][0] == "\n":
        return "\n"
    return "..." if word[0].startswith("..") else fold(word[0]).translate(_PLAIN)
