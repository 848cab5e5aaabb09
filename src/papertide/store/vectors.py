"""Embeddings by model and content."""

from pathlib import Path

from papertide.store.cache import ContentCache


class VectorCache(ContentCache):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "vectors", "vector")
