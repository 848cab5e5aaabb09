"""Where a text uses each phrase that might be a topic, and how the phrase is best written."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS, WORD, runs
from papertide.nlp.topics import definitions
from papertide.nlp.vocabulary import MOST_WORDS, topic_by_key, topic_key

_LINKS = frozenset({"of", "to", "and", "in"})
_ENDS_IN_SYMBOL = re.compile(r"\b(?:\w|\w[a-z]|\d+)$")
"""As "high Tc" does, but not "agentic AI"."""
_CAPITALISED = re.compile(r"\b[^\W\d_][a-zà-ÿ]+\b")
_PARTICIPLE = re.compile(r"\w(?:\w[^e]ed|[^d]own)$")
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
    """It is a plural, or punctuation or a stop word follows. An attribute seldom is so."""

    @property
    def is_plain(self) -> bool:
        """Whether all its words are telling, and the last is no participle."""
        is_one_run = len(next(runs(self.written), [])) == len(self.key.split())
        return is_one_run and not self.is_participle

    @property
    def is_participle(self) -> bool:
        return bool(_PARTICIPLE.search(self.key))


class _Word(NamedTuple):
    start: int
    end: int
    stem: str
    is_telling: bool
    joint: str
    """What links it to the word before: a space, a hyphen or, for anything else, a stop."""

    @property
    def is_stop_word(self) -> bool:
        # "Well" is as often a noun, as in "quantum well".
        return self.stem in STOP_WORDS and not self.is_telling and self.stem != "well"


@lru_cache(maxsize=200)
def uses(text: str) -> list[Use]:
    """The phrases that might be topics: terms, and whatever begins with a telling word."""
    defined = {short: topic_key(meaning) for short, meaning in definitions(text).items()}
    text = without_markup(text)
    words, found = list(_words(text)), []
    for key, first, last in _phrases(words):
        written, following = text[words[first].start : words[last].end], words[last + 1]
        if _ENDS_IN_SYMBOL.search(written):
            continue
        known = topic_by_key(key)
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
            is_plural = written.endswith("s") and not words[last].stem.endswith("s")
            ends = is_plural or following.joint == "." or following.is_stop_word
            found.append(Use(key, written, first, last, is_term, begins, ends))
    return found


def uses_by_key(text: str) -> dict[str, list[Use]]:
    found = defaultdict(list)
    for use in uses(text):
        found[use.key].append(use)
    return found


def name_of(same: Sequence[Use], *, only_in_titles: bool) -> str:
    """One phrase, written out if any use does so, and without the capitals of a title."""
    key = same[0].key
    in_full = [use for use in same if topic_key(use.written) == key]
    forms = [use.written for use in in_full if use.ends] or [use.written for use in in_full]
    known = topic_by_key(key)
    if forms and known and topic_key(known.name) == key:
        lower = {word for use in in_full for word in WORD.findall(use.written)}
        return _CAPITALISED.sub(
            lambda word: word[0].lower() if word[0].lower() in lower else word[0], known.name
        )
    forms = forms or [use.written for use in same]
    counts = Counter(map(str.lower, forms))
    name = min(forms, key=lambda form: (-counts[form.lower()], sum(map(str.isupper, form))))
    return _CAPITALISED.sub(lambda word: word[0].lower(), name) if only_in_titles else name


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
    for first, word in enumerate(words[:-1]):
        if word.joint == "-" or (word.is_stop_word and words[first + 1].joint != "-"):
            continue
        key = word.stem
        for last in range(first, first + MOST_WORDS):
            following = words[last + 1]
            if not words[last].is_stop_word:
                yield key, first, last
            is_link = following.stem in _LINKS or following.joint == "-"
            if following.joint == "." or (following.is_stop_word and not is_link):
                break
            key = f"{key} {following.stem}"
