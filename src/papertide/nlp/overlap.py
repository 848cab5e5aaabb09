"""How far two texts use the same rare words. It needs no model, and no other texts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from papertide.core.text import words
from papertide.nlp.terms import STOP_WORDS, stem
from papertide.nlp.vocabulary import rarity

WordWeights = Mapping[str, float]

_RARITY_WITH_DIGITS = 4.0
"""The vocabulary counts no such words, so that "3D" would seem as rare as a new name."""
_NO_PROSE = re.compile(r"\\[a-zA-Z]+|https?://\S+")


def prose_words(text: str) -> list[str]:
    """Without links and LaTeX's commands."""
    return words(_NO_PROSE.sub(" ", text))


def word_weights(text: str) -> WordWeights:
    """The TF-IDF of each stem, as a vector of length 1."""
    weights = _tf_idf(Counter(prose_words(text)).items())
    length = math.hypot(*weights.values())
    return {key: weight / length for key, weight in weights.items()}


def key_words(text: str, most: int) -> list[str]:
    """The stems that weigh most among the words that the text repeats."""
    weights = _tf_idf(pair for pair in Counter(prose_words(text)).items() if pair[1] > 1)
    return sorted(weights, key=weights.__getitem__, reverse=True)[:most]


def overlap(one: WordWeights, other: WordWeights) -> float:
    """Their cosine, from 0 to 1."""
    return math.fsum(one[key] * other[key] for key in one.keys() & other.keys())


def _tf_idf(counts: Iterable[tuple[str, int]]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for word, count in counts:
        if weighed := _weighed(word):
            key, weight = weighed
            weights[key] = max(weights.get(key, 0), weight * (1 + math.log(count)))
    return weights


@lru_cache(maxsize=1 << 17)
def _weighed(word: str) -> tuple[str, float] | None:
    if word in STOP_WORDS or word.isdigit() or len(word) < 2:
        return None
    return stem(word), 1 + (rarity(word) if word.isalpha() else _RARITY_WITH_DIGITS)
