"""Research terms in four languages with their English.

A multilingual model knows everyday words, but takes 中微子 (neutrino) for any other jargon.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from papertide.core.text import fold, words
from papertide.nlp.vocabulary import is_known_word

LANGUAGES = {"zh": "Chinese", "ja": "Japanese", "de": "German", "es": "Spanish"}
"""In the order of the glossary's columns."""

_KANA, _HAN = re.compile("[ぁ-ヿ]"), re.compile("[一-鿿]")
_LINKS = {
    "zh": {"中的": "in", "的": "", "用于": "", "基于": "", "面向": "", "与": "and", "和": "and"}
    | {"产生的": "from"}
    | dict.fromkeys("性化学型式类", ""),
    "ja": {"における": "in", "のための": "for", "による": "", "を用いた": "", "に基づく": ""}
    | {"からの": "from", "の": "", "な": "", "と": "and"},
    "de": dict.fromkeys(("von", "der", "des", "vom"), "of")
    | dict.fromkeys(("in", "im", "bei"), "in")
    | dict.fromkeys(("fur", "zur", "zum"), "for")
    | dict.fromkeys(("die", "das", "den", "dem", "ihre", "ihren", "deren"), "")
    | {"mit": "with", "aus": "from", "auf": "on", "und": "and"},
    "es": dict.fromkeys(("de", "del", "el", "la", "los", "las", "por", "a", "al", "su", "sus"), "")
    | dict.fromkeys(("basado en", "basada en", "basados en", "basadas en"), "")
    | {"en": "in", "para": "for", "con": "with", "y": "and", "e": "and"},
}
_ENDING = {"de": "(?:isch|lich)?(?:e[mnrs]?|[ns])?", "es": "(?:[aeo]?s?)"}
_OPTIONAL = re.compile(r"\(.*?\)[?)]*|\\b")
_SHORTEST_IN_COMPOUND = 4
_UNKNOWN = re.compile(r"[ぁ-ヺー一-鿿]+|[a-z\d](?:[ -~]*[a-z\d+#])?")


class Piece(NamedTuple):
    text: str
    meanings: tuple[str, ...] = ()
    """In English, the likeliest first. There is none if the glossary lacks the piece."""
    is_link: bool = False
    """It is a word such as "of" or "for"."""


def terms(language: str) -> Iterator[tuple[str, str]]:
    """Each term of the language, with its English."""
    column = 1 + list(LANGUAGES).index(language)
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            cells = line.split("|")
            yield from ((term, cells[0]) for term in cells[column].split("/") if term)


def pieces(phrase: str, language: str) -> list[Piece]:
    """The phrase cut into the longest terms that the glossary has, and what lies between them."""
    if language not in LANGUAGES:
        return [Piece(phrase)]
    phrase = _spelled(phrase)
    # Letter by letter, so that places stay the same. Kana keep their marks.
    free = "".join(fold(letter)[:1] if letter < "ɐ" else letter for letter in phrase)
    borrowed = [word.span() for word in re.finditer("[a-z]+", free) if is_english(word[0])]
    found = {}
    for pattern, piece in _patterns(language):
        for start, end in [match.span() for match in pattern.finditer(free)]:
            # An English word that a reader has borrowed is no compound.
            if not any(first < edge < last for first, last in borrowed for edge in (start, end)):
                found[start, end] = piece._replace(text=phrase[start:end])
                free = free[:start] + "\0" * (end - start) + free[end:]
    for start, end in [rest.span() for rest in _UNKNOWN.finditer(free)]:
        is_joined = any(last == start for _, last in found)
        if language == "de" and is_joined and re.fullmatch(_ENDING["de"], free[start:end]):
            continue
        for first, last in [span for span, piece in found.items() if not piece.is_link]:
            touches = last >= start and first <= end
            if touches and _is_cut_wrongly(found[first, last], phrase[start:end]):
                del found[first, last]
                start, end = min(start, first), max(end, last)
        found[start, end] = Piece(phrase[start:end])
    return [found[span] for span in sorted(found)]


def _is_cut_wrongly(piece: Piece, unknown: str) -> bool:
    """Whether a piece that touches an unknown one is only by chance a part of its word."""
    if not piece.meanings:
        return True
    if _HAN.match(unknown) or _KANA.match(unknown):
        are_kana = _KANA.match(piece.text) and _KANA.match(unknown)
        return len(piece.text) == 1 or bool(are_kana and len(unknown) < _SHORTEST_IN_COMPOUND)
    return piece.text[0] < "ɐ" and len(unknown) < _SHORTEST_IN_COMPOUND


def _spelled(text: str) -> str:
    return text.replace("ß", "ss")


def is_english(word: str) -> bool:
    """Whether papers use it, or the glossary's English does."""
    return word.isascii() and (is_known_word(word) or word in _english_of_glossary())


@cache
def _english_of_glossary() -> set[str]:
    return {word for _, english in terms("es") for word in words(english)}


def _stem(word: str, language: str) -> str:
    ending = "(?<=....)e[nrs]?$" if language == "de" else "(?<=...)(?:[aeo]s?)$"
    return re.sub(ending, "", word)


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], Piece]]:
    """The longest first. Chinese and Japanese share many terms, so each has the other's too."""
    languages = [language] if language in _ENDING else dict.fromkeys([language, "zh", "ja"])
    meanings: dict[str, list[str]] = {}
    for each in languages:
        own: dict[str, list[str]] = {}
        for term, english in terms(each):
            own.setdefault(_pattern(term, each), []).append(english)
        meanings = own | meanings
    listed = {pattern: Piece("", tuple(dict.fromkeys(own))) for pattern, own in meanings.items()}
    for each in languages:
        for word, english in _LINKS[each].items():
            pattern = rf"\b{word}\b" if each in _ENDING else word
            listed[pattern] = Piece("", (english,), is_link=True)
    by_length = sorted(listed, key=lambda pattern: -len(_OPTIONAL.sub("", pattern)))
    return [(re.compile(pattern), listed[pattern]) for pattern in by_length]


def _pattern(term: str, language: str) -> str:
    if language not in _ENDING:
        return re.sub("[-–・·]", "(?:[-–・· ])?", term.lower())
    stems = [_stem(word, language) for word in words(_spelled(term))]
    pattern = f"{_ENDING[language]}(?:[ -])?".join(stems)
    # Within a compound, what looks like an ending may begin the next word.
    pattern += f"(?:{_ENDING[language]}(?![a-z]))?"
    may_be_joined = language == "de" and len(term) >= _SHORTEST_IN_COMPOUND
    return pattern if may_be_joined else rf"\b{pattern}\b"
