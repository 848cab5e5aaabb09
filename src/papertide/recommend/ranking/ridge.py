"""Kernel ridge regression on words and embeddings, for several targets at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix = NDArray[np.float32]

MEANING_WEIGHT = 0.5
_MOST_STEPS = 40
_TOLERANCE = 1e-5


def meaning_kernel(first: Matrix, second: Matrix) -> Matrix:
    """The cube makes only close neighbours count; any two abstracts are somewhat alike."""
    cosines = np.maximum(first @ second.T, 0)
    kernel: Matrix = np.float32(MEANING_WEIGHT) * cosines * cosines * cosines
    return kernel


@dataclass(frozen=True, slots=True)
class Ridge:
    coefficients: Matrix
    """One row for each example, one column for each target."""
    term_weights: Matrix
    vectors: Matrix | None
    held_out: Matrix
    """What each example scores on the strength of the other examples alone."""

    def predict(self, words: sparse.csr_array, vectors: Matrix | None = None) -> Matrix:
        scores: Matrix = words @ self.term_weights
        if vectors is not None and self.vectors is not None:
            kernel = meaning_kernel(vectors, self.vectors)
            scores += kernel @ self.coefficients[: len(self.vectors)]
        return scores


def fit(
    words: sparse.csr_array, targets: Matrix, weights: Matrix, vectors: Matrix | None = None
) -> Ridge:
    """`embeddings` belong to the first examples; the rest are known by their words alone."""
    kernel = np.zeros((0, 0), np.float32)
    if vectors is not None:
        kernel = meaning_kernel(vectors, vectors)
    embedded = len(kernel)
    # Most terms are in one example only. They add nothing but to the diagonal.
    own = words.power(2).sum(axis=1) + 1 / weights
    shared = words[:, np.flatnonzero(np.bincount(words.indices) > 1)]
    transposed, diagonal = shared.T, (own - shared.power(2).sum(axis=1))[:, None]

    # The kernel matrix of words is never formed: two sparse products are far cheaper.
    def multiply(vectors: Matrix) -> Matrix:
        product: Matrix = shared @ (transposed @ vectors) + diagonal * vectors
        product[:embedded] += kernel @ vectors[:embedded]
        return product

    coefficients = _conjugate_gradients(multiply, targets)
    own[:embedded] += kernel.diagonal()
    held_out = targets - coefficients * own[:, None]
    return Ridge(coefficients, words.T @ coefficients, vectors, held_out)


def _conjugate_gradients(multiply: Callable[[Matrix], Matrix], targets: Matrix) -> Matrix:
    """SciPy's solver takes one column at a time; here all share each pass over the words."""
    solution = np.zeros_like(targets)
    residual, step = targets.copy(), targets.copy()
    error = (residual * residual).sum(axis=0)
    goal = _TOLERANCE * error
    for _ in range(_MOST_STEPS):
        if (error <= goal).all():
            break
        product = multiply(step)
        length = error / np.maximum((step * product).sum(axis=0), 1e-20)
        solution += length * step
        residual -= length * product
        previous, error = error, (residual * residual).sum(axis=0)
        step = residual + error / np.maximum(previous, 1e-20) * step
    return solution
