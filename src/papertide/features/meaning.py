"""Embeddings on demand: cached, and absent rather than fatal when there is no model."""

import hashlib
from collections.abc import Sequence

import numpy as np

from papertide.errors import ServiceError
from papertide.providers.embedder import Embedder, Vectors
from papertide.records.progress import SILENT, Progress
from papertide.store.vectors import VectorCache

_SAVE_EVERY = 64
_SHOW_PROGRESS_FROM = 150


class Meaning:
    def __init__(
        self,
        embedder: Embedder | None = None,
        cache: VectorCache | None = None,
        progress: Progress = SILENT,
    ) -> None:
        self._embedder = embedder
        self._cache = cache
        self._progress = progress
        self._known: dict[bytes, bytes] = {}

    @property
    def model(self) -> str:
        """The model in use; empty when there is none, or it has failed."""
        return self._embedder.name if self._embedder else ""

    def vectors(self, texts: Sequence[str]) -> Vectors | None:
        """A unit row for each text, or None if the caller must make do with words."""
        if self._embedder is None or not texts:
            return None
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
        missing = {
            key: text for key, text in zip(keys, texts, strict=True) if key not in self._known
        }
        try:
            self._obtain(self._embedder, missing)
        except ServiceError as error:
            self._progress.notice(f"Ranking on words alone. {error}")
            self._embedder = None
            return None
        halves = np.frombuffer(b"".join(self._known[key] for key in keys), dtype="<f2")
        return halves.reshape(len(keys), -1).astype(np.float32)

    def _obtain(self, embedder: Embedder, texts: dict[bytes, str]) -> None:
        if self._cache and texts:
            self._known.update(self._cache.get(embedder.name, list(texts)))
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
