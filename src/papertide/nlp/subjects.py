"""What a text is about, in phrases that a colleague would use: real topics, and never scraps.

They draw on the shipped vocabulary, so they are for showing, and must reach no benchmark's score.
"""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from papertide.core.records.paper import Paper
from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS, WORD, runs
from papertide.nlp.topics import definitions, mentions
from papertide.nlp.vocabulary import MOST_WORDS, is_known_word, known_topic, topic_key

_EVERYDAY = 1_200
"""A single word that more of the vocabulary's papers use, one in fifty, names no subject."""
_LINKS = frozenset({"of", "to", "and", "in"})
_PIECE = re.compile(rf"({WORD.pattern})|([-–]+(?=\w))|[^\w\s]")


class Use(NamedTuple):
    """One phrase at one place of a text."""

    key: str
    """Its stems. An abbreviation has those of what it stands for."""
    written: str
    first: int
    last: int
    is_term: bool
    """The vocabulary has it, or the text gives it an abbreviation."""
    begins: bool
    """No telling word stands right before it."""
    ends: bool
    """Punctuation or a stop word follows, as it follows a noun and seldom an adjective."""


class _Word(NamedTuple):
    start: int
    end: int
    stem: str
    is_telling: bool
    joint: str
    """What links it to the word before: a space, a hyphen or, for anything else, a stop."""


def subjects_of(
    paper: Paper, titles: Sequence[str] = (), vouched: Container[str] = ()
) -> dict[str, str]:
    """The paper's topics by their keys, in order. One within a longer one is left out.

    A single word is a subject only where someone made it one, in the paper's title or in one of
    `titles`. `vouched` has the keys of more topics, for fields that the vocabulary lacks.
    """
    found: dict[str, str] = {}
    reached = -1
    for use in sorted(uses(paper.text), key=lambda use: (use.first, -use.last)):
        is_topic = use.is_term or (use.key in vouched and use.ends)
        if is_topic and use.last > reached and _is_subject(use, (paper.title, *titles)):
            found.setdefault(use.key, _name(use))
            reached = use.last
    return found


def is_everyday(word: str) -> bool:
    """Whether papers use it on any subject, as they use "design" and "billion"."""
    known = known_topic(word)
    return known.papers > _EVERYDAY if known else is_known_word(word)


def without_capitals(name: str) -> str:
    """But for acronyms and names such as LoRA."""
    return re.sub(r"\b[^\W\d_][a-zà-ÿ]+\b", lambda word: word[0].lower(), name)


@lru_cache(maxsize=200)
def uses(text: str) -> list[Use]:
    """The phrases that might be topics: terms, and whatever begins with a telling word."""
    defined = {short: topic_key(meaning) for short, meaning in definitions(text).items()}
    text = without_markup(text)
    words, found = list(_words(text)), []
    for key, first, last in _phrases(words):
        written, following = text[words[first].start : words[last].end], words[last + 1]
        known = known_topic(key)
        if short := defined.get(written.removesuffix("s"), defined.get(written)):
            key = short
        elif known and key != topic_key(known.name):
            # Two letters stand for too many things, unless the text says for what.
            is_abbreviation = written.startswith(known.abbreviation) and len(key) > 2
            key, known = (topic_key(known.name), known) if is_abbreviation else (key, None)
        # "Comprehensive analysis" is no topic, but "first-principles calculations" is.
        opens_well = words[first].is_telling or words[first + 1].joint == "-"
        is_term = key in defined.values() or bool(known and opens_well)
        if is_term or words[first].is_telling:
            begins = words[first].joint == "." or not words[first - 1].is_telling
            ends = following.joint == "." or following.stem in STOP_WORDS
            found.append(Use(key, written, first, last, is_term, begins, ends))
    return found


def _name(use: Use) -> str:
    """As papers write it, without the capitals of a title or a sentence."""
    known = known_topic(use.key)
    if known and topic_key(use.written) == use.key:
        return known.name
    return use.written if use.is_term else without_capitals(use.written)


def _is_subject(use: Use, titles: Sequence[str]) -> bool:
    if " " in use.written or use.key != topic_key(use.written):
        return True
    is_noun = use.ends and not is_everyday(use.written)
    return is_noun and any(mentions(title, use.written) for title in titles)


def _words(text: str) -> Iterator[_Word]:
    joint = "."
    for piece in _PIECE.finditer(text):
        if piece[1]:
            yield _Word(piece.start(), piece.end(), *_read(piece[1]), joint)
            joint = " "
        else:
            joint = "-" if piece[2] and joint == " " else "."
    yield _Word(len(text), len(text), "", False, ".")


@lru_cache(maxsize=1 << 15)
def _read(word: str) -> tuple[str, bool]:
    return topic_key(word), any(runs(word))


def _phrases(words: Sequence[_Word]) -> Iterator[tuple[str, int, int]]:
    """Each key, with the places of its first and last word."""

    def is_stop(word: _Word) -> bool:
        return word.stem in STOP_WORDS and not word.is_telling

    for first, word in enumerate(words[:-1]):
        if word.joint == "-" or (is_stop(word) and words[first + 1].joint != "-"):
            continue
        key = word.stem
        for last in range(first, first + MOST_WORDS):
            following = words[last + 1]
            if not is_stop(words[last]) and len(words[last].stem) > 1:
                yield key, first, last
            is_link = following.stem in _LINKS or following.joint == "-"
            if following.joint == "." or (is_stop(following) and not is_link):
                break
            key = f"{key} {following.stem}"
