"""Texts as vectors, cached and absent rather than fatal without a model; and their likeness."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from importlib.util import find_spec
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from papertide.core.config import EmbedderSettings
from papertide.core.errors import ServiceError
from papertide.core.progress import SILENT, Progress
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction
from papertide.nlp.model_files import load_model_file
from papertide.nlp.terms import runs, word_code

Vectors = NDArray[np.float32]

# The length that the default model was trained at. Twice as many tokens cost twice the time.
TOKENS = 128
_STORED_TYPE = "<f2"
_SAVE_EVERY = 64
_MOST_IN_MEMORY = 20_000
_SHOW_PROGRESS_FROM = 150
_PROBE = "We measure how the tides of a distant moon warm the ocean beneath its ice."
_SAME_MODEL = 0.97

_USUAL_COHESION = 0.4
_PRIOR_PAIRS = 6
_MOST_PICKS_COMPARED = 60
_WORD_DIMENSIONS = 4096


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Differs whenever the vectors would, so that two models' vectors never mix."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text. Raises ServiceError if the model cannot be had."""


class VectorStore(Protocol):
    """Where vectors are kept between runs, by model and by the hash of their text."""

    def get(self, model: str, keys: Sequence[bytes], /) -> dict[bytes, bytes]: ...

    def put(self, model: str, vectors: Mapping[bytes, bytes], /) -> None: ...

    def forget(self, model: str, /) -> None: ...

    def drop(self, keys: Sequence[bytes], /) -> None: ...


