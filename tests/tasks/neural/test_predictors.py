"""Each family learns what its inputs allow, and no more."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from papertide.tasks import MASK, Edge, Example, Node
from papertide.tasks.model import predictions

torch = pytest.importorskip("torch")


def chain(number, length):
    """The label is in the last of a row of paragraphs; the other word is in one that is apart."""
    label = number % 2 == 0
    texts = ["sand"] * length + (["moon", "reef"] if label else ["reef", "moon"])
    nodes = tuple(Node("paragraph", text, hop) for hop, text in enumerate(texts))
    edges = tuple(Edge(at, "next", at + 1) for at in range(length))
    return Example(str(number), str(number), nodes, edges, (0,), label=label)


def far_answer(number, distance):
    """The candidates read alike. The right one is that many edges from the query."""
    right = number % 3
    nodes = (*[Node("citation", "salt")] * 3, Node("paragraph", f"tide {MASK}"))
    edges = []
    for candidate in range(3):
        path = [candidate, *range(len(nodes), len(nodes) + distance - 1)]
        nodes += (Node("paragraph", "sand", 1),) * distance
        path.append(3 if candidate == right else len(nodes) - 1)
        edges += [Edge(path[1], "cites", candidate)]
        edges += [Edge(b, "next", a) for a, b in pairwise(path[1:])]
    return Example(str(number), str(number), nodes, tuple(edges), (3,), (0, 1, 2), (right,))


def worded(number):
    """Two reviews; the paragraphs about the moon are the revised ones."""
    texts = random.Random(number).sample(["moon", "moon tide", "reef", "sand", "salt"], 5)
    nodes = (*(Node("paragraph", t) for t in texts), Node("review", "tide"), Node("review", "salt"))
    label = tuple(at for at, text in enumerate(texts) if "moon" in text)
    return Example(str(number), str(number), nodes, (), (5, 6), tuple(range(5)), label)


def predicted(model, examples):
    return list(model.predict(replace(example, label=None) for example in examples))


def share_right(model, examples):
    pairs = zip(examples, predicted(model, examples), strict=True)
    if model.context.kind == "ranking":
        return np.mean([np.argmax(scores) in example.label for example, scores in pairs])
    return np.mean([(chance > 0.5) == example.label for example, chance in pairs])


def trained(model, examples):
    model.fit(examples, [])
    return model


@pytest.mark.parametrize("hops", [1, 3, 5])
def test_han_finds_an_answer_that_only_the_edges_give(make, hops):
    examples = [far_answer(number, hops) for number in range(3)]
    options = {"hops": hops, "onnx": True, "dropout": 0, "epochs": 40, "rate": 0.01}
    assert share_right(trained(make("han", "ranking", **options), examples), examples) == 1


def test_a_shallow_network_and_the_perceptron_cannot_tell_those_candidates_apart(make):
    examples = [far_answer(number, 5) for number in range(3)]
    for name in ("han", "mlp"):
        model = trained(make(name, "ranking", onnx=True, inputs="embeddings", epochs=2), examples)
        assert np.allclose(predicted(model, examples), 1 / 3, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "options"),
    [("han", {"inputs": "embeddings", "dropout": 0}), ("gwm", {"answer_tokens": 4})],
)
def test_classifying_by_a_neighbour(make, name, options):
    examples = [chain(number, 1) for number in range(2)]
    model = make(name, "classification", epochs=60, rate=0.02, **options)
    chances = predicted(trained(model, examples), examples)
    assert chances[0] > 0.8 > 0.2 > chances[1]


@pytest.mark.parametrize(
    ("name", "options"), [("han", {"dropout": 0}), ("gwm", {"answer_tokens": 4})]
)
@pytest.mark.parametrize("labels", [("high", "ebb", "low"), (2019.0, 2025.0, 1990.0)])
def test_many_classes_and_numbers_of_any_size_are_learnt_and_saved(
    make, tmp_path, name, options, labels
):
    examples = [
        Example(word, word, (Node("paragraph", word),), (), (0,), label=label)
        for word, label in zip(("tide", "moon", "reef"), labels, strict=True)
    ]
    classes = tuple(sorted(labels)) if isinstance(labels[0], str) else ()
    kind, context = "classification" if classes else "regression", {"classes": classes}
    given = {"context": context, "onnx": True, "epochs": 40, "rate": 0.02} | options
    trained(make(name, kind, **given), examples).save(tmp_path)
    loaded = make(name, kind, **given)
    loaded.load(tmp_path)
    answers = [answer for _, answer in predictions(loaded, examples)]
    if classes:
        assert all(chances[label] > 0.6 for chances, label in zip(answers, labels, strict=True))
    else:
        assert answers == pytest.approx(labels, abs=3)


def test_the_perceptron_classifies_by_the_query(make):
    examples = [replace(example, query=(1,)) for example in (chain(0, 1), chain(1, 1))]
    model = trained(make("mlp", "classification", epochs=30, rate=0.02), examples)
    assert share_right(model, examples) == 1


@pytest.mark.parametrize(("name", "options"), [("mlp", {}), ("gwm", {"answer_tokens": 4})])
def test_ranking_for_several_queries_carries_over_to_new_examples(make, name, options):
    model = make(name, "ranking", epochs=10, rate=0.02, **options)
    trained(model, [worded(number) for number in range(8)])
    assert share_right(model, [worded(number) for number in range(8, 16)]) == 1


def test_signals_alone_find_the_name_before_the_mask_with_no_encoder(make):
    def cited(number):
        names = [f"method{number}x{at}" for at in range(4)]
        known = " and ".join(names)
        text = f"{known} are all known, as we said at some length. {names[number % 4]} {MASK}"
        nodes = (*(Node("citation", name) for name in names), Node("paragraph", text))
        return Example(str(number), "p", nodes, (), (4,), (0, 1, 2, 3), (number % 4,))

    model = make("mlp", "ranking", inputs="signals", epochs=15, tasks={"encoder": "absent"})
    trained(model, [cited(number) for number in range(8)])
    assert share_right(model, [cited(number) for number in range(8, 16)]) == 1


def test_a_score_does_not_depend_on_company_and_unknown_types_are_borne(make):
    examples = [far_answer(number, 2) for number in range(3)]
    model = trained(make("han", "ranking", hops=2, onnx=True, epochs=2), examples)
    first = examples[0]
    odd = replace(
        first,
        nodes=(*first.nodes, Node("figure", "")),
        edges=(Edge(3, "shows", len(first.nodes)),),
        query=(),
    )
    together = predicted(model, [*examples, odd])
    assert together[0] == predicted(model, [first])[0]
    assert sum(together[-1]) == pytest.approx(1)
    unmet = replace(first, edges=(Edge(0, "near", 1), *first.edges))
    assert predicted(model, [unmet]) == together[:1]


def test_the_losses_are_the_papers():
    from papertide.tasks.models.neural.objective import Objective

    ranking, verdict = Objective("ranking"), Objective("classification")
    scores = torch.tensor([[1.0, 2.0, 5.0], [4.0, 2.0, 2.0]]).log()
    assert ranking.loss([scores[:1]], [(2,)]) == pytest.approx(-math.log(5 / 8))
    assert ranking.loss([scores], [(0, 1)]) == pytest.approx(
        -(math.log(3 / 8) + math.log(6 / 8)) / 2
    )
    logit = torch.tensor([0.8]).logit()
    assert verdict.loss([logit, logit], [True, False]) == pytest.approx(-math.log(0.8 * 0.2) / 2)


def test_each_hop_of_the_world_model_reaches_one_node_further():
    from papertide.tasks.models.neural.world_model import spread

    tokens = spread(chain(0, 3), torch.eye(5), hops=5)[0]
    assert [int(token.nonzero().max()) for token in tokens[:4]] == [0, 1, 2, 3]
    assert not tokens[:, 4].any()


@pytest.mark.parametrize("backbone", ["longformer", "qwen"])
def test_the_encoder_is_the_setting_and_embeds_a_text_once(make, backbones, monkeypatch, backbone):
    texts = ["moon reef sand salt", "tide", "moon reef", "tide"]
    nodes = tuple(Node("paragraph", text) for text in texts)
    example = Example("e", "p", nodes, (), (3,), (0, 1, 2))
    tasks = {"encoder": backbones[backbone]}
    [scores] = predicted(make("encoder", "ranking", tasks=tasks), [example])
    assert scores[1] == pytest.approx(1, abs=0.01)
    assert max(scores[0], scores[2]) < 0.99

    monkeypatch.delattr("papertide.tasks.models.neural.backbones.load_backbone")
    assert predicted(make("encoder", "ranking", tasks=tasks), [example]) == [scores]
    with pytest.raises(AttributeError, match="load_backbone"):
        predicted(make("encoder", "ranking", tasks={"encoder": backbones["gpt2"]}), [example])


def test_the_stretch_around_a_mask_is_embedded_however_late_it_comes(make):
    near = f"{'reef ' * 32}{MASK} tide"
    texts = ["moon " * 300, near, "moon " * 300 + near]
    example = Example("e", "p", tuple(Node("paragraph", text) for text in texts), (), (2,), (0, 1))
    [[start, stretch]] = predicted(make("encoder", "ranking"), [example])
    assert start < stretch == pytest.approx(1, abs=0.01)
