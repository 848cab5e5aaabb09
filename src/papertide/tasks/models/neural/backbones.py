"""Pretrained models from Hugging Face or a folder, and the device that they run on."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

import torch

from papertide.core.errors import InputError, PapertideError, ServiceError, needs_extra
from papertide.core.files import read_text, write_text
from papertide.core.http.network import same_way_out
from papertide.core.text import tidy
from papertide.nlp.model_files import revision_of
from papertide.tasks.model import Model

_BACKBONE_FILE = "backbone.txt"
_CONFIG_FILE = "config.json"


class PretrainedModel(Model):
    """A backbone that is used without training.

    Its name is saved, so that a run predicts the same after the settings change.
    """

    setting: ClassVar[Literal["encoder", "generator"]]

    @cached_property
    def backbone(self) -> str:
        return str(getattr(self.context.settings.tasks, self.setting))

    def save(self, folder: Path) -> None:
        write_text(folder / _BACKBONE_FILE, self.backbone)

    def load(self, folder: Path) -> None:
        self.backbone = read_text(folder / _BACKBONE_FILE)


def choose_device(setting: str) -> torch.device:
    try:
        device = torch.device(setting or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device).cpu()
    except Exception as error:  # Each kind of device is refused with an error of another class.
        raise InputError(f"Cannot use tasks.device {setting!r:.40}: {_cause(error)}") from error
    return device


def load_backbone(name: str, device: torch.device, *, generates: bool) -> tuple[Any, Any]:
    """The tokenizer and the frozen model. No code that comes with a model is ever run."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    with needs_extra("ml", f"The model {name}"):
        import transformers

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()  # It would list every unused head.
    architecture = transformers.AutoModelForCausalLM if generates else transformers.AutoModel
    dtype = torch.bfloat16 if _has_bfloat16(device) else torch.float32
    outage = ""
    try:
        source, revision = str(Path(name).expanduser()), None
        if not Path(source).is_dir():
            source, revision = name, revision_of(name, _CONFIG_FILE)
            outage = _outage(name, revision)
        options = {"revision": revision, "local_files_only": bool(outage)}
        with same_way_out():
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                source, trust_remote_code=False, **options
            )
            model, report = architecture.from_pretrained(
                source, dtype=dtype, trust_remote_code=False, output_loading_info=True, **options
            )
    except Exception as error:  # The hub's and the loaders' errors share no narrower base.
        role = "generator" if generates else "encoder"
        raise InputError(f"Cannot load the {role} {name}: {outage or _cause(error)}") from error
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        logging.getLogger(__name__).warning("%s lacks weights, such as %s.", name, missing[0])
    with memory_errors():
        return tokenizer, model.requires_grad_(False).eval().to(device)


def token_limit(tokenizer: Any, model: Any) -> int:
    """The most tokens that a backbone takes."""
    stated = tokenizer.model_max_length
    return int(min(stated, getattr(model.config, "max_position_embeddings", stated)))


@contextmanager
def memory_errors() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise PapertideError(
            "The device ran out of memory. Try `--set batch=1`, or a smaller backbone."
        ) from error


def _outage(name: str, revision: str) -> str:
    """Why the model's host cannot be used, so that the cache must do; empty if it can."""
    from papertide.nlp import model_host  # It reads the variables that `load_backbone` sets.

    try:
        model_host.require(name, _CONFIG_FILE, revision)
    except ServiceError as error:
        return str(error)
    return ""


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has bfloat16. Emulated, it is slower than full precision."""
    if device.type == "cuda":
        with torch.cuda.device(device):
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _cause(error: Exception) -> str:
    return tidy(str(error))[:200]
