"""Which language a short text is in. English terms may stand in a text of any language."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from papertide.core.sentences import expand_contractions
from papertide.nlp.glossary import is_english, terms
from papertide.nlp.networks import word_vectors
from papertide.nlp.terms import STOP_WORDS
from papertide.nlp.vocabulary import known_topic

ENGLISH, OTHER = "en", "other"

_KANA, _HAN = re.compile("[ぁ-ヿ]"), re.compile("[一-鿿]")
# Three letters, because formulas have one or two Greek ones.
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-ɏḀ-ỿ぀-鿿]{3,}")
_WORD = re.compile(r"[^\W\d_]+")
_FUNCTION_WORDS = {
    "de": "ich wir und oder nicht kein keine für über mit zu zur zum auf bei mich mein meine ist "
    "sind aber auch sowie dem das eine insbesondere von der die aus im",
    "es": "y en soy estoy trabajo estudio investigo interesa interesan sobre para pero también "
    "los las del una que por mi mis nada con de la el me",
    OTHER: "je suis et les sur pour pas dans une du mes aux sono il della di che gli eu em não "
    "com uma ik het een niet voor naar och jag inte się nie jest ve bir için saya dan yang tôi và",
}
_LEAST_LEAD = 1.5
"""A function word that English texts hold too counts 1, so "de Sitter space" stays English."""
_MOST_FOR_SPELLING, _NATS_A_POINT, _ENGLISH_TERM = 2.0, 3.0, 0.6


def language_of(text: str) -> str:
    """A key of the glossary's `LANGUAGES`, or `ENGLISH`, or `OTHER`."""
    said = _WORD.findall(expand_contractions(text))
    plain = [word for word in said if len(word) == 1 or word[1:].islower()]
    english = sum(word.lower() in STOP_WORDS for word in plain)
    if len(_HAN.findall(text) + _KANA.findall(text)) > 2 * english + 1:
        return "ja" if _is_japanese(text) else "zh"
    if len(_OTHER_SCRIPT.findall(text)) > english:
        return OTHER
    leads = {code: _lead([word.lower() for word in plain], code) for code in _FUNCTION_WORDS}
    best = max(leads, key=leads.__getitem__)
    return best if leads[best] >= _LEAST_LEAD else ENGLISH


def _is_japanese(text: str) -> bool:
    """Without kana, it is so if Japan's character set holds more of it than China's or Taiwan's."""
    signs = "".join(_HAN.findall(text))
    japanese, *chinese = (len(signs.encode(name, "ignore")) for name in ("sjis", "gb2312", "big5"))
    return bool(_KANA.search(text)) or japanese > max(chinese)


def _lead(words: Sequence[str], language: str) -> float:
    """How much the words speak for the language, and against English.

    English terms outweigh a foreign name, but not the function words of a foreign sentence.
    """
    grammar = spelling = 0.0
    for word in words:
        if word in _FUNCTION_WORDS[language].split():
            grammar += 1 if word in word_vectors()[0] else 2
        elif word in STOP_WORDS:
            grammar -= len(word) > 2  # Other languages have "in", "no" and "a" too.
        elif is_english(word) or known_topic(word) or word in word_vectors()[0]:
            spelling -= _ENGLISH_TERM
        elif language == OTHER:
            spelling += 0 if word.isascii() else 1
        else:
            nats = _likelihood(word, language) - _likelihood(word, ENGLISH)
            spelling += max(-1, min(nats / _NATS_A_POINT, _MOST_FOR_SPELLING))
    return grammar + max(spelling, 0)


def _likelihood(word: str, language: str) -> float:
    """The logarithm of its chance, if each letter depends on the one or two before it."""
    counts, padded = _sequences(language), f"  {word} "

    def chance(letters: str) -> float:
        shorter = chance(letters[1:]) if len(letters) > 1 else 1 / 30
        return (counts[letters] + 2 * shorter) / (counts[letters[:-1]] + 2)

    return sum(math.log(chance(padded[end - 3 : end])) for end in range(3, len(padded) + 1))


@cache
def _sequences(language: str) -> Counter[str]:
    """How often up to three letters stand together in the glossary's words."""
    listed: Iterable[str] = (
        (english for _, english in terms("es"))
        if language == ENGLISH
        else (term for term, _ in terms(language))
    )
    spaced = "  ".join(["", *set(_WORD.findall(" ".join(listed).lower())), ""])
    return Counter(spaced[at : at + size] for size in range(4) for at in range(len(spaced) - size))
