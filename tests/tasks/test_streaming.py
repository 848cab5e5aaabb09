"""Models learn from a stream what they would from all examples at once, and hold few of them."""

import random
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from papertide.core.progress import SILENT
from papertide.core.text import stable_hash
from papertide.tasks import Example, Node, streaming
from papertide.tasks.metrics import Tally
from papertide.tasks.models import feature_ranker, shapers
from papertide.tasks.models.baselines import Length
from papertide.tasks.models.ensemble import Best
from papertide.tasks.models.vectors import Embedding, Tfidf, terms
from papertide.tasks.runs import fingerprint

CLASSES = ("ebb", "flood", "slack")
LABELS = {
    "yes-no": ("classification", lambda number: number % 3 == 0),
    "classes": ("classification", lambda number: CLASSES[number % 3]),
    "regression": ("regression", lambda number: float(number % 3)),
    "generation": ("generation", lambda number: f"answer {number}"),
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(shapers, "_EXAMPLES_AT_A_TIME", 16)
    monkeypatch.setattr(shapers, "_HASHES", 2**18)


def examples(labels, numbers):
    """A word of each text tells its label, and so does its length."""
    for number in numbers:
        others = random.Random(number).choices(
            "abcdefghijklmnopqrstuvwxyz", k=4 + 12 * (number % 3)
        )
        text = f"{CLASSES[number % 3]} {' '.join(others)}"
        label = LABELS[labels][1](number)
        yield Example(
            str(number), str(number // 4), (Node("paragraph", text),), (), (0,), (), label
        )


def embed(texts):
    return np.array([[name in text for name in CLASSES] for text in texts], np.float32)


def make(model, kind, folder, classes=()):
    context = SimpleNamespace(
        kind=kind, classes=classes, seed=0, progress=SILENT, checkpoints=folder, embed=embed
    )
    return model(context, model.Options())


def trained(model, labels, given, folder):
    made = make(model, LABELS[labels][0], folder, CLASSES if labels == "classes" else ())
    made.fit(given, ())
    return made


@pytest.mark.parametrize("labels", ["yes-no", "regression"])
def test_tfidf_fits_what_scikit_learn_does_in_memory(labels, tmp_path):
    known, asked = list(examples(labels, range(50))), list(examples(labels, range(50, 56)))
    weights = TfidfVectorizer(tokenizer=terms, token_pattern=None, sublinear_tf=True)
    rows = weights.fit_transform(example.query_text for example in known)
    new, truth = weights.transform(item.query_text for item in asked), [e.label for e in known]
    if labels == "regression":
        expected = Ridge().fit(rows, truth).predict(new)
    else:
        fitted = LogisticRegression(class_weight="balanced").fit(rows, truth)
        expected = fitted.predict_proba(new)[:, 1]
    model = trained(Tfidf, labels, iter(known), tmp_path)
    assert list(model.predict(asked)) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("model", [Length, Tfidf, Embedding, Best])
def test_models_learn_classes_and_numbers(model, tmp_path):
    chosen, numbers = (
        trained(model, labels, examples(labels, range(90)), tmp_path).predict(
            examples(labels, range(90, 96))
        )
        for labels in ("classes", "regression")
    )
    assert np.argmax(list(chosen), axis=1).tolist() == [0, 1, 2] * 2
    assert list(numbers) == pytest.approx([0, 1, 2] * 2, abs=0.6)


def test_the_best_model_learns_from_one_paper(tmp_path):
    model = trained(Best, "classes", examples("classes", range(3)), tmp_path)
    assert next(model.predict(examples("classes", [9]))) == pytest.approx([1 / 3] * 3)


def test_the_nearest_answer_is_found_in_any_batch(tmp_path):
    model = trained(Tfidf, "generation", examples("generation", range(40)), tmp_path)
    assert list(model.predict(examples("generation", [1, 38]))) == ["answer 1", "answer 38"]


def peak(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("labels", ["classes", "generation"])
def test_ten_times_the_rows_take_no_more_memory(labels, tmp_path):
    model = make(Embedding, LABELS[labels][0], tmp_path, CLASSES if labels == "classes" else ())
    model.context.embed = lambda texts: embed(texts).repeat(2000, axis=1)
    few = peak(lambda: model.fit(examples(labels, range(48)), ()))
    assert peak(lambda: model.fit(examples(labels, range(480)), ())) < 1.5 * few


def test_the_rankers_forest_grows_no_larger_than_its_sample_allows(monkeypatch, tmp_path):
    def ranking(number):
        nodes = (Node("paragraph", "tides"), *(Node("paragraph", "x" * n) for n in range(40)))
        return Example(str(number), "p", nodes, (), (0,), tuple(range(1, 41)), (39,))

    monkeypatch.setattr(feature_ranker, "_TREES", 20)
    monkeypatch.setattr(feature_ranker, "_ROWS_IN_A_SAMPLE", 100)
    model = make(Best, "ranking", tmp_path)
    model.fit(map(ranking, range(10)), ())
    assert max(tree.tree_.n_node_samples[0] for tree in model.learnt._forest.estimators_) < 150
    assert np.argmax(model.answer(ranking(0))) > 35


def test_scoring_a_ranking_keeps_only_sums_for_each_paper():
    outcomes = ({"paper": str(n // 500), "scores": {"mrr": 0.5}} for n in range(5000))
    assert peak(lambda: Tally("ranking", outcomes)) < 10_000


def test_a_sample_is_even_and_keeps_its_order():
    drawn = streaming.sample(range(10_000), 500, seed=1)
    assert drawn == sorted(set(drawn))
    assert (len(drawn), np.mean(drawn)) == (500, pytest.approx(5000, rel=0.1))
    assert streaming.sample("abc", 5, seed=1) == ["a", "b", "c"]


def test_the_ids_of_the_scored_examples_are_sorted_on_disk(monkeypatch, tmp_path):
    monkeypatch.setattr(streaming, "_SORTED_AT_A_TIME", 7)
    ids = [f"é{stable_hash(number)}" for number in range(30)]
    assert fingerprint(({"id": id} for id in ids), tmp_path) == f"{stable_hash(*sorted(ids)):016x}"
    assert not list(tmp_path.iterdir())
