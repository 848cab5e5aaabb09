"""Sentence embeddings from a local ONNX model."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from papertide.core.config import EmbedderSettings
from papertide.core.errors import ServiceError
from papertide.core.records.progress import SILENT, Progress
from papertide.core.text import tidy

Vectors = NDArray[np.float32]

# The length that the default model was trained at. Twice as many tokens cost twice the time.
TOKENS = 128


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Differs whenever the vectors would, so that two models' vectors never mix."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text. Raises ServiceError if the model cannot be had."""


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
        wanted = [each.name for each in session.get_inputs()]
        rows = []
        # One at a time: int8 scales are set per batch, so company would change a text's vector.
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
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        try:
            tokenizer = self._opened("tokenizer.json", self._tokenizer)
            return tokenizer, self._opened(self._settings.file, _session)
        except Exception as error:  # The hub's and the runtime's errors share no narrower base.
            cause = tidy(str(error))[:200]
            raise ServiceError(f"Cannot load the model {self._settings.model}: {cause}") from error

    def _opened(self, name: str, load: Callable[[str], Any]) -> Any:
        """A file that was downloaded earlier and has been damaged is downloaded anew."""
        model = self._settings.model
        if (folder := Path(model).expanduser()).is_dir():
            return load(str(folder / name))
        import huggingface_hub

        cached = huggingface_hub.try_to_load_from_cache(model, name)
        if (is_cached := isinstance(cached, str)) and _is_whole(Path(str(cached))):
            with suppress(Exception):
                return load(str(cached))
        self._progress.notice(f"Downloading {name} of {model}, {'again' if is_cached else 'once'}.")
        return load(huggingface_hub.hf_hub_download(model, name, force_download=is_cached))

    def _tokenizer(self, path: str) -> Any:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(path)
        tokenizer.enable_truncation(self._tokens)
        tokenizer.no_padding()
        return tokenizer


def _is_whole(path: Path) -> bool:
    """Damaged weights may still load. The hub's cache names a large file by its SHA-256."""
    name = path.resolve().name
    if not re.fullmatch("[0-9a-f]{64}", name):
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == name


def _session(path: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More threads spin for longer than they save.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
