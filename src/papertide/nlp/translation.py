"""A research topic in another language, put into the English that papers use.

The glossary translates what it can, and English words that are spelled or used alike stand in for
the rest. The multilingual model chooses among these wordings and the nearest real topics.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby, islice, product
from pathlib import Path

import numpy as np

from papertide.core.text import fold, words
from papertide.nlp.embedding import Vectors
from papertide.nlp.glossary import Piece, is_english, pieces
from papertide.nlp.multilingual import MultilingualModel
from papertide.nlp.terms import STOP_WORDS
from papertide.nlp.vocabulary import all_topics, is_known_word, known_topic

TOPICS_FILE = Path(__file__).with_name("translation.npz")
"""English topics with their vectors. Made by `scripts/fit/english_topics.py`."""

_NEAREST, _MOST_WORDINGS = 5, 16
_LEAST_LEAD, _CLEAR_LEAD = 0.1, 0.22
"""A match counts from the first, and may overrule the glossary from the second."""
_LEAST_SPELLING, _SHORTEST_COGNATE = 80, 5
_REAL_TOPIC_BONUS, _LATER_CHOICE_COST = 0.1, 0.03
_RESPELLINGS = ((r"[kz]|qu", "c"), ("ph", "f"), ("th", "t"), ("y", "i"), (r"\bes(?=[cpt])", "s"))
_BEGINNING = 5


def in_english(phrase: str, language: str, model: MultilingualModel) -> str:
    """Empty if much of the phrase could not be read."""
    found = [one if one.meanings else _borrowed(one, language) for one in pieces(phrase, language)]
    terms = [piece for piece in found if not piece.is_link]
    nearest = _nearest(phrase, model)
    costs = _wordings(found, language, model)
    if not any(map(known_topic, costs)):
        costs |= {name: 0 for name, lead in nearest.items() if _fits(name, terms, lead)}
    if len(costs) <= 1:
        return next(iter(costs), "")
    vectors = model.vectors([phrase, *costs])
    is_real = np.array([one in nearest or known_topic(one) is not None for one in costs])
    worth = vectors[1:] @ vectors[0] + _REAL_TOPIC_BONUS * is_real - list(costs.values())
    return list(costs)[int(worth.argmax())]


def topic_of_clause(clause: str, model: MultilingualModel) -> str:
    """The English topic that "wie Galaxien entstehen" is most nearly about."""
    return next(iter(_nearest(clause, model, least=-np.inf)))


def _wordings(found: Sequence[Piece], language: str, model: MultilingualModel) -> dict[str, float]:
    """Translations piece by piece, each with a cost for being made of less usual meanings."""
    guessed = (
        one._replace(meanings=one.meanings or tuple(_nearest(one.text, model))) for one in found
    )
    kept = [piece for piece in guessed if piece.meanings]
    if not _letters(kept) or 2 * _letters(kept) < _letters(found):
        return {}
    costs: dict[str, float] = {}
    for choice in islice(product(*(range(len(piece.meanings)) for piece in kept)), _MOST_WORDINGS):
        chosen = [one._replace(text=one.meanings[n]) for one, n in zip(kept, choice, strict=True)]
        costs.setdefault(_worded(chosen, language), _LATER_CHOICE_COST * sum(choice))
    # One word that is left of a longer phrase is too broad to stand for it.
    return {said: cost for said, cost in costs.items() if " " in said or len(kept) == len(found)}


def _fits(name: str, terms: Sequence[Piece], lead: float) -> bool:
    """Whether a topic has a word for each term, and words the known ones as the glossary does."""
    held = set(_beginnings(name))
    wordings = [[set(_beginnings(one)) for one in term.meanings] for term in terms]
    missed = sum(not any(one <= held for one in known) for known in wordings if known)
    may_miss = len(terms) // 2 if lead >= _CLEAR_LEAD else 0
    return missed <= may_miss and len(held) >= sum(len(one[0]) if one else 1 for one in wordings)


def _letters(found: Sequence[Piece]) -> int:
    return sum(len(piece.text) for piece in found if not piece.is_link)


def _nearest(text: str, model: MultilingualModel, least: float = _LEAST_LEAD) -> dict[str, float]:
    """The English topics that mean nearly the same, each with its lead over the crowd.

    Jargon that the model never met is all alike to it, so a match must stand out.
    """
    names, vectors, crowding = _english_topics()
    alike = vectors @ model.vectors([text])[0]
    leads = 2 * alike - crowding - np.sort(alike)[-2 * _NEAREST :].mean()
    best = np.argsort(-leads)[:_NEAREST]
    return {names[row]: float(leads[row]) for row in best if leads[row] > least}


def _borrowed(piece: Piece, language: str) -> Piece:
    """Acronyms, formulas and English words stay as they are, and science shares many other words:
    Kohärenz and coherencia are coherence."""
    from rapidfuzz import fuzz, process

    if not fold(piece.text).isascii():
        return piece
    if language in ("zh", "ja") or all(map(_needs_no_translation, piece.text.split())):
        return piece._replace(meanings=(piece.text,))
    near = process.extractOne(
        piece.text,
        _english_topics()[0] if len(piece.text) >= _SHORTEST_COGNATE else [],
        scorer=fuzz.ratio,
        processor=_plainly,
        score_cutoff=_LEAST_SPELLING,
    )
    return piece._replace(meanings=(near[0],) if near else ())


def _needs_no_translation(word: str) -> bool:
    return word[1:] != word[1:].lower() or not word.isalpha() or is_english(word)


@cache
def _plainly(text: str) -> str:
    text = fold(text)
    for letters, plain in _RESPELLINGS:
        text = re.sub(letters, plain, text)
    return text


def _worded(chosen: Sequence[Piece], language: str) -> str:
    """The pieces in English order. Spanish puts a noun before what describes it, and Chinese and
    Japanese say "B in A" as "A in B"."""
    worded = [piece for piece in chosen if piece.text]
    terms = [place for place, piece in enumerate(worded) if not piece.is_link]
    runs = groupby(worded[terms[0] : terms[-1] + 1], key=lambda piece: piece.is_link)
    groups = [[piece.text for piece in run][: 1 if is_link else None] for is_link, run in runs]
    if language in ("zh", "ja") and len(groups) == 3 and groups[1] != ["and"]:
        groups.reverse()
    said = (_compound(group[::-1] if language == "es" else group) for group in groups)
    return _real_topic(" ".join(said))


def _compound(terms: Sequence[str]) -> str:
    """Before another noun, a noun is singular: "galaxy formation"."""
    singular = [re.sub(r"(?<![cisu])s$", "", re.sub("ies$", "y", term)) for term in terms[:-1]]
    first = (
        one if is_known_word(one.rpartition(" ")[2]) else term
        for one, term in zip(singular, terms, strict=False)
    )
    return _real_topic(" ".join([*first, *terms[-1:]]))


def _real_topic(phrase: str) -> str:
    """The topic that is made of the same words, in any order or form, if there is one."""
    if known_topic(phrase) or " " not in phrase:
        return phrase
    return _by_words().get(_beginnings(phrase), phrase)


@cache
def _by_words() -> dict[tuple[str, ...], str]:
    return {_beginnings(topic.name): topic.name for topic in reversed(list(all_topics()))}


def _beginnings(phrase: str) -> tuple[str, ...]:
    telling = (word for word in words(phrase) if word not in STOP_WORDS)
    return tuple(sorted(word.removesuffix("s")[:_BEGINNING] for word in telling))


@cache
def _english_topics() -> tuple[list[str], Vectors, Vectors]:
    """Their names, their vectors, and how like each is to the nearest foreign terms."""
    with np.load(TOPICS_FILE) as file:
        vectors = file["codes"].astype(np.float32) @ file["axes"] + file["mean"]
        return file["names"].tobytes().decode().split("\n"), vectors, file["crowding"]
