import json

import pytest
from release.task_runs import TRAINED, unpack


@pytest.mark.parametrize("run", sorted(TRAINED.glob("*/runs/*")), ids=lambda path: path.name)
def test_a_released_run_predicts_what_it_did(run, home, command):
    is_neural = (run / "model/weights.safetensors").exists()
    if is_neural:
        pytest.importorskip("torch_geometric")
    tolerance = 1e-4 if is_neural else 1e-6  # Networks compute in single precision.
    kept = run.parents[1]
    unpack(kept, home)
    expected = json.loads((kept / "predicted.json").read_text(encoding="utf-8"))[run.name]
    rows = command("task", "predict", run.name, "--json").json
    assert [row["id"] for row in rows] == list(expected)
    for row in rows:
        assert row["prediction"] == pytest.approx(expected[row["id"]], abs=tolerance)


@pytest.mark.parametrize("kept", sorted(TRAINED.iterdir()), ids=lambda path: path.name)
def test_released_runs_can_be_compared(kept, home, command):
    unpack(kept, home)
    [table] = command(
        "task", "compare", "acceptance-prediction", "--against", "tfidf", "--json"
    ).json
    assert {line["name"] for line in table["lines"]} == {"best", "tfidf"}


@pytest.mark.parametrize("kept", sorted(TRAINED.iterdir()), ids=lambda path: path.name)
def test_a_run_that_is_repeated_replaces_the_released_one(kept, home, command):
    unpack(kept, home)
    [path] = kept.glob("runs/acceptance-prediction-tfidf-*/run.json")
    released = json.loads(path.read_text(encoding="utf-8"))
    repeated = command("task", "run", "acceptance-prediction", "--model", "tfidf", "--json").json
    for key in ("id", "edition", "scored"):
        assert repeated[key] == released[key]
