"""The files of pretrained models: from a folder, from Hugging Face's cache, or downloaded once."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from papertide.core.errors import ServiceError
from papertide.core.progress import Progress
from papertide.core.text import tidy

# Fitted weights, thresholds and cached vectors hold for these commits, whatever a publisher
# uploads later. Any other model is taken as it is on the day of its download.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}


def load_model_file(model: str, name: str, load: Callable[[str], Any], progress: Progress) -> Any:
    """From a folder or the hub. A file that was downloaded and then damaged is downloaded anew."""
    _set_hub_variables()
    try:
        if (folder := Path(model).expanduser()).is_dir():
            return load(str(folder / name))
        from huggingface_hub import try_to_load_from_cache

        revision = revision_of(model, name)
        cached = try_to_load_from_cache(model, name, revision=revision)
        is_cached = isinstance(cached, str)
        if isinstance(cached, str) and _is_whole(Path(cached)):
            with suppress(Exception):
                return load(cached)
        from papertide.nlp import model_host

        model_host.require(model, name, revision)
        progress.notice(f"Downloading {name} of {model}, {'again' if is_cached else 'once'}.")
        return load(model_host.download(model, name, revision, again=is_cached))
    except Exception as error:  # The hub's and the runtime's errors share no narrower base.
        cause = str(error) if isinstance(error, ServiceError) else tidy(str(error))[:200]
        raise ServiceError(f"Cannot load the model {model}: {cause}") from error


def check_host(model: str, name: str) -> str:
    """Ask for the beginning of the file, even if the host was silent a moment ago."""
    _set_hub_variables()
    from papertide.nlp import model_host

    model_host.check(model, name, REVISIONS.get(model, "main"))
    return f"The host of {model} began to send it."


def forget_silence() -> None:
    """Have the next download ask the host, even if that was silent a moment ago."""
    _set_hub_variables()
    from papertide.nlp import model_host

    model_host.forget_silence()


def revision_of(model: str, name: str) -> str:
    """The pinned one, unless the cache has this file only from before the model was pinned."""
    from huggingface_hub import try_to_load_from_cache

    pinned = REVISIONS.get(model, "main")
    cached = (
        revision
        for revision in (pinned, "main")
        if isinstance(try_to_load_from_cache(model, name, revision=revision), str)
    )
    return next(cached, pinned)


def _set_hub_variables() -> None:
    """The hub's client reads them when it is imported."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")  # Its hosts are others than the one we check.


def _is_whole(path: Path) -> bool:
    """Damaged weights may still load. The hub's cache names a large file by its SHA-256."""
    name = path.resolve().name
    if not re.fullmatch("[0-9a-f]{64}", name):
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == name
