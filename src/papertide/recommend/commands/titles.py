"""Which of the digest's papers a reader means by a few words, as in "the Kitaev one"."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.paper_types import is_of_type, paper_type_named
from papertide.nlp.terms import STOP_WORDS, stemmed
from papertide.nlp.topics import are_kindred, mentions, written_out
from papertide.nlp.vocabulary import is_known_word, known_topic
from papertide.recommend.commands.words import ID, TypedWord, words_of

_IN_ABSTRACT = 0.6
"""A word counts this much if only the abstract has it."""
_WORDS_OF_A_TITLE = 4
"""Fewer may as well be meant as a topic."""
_BEFORE_A_TOPIC = ("on", "about", "more", "less", "mute", "unmute")
_QUOTED = re.compile(r'["“](\S+ [^"”]+ [^"”]+)["”]')
_ENOUGH, _CLEAR_LEAD = 0.5, 0.15
_ALIKE, _FAINTLY_ALIKE = 0.4, 0.2


def places_titled(
    typed: str, shown: Sequence[Paper], embeddings: Embeddings
) -> tuple[list[int], bool]:
    """The places, from 1, of those that fit best, and whether they fit well enough."""
    fits, enough = [_fit(typed, paper) for paper in shown], _ENOUGH
    if max(fits) <= _ENOUGH and embeddings.model:
        texts = [paper.text for paper in shown]
        fits, enough = similarity(embeddings, [written_out(typed)], texts)[0].tolist(), _ALIKE
    best = max(fits)
    close = [place for place, fit in enumerate(fits, 1) if fit > best - _CLEAR_LEAD]
    close.sort(key=lambda place: -fits[place - 1])
    return (close if best >= _FAINTLY_ALIKE else []), best > enough


def with_titles_joined(text: str, shown: Sequence[Paper]) -> list[TypedWord]:
    """The words of the text, in which a title is one word, like an id, since it may hold any.

    So is a quotation from a title, or the name before its colon, unless it is spoken of as a
    topic: "more on NAME".
    """
    words = words_of(text)
    for paper in shown:
        head = paper.title.partition(":")[0]
        whole = [title for title in (paper.title, head) if len(title.split()) >= _WORDS_OF_A_TITLE]
        parts = [quoted for quoted in _QUOTED.findall(text) if _titled(quoted, shown) == [paper]]
        parts += [head] if _is_own_name(head, paper, shown) else []
        for name in (*whole, *parts):
            if not known_topic(name):
                words = _joined(words, name, paper.id, () if name in whole else _BEFORE_A_TOPIC)
    return words


def _joined(
    words: list[TypedWord], name: str, id: str, unless_after: Sequence[str]
) -> list[TypedWord]:
    wanted = [word.key for word in words_of(name) if word.text[0].isalnum()]
    places = [at for at, word in enumerate(words) if word.text[0].isalnum()]
    keys = [words[at].key for at in places]
    for start, before in enumerate(["", *keys]):
        if wanted and keys[start : start + len(wanted)] == wanted and before not in unless_after:
            first, last = places[start], places[start + len(wanted) - 1]
            if [word.key for word in (*words[first - 1 : first], *words[last + 1 :][:1])] == [
                '"'
            ] * 2:
                first, last = first - 1, last + 1
            joined = TypedWord(id, words[first].start, words[last].end, ID)
            return [*words[:first], joined, *words[last + 1 :]]
    return words


def _titled(words: str, shown: Sequence[Paper]) -> list[Paper]:
    return [paper for paper in shown if words.lower() in paper.title.lower()]


def _is_own_name(name: str, paper: Paper, shown: Sequence[Paper]) -> bool:
    """Whether the paper coined it."""
    is_new = (
        name != paper.title and name[:1].isalpha() and " " not in name and not is_known_word(name)
    )
    return is_new and not any(mentions(other.text, name) for other in shown if other != paper)


def _fit(typed: str, paper: Paper) -> float:
    """The share of the words that the paper has."""
    heading = " . ".join((paper.title, *paper.authors))
    if mentions(heading, typed):
        return 1.0
    weights = []
    for word in typed.replace("-", " ").split():
        if word.lower() not in STOP_WORDS:
            is_its_type = (kind := paper_type_named(word)) and is_of_type(paper, kind)
            in_abstract = is_its_type or _holds(paper.abstract, word)
            weights.append(1.0 if _holds(heading, word) else _IN_ABSTRACT * in_abstract)
    return sum(weights) / max(len(weights), 1)


def _holds(text: str, word: str) -> bool:
    """In any form, or but for a slip of the hand."""
    if mentions(text, word):
        return True
    stem = stemmed(word).strip()
    may_be_slip = len(stem) > 4 and not is_known_word(word)
    return any(
        are_kindred(stem, other) or (may_be_slip and OSA.distance(stem, other) == 1)
        for other in stemmed(text).split()
    )
