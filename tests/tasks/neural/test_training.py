"""Seeds, the choice on validation, checkpoints and saved models."""

import pkgutil
import subprocess
import sys
import weakref
from dataclasses import astuple, replace

import pytest

from papertide.core.errors import InputError
from papertide.core.progress import Progress
from papertide.tasks import Edge, Example, Node
from papertide.tasks.models import MODELS
from papertide.tasks.streaming import Spill

pytest.importorskip("torch")


def paper(number):
    nodes = (Node("paper", f"paper {number}"), Node("paragraph", ["moon", "reef"][number % 2], 1))
    return Example(str(number), str(number), nodes, (Edge(0, "has", 1),), (0,), (), number % 2 == 0)


PAPERS = [paper(number) for number in range(28)]


class Watcher(Progress):
    """Counts the steps of training, and is interrupted after some."""

    def __init__(self, limit=None):
        self.limit, self.steps, self.notices = limit, 0, []

    def notice(self, message):
        self.notices.append(message)

    def track(self, items, label, total=None):
        for item in items:
            if label.startswith("Training"):
                if self.steps == self.limit:
                    raise KeyboardInterrupt
                self.steps += 1
            yield item


@pytest.fixture
def fit(make, tmp_path):
    def fit(progress=None, train=PAPERS, validation=(), **options):
        context = {"progress": progress, "checkpoints": tmp_path} if progress else {}
        given = {"epochs": 2, "onnx": True} | options
        model = make("han", "classification", context=context, **given)
        model.fit(train, validation)
        return list(model.predict(PAPERS[:4]))

    return fit


def test_the_seed_decides_the_result(fit):
    assert fit(seed=1) == fit(seed=1) != fit(seed=2)


def test_an_interrupted_run_resumes_in_mid_epoch_and_ends_the_same(fit):
    given = {"validation": PAPERS[:4], "batch": 1}
    with pytest.raises(KeyboardInterrupt):
        fit(Watcher(limit=28 + 26), **given)
    resumed = Watcher()
    assert fit(resumed, **given) == fit(**given)
    assert resumed.steps == 3


def test_a_checkpoint_that_is_damaged_or_of_other_examples_is_not_used(fit, tmp_path):
    expected = fit(Watcher())
    [checkpoint] = tmp_path.glob("*.safetensors")
    checkpoint.write_bytes(checkpoint.read_bytes()[:500])
    again, other = Watcher(), Watcher()
    assert fit(again) == expected
    assert "starts again" in again.notices[0]
    fit(other, train=PAPERS[1:])
    assert other.steps == 4


def test_the_epoch_that_is_best_on_validation_is_kept(fit):
    contrary = [replace(example, label=not example.label) for example in PAPERS]
    watcher, given = Watcher(), {"batch": 7, "rate": 0.01}
    assert fit(watcher, validation=contrary, epochs=50, patience=2, **given) == fit(
        epochs=1, **given
    )
    assert watcher.steps == 3 * 4


def test_a_saved_model_predicts_the_same_and_a_bad_file_is_named(make, tmp_path):
    model = make("han", "classification", hops=3, epochs=1)
    model.fit(PAPERS, [])
    model.save(tmp_path)
    loaded = make("han", "classification", seed=5)
    loaded.load(tmp_path)
    assert list(loaded.predict(PAPERS[:4])) == list(model.predict(PAPERS[:4]))

    with pytest.raises(InputError, match="do not fit"):
        make("han", "classification", width=8).load(tmp_path)
    with pytest.raises(InputError, match="Cannot read"):
        loaded.load(tmp_path / "absent")
    (tmp_path / "weights.safetensors").write_text("nonsense")
    with pytest.raises(InputError, match="is damaged"):
        loaded.load(tmp_path)


def test_examples_are_read_once_and_neither_they_nor_their_inputs_are_held(make, monkeypatch):
    from papertide.tasks.models.neural.han import Mlp

    class Held(Example):
        """It can be watched, which a class with slots cannot."""

    alive, most = weakref.WeakValueDictionary(), 0

    def examples():
        nonlocal most
        for number in range(48):
            alive[number] = example = Held(*astuple(paper(number)))
            most = max(most, len(alive))
            yield example

    def prepare(batch):
        graphs = Mlp.prepare(model, batch)
        alive.update({one.id: graph.signals for one, graph in zip(batch, graphs, strict=True)})
        return graphs

    monkeypatch.setattr("papertide.tasks.models.neural.trained._PREPARED_AT_ONCE", 4)
    watcher = Watcher()
    model = make("mlp", "classification", context={"progress": watcher}, onnx=True, epochs=2)
    model.prepare = prepare
    model.fit(examples(), [])
    assert 0 < most < 16
    assert watcher.steps == 2 * 3


def test_what_items_share_is_written_once(tmp_path):
    from papertide.tasks.models.neural.training import SpilledItems

    shared = "tide " * 1000
    with Spill(tmp_path) as spill:
        items = SpilledItems(spill)
        items.extend([Node("paper", shared, hop) for hop in range(3)])
        assert items.take([2, 0]) == [Node("paper", shared, 2), Node("paper", shared, 0)]
        assert list(spill).count(shared) == 1


def test_nothing_to_train_on_is_an_error(fit):
    with pytest.raises(InputError, match="no labelled examples"):
        fit(train=[])


def test_the_registry_agrees_with_the_classes():
    for name, (place, kinds) in MODELS.items():
        model = pkgutil.resolve_name(place)
        assert (model.name, set(model.kinds)) == (name, set(kinds))


def test_the_registry_the_endpoint_and_the_judge_need_no_pytorch():
    code = (
        "import sys; sys.modules['torch'] = None;"
        "import papertide.tasks.models.baselines, papertide.tasks.judge"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
