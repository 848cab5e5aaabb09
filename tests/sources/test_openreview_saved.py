import gzip
import json
from collections import Counter

import pytest
from sources.forum_replies import OLD_VENUE, VENUE, day, edit, old_note, reply, stamp, submission

from papertide.core import files
from papertide.core.errors import InputError
from papertide.core.records.forum import Decision, ForumAuthor, ForumScore
from papertide.sources.openreview.saved import holds_forums, read_forums
from papertide.sources.openreview.venues import read_decision, read_score, score_scale, venue_id

REVIEW = reply(
    "R", "Official_Review", "Reviewer_x", 3, summary="Fair.\x00", rating=10, confidence=3
)


def lines(*values):
    return "\n".join(each if isinstance(each, str) else json.dumps(each) for each in values)


def everything(path):
    batches = list(read_forums(path))
    return [f for b in batches for f in b.forums], [p for b in batches for p in b.problems]


@pytest.fixture
def only(saved):
    def read(*values):
        [forum], problems = everything(saved("forums.jsonl", lines(*values)))
        assert not problems
        return forum

    return read


def test_a_forum_is_threaded_scored_and_dated(only):
    forum = only(
        submission(
            "F1",
            reply("D", "Decision", "Program_Chairs", 9, decision="Accept (Oral)"),
            reply("A", "Official_Comment", "Authors", 5, to="R", comment="Yes"),
            reply("M", "Meta_Review", "Area_Chair_y", 8, metareview="Good.", notes="Calm talk."),
            reply("X", "Official_Comment", "Authors", 6, comment="Oops.") | {"ddate": stamp(7)},
            REVIEW,
            authors=["Ada Quill", "Bo Reed"],
            authorids=["~Ada_Quill1", "bo@example.org"],
        )
    )
    assert [(n.kind, n.reply_to, n.writer, n.created, n.text) for n in forum.notes] == [
        ("review", "F1", "Reviewer_x", day(3), "Fair."),
        ("rebuttal", "R", "Authors", day(5), "Yes"),
        ("meta-review", "F1", "Area_Chair_y", day(8), "Metareview:\nGood.\n\nNotes:\nCalm talk."),
        ("decision", "F1", "Program_Chairs", day(9), ""),
    ]
    review, paper = forum.notes[0], forum.submission
    assert (review.score, review.confidence) == (ForumScore("10", 10, 1), ForumScore("3", 3, 0.5))
    assert paper.decision == Decision("Accept (Oral)", "accepted", "oral", day(9))
    assert paper.authors == (ForumAuthor("Ada Quill", "~Ada_Quill1"), ForumAuthor("Bo Reed"))
    assert (paper.venue, paper.api, paper.created, paper.modified) == (VENUE, 2, day(1), day(20))


def test_a_note_saved_twice_keeps_its_latest_wording(only):
    later = reply("R", "Official_Review", "Reviewer_x", 3, rating=1) | {"tmdate": stamp(6)}
    [note] = only(submission("F1", later, REVIEW)).notes
    assert (note.score.normalised, note.created, note.modified) == (0, day(3), day(6))


def test_an_old_meta_review_decides(only):
    verdict = {"recommendation": "Reject", "metareview": "Thin."}
    meta = old_note("M", "Paper1/Meta_Review", 9, replyto="F1", content=verdict)
    paper = only(old_note("F1", "Blind_Submission", notes=[meta])).submission
    assert (paper.venue, paper.api) == (OLD_VENUE, 1)
    assert paper.decision == Decision("Reject", "rejected", time=day(9))


@pytest.mark.parametrize(
    ("fields", "decided"),
    [
        ({"venue": "ICLR 2025 Conference Withdrawn Submission"}, ("withdrawn", day(4))),
        ({"venueid": f"{VENUE}/Desk_Rejected_Submission"}, ("desk-rejected", day(20))),
        ({"venue": "Submitted to ICLR 2025"}, ("rejected", day(20))),
        ({"venue": "Submitted to ICLR 2025", "venueid": f"{VENUE}/Submission"}, None),
        ({"venue": "Tides 2025", "venueid": VENUE}, ("accepted", day(20))),
        ({"venue": "ICLR 2025 Conference Submission"}, None),
    ],
)
def test_the_venue_fields_tell_the_status(only, fields, decided):
    notice = reply("W", "Withdrawal", "Authors", 4, withdrawal_confirmation="We agree.")
    forum = only(submission("F1", notice, **fields))
    decision = forum.submission.decision
    assert (decision and (decision.outcome, decision.time)) == decided
    assert forum.notes[0].kind == "comment"


def test_replies_and_edits_may_stand_beside_their_submission(only):
    edits = [edit("E2", 7, pdf="/pdf/2.pdf"), edit("E1", 2, title="Tides"), edit("E3", 8, venue="")]
    whole = only(REVIEW, submission(), *edits)
    assert ([n.id for n in whole.notes], whole.partial) == (["R"], False)
    alone = only(*edits)
    assert [(r.id, r.time) for r in alone.revisions] == [("E1", day(2)), ("E2", day(7))]
    assert (alone.partial, alone.submission.id, alone.submission.title) == (True, "F1", "Tides")


