from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn import metrics as reference

from papertide.core.errors import InputError
from papertide.tasks import Example
from papertide.tasks.metrics import DEFAULT_METRICS, MetricSet, Tally
from papertide.tasks.runs import Estimate


def measured(kind, label, prediction, id="e", context=None, metrics=()):
    example = Example(id, "p", (), (), (), label=label)
    return MetricSet(kind, metrics or DEFAULT_METRICS[kind]).measure(example, prediction, context)


def scores(labels, chances, papers=None):
    outcomes = [
        {"paper": p, "label": y, "prediction": x, "scores": measured("classification", y, x)}
        for p, y, x in zip(papers or range(len(labels)), labels, chances, strict=True)
    ]
    tally = Tally("classification", outcomes)
    draws = MetricSet("classification", DEFAULT_METRICS["classification"]).draws(tally)
    return {name: Estimate.of(values) for name, values in draws.items()}


@settings(max_examples=4)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.5, 0.7, 1])), max_size=30))
def test_classification_agrees_with_scikit_learn(rows):
    labels, chances = zip((True, 0.7), (False, 0.2), *rows, strict=True)
    said = np.array(chances) > 0.5
    assert {name: score.value for name, score in scores(labels, chances).items()} == pytest.approx(
        {
            "auc": reference.roc_auc_score(labels, chances),
            "accuracy": reference.accuracy_score(labels, said),
            "mcc": reference.matthews_corrcoef(labels, said),
        }
    )


def overall(kind, labels, predictions, names):
    metrics = MetricSet(kind, names, has_classes=kind == "classification")
    outcomes = [
        {"paper": n, "label": y, "prediction": x, "scores": measured(kind, y, x, metrics=names)}
        for n, (y, x) in enumerate(zip(labels, predictions, strict=True))
    ]
    draws = metrics.draws(Tally(kind, outcomes))
    return {name: Estimate.of(values) for name, values in draws.items()}


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_many_classes_agree_with_scikit_learn(monkeypatch):
    monkeypatch.setattr("papertide.tasks.metrics.DRAWS", 100)
    # Most classes are met once, and were never learnt.
    labels, said = [*"aaaabbbbc" * 3, *"mnopqrstuvwxyz"], [*"aaabbbacd" * 3, *"ab" * 7]
    expected = {
        "accuracy": reference.accuracy_score(labels, said),
        "macro-f1": reference.f1_score(labels, said, average="macro"),
        "balanced-accuracy": reference.balanced_accuracy_score(labels, said),
        "mcc": reference.matthews_corrcoef(labels, said),
    }
    found = overall("classification", labels, [{name: 1.0} for name in said], list(expected))
    assert {name: score.value for name, score in found.items()} == pytest.approx(expected)
    assert all(score.low < score.value < score.high for score in found.values())


def test_regression_agrees_with_scikit_learn_and_scipy(monkeypatch):
    monkeypatch.setattr("papertide.tasks.metrics.DRAWS", 20)
    labels, said = [0, 3, 3, 5, 8, 6, 6], [1, 2.5, 4, 4, 6, 7, 2]
    expected = {
        "mae": reference.mean_absolute_error(labels, said),
        "rmse": reference.root_mean_squared_error(labels, said),
        "r2": reference.r2_score(labels, said),
        "spearman": spearmanr(labels, said).statistic,
    }
    found = overall("regression", labels, said, list(expected))
    assert {name: score.value for name, score in found.items()} == pytest.approx(expected)
    constant = overall("regression", [0.1] * 7, said, ["r2", "spearman"])
    assert list(map(str, constant.values())) == ["undefined"] * 2


def test_the_auc_of_one_class_is_undefined():
    assert str(scores([True, True], [0.1, 0.9])["auc"]) == "undefined"


def test_more_examples_of_the_same_papers_do_not_narrow_the_interval():
    labels, chances = [True] * 20, [0.9, 0.1] * 10
    few = scores(labels, chances)["accuracy"]
    assert few.low < 0.35 < few.value < 0.65 < few.high
    assert scores(labels * 9, chances * 9, [*range(20)] * 9)["accuracy"] == few
    assert scores(labels * 9, chances * 9)["accuracy"].low > 0.4


def test_a_ranking_by_hand():
    assert measured("ranking", (1, 4, 6), [8, 7, 6, 5, 4, 3, 2, 1]) == pytest.approx(
        {
            "mrr": 1 / 2,
            "accuracy": 0,
            "precision@5": 2 / 5,
            "recall@5": 2 / 3,
            "f1@5": 1 / 2,
            "auc": (4 + 2 + 1) / 15,
        }
    )


def test_equal_scores_earn_what_chance_does_wherever_the_answer_stands():
    for label in ((0,), (3,)):
        hits = [measured("ranking", label, [0] * 4, str(id))["accuracy"] for id in range(300)]
        assert np.mean(hits) == pytest.approx(0.25, abs=0.07)


def test_texts_are_scored_by_their_words_and_their_meaning(model):
    context = SimpleNamespace(embed=model.vectors)
    written = ("the moon lifts cold water", "lunar gravity raises oceans", "bread needs yeast", "")
    close, same, other, empty = (
        measured("generation", "The moon lifts the sea.", text, context=context) for text in written
    )
    assert close["rouge-l"] == pytest.approx(0.6)
    assert same["rouge-l"] == 0
    assert same["sbert"] > other["sbert"] + 0.3
    assert empty == {"rouge-l": 0, "sbert": 0}


def test_a_metric_can_be_a_function_but_not_one_of_another_kind():
    def exact(label, prediction):
        return label == prediction

    assert measured("generation", "a", "a", metrics=[exact]) == {"exact": 1}
    with pytest.raises(InputError, match="no metric 'mrr', only rouge-l"):
        MetricSet("generation", ["mrr"])
