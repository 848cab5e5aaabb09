"""The graph world model: embeddings, averaged over each hop, become a language model's tokens.

Only the projector and the head are trained. The language model stays frozen.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from pydantic import Field
from torch import Tensor, nn

from papertide.tasks.example import Example, Label, Prediction
from papertide.tasks.models.neural.encoder import Encoder, EncoderOptions
from papertide.tasks.models.neural.language import LanguageNetwork, LocalOptions, Prompt
from papertide.tasks.models.neural.objective import Objective, similarities
from papertide.tasks.models.neural.trained import Blueprint, TrainedModel
from papertide.tasks.models.neural.training import Network, Schedule


class _Projector(nn.Module):
    """A token for each hop, of about the size that the language model's own have."""

    def __init__(self, size: int, hops: int, words: Tensor) -> None:
        super().__init__()
        width = words.shape[1]
        self.scale = words[:: max(1, len(words) // 1000)].float().std().item()
        self.places = nn.Parameter(torch.randn(hops + 1, width) / 10)
        self.layers = nn.Sequential(nn.Linear(size, width), nn.GELU(), nn.Linear(width, width))

    def forward(self, vectors: Tensor) -> Tensor:
        tokens: Tensor = self.layers(vectors * vectors.shape[1] ** 0.5) + self.places
        return tokens * self.scale


class _HeadInput(NamedTuple):
    prompt: Prompt
    candidates: Tensor
    """Each candidate's embeddings at all hops, side by side."""
    label: Label | None


class _PredictionHead(Network[_HeadInput]):
    """The language model's state gives the answer, or a vector to compare candidates with."""

    def __init__(
        self, language: LanguageNetwork, size: int, hops: int, objective: Objective
    ) -> None:
        super().__init__()
        self.objective = objective
        self.language, width = language, language.model.get_input_embeddings().embedding_dim
        self.query = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, size))
        self.candidate = nn.Linear(size * (hops + 1), size)
        self.verdict = nn.Linear(size, objective.size)
        # Untrained, it ranks by the plain cosine, and training has only to improve on that.
        for weight in self.query[1].parameters():
            nn.init.zeros_(weight)
        nn.init.eye_(self.candidate.weight)
        nn.init.zeros_(self.candidate.bias)

    def loss(self, batch: Sequence[_HeadInput]) -> Tensor:
        return self.objective.loss(self(batch), [item.label for item in batch])

    def predict(self, batch: Sequence[_HeadInput]) -> list[Prediction]:
        return [self.objective.prediction(output) for output in self(batch)]

    def forward(self, batch: Sequence[_HeadInput]) -> list[Tensor]:
        states = self.language.last_states([item.prompt for item in batch])
        outputs = []
        for item, state in zip(batch, self.query(states) / states.shape[1] ** 0.5, strict=True):
            if self.objective.kind == "ranking":
                assert item.prompt.vectors is not None
                query = state + item.prompt.vectors[0].to(state.device)
                candidates = self.candidate(item.candidates.to(state.device))
                outputs.append(similarities(query[None], candidates))
            else:
                outputs.append(self.verdict(state))
        return outputs


class WorldModel(TrainedModel[Any]):
    name = "gwm"
    kinds = ("classification", "ranking", "generation", "regression")

    class Options(Schedule, EncoderOptions, LocalOptions):
        epochs: int = Field(default=3, ge=1, le=10_000)
        batch: int = Field(default=4, ge=1, le=4096)
        rate: float = Field(default=1e-3, gt=0, le=1)

    options: Options

    def build(self, device: torch.device) -> Network[Any]:
        blueprint = self.blueprint
        self._encoder = Encoder(self.context, blueprint.encoder, self.options)
        self._language = language = LanguageNetwork(blueprint.generator, device, self.options)
        size = self._encoder.vectors(["."]).shape[1]
        words = language.model.get_input_embeddings().weight
        language.projector = _Projector(size, blueprint.hops, words)
        if self.context.kind == "generation":
            return language
        return _PredictionHead(language, size, blueprint.hops, self.objective)

    def complete(self, blueprint: Blueprint) -> None:
        super().complete(blueprint)
        if isinstance(self.network, _PredictionHead):
            self.network.objective = self.objective

    def prepare(self, examples: Sequence[Example]) -> list[Any]:
        return list(map(self._item, examples))

    def _item(self, example: Example) -> Prompt | _HeadInput:
        vectors = self._encoder.vectors([node.text for node in example.nodes])
        by_hop = spread(example, vectors, self.blueprint.hops)
        tokens = nn.functional.normalize(by_hop[list(example.query)].sum(0))
        instructions = self.context.instructions
        if self.context.kind != "generation":
            blank = replace(example, nodes=(), query=(), candidates=())
            prompt = self._language.prompt(blank, instructions, tokens)
            return _HeadInput(prompt, by_hop[list(example.candidates)].flatten(1), example.label)
        # The neighbourhood enters by the tokens alone, so the text is the same at any hops.
        near = tuple(node._replace(text="") if node.hop else node for node in example.nodes)
        return self._language.prompt(replace(example, nodes=near), instructions, tokens)


def spread(example: Example, vectors: Tensor, hops: int) -> Tensor:
    """Each node's embedding after 0 to `hops` rounds of averaging over its neighbours."""
    ends = [(edge.source, edge.target) for edge in example.edges]
    pairs = torch.tensor(ends, dtype=torch.long).view(-1, 2)
    sources, targets = torch.cat([pairs, pairs.flip(1)]).T
    weights = (torch.bincount(targets)[sources] * torch.bincount(targets)[targets]).rsqrt()
    rounds = [vectors]
    for _ in range(hops):
        sent = rounds[-1][sources] * weights[:, None]
        rounds.append(torch.zeros_like(vectors).index_add(0, targets, sent))
    return nn.functional.normalize(torch.stack(rounds, 1), dim=2)
