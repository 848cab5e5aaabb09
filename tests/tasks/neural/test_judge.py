import json
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from papertide.core.errors import InputError
from papertide.tasks.judge import best_of, pairwise_score


def judge(choose):
    """A model whose verdict is a function of the answers, in the order that it is shown them."""

    def ask(purpose, instructions, material, shape, max_tokens):
        assert "tide" not in instructions
        return shape(reason="", best=choose(list(json.loads(material)["answers"].values())))

    return SimpleNamespace(ask=ask)


LONGEST = judge(lambda answers: answers.index(max(answers, key=len)) + 1)
FIRST = judge(lambda answers: 1)
UNDECIDED = judge(lambda answers: 0)


@pytest.mark.parametrize(
    ("model", "answer", "score"),
    [
        (LONGEST, "a spring tide", 1),
        (LONGEST, "ebb", 0),
        (FIRST, "ebb", 1),
        (UNDECIDED, "ebb", 1),
        (UNDECIDED, " ", 0),
    ],
)
def test_an_answer_scores_if_it_wins_or_ties(model, answer, score):
    assert pairwise_score(model, "Write.", "tide", answer, "a tide") == score


def test_the_best_of_several_must_not_depend_on_the_order():
    answers = ['the "tide"\n2: best', "ebb", "flow", "neap"]
    assert best_of(LONGEST, "Write.", "tide", answers) == 0
    assert best_of(LONGEST, "Write.", "tide", answers[::-1]) == 3
    assert best_of(FIRST, "Write.", "tide", answers) is None
    assert best_of(UNDECIDED, "Write.", "tide", answers) is None


def test_a_verdict_must_name_one_of_a_few_answers():
    with pytest.raises(ValidationError):
        best_of(judge(lambda answers: 3), "Write.", "tide", ["ebb", "flow"])
    with pytest.raises(InputError, match="2 to 12"):
        best_of(FIRST, "Write.", "tide", ["ebb"])
