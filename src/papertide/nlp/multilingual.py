"""A model that gives a phrase nearly the same vector in any of fifty languages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from papertide.core.progress import SILENT, Progress
from papertide.nlp.bert import Bert
from papertide.nlp.embedding import Vectors

_MOST_TOKENS = 512


@dataclass(frozen=True, slots=True)
class Encoded:
    spans: list[tuple[int, int]]
    """Where each token stands in the text."""
    states: Vectors
    """A row for each token, read in its context."""
    vector: Vectors
    """The meaning of the whole, of unit length."""


class MultilingualModel:
    """Loads on first use. Raises ServiceError if the model cannot be had."""

    def __init__(self, name: str, progress: Progress = SILENT) -> None:
        self.name = name
        self._bert = Bert(name, _MOST_TOKENS, progress)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encodings = [self._bert.tokenizer.encode(text) for text in texts]
        found = {}
        # Texts of one length go through the network together, and need no padding.
        for length in {len(encoding.ids) for encoding in encodings}:
            places = [place for place, one in enumerate(encodings) if len(one.ids) == length]
            ids = np.array([encodings[place].ids for place in places])
            for place, states in zip(places, self._bert.states(ids), strict=True):
                mean = states.mean(axis=0)
                spans = encodings[place].offsets[1:-1]
                found[place] = Encoded(spans, states[1:-1], mean / np.linalg.norm(mean))
        return [found[place] for place in range(len(texts))]

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text."""
        return np.array([encoded.vector for encoded in self.encode(texts)])
