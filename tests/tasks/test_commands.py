import json
import subprocess
import sys
from pathlib import Path

import pytest
from tasks.samples import save_lines, submitted

TUTORIAL = Path(__file__).parents[2] / "examples/insertion.py"
NAMES = """citation-prediction paragraph-generation revision-retrieval revision-generation
acceptance-prediction rebuttal-generation idea-generation experiment-planning abstract-writing
review-generation"""
WITHOUT_TORCH = """
import sys
from papertide.cli import main

class Absent:
    def find_spec(self, name, *_):
        if name in ("torch", "torch_geometric", "transformers", "peft"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, Absent())
for line in sys.argv[1:]:
    sys.argv = ["papertide", "task", *line.split()]
    try:
        main()
    except SystemExit as ended:
        print("status", ended.code or 0)
"""


def test_the_ten_tasks_are_listed_without_a_home(command, home):
    assert [task["name"] for task in command("task", "list", "--json").json] == NAMES.split()
    assert "Models for ranking: chance" in command("task", "list").out
    assert not home.exists()


@pytest.mark.usefixtures("corpus")
def test_only_the_trained_models_need_torch(tmp_path):
    runs = [f"run citation-prediction --limit 2 --model {m}" for m in ("tfidf", "best", "han")]
    line = [sys.executable, "-c", WITHOUT_TORCH, "list", "export idea-generation out", *runs]
    done = subprocess.run(line, capture_output=True, text=True, check=True, cwd=tmp_path)
    assert [n[7:] for n in done.stdout.splitlines() if n.startswith("status")] == [*"00001"]
    assert "The model han needs" in done.stderr
    assert "[ml]" in done.stderr


@pytest.mark.usefixtures("corpus")
@pytest.mark.parametrize("task", ["figure-insertion", "table-insertion"])
def test_the_tutorial(command, task):
    assert len(TUTORIAL.read_text().splitlines()) < 40
    own = ("--file", TUTORIAL, "--json")
    assert task in [row["name"] for row in command("task", "list", *own).json]
    done = command("task", "run", task, "--model", "overlap", *own).json
    assert done["metrics"]["accuracy"]["value"] == 1
    rows = command("task", "predict", done["id"], "--json").json
    assert len(rows) == done["examples"]["test"] > 0


@pytest.mark.usefixtures("corpus")
@pytest.mark.parametrize("format", ["jsonl", "parquet"])
@pytest.mark.parametrize(
    ("task", "label"),
    [("acceptance-prediction", bool), ("citation-prediction", list), ("abstract-writing", str)],
)
def test_hugging_face_loads_an_export(command, tmp_path, monkeypatch, task, label, format):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    sizes = command("task", "export", task, tmp_path / "out", "--format", format, "--json").json
    loaded = datasets.load_dataset(str(tmp_path / "out"), cache_dir=tmp_path / "cache")
    assert loaded.num_rows == sizes
    row = loaded["test"][0]
    assert isinstance(row["label"], label)
    assert row["nodes"][row["query"][0]]["text"] in row["text"]
    assert set(row["edges"][0]) == {"source", "relation", "target"}


def test_a_saved_model_predicts_for_a_submission_without_a_decision(corpus, command, tmp_path):
    done = command("task", "run", "acceptance-prediction", "--model", "tfidf")
    assert "split by time, test on 2021. Examples: 8 train, 8 validation, 8 test." in done.out
    id = done.out.split("Saved as ")[1].rstrip(".\n")
    fresh = [submitted(number) | {"accepted": None} for number in (100, 101)]
    corpus.graph.import_files(save_lines(tmp_path / "new.jsonl", *fresh))
    rows = command("task", "predict", id, "--paper", "S100", "--paper", "S101", "--json").json
    assert [(row["id"], row["prediction"] > 0.5) for row in rows] == [("S100", 1), ("S101", 0)]
    assert "has no example" in command("task", "predict", id, "--paper", "2403.00001", status=1).err
    next(corpus.path.glob("tasks/runs/*/model/*")).write_text("damaged")
    assert "Train the model again" in command("task", "predict", id, status=1).err


