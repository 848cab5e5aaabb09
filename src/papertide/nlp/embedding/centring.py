"""Bringing another embedder's cosines to the scale that the ranking's thresholds were set on.

Many models give any two texts a cosine of 0.7 or more, because all their vectors share one large
part. Taking that part away leaves what tells texts apart.
"""

from collections.abc import Sequence

import numpy as np

from papertide.core.errors import ServiceError
from papertide.nlp.embedding.local import Embedder, Vectors

# Model-written, each on another science. Changing them changes every vector.
ANCHORS = (
    "Dust in young galaxies. We observe distant galaxies and find that their dust formed early.",
    "A bound for sparse graphs. We prove that every such graph has a colouring with few colours.",
    "Teaching language models to plan. We propose a training method that outperforms baselines.",
    "How an enzyme binds. Our structures reveal the residues that hold the substrate in place.",
    "Wages after a merger. Using payroll data, we estimate the effect on workers' earnings.",
    "Melting under ice shelves. Our simulations show that warm currents speed up the retreat.",
    "Magnetism in a layered crystal. We report an ordered phase that appears at low temperature.",
    "A trial of a blood pressure drug. Patients who received it had fewer strokes than controls.",
    "Faster recovery in databases. We design a logging protocol and evaluate it on real workloads.",
    "A search for rare meson decays. No excess is observed in the collisions, and limits are set.",
    "Grasping with soft fingers. This paper presents a controller and tests it on a robot arm.",
    "Inference with missing data. We derive an estimator and establish its asymptotic normality.",
    "Pollinators in city gardens. Our surveys suggest that native flowers support more bees.",
    "A catalyst for splitting water. We synthesise a stable oxide and measure its activity.",
    "Memory during sleep. Recordings in mice indicate that neurons replay the day's routes.",
    "Beams for wireless networks. We optimise antenna arrays to raise the rate of distant users.",
)
_UNRELATED = 0.05
"""Just over the mean cosine between the anchors under the default model."""


class Centred:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._shared: Vectors | None = None

    @property
    def name(self) -> str:
        return self._embedder.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        if self._shared is None:
            self._shared = _shared_part(self._embedder.embed(ANCHORS))
        vectors = self._embedder.embed(texts)
        if vectors.shape[1] != len(self._shared):
            raise ServiceError("The embedder's vectors changed their size while it was in use.")
        return _without(vectors, self._shared)


def _shared_part(anchors: Vectors) -> Vectors:
    """No more of their mean than is needed, so a model that is on the scale stays as it is."""
    pairs = np.triu_indices(len(anchors), 1)
    for share in np.linspace(0, 0.99, 100, dtype=np.float32):
        part: Vectors = share * anchors.mean(axis=0)
        moved = _without(anchors, part)
        if (moved @ moved.T)[pairs].mean() <= _UNRELATED:
            break
    return part


def _without(vectors: Vectors, part: Vectors) -> Vectors:
    moved = vectors - part
    moved /= np.linalg.norm(moved, axis=1, keepdims=True)
    return moved
