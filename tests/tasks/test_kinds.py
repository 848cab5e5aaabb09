"""Many classes and regression, from the labels to the comparison of runs."""

import json

import numpy as np
import pytest

from papertide.core.errors import InputError
from papertide.graph import Paragraph, Submission
from papertide.tasks import Experiment, Model, Question, Task
from papertide.tasks.comparison import compare
from papertide.tasks.labels import value_of


class Heading(Task):
    name, kind, target, label, hops = "heading", "classification", Paragraph, "heading", 0


def asking(kind, label_of):
    """A task on the submissions, whose label is a function of one."""

    def question(self, target, paper):
        return Question([paper.version], label_of(target))

    declared = {"name": "own", "kind": kind, "target": Submission, "time": "submitted", "hops": 0}
    return type("Own", (Task,), declared | {"question": question, "split": "time"})


def by_outcome(accepted, rejected):
    return lambda row: {"accepted": accepted, "rejected": rejected}.get(row.outcome)


def answering(answer):
    def predict(self, examples):
        return (answer for _ in examples)

    kinds = ("classification", "regression")
    return type("Fixed", (Model,), {"name": "fixed", "kinds": kinds, "predict": predict})


def run(library, task, model, **setup):
    with Experiment(library, task, **setup) as experiment:
        return experiment.run(model)


@pytest.mark.parametrize(
    ("given", "kind", "value"),
    [
        (np.True_, "classification", True),
        (" Method ", "classification", "Method"),
        (6.0, "classification", "6"),
        (0, "classification", "0"),
        (0, "regression", 0.0),
        ("", "classification", None),
        (None, "regression", None),
        (np.nan, "regression", None),
    ],
)
def test_a_field_becomes_a_label(given, kind, value):
    assert repr(value_of(given, kind, "own")) == repr(value)


@pytest.mark.parametrize(
    ("given", "kind"),
    [((), "classification"), ("6", "regression"), (True, "regression"), (np.inf, "regression")],
)
def test_a_field_that_fits_no_kind_is_refused(given, kind):
    with pytest.raises(InputError, match="A label of own must be"):
        value_of(given, kind, "own")


def test_a_text_names_its_class_and_the_saved_model_keeps_the_classes(corpus):
    with Experiment(corpus, Heading, limit=40) as experiment:
        done = experiment.run("majority")
        labels = [example.label for example in experiment.examples("test")]
        _, chances = next(experiment.predict(done))
    assert list(chances) == done.classes == sorted(done.classes)
    share = labels.count(max(chances, key=chances.get)) / len(labels)
    assert done.metrics["accuracy"].value == pytest.approx(share)
    assert share < 1
    assert list(done.metrics) == ["accuracy", "macro-f1", "balanced-accuracy", "mcc"]


def test_classes_past_the_limit_are_not_learnt_and_count_as_wrong(corpus, monkeypatch):
    monkeypatch.setattr("papertide.tasks.labels.MOST_CLASSES", 1)
    done = run(corpus, asking("classification", by_outcome("in", "out")), "tfidf")
    assert len(done.classes) == 1
    assert done.metrics["balanced-accuracy"].value == 0.5
    assert "Of 2 classes, only the 1" in " ".join(done.caveats)
    assert "count as wrong" in " ".join(done.caveats)
    monkeypatch.setattr("papertide.tasks.labels.MOST_CLASSES_MET", 1)
    with pytest.raises(InputError, match="more than 1 classes"):
        run(corpus, Heading, "majority", limit=40)


def test_a_model_may_name_a_class_or_give_chances(corpus):
    task = asking("classification", by_outcome("in", "out"))
    with Experiment(corpus, task, limit=8) as experiment:
        runs = [experiment.run(answering(given)) for given in ("out", [0.2, 0.8], {"out": 1})]
        assert runs[0].metrics == runs[1].metrics == runs[2].metrics
        for wrong in ("maybe", 0.5, [0.2, 0.2], [2, -1]):
            with pytest.raises(InputError, match="2 chances that add up to 1"):
                experiment.run(answering(wrong))


def test_yes_or_no_cannot_be_mixed_with_classes(corpus):
    with pytest.raises(InputError, match="mix True or False"):
        run(corpus, asking("classification", by_outcome(True, "out")), "majority")


def test_the_smaller_error_leads_a_comparison_and_gains(corpus):
    with Experiment(corpus, asking("regression", by_outcome(8, 0))) as experiment:
        worse, better = experiment.run("majority"), experiment.run("tfidf")
    [table] = compare(corpus.path, [worse, better], against="majority")
    assert [line.name for line in table.lines] == ["tfidf", "majority"]
    lead = worse.metrics["mae"].value - better.metrics["mae"].value
    assert table.lines[0].gain.value == pytest.approx(lead)
    assert lead > 0


@pytest.mark.parametrize(
    ("kind", "labels"), [("regression", {8, 0}), ("classification", {"8", "0"})]
)
def test_exports_hold_the_labels_and_no_unlabelled_target(corpus, tmp_path, kind, labels):
    parquet = pytest.importorskip("pyarrow.parquet")
    with Experiment(corpus, asking(kind, by_outcome(8, 0))) as experiment:
        assert sum(experiment.export(tmp_path).values()) == 24
        experiment.export(tmp_path, "parquet")
    lines = (tmp_path / "train.jsonl").read_text().splitlines()
    written = [json.loads(line)["label"] for line in lines]
    assert set(written) == labels
    assert parquet.read_table(tmp_path / "train.parquet")["label"].to_pylist() == written


def test_constant_labels_and_classes_that_are_numbers_are_pointed_out(corpus):
    constant = " ".join(run(corpus, asking("regression", by_outcome(1, 1)), "chance").caveats)
    assert "All training examples have the same label" in constant
    assert "All scored examples have the same label" in constant
    numbered = run(corpus, asking("classification", lambda row: 8 + ord(row.id[-1]) % 3), "chance")
    assert numbered.classes == ["8", "9", "10"]
    assert 'kind = "regression"' in " ".join(numbered.caveats)


def test_an_own_metric_can_say_that_lower_is_better(corpus):
    def surprise(label, chances):
        return -np.log(chances.get(label, 0) + 0.01)

    surprise.lower_is_better = True
    task = type("Own", (Heading,), {"metrics": (surprise,)})
    runs = [run(corpus, task, model, limit=12) for model in ("chance", "majority")]
    [table] = compare(corpus.path, runs)
    assert [line.name for line in table.lines] == ["majority", "chance"]


@pytest.mark.usefixtures("corpus")
def test_a_tiny_split_warns_wherever_its_score_is_shown(command):
    arguments = ["task", "run", "acceptance-prediction", "--limit=2", "--test-limit=1"]
    warnings = ("only 2 examples, too few to learn", "only 1 example from 1 paper")
    comparing = ["task", "compare", "acceptance-prediction"]
    for shown in (
        command(*arguments).err,
        " ".join(command(*arguments, "--json").json["caveats"]),
        command(*comparing).err,
        " ".join(command(*comparing, "--json").json[0]["caveats"]),
    ):
        assert all(warning in shown for warning in warnings)


def test_a_perfect_score_on_enough_papers_is_doubted(corpus, monkeypatch):
    monkeypatch.setattr("papertide.tasks.caveats._FEWEST_SCORED", 8)
    done = run(corpus, asking("classification", by_outcome(True, False)), "tfidf", folds=2)
    assert any("The auc is perfect" in caveat for caveat in done.caveats)
    assert not any("rest on only" in caveat for caveat in done.caveats)
