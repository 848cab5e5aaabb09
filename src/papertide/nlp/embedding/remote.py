"""Embeddings from an OpenAI-compatible endpoint."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, ValidationError

from papertide.core.errors import ServiceError
from papertide.nlp.embedding.local import Vectors
from papertide.nlp.endpoint import Endpoint, RejectedError

# A title and an abstract, and within the 512 tokens that most embedders take.
_CHARACTERS = 1_600
_SHORTEST_CUT = 200
_BATCH = 64


class _Item(BaseModel):
    embedding: list[float]
    index: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int = 0


class _Reply(BaseModel):
    data: list[_Item]
    usage: _Usage | None = None


class EndpointEmbedder:
    def __init__(self, model: str, endpoint: Endpoint, spent: Counter[str]) -> None:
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


def _unit_rows(rows: list[list[float]]) -> Vectors:
    if len({len(row) for row in rows}) == 1:
        vectors = np.array(rows)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if np.isfinite(lengths).all() and lengths.all():
            unit: Vectors = (vectors / lengths).astype(np.float32)
            return unit
    raise ServiceError("The model's endpoint sent vectors that are empty or of unequal sizes.")
