"""Cutting a reply into clauses, each with its intent and the phrases that it is about.

A few small recurrent networks read the whole reply. For each word they say whether it begins a
clause, what that clause asks for, and what role the word has in it. Each had examples of its own,
so they disagree on wording that is unlike those, which lowers the clause's certainty.
`scripts/fit/reply_tagger.py` makes them. They need no embedder.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from papertide.core.records.paper import Paper
from papertide.nlp.networks import in_context, networks_in, word_vectors
from papertide.recommend.commands.words import (
    EDGE,
    Lexicon,
    TypedWord,
    topics_among,
    words_listed,
)

WEIGHTS_FILE = Path(__file__).with_name("tagger.npz")

Intent = Literal[
    # Of the digest's papers
    "select", "save", "reject", "none", "why",
    # Of the profile
    "more", "temporary", "less", "mute", "unmute", "follow", "unfollow", "size",
    # Of reports
    "short", "long", "method", "results", "background", "limitations",
    "more_evidence", "less_evidence",
    # Thanks, small talk or a reason; anything that no reply can do; another language
    "remark", "other", "foreign",
]  # fmt: skip
INTENTS: tuple[Intent, ...] = get_args(Intent)
TYPES = ("survey", "benchmark", "dataset", "theory", "experiment", "software", "position", "code")
PAPER_ROLES = ("title", "place", "top", "bottom", "all", "onwards", "beyond")
ROLES = ("", "+", "subject", *PAPER_ROLES, "amount", "time", *TYPES)
"""The first word of a phrase has its role, the next ones have "+", and other words have none.

A subject is a topic or a name. Papers are named by words of a title, by their place, as so many
from the top or the bottom, as all, or as those from a place onwards or beyond it."""

_MILDER: dict[Intent, Intent] = {"mute": "less", "save": "select"}
"""Where it is only unclear which of these two is meant, the second is right enough."""
_ENOUGH_TO_BE_HARSH = 0.7

_BEGINS_AT_A_TURN = 0.2
"""Where the intent changes, a clause need only be this likely to begin."""
_MAY_BEGIN_A_TOPIC = 0.2
"""A strange word before a topic is taken into it from this chance on, with as little certainty."""

Floats = NDArray[np.float32]


class Phrase(NamedTuple):
    role: str
    text: str
    words: Sequence[TypedWord]


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    words: Sequence[TypedWord]
    intent: Intent
    phrases: Sequence[Phrase]
    certainty: float
    """The probability of the intent, or of the least certain role if that is lower."""
    chances: Mapping[Intent, float] = field(default_factory=dict)
    """The probability of each intent."""
    clarity: float = 1.0
    """The probability of the least certain role."""

    def with_role(self, *roles: str) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.role in roles]

    def frame(self) -> list[TypedWord]:
        """The words around its phrases."""
        inside = {word for phrase in self.phrases for word in phrase.words}
        return [word for word in self.words if word not in inside]


def clauses_of(
    text: str, words: Sequence[TypedWord], shown: Sequence[Paper] = (), own: Collection[str] = ()
) -> list[Clause]:
    """`own` are the names of the reader's directions, mutes and rules."""
    if not words:
        return []
    lexicon, networks = stored_model()
    framed = [EDGE, *words, EDGE]
    familiar, meanings, marks = lexicon.encode(
        framed, topics_among(framed, own), words_listed(shown)
    )
    given = np.hstack([word_vectors()[1][meanings], np.array(marks, dtype=np.float32)])
    votes = [_probabilities(network, familiar, given) for network in networks]
    begins, intents, roles = (np.mean(each, axis=0)[1:-1] for each in zip(*votes, strict=True))
    turns = np.diff(intents.argmax(axis=1)) != 0
    is_cut = begins[1:, 1] > np.where(turns, _BEGINS_AT_A_TURN, 0.5)
    cuts = [0, *(np.flatnonzero(is_cut) + 1), len(words)]
    return [_clause(text, words[a:b], intents[a:b], roles[a:b]) for a, b in pairwise(cuts)]


def is_familiar(word: TypedWord) -> bool:
    """Whether the tagger's examples had the word outside of topics and names."""
    lexicon = stored_model()[0]
    return lexicon.meant(word.key) in lexicon.places


def _clause(text: str, words: Sequence[TypedWord], intents: Floats, roles: Floats) -> Clause:
    # A comma or a stop may as well belong to the next clause, so it has no say.
    telling = [place for place, word in enumerate(words) if word.text[0].isalnum()]
    telling = telling or list(range(len(words)))
    chances = dict(zip(INTENTS, intents[telling].mean(axis=0).tolist(), strict=True))
    intent = max(chances, key=chances.__getitem__)
    pair = next((pair for pair in _MILDER.items() if intent in pair), (intent,))
    support = intents[:, [INTENTS.index(each) for each in pair]].sum(axis=1)
    if intent in _MILDER and chances[intent] < _ENOUGH_TO_BE_HARSH:
        intent = _MILDER[intent]
    named = [ROLES[role] for role in roles.argmax(axis=1)]
    for at, (word, role) in enumerate(zip(words[:-1], named[1:], strict=True)):
        may_begin_it = roles[at, ROLES.index("subject")] > _MAY_BEGIN_A_TOPIC
        if role == "subject" and not named[at] and may_begin_it and not is_familiar(word):
            named[at : at + 2] = "subject", "+"
    in_phrases = [place for place, role in enumerate(named) if role]
    clarity = min(float(roles[at, ROLES.index(role)]) for at, role in enumerate(named))
    certainty = min(support[telling].mean(), *support[in_phrases], clarity)
    said = text[words[0].start : words[-1].end].strip(" \n,;.，；")
    phrases = list(_phrases(text, words, named))
    return Clause(said, words, intent, phrases, float(certainty), chances, clarity)


def _phrases(text: str, words: Sequence[TypedWord], roles: Sequence[str]) -> Iterator[Phrase]:
    for start, role in enumerate(roles):
        if role and (role != "+" or start == 0 or not roles[start - 1]):
            end = next((at for at in range(start + 1, len(roles)) if roles[at] != "+"), len(roles))
            yield Phrase(role, text[words[start].start : words[end - 1].end], words[start:end])


def _probabilities(
    network: Mapping[str, Floats], familiar: list[int], given: Floats
) -> list[Floats]:
    states = in_context(network, np.hstack([network["words.weight"][familiar], given]))
    scores = states @ network["heads.weight"].T + network["heads.bias"]
    heads = np.split(np.exp(scores - scores.max(axis=1, keepdims=True)), [2, 2 + len(INTENTS)], 1)
    return [head / head.sum(axis=1, keepdims=True) for head in heads]


@cache
def stored_model() -> tuple[Lexicon, list[dict[str, Floats]]]:
    with np.load(WEIGHTS_FILE) as stored:
        lexicon = Lexicon(tuple(bytes(stored["lexicon"]).decode().split(" ")))
        return lexicon, networks_in(stored)