class Embeddings:
    """Vectors on demand: cached, and absent rather than fatal when there is no model."""

    def __init__(
        self,
        embedder: Embedder | None = None,
        cache: VectorStore | None = None,
        progress: Progress = SILENT,
        *,
        may_change: bool = False,
        report: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`may_change` if another model can come to answer under the embedder's name.

        `report` is told why each use of the model failed, or nothing if it worked.
        """
        self._embedder = self._configured = embedder
        self._report = report
        self._cache = cache
        self._progress = progress
        self._known: dict[bytes, bytes] = {}
        self._is_verified = not may_change

    @property
    def model(self) -> str:
        """The model in use; empty when there is none, or it has failed."""
        return self._embedder.name if self._embedder else ""

    def vectors(self, texts: Sequence[str]) -> Vectors | None:
        """A unit row for each text, or None if the caller must make do with words."""
        if self._embedder is None or not texts:
            return None
        if self._cache and len(self._known) > _MOST_IN_MEMORY:
            self._known.clear()
        keys = list(map(_key, texts))
        try:
            self._obtain(self._embedder, dict(zip(keys, texts, strict=True)))
        except ServiceError as error:
            self._progress.notice(f"Ranking on words alone. {error}")
            self._report(str(error))
            self._embedder = None
            return None
        return _decoded(b"".join(self._known[key] for key in keys)).reshape(len(keys), -1)

    def try_again(self) -> None:
        """Use the model again, after it has failed."""
        self._embedder = self._configured

    def without_cache(self) -> "Embeddings":
        """The same model, for private texts: nothing of them is written anywhere."""
        return Embeddings(self._embedder, None, self._progress, report=self._report)

    def cached(self, texts: Sequence[str]) -> dict[int, Vectors]:
        """By their place, the vectors of those texts that need no embedding."""
        keys = list(map(_key, texts))
        kept = self._cache.get(self.model, keys) if self._cache else {}
        return {place: _decoded(kept[key]) for place, key in enumerate(keys) if key in kept}

    def drop(self, texts: Sequence[str]) -> None:
        """Take the vectors of these texts out of the cache, whichever model made them."""
        if self._cache:
            self._cache.drop(list(map(_key, texts)))

    def _obtain(self, embedder: Embedder, texts: dict[bytes, str]) -> None:
        keys = [key for key in texts if key not in self._known]
        if self._cache and keys:
            self._known.update(self._cache.get(embedder.name, keys))
            if not self._is_verified and any(key not in self._known for key in keys):
                self._verify(embedder, self._cache)
            keys = [key for key in texts if key not in self._known]
        waiting: Iterable[bytes] = keys
        if len(keys) >= _SHOW_PROGRESS_FROM:
            waiting = self._progress.track(keys, "Embedding papers", len(keys))
        batch = {}
        for key in waiting:
            batch[key] = texts[key]
            if len(batch) == _SAVE_EVERY or key is keys[-1]:
                self._embed(embedder, batch)
                batch = {}

    def _embed(self, embedder: Embedder, texts: dict[bytes, str]) -> None:
        # Rounded before first use, so that a cached vector equals a fresh one.
        rows = embedder.embed(list(texts.values())).astype(_STORED_TYPE)
        fresh = {key: row.tobytes() for key, row in zip(texts, rows, strict=True)}
        self._known.update(fresh)
        self._report("")
        if self._cache:
            self._cache.put(embedder.name, fresh)

    def _verify(self, embedder: Embedder, cache: VectorStore) -> None:
        """A known text tells whether the cached vectors are still this model's."""
        key, fresh = _key(_PROBE), embedder.embed([_PROBE])[0].astype(_STORED_TYPE)
        kept = cache.get(embedder.name, [key]).get(key)
        old = _decoded(kept or b"")
        if old.shape != fresh.shape or old @ fresh < _SAME_MODEL:
            if kept:
                self._progress.notice(f"{embedder.name} has changed; its old vectors are dropped.")
                cache.forget(embedder.name)
                self._known.clear()
            cache.put(embedder.name, {key: fresh.tobytes()})
        self._is_verified = True


class OnnxEmbedder:
    """Loads the model on first use, downloading it once if it is not a local folder."""

    def __init__(
        self, settings: EmbedderSettings, progress: Progress = SILENT, tokens: int = TOKENS
    ) -> None:
        self._settings = settings
        self._progress = progress
        self._tokens = tokens
        self._model: tuple[Any, Any] | None = None

    @property
    def name(self) -> str:
        return f"{self._settings.model}/{self._settings.file}@{self._tokens}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        self._model = self._model or self._load()
        tokenizer, session = self._model
        wanted = [node.name for node in session.get_inputs()]
        rows = []
        # One at a time: int8 scales are set per batch, so other texts would change a vector.
        for text in texts:
            ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            states = session.run(None, {name: inputs[name] for name in wanted})[0]
            rows.append(states[0].mean(axis=0))
        vectors = np.array(rows, dtype=np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _load(self) -> tuple[Any, Any]:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        if not find_spec("onnxruntime"):
            raise ServiceError(
                "onnxruntime is not installed. On an Intel Mac or macOS 13 it needs Python 3.13 "
                "or older."
            )
        model, progress = self._settings.model, self._progress
        tokenizer = load_model_file(model, "tokenizer.json", self._tokenizer, progress)
        return tokenizer, load_model_file(model, self._settings.file, _session, progress)

    def _tokenizer(self, path: str) -> Any:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(path)
        tokenizer.enable_truncation(self._tokens)
        tokenizer.no_padding()
        return tokenizer


def similarity(embeddings: Embeddings, rows: Sequence[str], columns: Sequence[str]) -> Vectors:
    """About 0.1 between two sciences, 0.3 within one, and 0.5 within a subject."""
    if not rows or not columns:
        return np.zeros((len(rows), len(columns)), dtype=np.float32)
    vectors = embeddings.vectors([*rows, *columns])
    if vectors is not None:
        return vectors[: len(rows)] @ vectors[len(rows) :].T
    # Texts on one subject share few words; this stretches their cosines to the model's scale.
    stretched: Vectors = np.maximum(word_similarity(rows, columns), 0) ** np.float32(0.5)
    return stretched


def word_similarity(rows: Sequence[str], columns: Sequence[str]) -> Vectors:
    """The cosines of the texts' telling words."""
    vectors = np.array([_word_vector(text) for text in (*rows, *columns)], dtype=np.float32)
    vectors = vectors.reshape(-1, _WORD_DIMENSIONS)
    return vectors[: len(rows)] @ vectors[len(rows) :].T


@lru_cache(maxsize=2_000)
def _word_vector(text: str) -> Vectors:
    codes = np.array([word_code(word) for run in runs(text) for word in run], dtype=np.int64)
    codes, counts = np.unique(codes, return_counts=True)
    signs = 1 - 2 * (codes // _WORD_DIMENSIONS % 2)  # Collisions then cancel on average.
    vector = np.bincount(codes % _WORD_DIMENSIONS, signs * (1 + np.log(counts)), _WORD_DIMENSIONS)
    return (vector / max(float(np.linalg.norm(vector)), 1e-9)).astype(np.float32)


class Affinity:
    """How well papers belong to a direction, measured against how well its own papers do."""

    def __init__(self, papers: Mapping[str, Paper], embeddings: Embeddings) -> None:
        self.papers = papers
        self.embeddings = embeddings

    def between(self, rows: Sequence[str], columns: Sequence[str]) -> Vectors:
        """The similarity of each pair of papers, given by their ids."""
        return similarity(self.embeddings, self._texts(rows), self._texts(columns))

    def to(self, direction: Direction, ids: Sequence[str]) -> tuple[Vectors, float]:
        """Each paper's mean similarity to the direction, and that among its own papers."""
        own = self._own_texts(direction)
        table = similarity(self.embeddings, self._texts(ids) + own, own)
        outer, inner = table[: len(ids)], table[len(ids) :]
        pairs = len(own) * (len(own) - 1)
        total = inner.sum() - inner.trace() + _PRIOR_PAIRS * _USUAL_COHESION
        return outer.sum(axis=1) / max(len(own), 1), float(total / (pairs + _PRIOR_PAIRS))

    def overlap(self, first: Direction, second: Direction) -> float:
        """1 if their papers are as like each other's as the looser one's are among themselves."""
        table = similarity(self.embeddings, self._own_texts(first), self._own_texts(second))
        cohesion = min(self.to(first, [])[1], self.to(second, [])[1])
        return float(table.mean()) / cohesion if table.size and cohesion > 0 else 0.0

    def members(self, direction: Direction) -> list[str]:
        """The papers that stand for a direction."""
        return [pick.paper for pick in direction.picks if not pick.loose][-_MOST_PICKS_COMPARED:]

    def _own_texts(self, direction: Direction) -> list[str]:
        statement = [direction.statement] if direction.statement else []
        return self._texts(self.members(direction)) + statement

    def _texts(self, ids: Sequence[str]) -> list[str]:
        return [self.papers[paper].text for paper in ids]


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _decoded(stored: bytes) -> Vectors:
    return np.frombuffer(stored, dtype=_STORED_TYPE).astype(np.float32)


def _session(path: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More threads spin for longer than they save.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
