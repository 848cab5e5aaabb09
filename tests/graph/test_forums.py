import datetime as dt
from dataclasses import replace

import pytest
from graph.samples import EDITS, MOON, TIDES, forum, save_forums
from sources.forum_replies import reply, stamp

from papertide.graph import Review, Submission, Version

PREPRINT = replace(
    MOON, id="2409.00001", authors=("Ada Quill", "Bo Reed"), date=dt.date(2024, 9, 2)
)


@pytest.fixture
def load(graph, tmp_path):
    return lambda *notes: graph.import_files(save_forums(tmp_path / "saved.jsonl", *notes))


def test_scores_and_decisions_stand_beside_their_raw_values(filled):
    review, paper = filled.get(Review, "R1"), filled.get(Submission, "F1")
    assert (review.raw_score, review.normalised_score) == ("8", pytest.approx(7 / 9))
    assert (paper.decision, paper.outcome, paper.decided.day) == ("Accept (Poster)", "accepted", 15)


def test_a_withdrawn_paper_is_marked(graph, load):
    load(forum("F2", venue="ICLR 2025 Conference Withdrawn Submission"))
    assert graph.get(Submission, "F2").withdrawn


@pytest.mark.parametrize("order", [1, -1])
def test_revisions_and_their_forum_join_in_either_order(graph, load, order):
    for notes in [EDITS, [forum()]][::order]:
        load(*notes)
    [step] = graph.diff("F1")
    assert (step.revision.before_id, step.revision.id) == ("E1", "E2")
    assert [edit.section for edit in step.edits] == ["Abstract"]
    assert [note.id for note in step.reviews] == ["R1", "A1"]
    assert graph.get(Submission, "F1").time.day == 1
    assert load(forum(), *EDITS).added == 0


def test_a_later_copy_adds_a_version_and_an_older_one_changes_nothing(graph, load):
    later = forum(abstract="We predict tides everywhere.") | {"tmdate": stamp(25)}
    later["details"]["replies"] = [reply("R1", "Official_Review", "Reviewer_a", 22, rating=10)]
    load(forum())
    assert (load(later).added, load(forum()).added) == (1, 0)
    assert graph.get(Review, "R1").score == 10
    assert graph.get(Submission, "F1").outcome == "accepted"
    assert [version.time.day for version in graph.find(Version)] == [20, 25]


def test_a_reply_to_a_hidden_note_is_kept(graph, load):
    load(forum(), reply("A2", "Official_Comment", "Authors", 8, to="gone", comment="Thanks."))
    assert graph.get(Review, graph.get(Review, "A2").parent_id).placeholder
    assert graph.stats()["reviews"] == 4


@pytest.mark.parametrize("paper_first", [True, False])
@pytest.mark.parametrize(
    ("title", "is_linked"),
    [
        (TIDES.upper(), True),
        ("Predicting coastal tides from very sparse gauges", True),
        ("Predicting coastal floods from sparse gauges", False),
    ],
)
def test_submissions_link_to_arxiv_by_title(graph, load, paper_first, title, is_linked):
    steps = [lambda: graph.insert(replace(PREPRINT, title=title)), lambda: load(forum())]
    for step in steps if paper_first else reversed(steps):
        step()
    assert graph.get(Submission, "F1").paper_id == (PREPRINT.id if is_linked else None)


def test_a_ready_made_link_waits_for_its_paper_and_its_forum(graph, load, tmp_path):
    links = tmp_path / "openreview_arxiv_2025.csv"
    links.write_text(f"paper_openreview_id,arxiv_id\nF1,http://arxiv.org/abs/{PREPRINT.id}v2\n")
    graph.import_files(links)
    load(forum())
    graph.insert(PREPRINT)
    assert graph.get(Submission, "F1").paper_id == PREPRINT.id


def test_all_the_real_forums_go_in(graph, real_data):
    tally = graph.import_files(real_data / "reviews/forums")
    assert (tally.added, tally.problems) == (527, [])
    assert len(list(graph.find(Review, kind="review"))) == 1_598
