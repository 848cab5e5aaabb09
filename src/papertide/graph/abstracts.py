"""Whether a submission and a paper are one work although its title has changed.

Each has a sketch: some thirty keys, by which the few pairs are found that are worth reading.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from papertide.graph.titles import Identity, could_be_one, title_keys, title_letters
from papertide.nlp.overlap import WordWeights, key_words, overlap, prose_words, word_weights
from papertide.nlp.vocabulary import is_known_word

_KEY = np.dtype("<i4")
_KEY_WORDS = 7
_FEWEST_KEYS = 3
"""Three key words in common make three pairs."""
_WEIGHT_OF_A_TITLE = 100
_MOST_CANDIDATES = 3

_NAME = re.compile(r"\s*(\S+):\s")
_FEWEST_PHRASES = 25
_LEAST_OVERLAP = 0.45
_SAME_NAME = 0.25
_LEAST_LIKENESS = 0.8


@dataclass(frozen=True, eq=False)
class Abstract:
    identity: Identity
    text: str

    @cached_property
    def words(self) -> WordWeights:
        return word_weights(f"{self.identity.title} {self.text}")

    @cached_property
    def phrases(self) -> set[tuple[str, ...]]:
        words = prose_words(self.text)
        return set(zip(words, words[1:], words[2:], strict=False))


def abstract_likeness(one: Abstract, other: Abstract) -> float:
    """Zero unless the two are very probably one work; higher for the likelier.

    Papers on one subject share rare words. Only a text and its revision also share whole phrases.
    """
    if not could_be_one(one.identity, other.identity):
        return 0
    likeness = overlap(one.words, other.words)
    if likeness < _LEAST_OVERLAP:
        return 0
    fewer = min(len(one.phrases), len(other.phrases))
    if fewer < _FEWEST_PHRASES:  # A note that a paper was withdrawn is like any other.
        return 0
    likeness += len(one.phrases & other.phrases) / fewer
    if (name := _coined_name(one.identity.title)) and name == _coined_name(other.identity.title):
        likeness += _SAME_NAME
    return likeness if likeness >= _LEAST_LIKENESS else 0


def sketch(title: str, abstract: str) -> bytes:
    """A key for each pair of key words, and negative ones for the title. They are stored."""
    pairs = combinations(sorted(key_words(f"{title} {abstract}", _KEY_WORDS)), 2)
    of_title = {*title_keys(title), _coined_name(title)} - {""}
    keys = [*(_number(" ".join(pair)) for pair in pairs), *(~_number(key) for key in of_title)]
    return np.array(keys, _KEY).tobytes()


def candidates(
    new: Mapping[str, bytes], stored: Iterable[Mapping[str, bytes]]
) -> list[tuple[str, str]]:
    """Each new id, paired with the stored ones whose sketches are most like its own."""
    holders = defaultdict(list)
    for id, keys in new.items():
        for key in np.frombuffer(keys, _KEY).tolist():
            holders[key].append(id)
    shared: Mapping[str, Counter[str]] = defaultdict(Counter)
    for part in stored:
        keys_of_all = np.frombuffer(b"".join(part.values()), _KEY)
        sizes = [len(keys) // _KEY.itemsize for keys in part.values()]
        owners = np.repeat(np.array(list(part), object), sizes)
        is_held = np.isin(keys_of_all, list(holders))
        for key, other in zip(keys_of_all[is_held].tolist(), owners[is_held].tolist(), strict=True):
            for id in holders[key]:
                shared[id][other] += 1 if key >= 0 else _WEIGHT_OF_A_TITLE
    return [
        (id, other)
        for id, counts in shared.items()
        for place, (other, count) in enumerate(counts.most_common())
        if count >= (_FEWEST_KEYS if place < _MOST_CANDIDATES else _WEIGHT_OF_A_TITLE)
    ]


def _coined_name(title: str) -> str:
    """The one word before a title's colon, unless other papers use that word too."""
    name = _NAME.match(title)
    letters = title_letters(name[1]) if name else ""
    return "" if is_known_word(letters) else letters


def _number(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace")) >> 1
