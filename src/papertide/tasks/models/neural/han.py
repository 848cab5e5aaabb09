"""The graph attention network, and the perceptron that is the same network without the graph."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, cast

import torch
from pydantic import Field
from torch import Tensor, nn
from torch_geometric.nn import HANConv
from torch_geometric.utils import scatter

from papertide.tasks.example import Example, Prediction
from papertide.tasks.models.neural import training
from papertide.tasks.models.neural.encoder import Encoder, EncoderOptions
from papertide.tasks.models.neural.graph_inputs import SIGNALS, both_ways, links, node_signals
from papertide.tasks.models.neural.training import Blueprint, Network, Schedule, TrainedModel

_HEADS = 4


class _GraphInput(NamedTuple):
    example: Example
    table: Tensor
    """The embeddings of many examples' texts, which recur too often to be copied."""
    rows: Tensor
    """Each node's row in the table."""
    signals: Tensor
    types: Tensor
    """Each node's index among the known types, or one past them."""
    edges: Tensor
    """Three rows: the relation's index among the known ones, the source and the target."""


class _GraphNetwork(Network[_GraphInput]):
    def __init__(self, size: int, blueprint: Blueprint, options: "Han.Options") -> None:
        super().__init__()
        self.node_types = types = list(blueprint.types)
        self.relations = [way for relation in blueprint.relations for way in both_ways(relation)]
        width, layers = options.width, blueprint.hops if self.relations else 0
        # The names of the layers are the keys of saved weights.
        self.meaning = nn.Sequential(nn.Linear(size, width), nn.Dropout(options.dropout))
        self.signals = nn.Linear(SIGNALS, width)
        self.types = nn.Embedding(len(types) + 1, width, padding_idx=len(types))
        nn.init.zeros_(self.types.weight)
        # Attention averages over neighbours, and so cannot count them.
        self.degrees = nn.Linear(max(1, len(self.relations)), width, bias=False)
        self.mix = nn.Sequential(nn.GELU(), nn.Linear(width, width))
        self.layers = nn.ModuleList(
            HANConv(width, width, (types, self.relations), heads=_HEADS) for _ in range(layers)
        )
        self.compared = nn.Linear(width, width)
        self.merit = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 1))

    def loss(self, batch: Sequence[_GraphInput]) -> Tensor:
        return training.prediction_loss(self(batch), [graph.example.label for graph in batch])

    def predict(self, batch: Sequence[_GraphInput]) -> list[Prediction]:
        # One at a time: HANConv weighs relations by the whole batch, which would move a score.
        return [training.prediction_of(self([graph])[0]) for graph in batch]

    def forward(self, batch: Sequence[_GraphInput]) -> list[Tensor]:
        device = self.signals.weight.device
        sizes = [len(graph.rows) for graph in batch]
        types = torch.cat([graph.types for graph in batch]).to(device)
        states = self.meaning(torch.cat([graph.table[graph.rows] for graph in batch]).to(device))
        states = states + self.signals(torch.cat([graph.signals for graph in batch]).to(device))
        states = states + self.types(types)
        if self.layers:
            starts = torch.tensor([0, *sizes[:-1]]).cumsum(0)[:, None] * torch.tensor([0, 1, 1])
            shifted = [graph.edges + at[:, None] for graph, at in zip(batch, starts, strict=True)]
            states = self._pass_messages(states, types, torch.cat(shifted, 1).to(device))
        else:
            states = states + self.mix(states)
        parts = zip(batch, states.split(sizes), strict=True)
        return [self._read_out(graph.example, part) for graph, part in parts]

    def _pass_messages(self, states: Tensor, types: Tensor, edges: Tensor) -> Tensor:
        relations, count = self.relations, len(self.relations)
        ones = states.new_ones(edges.shape[1])
        degrees = scatter(ones, edges[2] * count + edges[0], dim_size=len(states) * count)
        states = states + self.degrees(degrees.view(-1, count).log1p())
        states = states + self.mix(states)

        members = {name: (types == at).nonzero()[:, 0] for at, name in enumerate(self.node_types)}
        within = torch.zeros_like(types)
        for places in members.values():
            within[places] = torch.arange(len(places), device=places.device)
        ends = {name: within[edges[1:, edges[0] == at]] for at, name in enumerate(relations)}
        for layer in self.layers:
            messages = layer({name: states[places] for name, places in members.items()}, ends)
            for name, places in members.items():
                if messages[name] is not None:
                    states = states.index_add(0, places, messages[name])
        return cast(Tensor, states)

    def _read_out(self, example: Example, states: Tensor) -> Tensor:
        queries = states[list(example.query)] if example.query else states.mean(0, keepdim=True)
        if not example.candidates:
            logit: Tensor = self.merit(queries.mean(0) + states.mean(0))[0]
            return logit
        candidates = states[list(example.candidates)]
        alike = training.similarities(self.compared(queries), self.compared(candidates))
        scores: Tensor = alike + self.merit(candidates).T
        return scores


class Han(TrainedModel[_GraphInput]):
    """HANConv, with a layer for each hop."""

    name = "han"
    kinds = ("classification", "ranking")
    uses_edges = True

    class Options(Schedule, EncoderOptions):
        inputs: Literal["all", "embeddings", "signals"] = "all"
        width: int = Field(default=32, ge=_HEADS, le=4096, multiple_of=_HEADS)
        dropout: float = Field(default=0.5, ge=0, lt=1, description="Of the embeddings.")

    options: Options
    network: _GraphNetwork

    def build(self, device: torch.device) -> _GraphNetwork:
        blueprint = self.blueprint
        self._encoder = Encoder(self.context, blueprint.encoder, self.options)
        if not self.uses_edges:
            blueprint = blueprint.replace(relations=())
        return _GraphNetwork(self._vectors(["."]).shape[1], blueprint, self.options)

    def prepare(self, examples: Sequence[Example]) -> list[_GraphInput]:
        texts = dict.fromkeys(node.text for example in examples for node in example.nodes)
        row_of, table = {text: row for row, text in enumerate(texts)}, self._vectors(list(texts))
        return [self._graph(example, table, row_of) for example in examples]

    def _vectors(self, texts: Sequence[str]) -> Tensor:
        if self.options.inputs == "signals":
            return torch.zeros(len(texts), 1)
        return self._encoder.vectors(texts)

    def _graph(self, example: Example, table: Tensor, row_of: dict[str, int]) -> _GraphInput:
        rows = torch.tensor([row_of[node.text] for node in example.nodes])
        vectors = table[rows]
        query = nn.functional.normalize(vectors[list(example.query)].sum(0), dim=0)
        measured = torch.tensor(node_signals(example, (vectors @ query).double().numpy()))
        if self.options.inputs == "embeddings":
            measured[:, 1:] = 0
        types = {name: at for at, name in enumerate(self.blueprint.types)}
        relations = {relation: at for at, relation in enumerate(self.network.relations)}
        edges = [(relations[name], *ends) for name, *ends in links(example) if name in relations]
        return _GraphInput(
            example,
            table,
            rows,
            measured,
            torch.tensor([types.get(node.type, len(types)) for node in example.nodes]),
            torch.tensor(edges, dtype=torch.long).view(-1, 3).T,
        )


class Mlp(Han):
    """It sees the same nodes as `han`, and no edges."""

    name = "mlp"
    uses_edges = False
