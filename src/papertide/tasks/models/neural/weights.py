"""A network's weights in a file.

They are saved as safetensors, so reading them runs no code. The names of a network's layers are
their keys, and must not change.
"""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from papertide.core.errors import InputError
from papertide.core.files import file_errors, replacing

Tensors = dict[str, Tensor]


def write(path: Path, tensors: Mapping[str, Tensor], note: str) -> None:
    """Save tensors with a note. The file appears whole or not at all."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with replacing(path) as file:
        file.buffer.write(save(plain, {"note": note}))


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
    return {name: tensor.detach().clone() for name, tensor in named if tensor.requires_grad}


def restore(network: torch.nn.Module, weights: Tensors) -> None:
    shapes = {name: tensor.shape for name, tensor in learnt(network).items()}
    if shapes != {name: tensor.shape for name, tensor in weights.items()}:
        raise InputError("The saved weights do not fit this model and its options.")
    network.load_state_dict(weights, strict=False)
