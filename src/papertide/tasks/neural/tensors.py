"""Tensors on disk, as safetensors with a note beside them. Reading one runs no code."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from papertide.core.errors import InputError
from papertide.core.files import file_errors

Tensors = dict[str, torch.Tensor]


def write(path: Path, tensors: Mapping[str, torch.Tensor], note: str) -> None:
    """The file appears whole or not at all."""
    partial = path.with_suffix(".partial")
    plain = {name: each.detach().cpu().contiguous() for name, each in tensors.items()}
    with file_errors(path, "write"):
        partial.write_bytes(save(plain, {"note": note}))
        partial.replace(path)


def read(path: Path) -> tuple[Tensors, str]:
    try:
        with file_errors(path), safe_open(path, "pt") as file:
            names = file.keys()
            # Copies, so that the file is not kept mapped and can be replaced.
            found = {name: file.get_tensor(name).clone() for name in names}
            return found, (file.metadata() or {}).get("note", "")
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: {error}.") from error


def learnt(network: torch.nn.Module) -> Tensors:
    """A copy of what training changes. A frozen backbone is left out."""
    named = network.named_parameters()
    return {name: each.detach().clone() for name, each in named if each.requires_grad}


def restore(network: torch.nn.Module, weights: Tensors) -> None:
    shapes = {name: each.shape for name, each in learnt(network).items()}
    if shapes != {name: each.shape for name, each in weights.items()}:
        raise InputError("The saved weights do not fit this model and its options.")
    network.load_state_dict(weights, strict=False)
