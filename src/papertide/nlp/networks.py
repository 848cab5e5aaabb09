"""What the small networks that read descriptions and replies are made of."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from papertide.nlp.embedding import Vectors

VECTORS_FILE = Path(__file__).with_name("word_vectors.npz")
"""Made by `scripts/fit/word_vectors.py`. Whatever was fitted on it must be fitted again with it."""
LAYERS = 2


@cache
def word_vectors() -> tuple[dict[str, int], Vectors]:
    """What common words mean: each word's row, and the rows. Row 0 stands for any other word."""
    with np.load(VECTORS_FILE) as stored:
        words = bytes(stored["words"]).decode().split("\n")
        vectors = (stored["vectors"] * stored["scale"]).astype(np.float32)
    return {word: row for row, word in enumerate(words, 1)}, np.pad(vectors, ((1, 0), (0, 0)))


def networks_in(stored: Mapping[str, Any]) -> list[dict[str, Vectors]]:
    """The weights of each network, from arrays that are named "network/weight"."""
    networks: dict[str, dict[str, Vectors]] = {}
    for key in stored:
        network, _, name = key.partition("/")
        if name:
            networks.setdefault(network, {})[name] = stored[key].astype(np.float32)
    return list(networks.values())


def in_context(weights: Mapping[str, Vectors], rows: Vectors) -> Vectors:
    """The states of a bidirectional LSTM, whose weights have PyTorch's names."""
    for layer in range(LAYERS):
        forwards = _lstm(weights, f"l{layer}", rows)
        backwards = _lstm(weights, f"l{layer}_reverse", rows[::-1])[::-1]
        rows = np.hstack([forwards, backwards])
    return rows


def _lstm(weights: Mapping[str, Vectors], name: str, rows: Vectors) -> Vectors:
    recurrent = weights[f"lstm.weight_hh_{name}"]
    bias = weights[f"lstm.bias_ih_{name}"] + weights[f"lstm.bias_hh_{name}"]
    state = memory = np.zeros(recurrent.shape[1], dtype=np.float32)
    states = []
    for incoming in rows @ weights[f"lstm.weight_ih_{name}"].T + bias:
        gates = (incoming + recurrent @ state).reshape(4, -1)
        admit, keep, _, emit = (1 + np.tanh(gates / 2)) / 2
        memory = keep * memory + admit * np.tanh(gates[2])
        states.append(state := emit * np.tanh(memory))
    return np.array(states)