@pytest.mark.parametrize(
    "save",
    [
        lambda forums: gzip.compress(lines(*forums).encode()),
        lambda forums: lines(*forums).replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda forums: json.dumps(forums, indent=2),
        lambda forums: json.dumps({"notes": forums, "count": 2}).encode("utf-8-sig"),
    ],
)
def test_layouts_of_a_file(saved, save):
    path = saved("anything", save([submission("F1"), submission("-F2")]))
    assert [forum.submission.id for forum in everything(path)[0]] == ["F1", "-F2"]
    assert holds_forums(path)


@pytest.mark.parametrize("limit", [files.HEAD_LIMIT, 10], ids=["whole", "streamed"])
def test_bad_lines_are_named_and_the_rest_go_in(saved, monkeypatch, limit):
    monkeypatch.setattr(files, "HEAD_LIMIT", limit)
    rows = [submission("F1", 7, REVIEW), "{", submission("F3", title=""), {"id": "F4"}]
    rows += [submission("F5") | {"tcdate": "soon"}, submission("F6")]
    path = saved("forums.jsonl", lines(*rows))
    forums, problems = everything(path)
    assert [(f.submission.id, len(f.notes)) for f in forums] == [("F1", 1), ("F6", 0)]
    causes = ["note 1 was left out", "it is not valid JSON", "it has no title", "it has no time"]
    for number, cause in enumerate([*causes, "its tcdate cannot be used"], 1):
        assert sorted(problems)[number - 1].startswith(f"{path}, line {number}: {cause}")


def test_a_file_cut_short_gives_what_it_has(saved):
    packed = gzip.compress(lines(*(submission(f"F{n}") for n in range(400))).encode())
    forums, problems = everything(saved("forums.gz", packed[:-100]))
    assert forums
    assert "cut short" in problems[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "empty"), ("[]", "no forums"), ("[\n{", "not valid JSON"), ("x\n" * 5000, "line 1")],
    ids=["empty", "no entries", "broken", "text"],
)
def test_a_file_without_forums_is_refused(saved, content, cause):
    path = saved("forums.json", content)
    assert not holds_forums(path)
    with pytest.raises(InputError, match=cause):
        everything(path)


@pytest.mark.parametrize(
    ("raw", "venue", "normalised"),
    [
        ("0", "ICLR 2026", 0),
        ("8: Accept", "iclr2020", 1),
        ("6", "NeurIPS-2025", 1),
        ("3", "ICML 2025", 0.5),
        ("0", "ICLR 2025", None),
        ("Not applicable", "ICLR 2022", None),
        ("4: Accept", "ICLR.cc/2025/Workshop/Tides", None),
    ],
)
def test_scores_follow_the_venue_scale(raw, venue, normalised):
    assert read_score(raw, score_scale(venue_id(venue))).normalised == normalised


@pytest.mark.parametrize(
    ("raw", "outcome", "presentation"),
    [
        ("Accept: notable-top-25%", "accepted", "spotlight"),
        ("Accept-Findings", "accepted", ""),
        ("Not accepted", "rejected", ""),
        ("Rejected_Submission", "rejected", ""),
        ("Invite to Workshop Track", "other", ""),
    ],
)
def test_decision_spellings(raw, outcome, presentation):
    assert read_decision(raw) == Decision(raw, outcome, presentation)


def test_every_real_forum_goes_in(real_data):
    kinds = Counter()
    for path in (real_data / "reviews" / "forums").iterdir():
        forums, problems = everything(path)
        assert not problems
        for forum in forums:
            kinds.update(note.kind for note in forum.notes)
            kinds.update(forums=1, withdrawn=forum.submission.withdrawn)
            kinds.update(revisions=len(forum.revisions))
            if score_scale(forum.submission.venue):
                reviews = [note for note in forum.notes if note.kind == "review"]
                assert all(r.text and 0 <= r.score.normalised <= 1 for r in reviews)
                assert all(0 <= r.confidence.normalised <= 1 for r in reviews)
    counted = [kinds[name] for name in ("forums", "review", "decision", "withdrawn", "revisions")]
    assert counted == [527, 1598, 111, 10, 15]


def test_real_decisions_and_ratings_are_understood(real_data):
    rows = [
        json.loads(line)
        for path in (real_data / "reviews" / "decisions").iterdir()
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]
    for raw, accepted in {(row["decision"], row["accepted"]) for row in rows}:
        assert read_decision(raw).outcome == ("accepted" if accepted else "rejected")
    for year, rating in {(row["year"], each) for row in rows for each in row["ratings"] or ()}:
        assert read_score(str(rating), score_scale(venue_id(f"ICLR {year}"))).normalised is not None
