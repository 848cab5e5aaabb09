"""Words and word pairs of a text, hashed so that no vocabulary has to be stored."""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from papertide.core.text import fold

TERM_SPACE = 1 << 22
BREAK = 0
"""The code of a token that ends a phrase: punctuation or a stop word."""

STOP_WORDS = frozenset(
    """
    a about above across after again against all almost along also although always am among an
    and another any are around as at be because been before being below between beyond both but
    by can cannot could did do does doing done due during each eg either enough especially et etc
    even ever every few for from further furthermore had has have having he hence her here him his
    how however i ie if in into is it its itself just less may me might more moreover most much
    must my namely neither nor not now of off often on once only onto or other others our out over
    own per rather s same several she should since so some still such than that the their them
    then there thereby therefore these they this those though through throughout thus to too
    toward towards under until up upon us use used uses using various versus very via vs was we
    well were what when where whereas whether which while who whose why will with within without
    would yet you your
    """.split()  # noqa: SIM905
)

_MARKUP = re.compile(r"https?://\S+|\\(?:text[a-z]*|math[a-z]+|emph|it|bf|rm|em|url|cite[pt]?)\b")
_TOKEN = re.compile(r"[^\W_]+|[.,;:!?()\[\]]")
_NOT_PLURAL = ("ss", "us", "is", "ics", "bias", "gas", "lens", "series", "species", "news")
_PAIR_MIXER = 2_654_435_761


def stem(word: str) -> str:
    """Make a plural singular. Stemming further would join words that a field keeps apart."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(_NOT_PLURAL):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes", "gases", "biases", "lenses", "viruses")):
        return word[:-2]
    return word[:-1]


def tokens(text: str) -> list[str]:
    """Words and phrase-ending punctuation, as they are written."""
    return _TOKEN.findall(_MARKUP.sub(" ", text))


@lru_cache(maxsize=1 << 17)
def word_code(token: str) -> int:
    word = fold(token)
    is_acronym = len(token) > 1 and token.isupper()
    if (word in STOP_WORDS and not is_acronym) or word.isdigit() or not word.isalnum():
        return BREAK
    return name_code(stem(word))


def name_code(name: str) -> int:
    return zlib.crc32(name.encode()) % (TERM_SPACE - 1) + 1


def term_codes(passages: Iterable[str]) -> NDArray[np.int64]:
    """A code for each word and each pair of neighbouring words, with repeats."""
    words = np.array(list(map(word_code, tokens(" . ".join(passages)))), dtype=np.int64)
    first, second = words[:-1], words[1:]
    pairs = (first * _PAIR_MIXER + second) % TERM_SPACE
    return np.concatenate([words[words != BREAK], pairs[(first != BREAK) & (second != BREAK)]])
