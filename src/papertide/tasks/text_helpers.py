"""Finding the texts nearest to another, shortening a review, and cutting a text into parts."""

import math
from collections import Counter
from collections.abc import Sequence

from papertide.core.errors import ModelError
from papertide.core.progress import Progress
from papertide.core.sentences import sentences
from papertide.core.text import words
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel

_SHORTLIST = 12
_PASSAGE_LENGTH = 500
"""In characters: about as much as the embedder reads."""
_SUMMARISE = (
    "Shorten this peer review to under {words} words. Keep the faults that it finds and the "
    "changes that it asks for, and leave out praise and its account of the paper."
)


class TextHelpers:
    """What a task may use in making its questions, as `Task.aids`."""

    def __init__(
        self, embeddings: Embeddings, language_model: LanguageModel | None, progress: Progress
    ) -> None:
        self._embeddings = embeddings
        self._language_model = language_model
        self._progress = progress

    def nearest(self, query: str, texts: Sequence[str], count: int) -> list[int]:
        """The indices of the nearest texts: by embedding, among those that share most words."""
        shortlist = _by_words(query, texts)[: max(count, _SHORTLIST)]
        if len(shortlist) <= count:
            return shortlist
        parts = passages(query)
        vectors = self._embeddings.vectors([*parts, *(texts[index] for index in shortlist)])
        if vectors is None:
            return shortlist[:count]
        closeness = vectors[len(parts) :] @ vectors[: len(parts)].mean(axis=0)
        return [shortlist[index] for index in (-closeness).argsort(kind="stable")[:count]]

    def summary(self, review: str, about: str, length: int) -> str:
        """A review shortened by the language model, or else to its sentences nearest `about`."""
        if len(review) <= length:
            return review
        if self._language_model:
            try:
                instructions = _SUMMARISE.format(words=length // 7)
                written = self._language_model.write("review-summary", instructions, review)
                return written[:length]
            except ModelError as error:
                self._progress.notice(f"A review is shortened to its own sentences. {error}")
        parts, kept = sentences(review), []
        for index in _by_words(about, parts):
            if len(parts[index]) < length:
                kept.append(index)
                length -= len(parts[index]) + 1
        return " ".join(parts[index] for index in sorted(kept)) or review[:length]


def _by_words(query: str, texts: Sequence[str]) -> list[int]:
    """The indices of the texts, first those that share the most rare words with the query."""
    asked, bags = set(words(query)), [set(words(text)) for text in texts]
    holders = Counter(word for bag in bags for word in bag & asked)

    def overlap(index: int) -> float:
        weights = (math.log((1 + len(bags)) / holders[word]) for word in bags[index] & asked)
        return math.fsum(weights) / math.sqrt(len(bags[index]) + 10)

    return sorted(range(len(texts)), key=overlap, reverse=True)


def passages(text: str) -> list[str]:
    """Runs of whole sentences, each short enough for the embedder to read."""
    runs = [""]
    for sentence in sentences(text):
        if runs[-1] and len(runs[-1]) + len(sentence) > _PASSAGE_LENGTH:
            runs.append("")
        runs[-1] = f"{runs[-1]} {sentence}".lstrip()
    return runs


def phrases(tokens: Sequence[str], length: int) -> set[tuple[str, ...]]:
    """Every run of `length` tokens."""
    return set(zip(*(tokens[shift:] for shift in range(length)), strict=False))
