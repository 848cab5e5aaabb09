"""Unlike examples go through PyTorch Geometric's own loader, and stay apart."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from papertide.tasks import Edge, Example, Experiment, Node

torch = pytest.importorskip("torch")


def example(id, types, edges, query, candidates, label):
    ids = tuple(f"{id}/{at}" for at in range(len(types.split())))
    nodes = tuple(map(Node, types.split(), ids))
    return Example(
        id, id, nodes, tuple(Edge(*edge) for edge in edges), query, candidates, label, ids
    )


UNLIKE = [
    example("bare", "paragraph citation citation", [], (0,), (2, 1), (0,)),
    example(
        "shown",
        "paragraph paragraph figure citation",
        [(0, "next", 1), (1, "shows", 2), (0, "cites", 3)],
        (1,),
        (3, 2, 0),
        (1, 2),
    ),
    example(
        "reviewed",
        "review table paragraph paragraph",
        [(0, "near", 1), (2, "next", 3)],
        (0,),
        (2, 3),
        (1,),
    ),
]


def batched(graphs, **options):
    from torch_geometric.loader import DataLoader

    [batch] = DataLoader(graphs, batch_size=len(graphs), **options)
    return batch


def row_ids(batch, type):
    return np.array([id for ids in batch[type].id for id in ids])


def plain(data):
    return {
        (store._key, name): value.tolist() if torch.is_tensor(value) else value
        for store in data.stores
        for name, value in store.items()
    }


@pytest.mark.parametrize("labelled", [True, False])
def test_in_any_order_a_batch_has_its_examples_edges_and_comes_apart_into_them(embed, labelled):
    expected = {
        (one.ids[source], name, one.ids[target])
        for one in UNLIKE
        for source, name, target in one.edges
    }
    expected |= {(target, f"rev_{name}", source) for source, name, target in expected}
    graphs = [(one if labelled else replace(one, label=None)).hetero_data(embed) for one in UNLIKE]
    for order in permutations(graphs):
        batch = batched(order)
        assert expected == {
            (row_ids(batch, source)[start], name, row_ids(batch, target)[end])
            for (source, name, target), ends in batch.edge_index_dict.items()
            for start, end in ends.T.tolist()
        }
        assert ("y" in batch) == labelled
        assert list(map(plain, batch.to_data_list())) == list(map(plain, order))


def test_each_node_of_a_batch_knows_its_example_its_part_and_its_label(embed):
    batch = batched([one.hetero_data(embed) for one in UNLIKE], follow_batch=["y"])
    queries, answers = set(), set()
    for type, nodes in batch.node_items():
        ids, is_candidate = row_ids(batch, type), nodes.candidate >= 0
        assert [id.partition("/")[0] for id in ids] == [batch.id[at] for at in nodes.batch]
        assert all(np.array_equal(x, embed([id])[0]) for x, id in zip(nodes.x, ids, strict=True))
        places = batch.y_ptr[nodes.batch] + nodes.candidate
        assert batch.y[places[is_candidate]].equal(nodes.y[is_candidate])
        queries.update(ids[nodes.is_query.numpy()])
        answers.update(ids[nodes.y.bool().numpy()])
    assert queries == {"bare/0", "shown/1", "reviewed/0"}
    assert answers == {"bare/2", "shown/2", "shown/0", "reviewed/3"}


def test_a_layer_made_for_one_example_takes_any_batch(embed):
    from torch_geometric.nn import HANConv

    graphs = [one.hetero_data(embed) for one in UNLIKE]
    batch = batched(graphs)
    assert batch.validate()
    states = HANConv(8, 4, graphs[0].metadata())(batch.x_dict, batch.edge_index_dict)
    assert states["citation"].shape == (3, 4)
    assert all(state.isfinite().all() for state in states.values())


@pytest.mark.parametrize(
    ("labels", "y"),
    [([True, False], [1, 0]), ([0.0, 6.5], [0, 6.5]), (["tide", "reef"], ["tide", "reef"])],
)
def test_other_labels_are_one_for_each_example(embed, labels, y):
    pairs = zip(UNLIKE, labels, strict=False)
    batch = batched([replace(one, label=label).hetero_data(embed) for one, label in pairs])
    assert list(batch.y) == y


def test_the_label_of_a_retrieval_is_its_ids(embed):
    pairs = zip(UNLIKE, [("w1", "w2"), ("w3",)], strict=False)
    graphs = [replace(one, candidates=(), label=label).hetero_data(embed) for one, label in pairs]
    assert batched(graphs).y == [["w1", "w2"], ["w3"]]


def test_a_type_of_ones_own_is_kept_with_a_warning(embed):
    own = example("own", "paragraph poem", [(0, "quotes", 1)], (0,), (), None)
    with pytest.warns(UserWarning, match="poem.*cannot be batched"):
        data = replace(own, ids=()).hetero_data(embed)
    assert data["paragraph", "quotes", "poem"].edge_index.tolist() == [[0], [0]]
    assert data["poem"].id == [""]


def test_the_examples_of_different_tasks_have_the_same_types(corpus, embed):
    examples = []
    for task in ("citation-prediction", "revision-retrieval", "rebuttal-generation"):
        with Experiment(corpus, task, hops=3) as experiment:
            examples.append(replace(next(iter(experiment.examples("train"))), label=None))
    graphs = [one.hetero_data(embed) for one in examples]
    assert all(data.metadata() == graphs[0].metadata() for data in graphs)
    batch = batched(graphs)
    assert batch.validate()
    assert batch.num_edges == 2 * sum(len(one.edges) for one in examples)
    ids = [id for type in batch.node_types for id in row_ids(batch, type)]
    assert len(ids) == batch.num_nodes
    assert all(corpus.graph.node(id).id == id for id in ids)
