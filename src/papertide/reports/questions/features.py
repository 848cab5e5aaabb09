"""What the models of `relevance.py` see of a question, of a passage and of the two together.

A measure is a number, such as BM25. A clue is a fact that holds or does not, such as "its heading
has the word dataset". What a clue is worth depends on the question's own clues.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from papertide.core.text import fold
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm.grounding import root
from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS, WORD
from papertide.nlp.topics import written_out
from papertide.nlp.vocabulary import rarity, topics_in
from papertide.reports.questions.passages import PaperPassage

Numbers = NDArray[np.float64]
Measures = dict[str, Numbers]
"""By name, a number for each text."""

_SATURATION, _LENGTH_SHARE = 1.2, 0.6
"""BM25's k1 and b."""
_EARLIER_WEIGHT = 0.4
_COMMON_RARITY = 3.0
"""Added to a question's words, so that a share of one or two of them is not taken for much."""
_NUMBER = re.compile(r"(?<![\w.\[])\d[\d,.]*")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+\b")


@dataclass(frozen=True, slots=True)
class Asked:
    text: str
    earlier: str = ""
    """The question before, if this one follows it up."""

    @property
    def in_full(self) -> str:
        return f"{self.earlier} {self.text}".strip()

    def terms(self) -> dict[str, float]:
        """The roots of its telling words and of their other spellings, each with its weight."""
        short = " ".join(topic.abbreviation for topic in topics_in(self.text))
        own = _roots(f"{self.text} {written_out(self.text)} {short}")
        return dict.fromkeys(_roots(self.earlier), _EARLIER_WEIGHT) | dict.fromkeys(own, 1.0)

    def clues(self) -> set[str]:
        """With the empty one, which every question has."""
        said = list(map(root, WORD.findall(self.text)))
        return {"", *said, " ".join(["^", *said[:1]]), " ".join(["^", *said[:2]])}


def word_measures(asked: Asked, texts: Sequence[str]) -> Measures:
    """A word counts for more the fewer of these texts hold it."""
    terms, said = asked.terms(), list(map(_roots, texts))
    counts = np.array([[own[term] for term in terms] for own in map(Counter, said)], float)
    holding = (counts > 0).sum(axis=0)
    worth = np.log(1 + (len(texts) - holding + 0.5) / (holding + 0.5)) * list(terms.values())
    worth *= holding > 0
    lengths = np.array([len(one) + 1 for one in said])
    damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * lengths / lengths.mean())
    bm25 = counts / (counts + damping[:, None]) @ worth
    pairs = set(pairwise(_roots(asked.text)))
    return {
        "bm25": np.log1p(bm25),
        "share of best bm25": bm25 / (bm25.max() or 1),
        "share of words": (counts > 0) @ worth / (worth.sum() or 1),
        "pairs": np.log1p([len(pairs.intersection(pairwise(one))) for one in said]),
        "length": np.log(lengths) / 2,
    }


def passage_measures(asked: Asked, passages: Sequence[PaperPassage]) -> Measures:
    measures = word_measures(asked, [passage.text for passage in passages])
    best = measures["share of best bm25"]
    sections = np.unique(
        [f"{one.paper.id} {one.heading}" for one in passages], return_inverse=True
    )[1]
    is_same = sections[1:] == sections[:-1]
    leads_on = np.array([passage.text.endswith(":") for passage in passages[:-1]], bool)
    return measures | {
        "bm25 before": np.append(0, best[:-1] * is_same),
        "bm25 after": np.append(best[1:] * is_same, 0),
        "bm25 before a colon": np.append(0, best[:-1] * leads_on),
        "bm25 of section": (np.bincount(sections, best) / np.bincount(sections))[sections],
        "opens section": np.append(1.0, ~is_same),
        "size of section": np.log(np.bincount(sections))[sections] / 2,
        "words in heading": word_measures(asked, [one.heading for one in passages])[
            "share of words"
        ],
    }


def meaning_measures(
    asked: Asked, passages: Sequence[PaperPassage], embeddings: Embeddings
) -> Measures | None:
    """None if there is no embedder."""
    texts = [passage.with_heading for passage in passages]
    headings = [passage.heading.rpartition(". ")[2] or "Text" for passage in passages]
    vectors = embeddings.vectors([asked.in_full, *texts, *headings])
    if vectors is None:
        return None
    whole, heading = np.split((vectors[1:] @ vectors[0]).astype(float), 2)
    return {
        "cosine": 4 * whole,
        "cosine of heading": 4 * heading,
        "rank by cosine": np.log1p(np.argsort(np.argsort(-whole))) / 2,
    }


def part_measures(asked: Asked, parts: Sequence[str]) -> Measures:
    measures = word_measures(asked, parts)
    place = np.arange(len(parts))
    return measures | {
        "bm25 before": np.append(0, measures["share of best bm25"][:-1]),
        "first": (place == 0).astype(float),
        "place": np.log1p(place),
    }


def coverage(
    asked: Asked, passages: Sequence[PaperPassage], best: PaperPassage
) -> dict[str, float]:
    """How much of the question the passages hold, and the best one. Rare words count most."""
    said = (word for word in WORD.findall(asked.in_full) if fold(word) not in STOP_WORDS)
    worth = {root(word): rarity(word) for word in said}
    held = (_roots(text) for passage in passages for text in (passage.text, passage.heading))
    missing = sum(worth[word] for word in sorted(set(worth).difference(*held)))
    in_best = sum(worth[word] for word in worth if word in _roots(best.with_heading))
    total = sum(worth.values()) + _COMMON_RARITY
    return {
        "missing": missing / 10,
        "share missing": missing / total,
        "share in best": in_best / total,
    }


def passage_clues(passage: PaperPassage) -> frozenset[str]:
    heading = (f"under {word}" for word in _roots(passage.heading))
    where = f"role {passage.role}", f"depth {int(passage.depth * 6)}"
    return text_clues(passage.text).union(heading, where)


@lru_cache(maxsize=5_000)
def text_clues(text: str) -> frozenset[str]:
    said = {root(word) for word in WORD.findall(text) if word.isalpha()}
    counts = {"numbers": _NUMBER.findall(text), "names": _NAME.findall(text)}
    many = (
        f"{name} {2**power}"
        for name, found in counts.items()
        for power in range(min(int(math.log2(len(found) or 0.5)) + 1, 4))
    )
    return frozenset(said.union(many, (sign for sign in "%:$(" if sign in text)))


@lru_cache(maxsize=5_000)
def _roots(text: str) -> tuple[str, ...]:
    said = WORD.findall(without_markup(text))
    return tuple(root(word) for word in said if fold(word) not in STOP_WORDS)
