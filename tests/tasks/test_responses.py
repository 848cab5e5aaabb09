import datetime as dt

import pytest
from tasks.samples import day, note, prose, submission, version

from papertide.graph import Review
from papertide.tasks.responses import response_to

REVIEW = note("R", "Too few ports.", writer="Reviewer_ab12")
LONG = prose(1, 200)


def reply(id, hours, to="R", title="", text="", kind="rebuttal"):
    time = day(7) + dt.timedelta(hours=hours)
    writer = "Authors" if kind == "rebuttal" else REVIEW.writer
    return Review(id, "S", kind, to, writer, title, f"{text} {LONG} <{id}>", time=time)


def order(*notes, review=REVIEW):
    parts = response_to(review, [review, *notes]).split("\n\n")
    return "".join(part[-2] for part in parts if part)


@pytest.mark.parametrize(
    ("notes", "wanted"),
    [
        ([reply("a", 0), reply("b", 70, "a"), reply("c", 71, "b")], "abc"),
        (
            [
                reply("c", 0, title="(3/3)"),
                reply("a", 1, title="1/3"),
                reply("b", 2, text="2 of 3"),
            ],
            "abc",
        ),
        ([reply("b", 0, title="Reply (Part II)"), reply("a", 1, title="Reply")], "ab"),
        ([reply("b", 0, text="**Q4:**"), reply("a", 1, text="Q1.")], "ab"),
        ([reply("b", 0), reply("a", 1, text="We thank you.")], "ab"),
        ([reply("a", 0), reply("x", 9, "a", kind="comment"), reply("b", 10, "x")], "a"),
        ([reply("a", 0), reply("x", 9, kind="comment"), reply("b", 10)], "a"),
        (
            [
                reply("a", 0, title="1/2"),
                reply("x", 9, kind="comment"),
                reply("b", 10, title="2/2"),
            ],
            "ab",
        ),
        ([reply("x", 0, kind="comment"), reply("a", 9)], "a"),
        ([reply("a", 0, None, "To Reviewer ab12"), reply("b", 0, None, "To all")], "a"),
        ([reply("a", 0, "b"), reply("b", 1, "a")], ""),
    ],
)
def test_a_response_is_its_parts_in_order_and_no_later_answer(notes, wanted):
    assert order(*notes) == wanted


def test_an_answer_to_an_edit_of_the_review_is_no_part():
    edited = Review("R", "S", "review", text="Too few ports.", time=day(5), modified=day(9))
    assert order(reply("a", 0), reply("b", 100), review=edited) == "a"


def test_a_label_has_every_part_and_no_reminder(graph, examples):
    parts = reply("a", 0), reply("b", 1, "a")
    reminder = note("c", "Have you read this?", "rebuttal", 20, parent_id="R")
    graph.insert(submission(), *version("v", prose(1)), REVIEW, *parts, reminder)
    [example] = examples("rebuttal-generation")
    assert example.label == "\n\n".join(part.text for part in parts)
