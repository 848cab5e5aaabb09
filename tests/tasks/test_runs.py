"""Training, scoring, saving and resuming, with the models that need no PyTorch."""

import json
from typing import ClassVar

import numpy as np
import pytest
from sklearn.feature_extraction.text import HashingVectorizer

from papertide.core.errors import InputError, PapertideError
from papertide.graph import Figure
from papertide.nlp.embedding import Embeddings
from papertide.tasks import Experiment, Model, Task
from papertide.tasks.builtin import TASKS
from papertide.tasks.models import MODELS

ONE_OF_EACH_KIND = {
    "classification": "acceptance-prediction",
    "ranking": "citation-prediction",
    "generation": "revision-generation",
}
NEEDING_NO_BACKBONE = [
    name for name, (path, _) in MODELS.items() if ".neural." not in path and name != "endpoint"
]


@pytest.fixture
def embedder(monkeypatch):
    """Counts words, in place of the pretrained model."""
    counter = HashingVectorizer(n_features=128)
    monkeypatch.setattr(Embeddings, "vectors", lambda _, texts: counter.transform(texts).toarray())


def run(library, task, model=None, *, setup=None, **options):
    with Experiment(library, task, **setup or {}) as experiment:
        return experiment.run(model, **options)


def outcomes(library, done):
    path = library.path / "tasks/runs" / done.id / "predictions.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()]


def headline(done):
    return next(iter(done.metrics.values())).value


@pytest.mark.parametrize("task", [t.name for t in TASKS if t.kind == "generation"])
def test_every_writing_task_runs_with_its_default_model(corpus, task):
    done = run(corpus, task, setup={"limit": 3})
    assert (done.model, list(done.metrics)) == ("copy", ["rouge-l"])
    assert all(line["prediction"] and line["label"] for line in outcomes(corpus, done))


@pytest.mark.usefixtures("embedder")
@pytest.mark.parametrize("kind", ONE_OF_EACH_KIND)
def test_every_saved_model_predicts_what_it_was_scored_on(corpus, kind):
    with Experiment(corpus, ONE_OF_EACH_KIND[kind], limit=6) as experiment:
        for name in (name for name in NEEDING_NO_BACKBONE if kind in MODELS[name][1]):
            done = experiment.run(name, seed=3)
            again = [prediction for _, prediction in experiment.predict(done)]
            assert again == [line["prediction"] for line in outcomes(corpus, done)], name


@pytest.mark.usefixtures("embedder")
@pytest.mark.parametrize(
    "task", ["acceptance-prediction", "citation-prediction", "revision-retrieval"]
)
def test_the_best_model_learns_the_rule(corpus, task):
    metric = "auc" if task == "acceptance-prediction" else "mrr"
    assert run(corpus, task).metrics[metric].value > 0.9


def test_the_best_model_makes_do_without_the_embedder(corpus):
    assert headline(run(corpus, "acceptance-prediction")) > 0.9


def test_the_seed_decides_a_run_and_never_its_split(corpus):
    runs = [run(corpus, "acceptance-prediction", "chance", seed=seed) for seed in (0, 0, 1)]
    assert runs[0] == runs[1]
    assert runs[0].scored == runs[2].scored
    assert outcomes(corpus, runs[0]) != outcomes(corpus, runs[2])


class Spy(Model):
    name, kinds = "spy", ("classification",)
    fitted: ClassVar[list] = []
    asked: ClassVar[list] = []
    stop_at = None

    def fit(self, train, validation):
        self.fitted.append({example.paper for some in (train, validation) for example in some})

    def predict(self, examples):
        for example in examples:
            if len(self.asked) == self.stop_at:
                raise KeyboardInterrupt
            self.asked.append(example)
            yield 0.5

    def save(self, folder):
        (folder / "nothing").touch()


@pytest.fixture
def spy():
    return type("Spy", (Spy,), {"fitted": [], "asked": []})


@pytest.mark.parametrize(("on", "learnt"), [("test", 16), ("validation", 8)])
def test_a_model_never_sees_the_labels_that_it_is_scored_on(corpus, spy, on, learnt):
    run(corpus, "acceptance-prediction", spy, on=on)
    assert [example.label for example in spy.asked] == [None] * 8
    assert len(spy.fitted[0]) == learnt
    assert not spy.fitted[0] & {example.paper for example in spy.asked}


def test_cross_validation_trains_anew_for_each_fold(corpus, spy):
    done = run(corpus, "acceptance-prediction", spy, setup={"folds": 3})
    assert [len(papers) for papers in spy.fitted] == [16] * 3
    assert done.papers == len({example.paper for example in spy.asked}) == 24


def test_an_interrupted_run_neither_trains_nor_predicts_twice(corpus, spy):
    spy.stop_at = 3
    with pytest.raises(KeyboardInterrupt):
        run(corpus, "acceptance-prediction", spy)
    (path,) = corpus.path.glob("tasks/unfinished/*/0/predictions.jsonl")
    path.write_text(path.read_text() + '{"id": "cut o')
    spy.stop_at = None
    done = run(corpus, "acceptance-prediction", spy)
    assert len(spy.fitted) == 1
    assert [line["id"] for line in outcomes(corpus, done)] == [example.id for example in spy.asked]
    assert done.examples["test"] == 8


@pytest.mark.parametrize(
    ("kind", "answers", "cause"),
    [
        ("classification", [1.5] * 2, "a number from 0 to 1"),
        ("classification", [0.5], "fewer predictions"),
        ("classification", [0.5] * 3, "more predictions"),
        ("ranking", [[np.nan] * 4] * 2, "4 finite scores"),
        ("ranking", ["first"] * 2, "4 finite scores"),
        ("generation", [None] * 2, "with a text"),
    ],
)
def test_a_wrong_answer_names_the_model_and_the_fault(corpus, kind, answers, cause):
    wrong = type("M", (Model,), {"name": "odd", "kinds": (kind,), "predict": lambda *_: answers})
    with pytest.raises(InputError, match=f"The model odd .*{cause}"):
        run(corpus, ONE_OF_EACH_KIND[kind], wrong, setup={"limit": 2})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "../up"}, "needs a name in lower-case"),
        ({"kind": "clustering"}, "must be one of classification"),
        ({"target": dict}, "dict"),
        ({"label": "colour"}, "colour"),
        ({"label": ""}, "needs a `question` method"),
    ],
)
def test_a_task_that_is_declared_wrongly_is_told_why(library, fields, cause):
    sound = {"name": "captions", "kind": "generation", "target": Figure, "label": "caption"}
    with pytest.raises(PapertideError, match=cause):
        Experiment(library, type("Own", (Task,), sound | fields))
