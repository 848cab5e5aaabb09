"""Checks on a model's prose that need no second model: is it made of its source?"""

import re
from collections import Counter

from papertide.core.text import fold, words
from papertide.nlp.terms import stem

_ROOT_LENGTH = 5
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d)(?:,|\{,\})(?=\d{3})")
# A capital inside a word or inside a sentence marks a name.
_NAME = re.compile(r"\b\w+[A-Z]\w*|(?<=[\w,;)] )[A-Z]\w+")
_LINK_OR_MARKUP = re.compile(r"://|www\.|\w@\w|</?[a-z]+[ >/]|\]\(|```", re.IGNORECASE)
_FEWEST_WORDS = 5
_LEAST_KNOWN = 0.6
_LONGEST_QUOTE = 1_400


class UnfoundedError(Exception):
    """A model's sentence that its source does not bear out. The message completes "it ..."."""


def quote_pattern(quote: str) -> re.Pattern[str]:
    """What finds the words of a quotation, whatever their case and punctuation."""
    said = re.findall(r"[^\W_]+", quote[:_LONGEST_QUOTE])
    if len(said) < _FEWEST_WORDS:
        raise UnfoundedError("quotes next to nothing")
    return re.compile(r"[\W_]+".join(map(re.escape, said)) + r"(?![^\W_])", re.IGNORECASE)


def root(word: str) -> str:
    """A word's first letters, so that "decoding" finds "decoders"; a short plural's stem."""
    word = fold(word)
    return stem(word) if len(word) <= _ROOT_LENGTH and word.endswith("s") else word[:_ROOT_LENGTH]


def roots(text: str) -> set[str]:
    found = words(text)
    return {*map(root, found), *(word[:_ROOT_LENGTH] for word in found)}


def malformed(text: str, fewest_words: int = _FEWEST_WORDS) -> str:
    """What is wrong with it as prose, to follow "it"; empty if nothing is."""
    said = words(text)
    if len(said) < fewest_words:
        return "says next to nothing"
    if _LINK_OR_MARKUP.search(text):
        return "holds a link or markup"
    stretches = Counter(zip(*(said[n:] for n in range(_FEWEST_WORDS)), strict=False))
    if any(count > 2 for count in stretches.values()):
        return "repeats itself"
    return ""


def unfounded(text: str, source: str) -> str:
    """The same, and also if it has a number or name that the source lacks, or few of its words."""
    if fault := malformed(text):
        return fault
    if invented := numbers(text) - numbers(source):
        return f"has a number that its source lacks, {min(invented):.20}"
    spelled = set(map(stem, words(source)))
    for name in _NAME.findall(text):
        if not set(map(stem, words(name))) <= spelled:
            return f"names {name:.40}, which its source does not"
    known, telling = roots(source), [root(word) for word in words(text) if len(word) > 3]
    if sum(word in known for word in telling) < _LEAST_KNOWN * len(telling):
        return "has too few of its source's words"
    return ""


def numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(_THOUSANDS.sub("", text)))
