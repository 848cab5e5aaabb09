"""Examples as PyTorch Geometric's graphs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import torch
from torch_geometric.data import HeteroData

from papertide.tasks.example import Example

Relation = tuple[str, str, str]
"""The source's type, the relation's name and the target's type."""


@lru_cache(maxsize=256)
def both_ways(relation: Relation) -> tuple[Relation, Relation]:
    """It and its reverse, which is named as PyTorch Geometric does: `rev_cites`."""
    source, name, target = relation
    return relation, (target, f"rev_{name}", source)


def links(example: Example) -> Iterator[tuple[Relation, int, int]]:
    """Each edge and its reverse."""
    for source, name, target in example.edges:
        there, back = both_ways((example.nodes[source].type, name, example.nodes[target].type))
        yield there, source, target
        yield back, target, source


def hetero_data(example: Example, embed: Callable[[Sequence[str]], Any]) -> HeteroData:
    """Each type of node has `x`, `hop`, `is_query` and `candidate`: its place among them, or -1.

    `y` is absent without a label. Otherwise it is 0 or 1, a 0 or 1 for each candidate, or the text.
    """
    data = HeteroData()
    data.id = example.id
    vectors = torch.tensor(embed([node.text for node in example.nodes]), dtype=torch.float32)
    candidates = {at: place for place, at in enumerate(example.candidates)}
    for kind in dict.fromkeys(node.type for node in example.nodes):
        places = [at for at, node in enumerate(example.nodes) if node.type == kind]
        data[kind].x = vectors[places]
        data[kind].hop = torch.tensor([example.nodes[at].hop for at in places])
        data[kind].is_query = torch.tensor([at in example.query for at in places])
        data[kind].candidate = torch.tensor([candidates.get(at, -1) for at in places])

    within = _places_within_types(example)
    pairs = defaultdict(list)
    for relation, source, target in links(example):
        pairs[relation].append((within[source], within[target]))
    for relation, ends in pairs.items():
        data[relation].edge_index = torch.tensor(ends).T.contiguous()

    if isinstance(example.label, tuple):
        data.y = torch.tensor([float(place in example.label) for place in candidates.values()])
    elif isinstance(example.label, bool):
        data.y = torch.tensor([float(example.label)])
    elif example.label is not None:
        data.y = example.label
    return data


def _places_within_types(example: Example) -> list[int]:
    seen: Counter[str] = Counter()
    places = []
    for node in example.nodes:
        places.append(seen[node.type])
        seen[node.type] += 1
    return places
