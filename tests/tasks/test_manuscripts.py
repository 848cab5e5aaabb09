"""The general format in which submissions, texts, reviews and revisions are imported."""

import json

import pytest
from tasks.samples import prose, revised, save_lines, submitted

from papertide.graph import (
    Change,
    Figure,
    Paragraph,
    Review,
    RevisionReview,
    Section,
    Submission,
    SubmissionAuthor,
    Version,
)


@pytest.fixture
def load(graph, tmp_path):
    def load(*records, name="given.jsonl"):
        return graph.import_files(save_lines(tmp_path / name, *records))

    return load


def test_a_whole_submission(graph, load):
    parts = [
        {"section": "Method", "text": "We fit."},
        {"section": "Method", "type": "figure", "caption": "A gauge."},
    ]
    review = {"id": "R0", "content": {"review": "Too few ports.", "rating": "7: Good paper"}}
    given = {"authors": ["Ada Quill"], "decision": "Accept (Oral)", "meta_review": "All concur."}
    assert load(submitted(0) | given | {"paragraphs": parts, "reviews": [review]}).added == 1
    stored = graph.get(Submission, "S0")
    assert (stored.venue, stored.outcome) == ("ICLR.cc/2019/Conference", "accepted")
    assert stored.presentation == "oral"
    assert [row.name for row in graph.find(SubmissionAuthor)] == ["Ada Quill"]
    (section,), (paragraph,), (figure,) = (
        list(graph.find(r)) for r in (Section, Paragraph, Figure)
    )
    assert (section.title, paragraph.text, figure.caption) == ("Method", "We fit.", "A gauge.")
    assert paragraph.section_id == figure.section_id == section.id
    notes = {note.kind: note for note in graph.find(Review)}
    assert (notes["review"].score, notes["rebuttal"].parent_id) == (7, "R0")
    assert notes["review"].text == "Too few ports."
    assert notes["meta-review"].text == "All concur."


def test_a_second_file_fills_gaps_and_changes_nothing(graph, load):
    brief = {"id": "S0", "title": "First", "accepted": False, "text_version": "as_submitted"}
    load(brief, name="iclr2021.jsonl")
    assert load(submitted(0)).added == 1
    stored, counts = graph.get(Submission, "S0"), graph.stats()
    assert (stored.title, stored.outcome) == ("First", "rejected")
    assert stored.venue == "ICLR.cc/2021/Conference"
    assert (counts["paragraphs"], counts["reviews"]) == (4, 2)
    assert load(submitted(0)).known == 1
    assert graph.stats() == counts


@pytest.mark.parametrize(("stage", "number"), [("As submitted", 1), ("latest", None), ("", None)])
def test_only_a_text_that_is_said_to_be_early_is_version_one(graph, load, stage, number):
    load(submitted(0) | {"text_version": stage})
    assert [version.number for version in graph.find(Version)] == [number]


@pytest.mark.parametrize("is_aligned", [True, False])
def test_a_revision_is_aligned_unless_the_file_does_it(graph, load, is_aligned):
    load(revised(2) | ({} if is_aligned else {"alignment": None}))
    (change,) = graph.find(Change)
    assert (change.kind, change.before_id, change.after_id) == ("changed", "V2/v1/p2", "V2/v2/p2")
    assert [edge.review_id for edge in graph.find(RevisionReview)] == ["V2/review0"]
    assert len(graph.diff("V2")) == 1


def test_the_files_own_word_on_what_changed_counts(graph, load):
    pairs = [{"before": 0, "after": 0, "text_changed": False}, {"before": 1}, {"after": 1}]
    load({"before": ["One.", "Two."], "after": ["One!", "Three."], "alignment": pairs})
    assert sorted(change.kind for change in graph.find(Change)) == ["added", "removed"]


def test_two_plain_texts_are_a_revision(graph, load):
    load({"before": prose(1), "after": prose(2)})
    assert [change.kind for change in graph.find(Change)] == ["changed"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"before": "Only this."}, "only one of before and after"),
        ({"title": "", "abstract": "", "paragraphs": []}, "no title, abstract"),
        ({"year": "soon"}, "its year cannot be used"),
        ({"split": "half"}, "its split cannot be used"),
        ({"reviews": [{"id": "R0", "text": "Taken."}]}, "its note R0 belongs to S0"),
        ({"before": "a", "after": "b", "alignment": [{"before": "x"}]}, "alignment names 'x'"),
        ({"paragraphs": ["a"] * 20_001}, "at most 20000"),
    ],
)
def test_a_bad_record_is_named_and_leaves_nothing(graph, load, fault, cause):
    tally = load(submitted(0), submitted(1) | fault, submitted(2))
    assert (tally.added, tally.failed) == (2, 1)
    assert "line 2" in tally.problems[0]
    assert cause in tally.problems[0]
    assert {row.id for row in graph.find(Submission, placeholders=True)} == {"S0", "S2"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_array_as_windows_saves_it(graph, tmp_path, encoding):
    path = tmp_path / "given.json"
    record = {"Title": "Marées", "Accepted": "Yes", "Year": "2021", "id": 7}
    path.write_text(json.dumps([record], indent=2, ensure_ascii=False), encoding, newline="\r\n")
    graph.import_files(path)
    stored = graph.get(Submission, "7")
    assert (stored.title, stored.outcome) == ("Marées", "accepted")


def test_a_file_named_after_a_table_keeps_its_decisions(graph, tmp_path):
    path = tmp_path / "submissions.jsonl"
    path.write_text(json.dumps({"id": "S1", "title": "Tides", "year": 2020, "accepted": True}))
    assert graph.import_files(path).added == 1
    assert graph.get(Submission, "S1").outcome == "accepted"


def test_numbers_as_a_data_frame_writes_them(graph, load):
    load({"id": 7.0, "title": "T", "abstract": float("nan"), "reviews": [{"rating": 6.0}]})
    assert graph.get(Submission, "7").abstract == ""
    assert [review.score for review in graph.find(Review)] == [6]


def test_real_revisions_have_the_counts_that_their_source_gives(graph, real_data, examples):
    tally = graph.import_files(real_data / "reviews/revisions/pararev-labelled.jsonl.gz")
    assert (tally.added, tally.failed, graph.stats()["changes"]) == (43, 0, 43)
    assert len(examples("revision-generation")) > 35
