import datetime as dt
import sys

import networkx
import pytest
import torch
from torch_geometric.nn import HeteroConv, SAGEConv
from torch_geometric.transforms import ToUndirected

from papertide import Paper, PapertideError
from papertide.core.records.kinds import KINDS
from papertide.graph import Citation, Paragraph, Review, Section, Work, exchange

NODES = [name for name, kind in KINDS.items() if kind.is_node]


@pytest.fixture
def whole(graph, fill):
    return fill(graph)


def pairs(data, *edge_type):
    starts, ends = data[edge_type].edge_index.tolist()
    ids = data[edge_type[0]].id, data[edge_type[2]].id
    return {(ids[0][start], ids[1][end]) for start, end in zip(starts, ends, strict=True)}


def test_hetero_data_has_the_rows_of_the_tables_and_can_be_learned_from(whole):
    whole.insert(Review("orphan", "F1", parent_id="absent"))
    data = whole.hetero_data(lambda texts: [[len(text), 1] for text in texts])
    assert data.validate()
    assert {name: data[name].num_nodes for name in NODES} == {n: whole.stats()[n] for n in NODES}
    rows = list(whole.find(Paragraph))
    assert list(data["paragraphs"].id) == [row.id for row in rows]
    assert data["paragraphs"].x[:, 0].tolist() == [len(row.text) for row in rows]
    sections = pairs(data, "paragraphs", "paragraphs_section_id", "sections")
    assert sections == {(row.id, row.section_id) for row in rows}
    part = data.subgraph({"paragraphs": torch.tensor([0, 2])})
    assert list(part["paragraphs"].id) == [rows[0].id, rows[2].id]
    data = ToUndirected()(data)
    layer = HeteroConv({edge_type: SAGEConv(2, 4) for edge_type in data.edge_types})
    assert layer(data.x_dict, data.edge_index_dict)["paragraphs"].shape == (len(rows), 4)


def test_a_past_view_has_the_same_types_and_the_nodes_whose_time_has_come(any_graph, fill):
    graph, moment = fill(any_graph), dt.datetime(2024, 10, 6, tzinfo=dt.UTC)
    now, past = graph.hetero_data(), graph.as_of(moment).hetero_data()
    assert (past.metadata(), past["revisions"].num_nodes) == (now.metadata(), 0)
    assert past.validate()
    for name in NODES:
        times = zip(now[name].id, now[name].time.tolist(), strict=True)
        assert list(past[name].id) == [id for id, time in times if time <= moment.timestamp()]


def test_networkx_has_the_same_edges_and_is_saved_whole(whole, tmp_path):
    whole.insert(Section("odd", "2403.00001v1", title="A\x01 <b>\uffff"))
    network = whole.networkx()
    assert network.number_of_edges() == whole.hetero_data().num_edges
    assert (
        whole.node("paragraphs:2403.00001v1/p0").text
        == network.nodes["paragraphs:2403.00001v1/p0"]["label"]
    )
    networkx.write_graphml(network, tmp_path / "graph.graphml")
    assert dict(networkx.read_graphml(tmp_path / "graph.graphml").nodes) == dict(network.nodes)


def test_a_paper_cites_a_work_once_however_many_versions_list_it(whole):
    whole.insert(Work("w", "Tides"), *(Citation(n, f"2403.00001v{n}", work_id="w") for n in "12"))
    network = whole.networkx(types=[Paper, Work])
    assert {table for _, table in network.nodes("table")} == {"papers", "works"}
    assert list(network.in_edges("works:w", "relation")) == [
        ("papers:2403.00001", "works:w", "cites")
    ]


def test_wrong_arguments_and_a_missing_extra_are_named(whole, monkeypatch):
    with pytest.raises(PapertideError, match="table of edges"):
        whole.networkx(types=["paragraph_figures"])
    with pytest.raises(PapertideError, match="one vector for each"):
        whole.hetero_data(lambda texts: [1.0] * len(texts))
    monkeypatch.delattr(exchange, "to_networkx")
    monkeypatch.delitem(sys.modules, "papertide.graph.exchange.to_networkx")
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(PapertideError, match=r"\[networkx\]"):
        whole.networkx()
