"""A model that gives a phrase nearly the same vector in any of fifty languages.

It reads only a few phrases at `init`, so NumPy is fast enough, and its publisher's own weights
serve as they are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from papertide.core.progress import SILENT, Progress
from papertide.nlp.embedding import Vectors
from papertide.nlp.model_files import load_model_file

_LAYERS, _HEADS, _MOST_TOKENS = 12, 12, 512


@dataclass(frozen=True, slots=True)
class Encoded:
    spans: list[tuple[int, int]]
    """Where each token stands in the text."""
    states: Vectors
    """A row for each token, read in its context."""
    vector: Vectors
    """The meaning of the whole, of unit length."""


class MultilingualModel:
    """Loads on first use. Raises ServiceError if the model cannot be had."""

    def __init__(self, name: str, progress: Progress = SILENT) -> None:
        self.name = name
        self._progress = progress

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encodings = [self._tokenizer.encode(text) for text in texts]
        found = {}
        # Texts of one length go through the network together, and need no padding.
        for length in {len(encoding.ids) for encoding in encodings}:
            places = [place for place, one in enumerate(encodings) if len(one.ids) == length]
            ids = np.array([encodings[place].ids for place in places])
            for place, states in zip(places, self._states(ids), strict=True):
                mean = states.mean(axis=0)
                spans = encodings[place].offsets[1:-1]
                found[place] = Encoded(spans, states[1:-1], mean / np.linalg.norm(mean))
        return [found[place] for place in range(len(texts))]

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text."""
        return np.array([encoded.vector for encoded in self.encode(texts)])

    @cached_property
    def _tokenizer(self) -> Any:
        return load_model_file(self.name, "tokenizer.json", _read_tokenizer, self._progress)

    @cached_property
    def _weights(self) -> dict[str, Vectors]:
        return dict(load_model_file(self.name, "model.safetensors", _map_weights, self._progress))

    def _states(self, ids: Any) -> Vectors:
        """The forward pass of BERT."""
        from scipy.special import erf, softmax

        count, length = ids.shape
        states = self._weights["embeddings.word_embeddings.weight"][ids]
        states += self._weights["embeddings.position_embeddings.weight"][:length]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normed("embeddings", states.reshape(count * length, -1))
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            query, key, value = (
                self._linear(f"{layer}.attention.self.{part}", states)
                .reshape(count, length, _HEADS, -1)
                .swapaxes(1, 2)
                for part in ("query", "key", "value")
            )
            attention = softmax(query @ key.swapaxes(2, 3) / key.shape[-1] ** 0.5, axis=-1)
            mixed = (attention @ value).swapaxes(1, 2).reshape(states.shape)
            states += self._linear(f"{layer}.attention.output.dense", mixed)
            states = self._normed(f"{layer}.attention.output", states)
            inner = self._linear(f"{layer}.intermediate.dense", states)
            states += self._linear(f"{layer}.output.dense", inner * (1 + erf(inner / 2**0.5)) / 2)
            states = self._normed(f"{layer}.output", states)
        return states.reshape(count, length, -1)

    def _linear(self, name: str, rows: Vectors) -> Vectors:
        return rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normed(self, name: str, rows: Vectors) -> Vectors:
        rows = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        normed: Vectors = rows * scale + shift
        return normed


def _read_tokenizer(path: str) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(path)
    tokenizer.enable_truncation(_MOST_TOKENS)
    tokenizer.no_padding()
    return tokenizer


def _map_weights(path: str) -> dict[str, Vectors]:
    """Mapped, not read: four fifths of the file are words that a description does not use."""
    from huggingface_hub import parse_local_safetensors_file_metadata

    file = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
    tensors = parse_local_safetensors_file_metadata(path).tensors
    data = file[-max(tensor.data_offsets[1] for tensor in tensors.values()) :]
    return {
        name: data[slice(*tensor.data_offsets)].view("<f4").reshape(tensor.shape)
        for name, tensor in tensors.items()
        if tensor.dtype == "F32"
    }
