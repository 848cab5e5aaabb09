"""One notion of a topic, for directions, rules, mutes, replies, reasons, trends and search.

A topic is the same in any case or number, in LaTeX, by its abbreviation and in its other forms.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os.path import commonprefix

from papertide.core.text import fold, words
from papertide.nlp import vocabulary
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS, WORD, has_phrase, stemmed, tokens
from papertide.nlp.vocabulary import topic_key

SAME_MEANING, CLEAR_LEAD = 0.75, 0.1
"""A name is meant if it is this like what was typed, and this much more so than any other."""

_MOST_SPELLINGS = 12
_LONGEST_TOPIC = 12
"""In words. A longer phrase is matched only as it stands."""
_IN_BRACKETS = re.compile(r"\(([A-Za-z\d][\w+#-]{1,9})[);,]")
_CLAUSE_END = re.compile(r"[.,;:()]\s|[()]")


@dataclass(frozen=True, slots=True)
class Spelling:
    phrase: str
    abbreviation: str = ""
    """One that was put in place of the words `meaning`."""
    meaning: str = ""

    def is_in(self, text: str, context: str) -> bool:
        if not has_phrase(text, self.phrase):
            return False
        if not self.abbreviation:
            return True
        # The paper has the last word on what its abbreviations stand for.
        defined = definitions(context).get(self.abbreviation)
        is_written = self.abbreviation in map(_singular, tokens(text))
        return is_written and (defined is None or _begins_with(defined, self.meaning))


@dataclass(frozen=True, slots=True)
class Topic:
    spellings: tuple[Spelling, ...]
    """The first is the topic as it was typed."""

    def is_in(self, text: str, context: str = "") -> bool:
        """`context` is the text that defines the abbreviations, as an abstract does a title's."""
        return self.spelling_in(text, context) is not None

    def spelling_in(self, text: str, context: str = "") -> str | None:
        found = (spelling for spelling in self.spellings if spelling.is_in(text, context or text))
        return next((spelling.phrase for spelling in found), None)

    def phrases(self) -> list[str]:
        return [spelling.phrase for spelling in self.spellings]


def topic_of(name: str, texts: Iterable[str] = (), *, use_vocabulary: bool = True) -> Topic:
    """`texts` may define abbreviations that the vocabulary lacks, because they are new or rare."""
    typed = WORD.findall(without_markup(name))
    spellings = [Spelling(name)]
    if len(typed) <= _LONGEST_TOPIC:
        if use_vocabulary:
            spellings += _known_spellings(tuple(typed))
        spellings += _defined_spellings(name, texts)
        if len(typed) == 2 and re.fullmatch(r"\w+[ -]\w+", name):
            spellings.append(Spelling("".join(typed)))  # non-linear, Lambda CDM
    distinct = {stemmed(spelling.phrase): spelling for spelling in reversed(spellings)}
    return Topic(tuple(sorted(distinct.values(), key=spellings.index))[:_MOST_SPELLINGS])


def mentions(text: str, topic: str) -> bool:
    """Whether the text holds the whole topic, in any of its spellings."""
    return _known(topic).is_in(text)


def same_topic(first: str, second: str) -> bool:
    ours, theirs = (set(map(stemmed, _known(name).phrases())) for name in (first, second))
    return stemmed(first) in theirs or stemmed(second) in ours


def closest_topic(typed: str, names: Sequence[str], embeddings: Embeddings | None) -> str | None:
    """The one of the names that a reader means, if that is clear.

    It is the same topic; or the only name that holds it, or all of its words; or, given
    embeddings, the only one that means nearly the same.
    """
    for is_meant in (same_topic, _is_named_within, _has_words_within):
        if found := [name for name in names if is_meant(typed, name)]:
            return found[0] if len(found) == 1 or is_meant is same_topic else None
    if not names or embeddings is None or not embeddings.model:
        return None
    alike = similarity(embeddings, [written_out(typed)], list(map(written_out, names)))[0].tolist()
    best, second, *_ = sorted([*alike, 0.0], reverse=True)
    is_clear = best >= SAME_MEANING and best - second >= CLEAR_LEAD
    return names[alike.index(best)] if is_clear else None


def written_out(name: str) -> str:
    """With each known abbreviation replaced by what it stands for, which is what a model knows."""

    def in_full(word: re.Match[str]) -> str:
        known = vocabulary.known_topic(word[0])
        return known.name if known and _is_abbreviation_of(word[0], known) else word[0]

    return WORD.sub(in_full, without_markup(name))


