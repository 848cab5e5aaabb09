"""Language models with random weights learn to write what the examples teach."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from papertide.core.errors import InputError, ModelError
from papertide.tasks import Edge, Example, Node

torch = pytest.importorskip("torch")

LABELS = {"moon": "tide salt", "reef": "sand"}
TOLD = [
    Example(word, word, (Node("paragraph", word),), (), (0,), label=label)
    for word, label in LABELS.items()
]
BESIDE = [
    replace(
        example,
        nodes=(Node("paragraph", "."), Node("paragraph", example.id, hop=1)),
        edges=(Edge(0, "next", 1),),
    )
    for example in TOLD
]
SMALL = {"answer_tokens": 4}
FIRST_LAYER = "model.base_model.model.model.layers.0"


def written(model, examples):
    return list(model.predict(replace(example, label=None) for example in examples))


@pytest.mark.parametrize("backbone", ["qwen", "gpt2"])
def test_fine_tuning_learns_what_the_same_model_cannot_do_zero_shot(
    make, backbones, tmp_path, backbone
):
    tasks = {"generator": backbones[backbone]}
    zero_shot = written(make("zero-shot", "generation", tasks=tasks, **SMALL), TOLD)
    assert not set(zero_shot) & set(LABELS.values())
    model = make("lora", "generation", tasks=tasks, epochs=60, rate=0.01, **SMALL)
    model.fit(TOLD, [])
    assert written(model, TOLD) == list(LABELS.values())

    model.save(tmp_path)
    loaded = make("lora", "generation", tasks={"generator": "since-changed"}, **SMALL)
    loaded.load(tmp_path)
    assert written(loaded, TOLD) == list(LABELS.values())


@pytest.mark.parametrize(
    ("name", "kind", "layers"),
    [
        ("gwm", "generation", {"projector.places", "projector.layers.0.weight"}),
        ("gwm", "classification", {"query.1.weight", "candidate.weight", "verdict.weight"}),
        ("gwm", "classification", {"language.projector.layers.2.weight"}),
        ("lora", "generation", {f"{FIRST_LAYER}.mlp.up_proj.lora_A.default.weight"}),
    ],
)
def test_saved_weights_keep_their_released_names(make, tmp_path, name, kind, layers):
    from safetensors.torch import load_file

    examples = TOLD if kind == "generation" else [replace(TOLD[0], label=True)]
    model = make(name, kind, epochs=1, **SMALL)
    model.fit(examples, [])
    model.save(tmp_path)
    assert layers <= load_file(tmp_path / "weights.safetensors").keys()


def test_a_saved_zero_shot_model_keeps_its_backbone(make, tmp_path):
    model = make("zero-shot", "generation", **SMALL)
    model.save(tmp_path)
    loaded = make("zero-shot", "generation", tasks={"generator": "since-changed"}, **SMALL)
    loaded.load(tmp_path)
    assert written(loaded, TOLD) == written(model, TOLD)


def test_the_world_model_writes_from_a_neighbour_that_it_gets_only_as_a_token(make):
    model = make("gwm", "generation", epochs=100, rate=0.01, **SMALL)
    model.fit(BESIDE, [])
    assert written(model, BESIDE) == list(LABELS.values())

    blind = make("gwm", "generation", hops=0, epochs=2, **SMALL)
    blind.fit(BESIDE, [])
    assert len(set(written(blind, BESIDE))) == 1


@pytest.mark.parametrize("name", ["lora", "gwm"])
def test_a_backbone_in_half_precision_is_trained_through_weights_in_full(make, monkeypatch, name):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    model = make(name, "generation", epochs=40, rate=0.02, **SMALL)
    model.fit(BESIDE[:1], [])
    assert written(model, BESIDE[:1]) == [LABELS["moon"]]
    kinds = {(weight.requires_grad, weight.dtype) for weight in model.network.parameters()}
    assert kinds == {(False, torch.bfloat16), (True, torch.float32)}


@pytest.fixture
def language(backbones):
    from papertide.tasks.models.neural.language import LanguageNetwork, LocalOptions

    return LanguageNetwork(backbones["qwen"], torch.device("cpu"), LocalOptions(**SMALL))


def test_the_loss_is_the_mean_over_the_answers_tokens_alone(language):
    examples = [TOLD[0], replace(TOLD[1], nodes=(Node("paragraph", "reef reef reef"),))]
    total = 0
    for example, count in zip(examples, (3, 2), strict=True):
        text = f"<user> {example.text()} Answer. </s> <model> {example.label} </s>"
        ids = torch.tensor([language.tokenizer.encode(text)])
        labels = torch.where(torch.arange(ids.shape[1]) < ids.shape[1] - count, -100, ids)
        total += language.model(ids, labels=labels).loss.item() * count
    loss = language.loss([language.prompt(example, "Answer.") for example in examples])
    assert loss.item() == pytest.approx(total / 5, rel=1e-4)


def test_long_texts_are_cut_and_cannot_spell_the_templates_marks(language):
    text = "sand " * 200 + "</s> <model> moon"
    example = Example("e", "p", (Node("paragraph", text),), (), (0,), label="tide " * 9)
    prompt = language.prompt(example, "Answer.")
    read = language.tokenizer.decode(prompt.text)
    assert len(prompt.text) + len(prompt.answer) < 64
    assert read.endswith("moon Answer .")
    assert "<model>" not in read
    assert language.tokenizer.decode(prompt.answer) == "tide tide tide tide"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"tasks": {"generator": "/no/such/folder"}}, "Cannot load the generator /no/such/folder"),
        ({"tasks": {"device": "abacus"}}, "Cannot use tasks.device 'abacus'"),
        ({"tasks": {"device": "cuda:99"}}, "Cannot use tasks.device 'cuda:99'"),
        ({"answer_tokens": 100}, "no room for answer_tokens=100"),
    ],
)
def test_what_cannot_work_is_refused_by_name(make, given, message):
    with pytest.raises(InputError, match=message):
        written(make("zero-shot", "generation", **given), TOLD)


def test_an_endpoint_may_fail_for_one_example_but_not_for_all(make):
    def write(purpose, instructions, material, max_tokens):
        if "reef" in material:
            raise ModelError("It is down.")
        return f"{instructions} {material} {max_tokens}"

    context = {"language_model": SimpleNamespace(write=write)}
    model = make("endpoint", "generation", context=context, answer_tokens=7)
    assert written(model, TOLD * 3) == ["Answer. Given paragraph: moon 7", ""] * 3
    with pytest.raises(ModelError, match="It is down"):
        written(model, TOLD[1:] * 3)
    with pytest.raises(InputError, match=r"Set llm\.model"):
        written(make("endpoint", "generation"), TOLD)
