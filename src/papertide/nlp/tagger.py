"""What each stretch of a research description is: a topic, an unwanted one, a job title...

Small recurrent networks decide it, on the words of English or on a multilingual model's tokens.
`scripts/fit/description_taggers.py` fits them to model-written descriptions.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from papertide.core.text import fold
from papertide.nlp.embedding import Vectors
from papertide.nlp.multilingual import Encoded
from papertide.nlp.networks import in_context, networks_in, word_vectors

ENGLISH_FILE = Path(__file__).with_name("tagger_english.npz")
MULTILINGUAL_FILE = Path(__file__).with_name("tagger_multilingual.npz")

Kind = Literal[
    "topic",
    "narrower",  # A topic that narrows the one before it.
    "detail",  # An aspect of the topic before it, which cannot stand alone.
    "question",  # A topic that is said as a clause: "how glaciers move".
    "field",  # A discipline or a profession.
    "unwanted",
    "side",
    "method",
    "application",
    "place",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""A network's outputs are these, and then one for all other words."""

Span = tuple[int, int]

_WORD = re.compile(r"""[^\s,;:!?()\[\]"“”.•·|—–]+(?:[.–][^\s,;:!?()\[\]"“”.•·|—–]+)*|\S|\n""")
_SPACED_WORD = r"[\dA-Za-zÀ-ɏЀ-ӿ-]+"
_MARKS = (",", ";", ":", ".!?", "\n", "([", ")]", "-–—*", "•·|/", "&+", '"“”')
_SMALL_WORDS = "and or but no not i a the of in on for with to is".split()  # noqa: SIM905
"""Their vectors say little, and they decide where a topic ends."""
_ENDINGS = "s ss ing ed ly ion ist ian er ics ogy y al ic ity ment ive ous ar ce e".split()  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Stretch:
    kind: Kind
    start: int
    end: int


def tag_english(text: str) -> list[Stretch]:
    spans = word_spans(text)
    features = word_features([text[slice(*span)] for span in spans])
    return list(_stretches(spans, _chances(ENGLISH_FILE, features)))


def tag_encoded(text: str, encoded: Encoded, terms: Iterable[str] = ()) -> list[Stretch]:
    """In any language. `terms` are known to be words, where no spaces show it."""
    chances = _chances(MULTILINGUAL_FILE, encoded.states)
    # The tokens of one word get one verdict.
    for word in re.finditer("|".join([*map(re.escape, terms), _SPACED_WORD]), text):
        tokens = [word.start() < end <= word.end() for _, end in encoded.spans]
        if any(tokens):
            chances[tokens] = chances[tokens].mean(axis=0)
    return list(_stretches(encoded.spans, chances))


def word_spans(text: str) -> list[Span]:
    """Marks and line breaks count as words, and a hyphen does not end one."""
    return [word.span() for word in _WORD.finditer(text)]


def word_features(words: Sequence[str]) -> Vectors:
    """A row for each word: its vector, whether it has none, and how it is written."""
    return np.array(list(map(_features, words)), dtype=np.float32)


@lru_cache(maxsize=1 << 15)
def _features(word: str) -> Vectors:
    rows, vectors = word_vectors()
    last = fold(word).rpartition("-")[2] or word
    row = rows.get(last) or rows.get(last.removesuffix("s"), 0)
    form = [
        not row,
        word[0].isupper(),
        word[1:] != word[1:].lower(),
        any(map(str.isdigit, word)),
        "-" in word[1:],
        not any(map(str.isalnum, word)),
        *(word in marks for marks in _MARKS),
        *(word.lower() == small for small in _SMALL_WORDS),
        *map(last.endswith, _ENDINGS),
    ]
    return np.hstack([vectors[row], form], dtype=np.float32)


def _chances(path: Path, rows: Vectors) -> Vectors:
    """Of each kind and of none, for each row. Networks that were fitted apart err apart."""
    if not len(rows):
        return rows
    odds = np.exp(
        [in_context(one, rows) @ one["out.weight"].T + one["out.bias"] for one in _networks(path)]
    )
    chances: Vectors = (odds / odds.sum(axis=2, keepdims=True)).mean(axis=0)
    return chances


@cache
def _networks(path: Path) -> list[dict[str, Vectors]]:
    with np.load(path) as stored:
        return networks_in(stored)


def _stretches(spans: Sequence[Span], chances: Vectors) -> Iterator[Stretch]:
    for is_inside, run in groupby(range(len(spans)), key=lambda place: chances[place, -1] < 0.5):
        if is_inside:
            places = list(run)
            kind = KINDS[chances[places, :-1].sum(axis=0).argmax()]
            yield Stretch(kind, spans[places[0]][0], spans[places[-1]][1])
