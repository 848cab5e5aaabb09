import gzip
import json

from hypothesis import given
from hypothesis import strategies as st

from papertide.core.word_diff import word_changes
from papertide.graph.revisions import align
from papertide.parsing import parse_file

MOON = "The moon pulls the sea into two bulges that travel round the earth."
GAUGE = "Our gauges record the water level every six minutes at nine harbours."
STORM = "Storms add a surge which no table of tides can foresee."
SALT = "Salt marshes drain slowly and so delay each ebb by an hour."
EELS = "Eels leave on dark autumn nights."

TEXTS = st.lists(st.sampled_from(["ebb", "flood", "neap", "moon", "."]), max_size=8).map(" ".join)


def outline(before, after):
    return [(step.kind, step.before, step.after) for step in align(before, after)]


def test_added_removed_and_changed():
    assert outline([MOON, EELS, GAUGE], [MOON, GAUGE.replace("nine", "ten"), STORM]) == [
        ("unchanged", (0,), (0,)),
        ("removed", (1,), ()),
        ("changed", (2,), (1,)),
        ("added", (), (2,)),
    ]


def test_only_the_paragraph_out_of_order_has_moved():
    steps = align([MOON, GAUGE, STORM, SALT], [GAUGE, STORM, SALT, f"{MOON} Always."])
    assert [(step.kind, step.before) for step in steps if step.moved] == [("changed", (0,))]


def test_split_and_merged():
    whole, pieces = [f"{MOON} {GAUGE} {STORM}"], [MOON, GAUGE, STORM, EELS]
    assert outline(whole, pieces) == [("split", (0,), (0, 1, 2)), ("added", (), (3,))]
    assert outline(pieces, whole) == [("merged", (0, 1, 2), (0,)), ("removed", (3,), ())]


def test_a_repeated_paragraph_stays_with_its_neighbours():
    steps = align([MOON, "Proof.", GAUGE, "Proof.", SALT], [GAUGE, "Proof.", SALT])
    assert [step.before for step in steps if step.kind == "removed"] == [(0,), (1,)]
    assert not any(step.moved for step in steps)


@given(st.lists(TEXTS, max_size=8), st.lists(TEXTS, max_size=8))
def test_every_paragraph_is_in_one_step(before, after):
    steps = align(before, after)
    assert sorted(place for step in steps for place in step.before) == list(range(len(before)))
    assert [place for step in steps for place in step.after] == list(range(len(after)))


def test_word_changes():
    assert word_changes("at nine harbours", "at ten small harbours") == [
        ("kept", "at"),
        ("removed", "nine"),
        ("added", "ten small"),
        ("kept", "harbours"),
    ]


@given(TEXTS, TEXTS)
def test_word_changes_hold_both_texts(before, after):
    runs = word_changes(before, after)
    assert " ".join(run.text for run in runs if run.kind != "added") == before
    assert " ".join(run.text for run in runs if run.kind != "removed") == after


def test_real_versions_mostly_align(real_data):
    folder = min((real_data / "fulltext" / "versions").iterdir())
    before, after = ([p.text for p in parse_file(f).paragraphs] for f in sorted(folder.iterdir()))
    assert sum(len(step.before) for step in align(before, after) if step.after) > 0.8 * len(before)


def test_changed_pairs_of_f1000rd_are_found(real_data):
    found = []
    with gzip.open(real_data / "reviews" / "revisions" / "f1000rd.jsonl.gz") as lines:
        for paper in (row for row in map(json.loads, lines) if row["split"] == "dev"):
            old, new = paper["before"], paper["after"]
            steps = align([node["text"] for node in old], [node["text"] for node in new])
            ours = {(old[b]["id"], new[a]["id"]) for s in steps for b in s.before for a in s.after}
            changed = (pair for pair in paper["alignment"] if pair["text_changed"])
            found += [(pair["before"], pair["after"]) in ours for pair in changed]
    assert sum(found) > 0.85 * len(found)
