"""The graph attention network, and the perceptron that is the same network without the graph."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple, cast

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field
from torch import Tensor, nn
from torch_geometric.nn import HANConv
from torch_geometric.utils import scatter

from papertide.tasks.example import Example, Label, Prediction, Relation
from papertide.tasks.models.neural.encoder import Encoder, EncoderOptions
from papertide.tasks.models.neural.graph_inputs import SIGNALS, both_ways, links, node_signals
from papertide.tasks.models.neural.objective import Objective, similarities
from papertide.tasks.models.neural.trained import Blueprint, TrainedModel
from papertide.tasks.models.neural.training import Network, Schedule

_HEADS = 4


class _GraphInput(NamedTuple):
    """Its types go by name, since it is made before the network's types are known."""

    table: NDArray[np.float16]
    """The embeddings of a paper's texts, which recur too often in its examples to be copied."""
    rows: NDArray[np.int32]
    """Each node's row in the table."""
    signals: NDArray[np.float32]
    types: list[str]
    relations: list[Relation]
    edges: NDArray[np.int32]
    """Three rows: the index among `relations`, the source and the target."""
    query: list[int]
    candidates: list[int]
    label: Label | None


class _GraphNetwork(Network[_GraphInput]):
    def __init__(
        self, size: int, blueprint: Blueprint, options: "Han.Options", objective: Objective
    ) -> None:
        super().__init__()
        self.objective = objective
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
        self.merit = nn.Sequential(
            nn.Linear(width, width), nn.GELU(), nn.Linear(width, objective.size)
        )

    def loss(self, batch: Sequence[_GraphInput]) -> Tensor:
        return self.objective.loss(self(batch), [graph.label for graph in batch])

    def predict(self, batch: Sequence[_GraphInput]) -> list[Prediction]:
        # One at a time: HANConv weighs relations by the whole batch, which would move a score.
        return [self.objective.prediction(self([graph])[0]) for graph in batch]

    def forward(self, batch: Sequence[_GraphInput]) -> list[Tensor]:
        device = self.signals.weight.device
        sizes = [len(graph.rows) for graph in batch]
        known = {name: at for at, name in enumerate(self.node_types)}
        names = (name for graph in batch for name in graph.types)
        types = torch.tensor([known.get(name, len(known)) for name in names], device=device)
        vectors = torch.from_numpy(np.vstack([graph.table[graph.rows] for graph in batch]))
        signals = torch.from_numpy(np.vstack([graph.signals for graph in batch]))
        states = self.meaning(vectors.to(device).float()) + self.signals(signals.to(device))
        states = states + self.types(types)
        if self.layers:
            states = self._pass_messages(states, types, self._edges(batch).to(device))
        else:
            states = states + self.mix(states)
        parts = zip(batch, states.split(sizes), strict=True)
        return [self._read_out(graph, part) for graph, part in parts]

    def _edges(self, batch: Sequence[_GraphInput]) -> Tensor:
        """The batch as one graph, without the relations that training never met."""
        known = {name: at for at, name in enumerate(self.relations)}
        parts, start = [], 0
        for graph in batch:
            indices = np.array([known.get(name, -1) for name in graph.relations], dtype=np.int64)
            parts.append(np.vstack([indices[graph.edges[0]], graph.edges[1:] + start]))
            start += len(graph.rows)
        edges = np.hstack(parts)
        return torch.from_numpy(edges.compress(edges[0] >= 0, axis=1))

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

    def _read_out(self, graph: _GraphInput, states: Tensor) -> Tensor:
        queries = states[graph.query] if graph.query else states.mean(0, keepdim=True)
        if self.objective.kind != "ranking":
            return cast(Tensor, self.merit(queries.mean(0) + states.mean(0)))
        candidates = states[graph.candidates]
        alike = similarities(self.compared(queries), self.compared(candidates))
        scores: Tensor = alike + self.merit(candidates).T
        return scores


class Han(TrainedModel[_GraphInput]):
    """HANConv, with a layer for each hop."""

    name = "han"
    kinds = ("classification", "ranking", "regression")
    uses_edges = True

    class Options(Schedule, EncoderOptions):
        inputs: Literal["all", "embeddings", "signals"] = "all"
        width: int = Field(default=32, ge=_HEADS, le=4096, multiple_of=_HEADS)
        dropout: float = Field(default=0.5, ge=0, lt=1, description="Of the embeddings.")

    options: Options
    network: _GraphNetwork

    def build(self, device: torch.device) -> _GraphNetwork:
        blueprint = self.blueprint if self.uses_edges else self.blueprint.replace(relations=())
        return _GraphNetwork(self._vectors(["."]).shape[1], blueprint, self.options, self.objective)

    def complete(self, blueprint: Blueprint) -> None:
        """The network has weights for each type, so it is built again."""
        self.start(blueprint)

    def prepare(self, examples: Sequence[Example]) -> list[_GraphInput]:
        row_of = _numbered(node.text for example in examples for node in example.nodes)
        vectors, graphs = self._vectors(list(row_of)), []
        for _, group in groupby(examples, attrgetter("paper")):
            of_paper = list(group)
            own = _numbered(node.text for example in of_paper for node in example.nodes)
            # Half precision loses nothing: the embedders' caches keep no more.
            table = vectors[[row_of[text] for text in own]].half().numpy()
            graphs += [self._graph(example, table, own) for example in of_paper]
        return graphs

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.context, self.blueprint.encoder, self.options)

    def _vectors(self, texts: Sequence[str]) -> Tensor:
        if self.options.inputs == "signals":
            return torch.zeros(len(texts), 1)
        return self._encoder.vectors(texts)

    def _graph(
        self, example: Example, table: NDArray[np.float16], row_of: dict[str, int]
    ) -> _GraphInput:
        rows = np.array([row_of[node.text] for node in example.nodes], dtype=np.int32)
        vectors = torch.from_numpy(table[rows]).float()
        query = nn.functional.normalize(vectors[list(example.query)].sum(0), dim=0)
        signals = node_signals(example, (vectors @ query).double().numpy())
        if self.options.inputs == "embeddings":
            signals[:, 1:] = 0
        relations: dict[Relation, int] = {}
        edges = [
            (relations.setdefault(name, len(relations)), source, target)
            for name, source, target in (links(example) if self.uses_edges else ())
        ]
        return _GraphInput(
            table,
            rows,
            signals,
            [node.type for node in example.nodes],
            list(relations),
            np.array(edges, dtype=np.int32).reshape(-1, 3).T,
            list(example.query),
            list(example.candidates),
            example.label,
        )


class Mlp(Han):
    """It sees the same nodes as `han`, and no edges."""

    name = "mlp"
    uses_edges = False


def _numbered(texts: Iterable[str]) -> dict[str, int]:
    return {text: number for number, text in enumerate(dict.fromkeys(texts))}