@lru_cache(maxsize=2_000)
def definitions(text: str) -> dict[str, str]:
    """The abbreviations that a text defines, as in "quantum spin liquids (QSLs)"."""
    text, found = without_markup(text), dict[str, str]()
    for bracket in _IN_BRACKETS.finditer(text):
        short = _singular(bracket[1])
        if sum(map(str.isupper, short)) >= 2:
            before = _CLAUSE_END.split(text[max(bracket.start() - 200, 0) : bracket.start()])[-1]
            if meaning := _words_abbreviated(short, before.strip()):
                found.setdefault(short, meaning)
    return found


@lru_cache(maxsize=2_000)
def _known(name: str) -> Topic:
    return topic_of(name)


@lru_cache(maxsize=2_000)
def _known_spellings(typed: tuple[str, ...]) -> list[Spelling]:
    """The phrase with one part in another form: "LLM agents" as "large language model agents"."""
    spellings = []
    for size in range(min(len(typed), vocabulary.MOST_WORDS), 0, -1):
        for start in range(len(typed) - size + 1):
            part = " ".join(typed[start : start + size])
            if known := vocabulary.known_topic(part):
                before, after = typed[:start], typed[start + size :]
                for form in (known.name, *(known.variants if size == len(typed) else ())):
                    spellings.append(Spelling(" ".join((*before, form, *after))))
                if short := known.abbreviation:
                    phrase = " ".join((*before, short, *after))
                    spellings.append(Spelling(phrase, short, known.name))
    return spellings


def _defined_spellings(name: str, texts: Iterable[str]) -> Iterator[Spelling]:
    """What the texts say that the topic stands for, if they agree; or how they abbreviate it."""
    meanings = {}
    for text in texts:
        for short, meaning in definitions(text).items():
            if short == _singular(name):
                meanings[topic_key(meaning)] = meaning
            elif topic_key(meaning) == topic_key(name) and len(short) > 2:
                yield Spelling(short, short, meaning)  # Two letters stand for too many things.
    if len(meanings) == 1:
        yield from map(Spelling, meanings.values())


def _words_abbreviated(short: str, before: str) -> str:
    """The last words, if it is their initials. Else the fewest that hold its letters in order,
    the first at the start of a word, which is the method of Schwartz and Hearst (2003)."""
    letters = "".join(filter(str.isalnum, short.lower()))
    starts = [word.start() for word in WORD.finditer(before)][-len(letters) - 2 :]
    meanings = [
        meaning
        for start in reversed(starts)
        if len(meaning := before[start:]) > len(short) + 2 and _holds_in_order(meaning, letters)
    ]
    return min(meanings, key=lambda meaning: _initials(meaning) != letters, default="")


def _holds_in_order(meaning: str, letters: str) -> bool:
    rest, first_word = iter(fold(meaning)), fold(meaning).split()[0]
    starts_well = next(rest) == letters[0] and first_word not in STOP_WORDS
    return starts_well and all(letter in rest for letter in letters[1:])


def _initials(phrase: str) -> str:
    return "".join(word[0] for word in words(phrase) if word not in STOP_WORDS)


def _singular(abbreviation: str) -> str:
    return abbreviation.removesuffix("s") if abbreviation[-2:-1].isupper() else abbreviation


def _is_abbreviation_of(word: str, known: vocabulary.KnownTopic) -> bool:
    return topic_key(word) == topic_key(known.abbreviation)


def are_forms(first: str, second: str) -> bool:
    """Whether two phrases begin their words alike, as "vision-language models" and "modeling"."""
    return _openings(first) == _openings(second)


def _begins_with(defined: str, meaning: str) -> bool:
    """A bracket may come late, as in "large language model-based (LLM) agents"."""
    wanted = _openings(meaning)
    return _openings(defined)[: len(wanted)] == wanted


def _openings(phrase: str) -> list[str]:
    return [word[:4] for word in stemmed(phrase).split()]


def _is_named_within(typed: str, name: str) -> bool:
    """Among a reader's few names, initials are evidence enough."""
    short = _singular(typed)
    if len(short) > 1 and short.isupper() and short.lower() == _initials(name):
        return True
    return mentions(written_out(name), written_out(typed))


def _has_words_within(typed: str, name: str) -> bool:
    """Whether the name has a form of each word: "robot manipulation" is within "dexterous
    manipulation for humanoid robotics"."""
    wanted, held = (set(stemmed(written_out(text)).split()) - STOP_WORDS for text in (typed, name))
    return bool(wanted) and all(any(are_kindred(one, other) for other in held) for one in wanted)


def are_kindred(first: str, second: str) -> bool:
    """Whether two stems are equal, or differ only in a short ending after five letters or more."""
    shared = len(commonprefix([first, second]))  # noqa: RUF071
    return first == second or shared >= max(5, len(first) - 5, len(second) - 5)
