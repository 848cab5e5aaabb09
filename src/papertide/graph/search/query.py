"""What a typed query asks for. Only double quotes mean anything; all else is text."""

import re
import unicodedata
from dataclasses import dataclass

from papertide.core.errors import InputError
from papertide.core.text import fold, tidy
from papertide.nlp.terms import STOP_WORDS

LONGEST = 1_000
MOST_TERMS = 32

_QUOTED = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]')
_TERM = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...]
    """Its telling words and its phrases, in order. A compound such as GPT-4 is one term."""
    required: tuple[str, ...] = ()
    """The phrases in quotes."""


def read_query(typed: str) -> Query:
    if len(typed) > LONGEST:
        raise InputError(f"A query can have {LONGEST:,} characters; this has {len(typed):,}.")
    text = unicodedata.normalize("NFKC", tidy(typed))
    terms, required = [], []
    for place, part in enumerate(_QUOTED.split(text)):
        words = _TERM.findall(part)
        if place % 2 and words:
            required.append(" ".join(words))
            terms.append(required[-1])
        else:
            terms += filter(_is_telling, words)
    # A query of nothing but small words may well be a title.
    distinct = {fold(term): term for term in terms or _TERM.findall(text)}
    return Query(text, tuple(distinct.values())[:MOST_TERMS], tuple(required))


def _is_telling(word: str) -> bool:
    return fold(word) not in STOP_WORDS or (len(word) > 1 and word.isupper())
