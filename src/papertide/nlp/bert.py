"""A small BERT on NumPy, from its publisher's own weights. It suits a few short texts at a time."""

from functools import cached_property
from itertools import count, takewhile
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from papertide.core.progress import Progress
from papertide.nlp.embedding import Vectors
from papertide.nlp.model_files import load_model_file

_HEADS = 12


class Bert:
    """Loads on first use. Raises ServiceError if the model cannot be had."""

    def __init__(self, name: str, most_tokens: int, progress: Progress) -> None:
        self._name, self._most_tokens, self._progress = name, most_tokens, progress

    @cached_property
    def tokenizer(self) -> Any:
        return load_model_file(self._name, "tokenizer.json", self._read_tokenizer, self._progress)

    def states(self, ids: ArrayLike, types: ArrayLike = 0, first: int | None = None) -> Vectors:
        """For texts of one length, a row for each token, or for the `first` few.

        `types` tells the halves of a pair apart.
        """
        states = self._weights["embeddings.word_embeddings.weight"][np.asarray(ids)]
        states += self._weights["embeddings.position_embeddings.weight"][: states.shape[1]]
        states += self._weights["embeddings.token_type_embeddings.weight"][np.asarray(types)]
        states = self._normed("embeddings", states)
        names = (f"encoder.layer.{number}" for number in count())
        *layers, last = takewhile(lambda name: f"{name}.output.dense.bias" in self._weights, names)
        for layer in layers:
            states = self._layer(layer, states, states)
        return self._layer(last, states[:, :first], states)

    def linear(self, name: str, rows: Vectors) -> Vectors:
        flat = rows.reshape(-1, rows.shape[-1])  # One large product is quicker than many small.
        flat = flat @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return flat.reshape(*rows.shape[:-1], -1)

    def _layer(self, name: str, states: Vectors, context: Vectors) -> Vectors:
        query, key, value = (
            self.linear(f"{name}.attention.self.{part}", rows)
            .reshape(*rows.shape[:2], _HEADS, -1)
            .swapaxes(1, 2)
            for part, rows in (("query", states), ("key", context), ("value", context))
        )
        attention = _softmax(query @ key.swapaxes(2, 3) / key.shape[-1] ** 0.5)
        mixed = (attention @ value).swapaxes(1, 2).reshape(states.shape)
        states = states + self.linear(f"{name}.attention.output.dense", mixed)
        states = self._normed(f"{name}.attention.output", states)
        inner = _gelu(self.linear(f"{name}.intermediate.dense", states))
        return self._normed(f"{name}.output", states + self.linear(f"{name}.output.dense", inner))

    @cached_property
    def _weights(self) -> dict[str, Vectors]:
        return dict(load_model_file(self._name, "model.safetensors", _map_weights, self._progress))

    def _normed(self, name: str, rows: Vectors) -> Vectors:
        rows = (rows - rows.mean(axis=-1, keepdims=True)) / rows.std(axis=-1, keepdims=True)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        normed: Vectors = rows * scale + shift
        return normed

    def _read_tokenizer(self, path: str) -> Any:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(path)
        tokenizer.enable_truncation(self._most_tokens)
        tokenizer.no_padding()
        return tokenizer


def _softmax(scores: Vectors) -> Vectors:
    odds: Vectors = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def _gelu(rows: Vectors) -> Vectors:
    """Its usual form with tanh, since the error function would take as long as all the rest."""
    gate: Vectors = np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))
    gate += 1
    gate *= rows / 2
    return gate


def _map_weights(path: str) -> dict[str, Vectors]:
    """Mapped, not read: most of the file is words that the texts do not use."""
    from huggingface_hub import parse_local_safetensors_file_metadata

    file = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
    tensors = parse_local_safetensors_file_metadata(path).tensors
    data = file[-max(tensor.data_offsets[1] for tensor in tensors.values()) :]
    return {
        name.removeprefix("bert."): data[slice(*one.data_offsets)].view("<f4").reshape(one.shape)
        for name, one in tensors.items()
        if one.dtype == "F32"
    }
