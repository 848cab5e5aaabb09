"""Embeddings from an OpenAI-compatible endpoint, brought to the scale of the default model."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, ValidationError

from papertide.core.errors import ServiceError
from papertide.nlp.embedding import Embedder, Vectors
from papertide.nlp.endpoint import ModelEndpoint, RejectedError

# A title and an abstract, and within the 512 tokens that most embedders take.
_CHARACTERS = 1_600
_SHORTEST_CUT = 200
_BATCH = 64


# Model-written, each on another science. Changing them changes every vector.
_ANCHORS = (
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


class _Item(BaseModel):
    embedding: list[float]
    index: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int = 0


class _Reply(BaseModel):
    data: list[_Item]
    usage: _Usage | None = None


class EndpointEmbedder:
    def __init__(self, model: str, endpoint: ModelEndpoint, spent: Counter[str]) -> None:
        """Calls and tokens are added to `spent`, under the names of `Usage`."""
        self._model, self._endpoint, self._spent = model, endpoint, spent
        self._batch = _BATCH

    @property
    def name(self) -> str:
        # Digests record this name, and an address may hold a secret.
        return f"{self._model}@{hashlib.sha256(self._endpoint.url.encode()).hexdigest()[:8]}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        # Some services refuse an empty text.
        waiting = [text[:_CHARACTERS].strip() or "." for text in texts]
        rows: list[list[float]] = []
        size = self._batch
        while batch := waiting[len(rows) : len(rows) + size]:
            try:
                rows += self._request(batch)
            except RejectedError:
                # Services word their limits differently, so halve until one is met.
                if len(batch) > 1:
                    size = len(batch) // 2
                elif len(batch[0]) > _SHORTEST_CUT:
                    waiting[len(rows)] = batch[0][: len(batch[0]) // 2]
                else:
                    raise
        if size > 1:  # One long text, not the service's limit, brings it down to one.
            self._batch = size
        return _unit_rows(rows)

    def _request(self, texts: Sequence[str]) -> list[list[float]]:
        body = self._endpoint.post("embeddings", {"model": self._model, "input": texts})
        try:
            reply = _Reply.model_validate_json(body)
        except ValidationError:
            raise ServiceError("The model's endpoint sent something other than vectors.") from None
        tokens = reply.usage.prompt_tokens if reply.usage else 0
        self._spent.update(calls=1, parsed=1, prompt_tokens=min(max(tokens, 0), 10**8))
        items = reply.data
        if any(item.index for item in items):  # Gemini leaves out an index of zero.
            items = sorted(items, key=lambda item: item.index or 0)
        in_place = (item.index in (None, place) for place, item in enumerate(items))
        if len(items) != len(texts) or not all(in_place):
            raise ServiceError("The model's endpoint did not send one vector for each text.")
        return [item.embedding for item in items]


class Centred:
    """Brings an embedder's cosines to the scale that the ranking's thresholds were set on.

    Many models give any two texts a cosine of 0.7 or more, because all their vectors share one
    large part. Taking that part away leaves what tells texts apart.
    """

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._shared: Vectors | None = None

    @property
    def name(self) -> str:
        return self._embedder.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        if self._shared is None:
            self._shared = _shared_part(self._embedder.embed(_ANCHORS))
        vectors = self._embedder.embed(texts)
        if vectors.shape[1] != len(self._shared):
            raise ServiceError("The embedder's vectors changed their size while it was in use.")
        return _without(vectors, self._shared)


def _unit_rows(rows: list[list[float]]) -> Vectors:
    if len({len(row) for row in rows}) == 1:
        vectors = np.array(rows)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if np.isfinite(lengths).all() and lengths.all():
            unit: Vectors = (vectors / lengths).astype(np.float32)
            return unit
    raise ServiceError("The model's endpoint sent vectors that are empty or of unequal sizes.")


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
