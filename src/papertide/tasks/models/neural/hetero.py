"""An example as PyTorch Geometric's `HeteroData`.

Its loader takes a batch's types from the first example, and shifts the edges of a type by only
those examples that have it. So every example has every type, even where it is empty.
"""

import warnings
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import torch
from torch_geometric.data import HeteroData

from papertide.tasks.example import NODE_TYPES, RELATIONS, Example, Relation
from papertide.tasks.models.neural.graph_inputs import both_ways, links

_NEAR = tuple((source, "near", target) for source, target in product(NODE_TYPES, repeat=2))
_EDGE_TYPES = tuple(way for relation in RELATIONS + _NEAR for way in both_ways(relation))


def hetero_data(example: Example, embed: Callable[[Sequence[str]], Any]) -> HeteroData:
    members: dict[str, list[int]] = {type: [] for type in NODE_TYPES}
    within = []  # A node's place among those of its type.
    for index, node in enumerate(example.nodes):
        within.append(len(members.setdefault(node.type, [])))
        members[node.type].append(index)
    pairs: dict[Relation, list[tuple[int, int]]] = {relation: [] for relation in _EDGE_TYPES}
    for relation, source, target in links(example):
        pairs.setdefault(relation, []).append((within[source], within[target]))
    if own := [*members][len(NODE_TYPES) :] + [*pairs][len(_EDGE_TYPES) :]:
        message = f"An example with the type {own[0]} cannot be batched with those that lack it."
        warnings.warn(message, stacklevel=3)

    data = HeteroData()
    data.id = example.id
    columns, ids = _node_columns(example, embed), example.ids or [""] * len(example.nodes)
    for type, indices in members.items():
        data[type].update({name: column[indices] for name, column in columns.items()})
        data[type].id = [ids[index] for index in indices]
    for relation, ends in pairs.items():
        data[relation].edge_index = torch.tensor(ends, dtype=torch.long).view(-1, 2).T.contiguous()

    if "y" in columns:
        data.y = columns["y"][list(example.candidates)]
    elif isinstance(example.label, tuple):
        data.y = list(example.label)
    elif isinstance(example.label, str):
        data.y = example.label
    elif example.label is not None:
        data.y = torch.tensor([float(example.label)])
    return data


def _node_columns(
    example: Example, embed: Callable[[Sequence[str]], Any]
) -> dict[str, torch.Tensor]:
    nodes = example.nodes
    places = {index: place for place, index in enumerate(example.candidates)}
    candidate = [places.get(index, -1) for index in range(len(nodes))]
    columns = {
        "x": torch.as_tensor(embed([node.text for node in nodes]), dtype=torch.float32),
        "hop": torch.tensor([node.hop for node in nodes]),
        "is_query": torch.tensor([index in example.query for index in range(len(nodes))]),
        "candidate": torch.tensor(candidate),
    }
    if isinstance(example.label, tuple) and example.candidates:
        columns["y"] = torch.tensor([float(place in example.label) for place in candidate])
    return columns
