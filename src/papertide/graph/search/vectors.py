"""The papers' vectors in the index, by which a search finds them without sharing a word."""

import zlib
from collections.abc import Iterable
from functools import reduce
from itertools import islice
from typing import Self

import numpy as np

from papertide.core.progress import SILENT
from papertide.graph.search.indexing import SearchContext, embedded_text
from papertide.nlp.embedding import Embeddings, Vectors
from papertide.store.search_index import Bits, Rows

FEW = 500
"""A search embeds the papers in its scope if no more than these are left to embed."""

_EMBEDDED_AT_A_TIME, _CACHED_BATCH = 32, 2_000
_SECOND_LOOK = 4_000
_MODEL, _REACHED = "model", "sketched through"
"""The names of the notes in which the index file keeps the state of its vectors."""
_PROBE = "Which model is this?"


class BinaryVectors:
    """The signs of papers' embeddings: a bit for each dimension, so all are compared at once."""

    def __init__(self, context: SearchContext) -> None:
        self._context, self._index = context, context.index
        model = _identity(context.embeddings)
        if model and self._index.note(_MODEL) != model:
            self._index.sketches.clear()
            self._index.set_note(_REACHED, "0")
            self._index.set_note(_MODEL, model)
        if model:
            self._adopt_cached()
        self._load()

    def missing(self, among: Rows | None = None) -> int:
        """How many of these papers, or of all, have no vector."""
        return len(self._without_vector(among))

    def complete(self, among: Rows | None = None, most: int | None = None) -> None:
        """Embed those of these papers, or of all, that have no vector: the newest first."""
        numbers = self._index.newest(self._without_vector(among))[:most]
        progress = self._context.progress if len(numbers) > _EMBEDDED_AT_A_TIME else SILENT
        waiting = iter(progress.track(numbers, "Embedding papers for search", len(numbers)))
        while texts := self._embedded_texts(islice(waiting, _EMBEDDED_AT_A_TIME)):
            vectors = self._context.embeddings.vectors(list(texts.values()))
            if vectors is None:
                break
            self._index.sketches.write(dict(zip(texts, map(_signs, vectors), strict=True)))
        self._load()

    def complete_if_few(self, among: Rows | None) -> Self:
        if 0 < self.missing(among) <= FEW:
            self.complete(among)
        return self

    def nearest(self, vector: Vectors, among: Rows | None, count: int) -> list[int]:
        """Roughly the closest of these papers, or of all, best first."""
        known = self._known if among is None else among[np.isin(among, self._known)]
        if not len(known):
            return []
        distances = np.zeros(len(self._bits), np.uint16)
        for column, word in zip(self._bits.T, _signs(vector), strict=True):
            distances += np.bitwise_count(column ^ word)
        close = known[np.argsort(distances[known], kind="stable")[:_SECOND_LOOK]]
        # The sizes of the query's numbers, which its signs leave out, tell the close ones apart.
        closeness = np.unpackbits(self._bits[close].view(np.uint8), 1, len(vector)) @ vector
        best: list[int] = close[np.argsort(-closeness, kind="stable")[:count]].tolist()
        return best

    def _without_vector(self, among: Rows | None) -> Rows:
        numbers = self._index.numbers() if among is None else among
        return numbers[np.isin(numbers, self._known, invert=True)]

    def _load(self) -> None:
        self._bits = self._index.sketches.read()
        self._known = np.flatnonzero(reduce(np.bitwise_or, self._bits.T, np.uint64(0)))

    def _adopt_cached(self) -> None:
        """Take over what digests have embedded of the papers that are new to the index."""
        new = self._index.numbers(after=int(self._index.note(_REACHED))).tolist()
        for start in range(0, len(new), _CACHED_BATCH):
            batch = new[start : start + _CACHED_BATCH]
            texts = self._embedded_texts(batch)
            numbers, cached = list(texts), self._context.embeddings.cached(list(texts.values()))
            self._index.sketches.write(
                {numbers[place]: _signs(vector) for place, vector in cached.items()}
            )
            self._index.set_note(_REACHED, str(batch[-1]))

    def _embedded_texts(self, numbers: Iterable[int]) -> dict[int, str]:
        return {number: embedded_text(text) for number, text in self._index.texts(numbers).items()}


def _identity(embeddings: Embeddings) -> str:
    """Which model embeds, or "" if it fails. A server may load another under the same name."""
    probe = embeddings.vectors([_PROBE])
    return "" if probe is None else f"{embeddings.model} {zlib.crc32(_signs(probe[0]).tobytes())}"


def _signs(vector: Vectors) -> Bits:
    packed = np.packbits(vector > 0).tobytes()
    return np.frombuffer(packed + bytes(-len(packed) % 8), np.uint64)
