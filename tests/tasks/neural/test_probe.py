import shutil
from dataclasses import replace

import numpy as np
import pytest

from papertide.tasks import Example, Node
from papertide.tasks.model import chosen_class, predictions

torch = pytest.importorskip("torch")


@pytest.fixture
def five_layers(backbones, tmp_path):
    import transformers

    folder = shutil.copytree(backbones["longformer"], tmp_path / "deep")
    config = transformers.AutoConfig.from_pretrained(
        folder, num_hidden_layers=5, attention_window=[4] * 5
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def test_it_learns_what_only_the_encoder_can_tell_apart(make, backbones, tmp_path):
    """The other views fold letter case, and the embedder here sees no difference."""
    examples = [
        Example(str(n), str(n), (Node("paper", title),), (), (0,), label=title == "moon tide")
        for n, title in enumerate(["moon tide", "Moon tide"] * 12)
    ]
    blind = {"embed": lambda texts: np.ones((len(texts), 2))}
    model, loaded = (
        make("probe", "classification", context=blind, backbone=backbones["longformer"])
        for _ in range(2)
    )
    model.fit(examples, [])
    model.save(tmp_path)
    loaded.load(tmp_path)
    yes, no = loaded.predict(replace(example, label=None) for example in examples[:2])
    assert yes > 0.7 > 0.3 > no


@pytest.mark.parametrize(("labels", "classes"), [("abc", ("a", "b", "c")), ((2.0, 5.0, 9.0), ())])
def test_it_learns_many_classes_and_numbers(make, backbones, labels, classes):
    pairs = list(zip(["moon tide", "Moon tide", "moon Tide"], labels, strict=True))
    examples = [
        Example(str(n), str(n), (Node("paper", title),), (), (0,), label=label)
        for n, (title, label) in enumerate(pairs * 12)
    ]
    context = {"embed": lambda texts: np.ones((len(texts), 2)), "classes": classes}
    kind = "classification" if classes else "regression"
    model = make("probe", kind, context=context, backbone=backbones["longformer"])
    model.fit(examples, [])
    answers = [answer for _, answer in predictions(model, examples[:3])]
    if classes:
        assert list(map(chosen_class, answers)) == list(labels)
    else:
        assert answers == pytest.approx(labels, abs=1)


@pytest.mark.parametrize(("depth", "layer"), [(0.01, 1), (0.6, 3), (1, 5)])
def test_the_depth_chooses_the_layer(make, five_layers, depth, layer):
    from transformers import AutoModel, AutoTokenizer

    inputs = AutoTokenizer.from_pretrained(five_layers)("moon tide reef", return_tensors="pt")
    with torch.no_grad():
        states = AutoModel.from_pretrained(five_layers)(**inputs, output_hidden_states=True)
    expected = torch.nn.functional.normalize(states.hidden_states[layer].mean(1))
    model = make("probe", "classification", backbone=five_layers, depth=depth)
    assert np.allclose(model.embedders["states"](["moon tide reef"]), expected, atol=2e-3)


def test_a_backbone_with_missing_weights_is_named(make, five_layers, backbones, caplog):
    shutil.copy(f"{backbones['longformer']}/model.safetensors", five_layers)
    make("probe", "classification", backbone=five_layers).embedders["states"](["tide"])
    assert "lacks weights, such as encoder.layer.1" in caplog.text
