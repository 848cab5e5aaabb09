"""Choosing the papers of a large library that stand for it in a profile."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from papertide.core.records.paper import Paper
from papertide.nlp.embedding import word_similarity

T = TypeVar("T")

FIRST_SEEDS = 150
"""So many papers start a profile. Embedding them is most of the wait for the first digest."""
MOST_SEEDS = 1_000
"""Every digest is fitted to all the papers of a profile, so their number is bounded."""


def spread(newest_first: Sequence[T], count: int) -> list[T]:
    """So many from all over the list, and more of the newer ones."""
    spare = len(newest_first) - count
    if spare <= 0:
        return list(newest_first)
    return [newest_first[place + spare * place**2 // count**2] for place in range(count)]


def representatives(papers: Sequence[Paper], count: int) -> list[Paper]:
    """So many of the papers that each of the others has a close one among them.

    They are compared by their words, which costs a hundredth of what embedding them would.
    """
    if len(papers) <= count:
        return list(papers)
    texts = [paper.text for paper in papers]
    gains = word_similarity(texts, texts)
    chosen: list[int] = []
    for _ in range(count):
        merits = gains.sum(axis=1)
        merits[chosen] = -np.inf
        chosen.append(int(merits.argmax()))
        gains = np.maximum(gains - np.maximum(gains[chosen[-1]], 0), 0)
    return [papers[place] for place in sorted(chosen)]