@pytest.mark.usefixtures("corpus")
def test_runs_are_compared_only_on_the_same_examples(command, tmp_path):
    task = "acceptance-prediction"
    chance = [
        command("task", "run", task, "--model", "chance", "--seed", seed, "--json").json
        for seed in (0, 1)
    ]
    for options in ((), ("--hops", 0, "--no-figures"), ("--on", "validation")):
        command("task", "run", task, "--model", "tfidf", *options)
    plot = tmp_path / "plots/runs.png"
    test, held = command("task", "compare", task, "--against", "chance", "--json").json
    lines = {line["name"]: line for line in test["lines"]}
    assert set(lines) == {"chance", "tfidf", "tfidf, hops=0, no figures"}
    assert [line["name"] for line in held["lines"]] == ["tfidf"]
    mean = sum(run["metrics"]["auc"]["value"] for run in chance) / 2
    assert lines["chance"]["metrics"]["auc"]["value"] == pytest.approx(mean)
    gain = lines["tfidf"]["metrics"]["auc"]["value"] - mean
    assert lines["tfidf"]["gain"]["value"] == pytest.approx(gain)
    assert "auc (95% interval)" in command("task", "compare", task, "--plot", plot).out
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "must end in .png" in command("task", "compare", task, "--plot", "x.doc", status=1).err
    assert "No run is called" in command("task", "compare", task, "--against", "x", status=1).err


def test_the_judge_scores_a_run_and_picks_among_several(server, corpus, command):
    def prefer_the_shorter(asked):
        answers = json.loads("".join(asked.material.splitlines()[1:-1]))["answers"]
        return {"reason": "Brief.", "best": int(min(answers, key=lambda n: len(answers[n])))}

    server.says(prefer_the_shorter)
    task = ("revision-generation", "--limit", 2, "--json")
    done = command("task", "run", *task, "--judge").json
    assert done["metrics"]["judge"]["value"] == 1
    command("task", "run", *task, "--model", "chance")
    (table,) = command("task", "compare", task[0], "--judge", "--json").json
    assert table["title"].endswith("limit=2, llm=scripted")
    preferred = {line["name"]: line["preferred"] for line in table["lines"]}
    assert preferred == {"copy": 1, "chance": 0}


def test_an_example_that_the_judge_garbles_is_left_out(server, corpus, command):
    replies = iter(["No idea."])
    server.says(lambda _: next(replies, {"reason": "Alike.", "best": 0}))
    done = command("task", "run", "revision-generation", "--limit", 2, "--judge", "--json")
    assert done.err.count("is not judged") == 1
    assert done.json["metrics"]["judge"]["value"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run nonsense", "There is no task called 'nonsense', only citation-prediction"),
        ("run citation-prediction", "no example of citation-prediction. It needs full texts"),
        ("run citation-prediction --model copy", "no model for citation-prediction called 'copy'"),
        ("run citation-prediction --hops 99", "hops cannot be 99"),
        ("run citation-prediction --split year", "split cannot be 'year'"),
        ("run citation-prediction --on train", "Score on test or validation"),
        ("run citation-prediction --seed -1", "a seed from 0"),
        ("run citation-prediction --set depth", "--set takes NAME=VALUE"),
        ("run citation-prediction --set depth=3", "no option of best called 'depth'"),
        ("run abstract-writing --judge", "The judge needs a language model"),
        ("run acceptance-prediction --venue NeurIPS", "in the venue NeurIPS"),
        ("export citation-prediction out --format csv", "jsonl or parquet, not 'csv'"),
        ("list --file absent.py", "Cannot read"),
        ("predict ../../x", "There is no run"),
        ("compare citation-prediction", "has no runs"),
    ],
)
@pytest.mark.usefixtures("library")
def test_bad_input_names_its_cause(command, arguments, cause):
    assert cause in command("task", *arguments.split(), status=1).err


@pytest.mark.parametrize(
    ("source", "cause"),
    [("x = 1", "defines no subclass"), ("\n1 / 0", "line 2: ZeroDivision"), ("def", "SyntaxError")],
)
def test_a_broken_file_of_tasks_is_named(command, tmp_path, source, cause):
    (path := tmp_path / "own.py").write_text(source)
    assert cause in command("task", "list", "--file", path, status=1).err


@pytest.mark.usefixtures("corpus")
def test_a_model_that_was_edited_is_not_averaged_with_its_past(command, tmp_path):
    path, task = tmp_path / "own.py", "figure-insertion"
    for sign, seed in (("-", 1), ("", 0)):
        path.write_text(TUTORIAL.read_text().replace("yield [", f"yield [{sign}"))
        done = command("task", "run", task, "--file", path, "--model", "overlap", "--seed", seed)
    (line,) = command("task", "compare", task, "--json").json[0]["lines"]
    assert [id in done.out for id in line["runs"]] == [True]
