"""Texts as vectors from a pretrained encoder, and the two models that use little else."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import torch
from pydantic import Field

from papertide.nlp.embedding import Embeddings, Vectors
from papertide.store.cache import VectorCache
from papertide.tasks.example import MASK, Example, Prediction
from papertide.tasks.model import Context, Model
from papertide.tasks.models.ensemble import Best, Embedders
from papertide.tasks.models.neural import backbones
from papertide.tasks.models.neural.backbones import PretrainedModel

_TOKENS_AT_ONCE = 4096
_BEFORE_MASK, _AFTER_MASK = 160, 60

TextTokens = Annotated[int, Field(ge=8, le=32_768, description="Of each text embedded.")]


class EncoderOptions(Model.Options):
    onnx: bool = Field(
        default=False, description="Embed as the daily loop does, sharing its cache."
    )
    text_tokens: TextTokens = 256


class Encoder:
    """Embeds each text once. The backbone is loaded only when a text is not in the cache."""

    def __init__(self, context: Context, backbone: str, options: EncoderOptions) -> None:
        self._context, self._backbone, self._options = context, backbone, options
        self.name = f"{backbone}@{options.text_tokens}"
        self._cache = VectorCache(context.cache / "encoder.db")
        self._embeddings = Embeddings(self, self._cache, context.progress)

    def vectors(self, texts: Sequence[str]) -> torch.Tensor:
        """A unit row for each text, on the CPU."""
        texts = list(map(_near_mask, texts))
        if self._options.onnx:
            return torch.tensor(self._context.embed(texts))
        # Texts of like length go together, since padding costs as much as text.
        order = np.argsort([len(text) for text in texts])
        with closing(self._cache):
            rows = self._embeddings.vectors([texts[index] for index in order])
        return torch.tensor(rows)[np.argsort(order)]

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Vectors:
        """Run the backbone. `Embeddings` calls it for the texts that are not cached."""
        tokenizer, model = self._loaded
        tokens = min(self._options.text_tokens, backbones.token_limit(tokenizer, model))
        size = max(1, _TOKENS_AT_ONCE // tokens)
        rows = []
        for start in range(0, len(texts), size):
            batch = [text or "." for text in texts[start : start + size]]
            inputs = tokenizer(
                batch, truncation=True, max_length=tokens, padding=True, return_tensors="pt"
            ).to(model.device)
            with backbones.memory_errors():
                states = model(**inputs).last_hidden_state.float()
            rows.append((states * self._pooled_tokens(inputs["attention_mask"])[..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(rows)).cpu().numpy()

    def _pooled_tokens(self, mask: torch.Tensor) -> torch.Tensor:
        """All tokens, or in a decoder such as Qwen3 the last: no other has seen the whole text."""
        if any(getattr(part, "is_causal", False) for part in self._loaded[1].modules()):
            return mask * (mask.cumsum(1) == mask.sum(1, keepdim=True))
        return mask

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        device = backbones.choose_device(self._context.settings.tasks.device)
        tokenizer, model = backbones.load_backbone(self._backbone, device, generates=False)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        tokenizer.padding_side = "right"
        return tokenizer, model


class FixedEncoder(PretrainedModel):
    """Ranks candidates by their cosine with the query. Nothing is trained."""

    name = "encoder"
    kinds = ("ranking",)
    setting = "encoder"
    Options = EncoderOptions
    options: EncoderOptions

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        encoder = Encoder(self.context, self.backbone, self.options)
        for example in examples:
            queries = [example.nodes[index].text for index in example.query] or [""]
            rows = encoder.vectors([*queries, *example.candidate_texts])
            yield (rows[len(queries) :] @ rows[: len(queries)].mean(0)).tolist()


class Probe(Best):
    """`best`, with one more view of a text: the states of a pretrained encoder's middle layer.

    Those still hold how a text is written. Sentence embeddings learn to keep only its subject.
    """

    name = "probe"
    kinds = ("classification", "regression")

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
        super().__init__(context, options.backbone, EncoderOptions(text_tokens=options.text_tokens))
        self._depth = options.depth
        self.name += f", depth {options.depth}"

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        tokenizer, model = super()._loaded
        count = model.config.num_hidden_layers
        for part in list(model.modules()):
            if isinstance(part, torch.nn.ModuleList) and len(part) == count:
                del part[max(1, round(self._depth * count)) :]
                break
        return tokenizer, model


def _near_mask(text: str) -> str:
    """The words around a mask, which would be lost if a long text were cut at its end."""
    before, mask, after = text.partition(MASK)
    return before[-_BEFORE_MASK:] + mask + after[:_AFTER_MASK] if mask else text
