"""The whole graph as PyTorch Geometric's `HeteroData`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from papertide.core.batches import batches
from papertide.core.errors import InputError, needs_extra
from papertide.core.progress import Progress
from papertide.graph.exchange.whole_graph import WholeGraph

with needs_extra("ml", "HeteroData"):
    import torch
    from torch_geometric.data import HeteroData

Embed = Callable[[Sequence[str]], Any]

_NEVER = 2**63 - 1
"""The time of a node whose time is unknown, so that it is in no past view."""
_TEXTS_AT_A_TIME = 512


def hetero_data(graph: WholeGraph, embed: Embed | None, progress: Progress) -> HeteroData:
    data = HeteroData()
    width = _vectors(embed, ["width"]).shape[1] if embed else 1
    for table, nodes in graph.nodes.items():
        seconds = [int(time.timestamp()) if time else _NEVER for time in nodes.times]
        data[table].num_nodes = size = len(seconds)
        data[table].id = np.array(list(nodes.places), object)  # `subgraph` cannot index a list.
        data[table].time = torch.tensor(seconds, dtype=torch.long)
        data[table].x = torch.zeros(size, width) if embed else torch.ones(size, width)
        if embed:
            texts = progress.track(graph.texts(table), f"Embedding {table}", size)
            _fill(data[table].x, texts, embed)
    for source, relation, target, pairs in graph.edges():
        ends = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2)
        # `to_hetero` makes Python names of the relations.
        data[source, relation.replace(".", "_"), target].edge_index = ends.T.contiguous()
    return data


def _fill(rows: torch.Tensor, texts: Iterable[str], embed: Embed) -> None:
    placed = ((place, text) for place, text in enumerate(texts) if text)
    for batch in map(dict, batches(placed, _TEXTS_AT_A_TIME)):
        rows[list(batch)] = _vectors(embed, list(batch.values()))


def _vectors(embed: Embed, texts: Sequence[str]) -> torch.Tensor:
    given = embed(texts)
    rows = given if isinstance(given, torch.Tensor) else torch.tensor(np.array(given, np.float32))
    if rows.dim() != 2 or len(rows) != len(texts):
        raise InputError("embed must give one vector for each text.")
    return rows.detach().to("cpu", torch.float32)
