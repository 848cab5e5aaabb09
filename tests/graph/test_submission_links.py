import datetime as dt
from dataclasses import replace
from itertools import permutations

import pytest
from graph.samples import forum, save_forums

from papertide import Paper
from papertide.graph import Submission

ABSTRACT = (
    "Harbours need tide forecasts, but gauges are sparse. We learn the harmonics of each estuary "
    "from a few gauges and from altimetry, and share harmonics between estuaries of similar depth. "
    "On ten harbours, our tide forecasts halve the error of surge warnings, and altimetry matters "
    "most where a surge meets a shallow estuary."
)
REVISED = ABSTRACT.replace("On ten harbours, our", "Across forty harbours, the resulting")
SHORTENED = f"Ferries run aground at low water. {ABSTRACT.rpartition(', and')[0]}."
SAME_SUBJECT = (
    "Can altimetry replace gauges? Comparing harmonics from altimetry with those from gauges in "
    "each estuary of Norway, we find that tide forecasts for harbours suffer, and that a surge in "
    "an estuary goes unseen. Harmonics alone give poor surge forecasts and poor tide tables."
)
PAPER = Paper("2411.00001", "Sharing harmonics", REVISED, ("Ada Quill",), date=dt.date(2024, 11, 2))


@pytest.fixture
def submit(tmp_path):
    def submit(graph, **content):
        graph.import_files(
            save_forums(tmp_path / "f.jsonl", forum(**{"abstract": ABSTRACT} | content))
        )

    return submit


def link(graph):
    submission = graph.get(Submission, "F1")
    return submission.paper_id, submission.linked_by


def test_a_retitled_submission_links_by_its_abstract_from_its_papers_day(any_graph, submit):
    submit(any_graph)
    any_graph.insert(PAPER)
    assert link(any_graph) == (PAPER.id, "abstract")
    assert link(any_graph.as_of(dt.date(2024, 11, 1))) == (None, "")


@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_the_likest_paper_wins_in_any_order(graph, submit, order):
    companion = replace(PAPER, id="2411.00002", title="Tides for ferries", abstract=SHORTENED)
    steps = [lambda: graph.insert(companion), lambda: submit(graph), lambda: graph.insert(PAPER)]
    for step in order:
        steps[step]()
    assert link(graph) == (PAPER.id, "abstract")


@pytest.mark.parametrize(
    "changes",
    [
        {"abstract": SAME_SUBJECT},
        {"authors": ("Cy Fenn",)},
        {"date": dt.date(2030, 1, 1)},
        {"id": "10.5555/tides.1"},
    ],
)
def test_another_subject_team_time_or_source_does_not_link(graph, submit, changes):
    graph.insert(replace(PAPER, **changes))
    submit(graph)
    assert link(graph) == (None, "")


def test_an_abstract_that_is_revised_later_is_tried_again(graph):
    graph.insert(PAPER, submission := Submission("F1", title="Tides", abstract=SAME_SUBJECT))
    assert link(graph) == (None, "")
    graph.update(submission, abstract=ABSTRACT)
    assert link(graph) == (PAPER.id, "abstract")


def test_a_link_that_was_given_stands(graph, submit):
    other = Paper("2411.00003", "Something else")
    graph.insert(other, replace(PAPER, abstract=SHORTENED))
    submit(graph)
    graph.update(graph.get(Submission, "F1"), paper_id=other.id, arxiv_id=other.id)
    graph.insert(replace(PAPER, id="2411.00004", title="Tides again", abstract=ABSTRACT))
    assert graph.link() == 0
    assert link(graph) == (other.id, "")
