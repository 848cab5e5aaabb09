"""The signs of papers' embeddings: a bit for each dimension, so that all are compared at once."""

import zlib
from collections.abc import Iterable
from functools import reduce
from itertools import islice
from typing import Self

import numpy as np

from papertide.core.records.progress import SILENT
from papertide.graph.search.context import SearchContext, wording
from papertide.nlp.embedding.local import Vectors
from papertide.nlp.embedding.vectors import Embeddings
from papertide.store.search.bits import Bits
from papertide.store.search.index import Rows

FEW = 500
"""A search embeds the papers in its scope if no more than these are left to embed."""

_BATCH, _CACHED_BATCH = 32, 2_000
_SECOND_LOOK = 300
_MODEL, _REACHED, _ADVISED = "model", "sketched through", "advised"
_PROBE = "Which model is this?"


class Sketches:
    def __init__(self, shelf: SearchContext) -> None:
        self._shelf, self._index = shelf, shelf.index
        model = _identity(shelf.embeddings)
        if model and self._index.note(_MODEL) != model:
            self._index.sketches.clear()
            self._index.set_note(_REACHED, "0")
            self._index.set_note(_MODEL, model)
        if model:
            self._adopt_cached()
        self._load()

    def missing(self, among: Rows | None = None) -> int:
        """How many of these papers, or of all, have none."""
        if among is None:
            return self._index.size() - len(self._known)
        return int(np.isin(among, self._known, invert=True).sum())

    def complete(self, among: Rows | None = None) -> None:
        numbers = np.setdiff1d(self._index.numbers() if among is None else among, self._known)
        progress = self._shelf.progress if len(numbers) > _BATCH else SILENT
        waiting = iter(progress.track(numbers.tolist(), "Embedding papers", len(numbers)))
        while texts := self._wordings(islice(waiting, _BATCH)):
            vectors = self._shelf.embeddings.vectors(list(texts.values()))
            if vectors is None:
                break
            self._index.sketches.write(dict(zip(texts, map(_signs, vectors), strict=True)))
        self._load()

    def complete_if_few(self, among: Rows | None) -> Self:
        if 0 < (missing := self.missing(among)) <= FEW:
            self.complete(among)
        elif missing and not self._index.note(_ADVISED):
            self._index.set_note(_ADVISED, "yes")
            self._shelf.progress.notice(
                f"{missing:,} papers can be found only if they share words with a search. "
                "`papertide index --embed` lets meaning alone find them."
            )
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
        merit = np.unpackbits(self._bits[close].view(np.uint8), 1, len(vector)) @ vector
        best: list[int] = close[np.argsort(-merit, kind="stable")[:count]].tolist()
        return best

    def _load(self) -> None:
        self._bits = self._index.sketches.read()
        self._known = np.flatnonzero(reduce(np.bitwise_or, self._bits.T, np.uint64(0)))

    def _adopt_cached(self) -> None:
        """Take over what digests have embedded of the papers that are new to the index."""
        new = self._index.numbers(after=int(self._index.note(_REACHED))).tolist()
        for start in range(0, len(new), _CACHED_BATCH):
            batch = new[start : start + _CACHED_BATCH]
            texts = self._wordings(batch)
            numbers, cached = list(texts), self._shelf.embeddings.cached(list(texts.values()))
            self._index.sketches.write({numbers[place]: _signs(v) for place, v in cached.items()})
            self._index.set_note(_REACHED, str(batch[-1]))

    def _wordings(self, numbers: Iterable[int]) -> dict[int, str]:
        return {number: wording(text) for number, text in self._index.texts(numbers).items()}


def _identity(embeddings: Embeddings) -> str:
    """Its name is not enough: a server may load another model under it. Empty if it fails."""
    probe = embeddings.vectors([_PROBE])
    return "" if probe is None else f"{embeddings.model} {zlib.crc32(_signs(probe[0]).tobytes())}"


def _signs(vector: Vectors) -> Bits:
    packed = np.packbits(vector > 0).tobytes()
    return np.frombuffer(packed + bytes(-len(packed) % 8), np.uint64)
