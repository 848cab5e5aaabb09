"""How alike texts are, on one scale with or without a model."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from papertide.nlp.embedding.local import Vectors
from papertide.nlp.embedding.vectors import Embeddings
from papertide.nlp.phrases import runs
from papertide.nlp.terms import word_code

_WORD_DIMENSIONS = 4096


def similarity(embeddings: Embeddings, rows: Sequence[str], columns: Sequence[str]) -> Vectors:
    """About 0.1 between two sciences, 0.3 within one, and 0.5 within a subject."""
    if not rows or not columns:
        return np.zeros((len(rows), len(columns)), dtype=np.float32)
    vectors = embeddings.vectors([*rows, *columns])
    if vectors is not None:
        return vectors[: len(rows)] @ vectors[len(rows) :].T
    vectors = np.array([_word_vector(text) for text in (*rows, *columns)])
    cosines = vectors[: len(rows)] @ vectors[len(rows) :].T
    # Texts on one subject share few words; this stretches their cosines to the model's scale.
    stretched: Vectors = np.maximum(cosines, 0) ** np.float32(0.5)
    return stretched


@lru_cache(maxsize=2_000)
def _word_vector(text: str) -> Vectors:
    codes = np.array([word_code(word) for run in runs(text) for word in run], dtype=np.int64)
    codes, counts = np.unique(codes, return_counts=True)
    signs = 1 - 2 * (codes // _WORD_DIMENSIONS % 2)  # Collisions then cancel on average.
    vector = np.bincount(codes % _WORD_DIMENSIONS, signs * (1 + np.log(counts)), _WORD_DIMENSIONS)
    return (vector / max(float(np.linalg.norm(vector)), 1e-9)).astype(np.float32)
