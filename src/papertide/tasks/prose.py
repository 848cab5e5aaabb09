"""Cutting a text into sentences, passages and phrases."""

import re
from collections.abc import Sequence

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])")
_PASSAGE_LENGTH = 500
"""In characters: about as much as the embedder reads."""


def sentences(text: str) -> list[str]:
    return [part for line in text.splitlines() for part in _SENTENCE_END.split(line) if part]


def passages(text: str) -> list[str]:
    """Runs of whole sentences, each short enough for the embedder to read."""
    runs = [""]
    for sentence in sentences(text):
        if runs[-1] and len(runs[-1]) + len(sentence) > _PASSAGE_LENGTH:
            runs.append("")
        runs[-1] = f"{runs[-1]} {sentence}".lstrip()
    return runs


def phrases(words: Sequence[str], length: int) -> set[tuple[str, ...]]:
    return set(zip(*(words[shift:] for shift in range(length)), strict=False))
