"""Where there is a GPU, the networks learn on it what they learn on the CPU."""

from dataclasses import replace

import numpy as np
import pytest

from papertide.core.progress import Progress
from papertide.tasks import Edge, Example, Node

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device.")

DEVICES = ("cpu", "cuda")
LABELS = {
    "classification": (True, False),
    "regression": (2.0, 8.0),
    "ranking": ((0,), (1,)),
    "generation": ("tide salt", "sand"),
}
OPTIONS = {"han": {"dropout": 0}, "gwm": {"answer_tokens": 4}, "lora": {"answer_tokens": 4}}
"""No dropout, since each device draws its own random numbers."""
CASES = [
    *(("han", kind) for kind in LABELS if kind != "generation"),
    *(("gwm", kind) for kind in LABELS),
    ("lora", "generation"),
]


def examples(kind):
    """They differ in length, so that a batch is padded."""
    edges = (Edge(0, "cites", 1), Edge(0, "cites", 2))
    cited = (Node("citation", "tide"), Node("citation", "sand"))
    candidates = (1, 2) if kind == "ranking" else ()
    return [
        Example(text, text, (Node("paragraph", text), *cited), edges, (0,), candidates, label)
        for text, label in zip(("moon", "reef reef reef"), LABELS[kind], strict=True)
    ]


def loss(model):
    with torch.no_grad():
        return model.network.loss(model.prepare(examples(model.context.kind))).item()


def assert_alike(first, second):
    asked = [replace(example, label=None) for example in examples(first.context.kind)]
    ours, theirs = list(first.predict(asked)), list(second.predict(asked))
    if first.context.kind == "generation":
        assert ours == theirs
    else:
        assert np.allclose(ours, theirs, atol=0.02)
    assert loss(first) == pytest.approx(loss(second), rel=0.02, abs=0.01)


class Interrupter(Progress):
    def track(self, items, label, total=None):
        if label == "Training, epoch 3":
            raise KeyboardInterrupt
        return items


@pytest.fixture
def on(make, tmp_path_factory, monkeypatch):
    """A model in full precision, with a cache of its own, so that its encoder runs there too."""
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)

    def on(device, name, kind, epochs=4, **context):
        context["cache"] = tmp_path_factory.mktemp("cache")
        tasks = {"device": device}
        return make(name, kind, tasks=tasks, context=context, epochs=epochs, **OPTIONS[name])

    return on


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_both_devices_learn_the_same_and_load_each_others_weights(on, tmp_path, name, kind):
    models = [on(device, name, kind) for device in DEVICES]
    for device, model in zip(DEVICES, models, strict=True):
        model.fit(examples(kind), examples(kind))
        assert {weight.device.type for weight in model.network.parameters()} == {device}
    assert_alike(*models)
    for other, model in zip(reversed(DEVICES), models, strict=True):
        model.save(tmp_path)
        loaded = on(other, name, kind)
        loaded.load(tmp_path)
        assert_alike(model, loaded)


@pytest.mark.parametrize(
    ("name", "kind"), [("han", "ranking"), ("gwm", "ranking"), ("lora", "generation")]
)
@pytest.mark.parametrize("devices", [DEVICES, DEVICES[::-1]])
def test_a_checkpoint_goes_on_from_the_other_device(on, tmp_path, name, kind, devices):
    given = examples(kind), examples(kind)
    with pytest.raises(KeyboardInterrupt):
        on(devices[0], name, kind, checkpoints=tmp_path, progress=Interrupter()).fit(*given)
    resumed, whole = on(devices[1], name, kind, checkpoints=tmp_path), on("cpu", name, kind)
    resumed.fit(*given)
    whole.fit(*given)
    assert len(list(tmp_path.glob("*.safetensors"))) == 1
    assert_alike(resumed, whole)


@pytest.mark.parametrize("name", ["gwm", "lora"])
def test_in_its_own_precision_the_gpu_comes_near_the_cpu(make, name):
    """That is bfloat16 where the GPU has it."""
    models = [
        make(name, "generation", tasks={"device": device}, **OPTIONS[name]) for device in DEVICES
    ]
    for model in models:
        model.fit(examples("generation"), [])
    assert loss(models[1]) == pytest.approx(loss(models[0]), rel=0.05)
    assert len(list(models[1].predict(examples("generation")))) == 2
