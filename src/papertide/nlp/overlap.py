"""How far two texts use the same rare words. It needs no model, and no other texts."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from papertide.core.text import words
from papertide.nlp.terms import STOP_WORDS, stem
from papertide.nlp.vocabulary import rarity

WordWeights = Mapping[str, float]


def word_weights(text: str) -> WordWeights:
    """The TF-IDF of each stem, as a vector of length 1."""
    weights: dict[str, float] = {}
    for word, count in Counter(words(text)).items():
        if weighed := _weighed(word):
            key, weight = weighed
            weights[key] = max(weights.get(key, 0), weight * (1 + math.log(count)))
    length = math.hypot(*weights.values())
    return {key: weight / length for key, weight in weights.items()}


def overlap(one: WordWeights, other: WordWeights) -> float:
    """Their cosine, from 0 to 1."""
    return math.fsum(one[key] * other[key] for key in one.keys() & other.keys())


@lru_cache(maxsize=1 << 17)
def _weighed(word: str) -> tuple[str, float] | None:
    if word in STOP_WORDS or word.isdigit() or len(word) < 2:
        return None
    return stem(word), rarity(word) + 1
