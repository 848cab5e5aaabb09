"""Embeddings by model and content."""

from collections.abc import Mapping
from pathlib import Path

from papertide.store.cache import ContentCache


class VectorCache(ContentCache):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "vectors", "vector")

    def put(self, model: str, vectors: Mapping[bytes, bytes]) -> None:
        """Under the name that callers know its argument by."""
        super().put(model, vectors)
