"""Embeddings on demand: cached, and absent rather than fatal when there is no model."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from papertide.core.errors import ServiceError
from papertide.core.records.progress import SILENT, Progress
from papertide.nlp.embedding.local import Embedder, Vectors

_SAVE_EVERY = 64
_MOST_IN_MEMORY = 20_000
_SHOW_PROGRESS_FROM = 150
_PROBE = "We measure how the tides of a distant moon warm the ocean beneath its ice."
_SAME_MODEL = 0.97


class VectorStore(Protocol):
    """Where vectors are kept between runs, by model and by the hash of their text."""

    def get(self, model: str, keys: Sequence[bytes], /) -> dict[bytes, bytes]: ...

    def put(self, model: str, vectors: Mapping[bytes, bytes], /) -> None: ...

    def forget(self, model: str, /) -> None: ...


class Embeddings:
    def __init__(
        self,
        embedder: Embedder | None = None,
        cache: VectorStore | None = None,
        progress: Progress = SILENT,
        *,
        may_change: bool = False,
    ) -> None:
        """`may_change` if another model can come to answer under the embedder's name."""
        self._embedder = embedder
        self._cache = cache
        self._progress = progress
        self._known: dict[bytes, bytes] = {}
        self._is_verified = not may_change

    @property
    def model(self) -> str:
        """The model in use; empty when there is none, or it has failed."""
        return self._embedder.name if self._embedder else ""

    def vectors(self, texts: Sequence[str]) -> Vectors | None:
        """A unit row for each text, or None if the caller must make do with words."""
        if self._embedder is None or not texts:
            return None
        if self._cache and len(self._known) > _MOST_IN_MEMORY:
            self._known.clear()
        keys = list(map(_key, texts))
        try:
            self._obtain(self._embedder, dict(zip(keys, texts, strict=True)))
        except ServiceError as error:
            self._progress.notice(f"Ranking on words alone. {error}")
            self._embedder = None
            return None
        halves = np.frombuffer(b"".join(self._known[key] for key in keys), dtype="<f2")
        return halves.reshape(len(keys), -1).astype(np.float32)

    def cached(self, texts: Sequence[str]) -> dict[int, Vectors]:
        """By their place, the vectors of those texts that need no embedding."""
        keys = list(map(_key, texts))
        kept = self._cache.get(self.model, keys) if self._cache else {}
        return {
            place: np.frombuffer(kept[key], dtype="<f2").astype(np.float32)
            for place, key in enumerate(keys)
            if key in kept
        }

    def _obtain(self, embedder: Embedder, texts: dict[bytes, str]) -> None:
        keys = [key for key in texts if key not in self._known]
        if self._cache and keys:
            self._known.update(self._cache.get(embedder.name, keys))
            if not self._is_verified and any(key not in self._known for key in keys):
                self._verify(embedder, self._cache)
            keys = [key for key in texts if key not in self._known]
        tracker = self._progress if len(keys) >= _SHOW_PROGRESS_FROM else SILENT
        batch = []
        for key in tracker.track(keys, "Embedding papers", len(keys)):
            batch.append(key)
            if len(batch) == _SAVE_EVERY or key is keys[-1]:
                # Rounded before first use, so that a cached vector equals a fresh one.
                rows = embedder.embed([texts[each] for each in batch]).astype("<f2")
                fresh = {each: row.tobytes() for each, row in zip(batch, rows, strict=True)}
                self._known.update(fresh)
                if self._cache:
                    self._cache.put(embedder.name, fresh)
                batch = []

    def _verify(self, embedder: Embedder, cache: VectorStore) -> None:
        """A known text tells whether the cached vectors are still this model's."""
        key, fresh = _key(_PROBE), embedder.embed([_PROBE])[0].astype("<f2")
        kept = cache.get(embedder.name, [key]).get(key)
        old = np.frombuffer(kept or b"", dtype="<f2").astype(np.float32)
        if old.shape != fresh.shape or old @ fresh < _SAME_MODEL:
            if kept:
                self._progress.notice(f"{embedder.name} has changed; its old vectors are dropped.")
                cache.forget(embedder.name)
                self._known.clear()
            cache.put(embedder.name, {key: fresh.tobytes()})
        self._is_verified = True


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
