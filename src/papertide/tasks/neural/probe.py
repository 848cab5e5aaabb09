"""`best`, with one more view of a text: the states of a pretrained encoder's middle layer.

Those still hold how a text is written. A sentence embedding is trained to keep only its subject.
"""

from functools import cached_property
from typing import Any

import torch
from pydantic import Field

from papertide.tasks.model import Context, Model
from papertide.tasks.models.best import Best
from papertide.tasks.models.best.classifier import Embedders
from papertide.tasks.neural.encoder import Encoder, EncoderOptions, TextTokens


class Probe(Best):
    name = "probe"
    kinds = ("classification",)

    class Options(Model.Options):
        backbone: str = Field(default="FacebookAI/roberta-base", min_length=1)
        depth: float = Field(default=0.6, gt=0, le=1, description="The share of its layers run.")
        text_tokens: TextTokens = 256

    options: Options

    @cached_property
    def embedders(self) -> Embedders:
        encoder = _LowerLayers(self.context, self.options)
        return {**super().embedders, "states": lambda texts: encoder.vectors(texts).numpy()}


class _LowerLayers(Encoder):
    def __init__(self, context: Context, options: Probe.Options) -> None:
        self._depth = options.depth
        super().__init__(context, options.backbone, EncoderOptions(text_tokens=options.text_tokens))

    @property
    def name(self) -> str:
        return f"{super().name}, depth {self._depth}"

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        tokenizer, model = super()._loaded
        count = model.config.num_hidden_layers
        for part in list(model.modules()):
            if isinstance(part, torch.nn.ModuleList) and len(part) == count:
                del part[max(1, round(self._depth * count)) :]
                break
        return tokenizer, model
