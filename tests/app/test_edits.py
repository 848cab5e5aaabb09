"""An edit hits the item that it names, and its confirmation says what changed."""

import pytest
from world import date, on

from papertide import InputError, NotFoundError
from papertide.core.records.profile import item_handle

PAIRS = [
    ("must-read", "graph neural networks", "neural networks"),
    ("must-read", "graph neural networks", "graph attention networks"),
    ("must-read", "Wei Wang", "Wang"),
    ("author", "Wei Wang", "Wang"),
    ("author", "Adam Roberts", "Adam Robert"),
    ("author", "John A. Smith", "John B. Smith"),
    ("direction", "coastal tides", "tides"),
]


def held(reader, part):
    profile = reader.profile()
    return {
        "must-read": [rule.value for rule in profile.must_read],
        "author": list(profile.authors),
        "direction": [each.name for each in profile.directions if "tides" in each.name],
    }[part]


@pytest.fixture
def observed(reader):
    reader.digest(date(1))
    for paper in on("glaciers", 1)[:3]:
        reader.read(paper.id)
    return reader.profile().candidates[0]


def test_a_removal_hits_its_item_and_a_second_one_no_other(reader):
    for part, kept, removed in PAIRS:
        reader.add(part, kept)
        reader.add(part, removed)
        reader.remove(part, removed)
        for again in (removed, item_handle(removed)):
            with pytest.raises(NotFoundError):
                reader.remove(part, again)
        assert held(reader, part) == [kept]
        reader.remove(part, kept)


def test_a_reply_takes_a_family_name_only_if_one_person_has_it(reader):
    for name in ("Wei Wang", "Li Wang", "Ada Quill"):
        reader.follow(name)
    reader.add("must-read", "sparse autoencoders")
    with pytest.raises(InputError, match="Wei Wang or Li Wang"):
        reader.feedback("stop following Wang")
    reader.feedback("stop following Quill")
    reader.feedback("mute autoencoders")
    assert held(reader, "must-read") == ["Wei Wang", "Li Wang", "sparse autoencoders"]


def test_unfollowing_prefers_the_authors_own_rule(reader):
    reader.follow("Wang")
    reader.follow("Wei Wang")
    reader.follow("Wei Wang", on=False)
    assert held(reader, "must-read") == ["Wang"]


def test_a_handle_tells_a_key_from_a_name(reader):
    first, second = reader.profile().directions
    reader.rename(first.name, "ice")
    reader.remove("direction", item_handle(first.key))
    with pytest.raises(NotFoundError, match="no longer"):
        reader.add("direction", item_handle(first.key), weight=0.5)
    assert reader.profile().directions == (second,)


def test_what_changes_nothing_says_so_and_is_not_logged(reader):
    reader.add("must-read", "Ada Quill")
    reader.add("direction", "surface codes", weight=0.95)
    before = reader.profile()
    again = {"direction": "Surface code", "category": "quant-ph", "must-read": "Ada Quill"}
    for part, value in again.items():
        assert reader.add(part, value)[0].startswith("Nothing changed")
    assert reader.profile() == before
    assert reader.undo().startswith("Raised the direction")


def test_a_confirmation_names_all_that_changed(reader):
    reader.add("topic", "LLM", weight=0.5)
    reader.add("must-read", "Turing", detail="author")
    assert [
        *reader.add("topic", "LLM", weight=1),
        *reader.add("topic", "large language models"),
        *reader.add("must-read", "Turing", detail="keyword"),
        *reader.remove("category", "quant-ph"),
    ] == [
        "Raised the secondary topic “LLM” from 0.50 to 1.00",
        "Added the secondary topic “large language models”, in place of “LLM”",
        "Always showing the keyword “Turing”, in place of the author “Turing”",
        "Removed the category “quant-ph”; your other categories now limit your digests",
    ]


def test_adding_the_direction_under_observation_confirms_it(reader, observed):
    assert reader.add("direction", observed.name)[0] == f"Confirmed the direction “{observed.name}”"
    [direction] = [each for each in reader.profile().subjects if each.name == observed.name]
    assert direction.picks == observed.picks
    reader.remove("direction", observed.name)
    assert observed.name not in [each.name for each in reader.profile().subjects]


def test_a_name_given_during_observation_lasts(reader, observed):
    reader.rename(observed.name, "my ice")
    reader.digest(date(2))
    reader.read(on("glaciers", 2)[0].id)
    assert [each.name for each in reader.profile().subjects if each.key == observed.key] == [
        "my ice"
    ]


def test_the_kind_of_a_rule_is_worked_out(reader):
    kinds = {
        "glacier melt": "keyword",
        "Tidal Disruption Flares": "keyword",
        "renormalization group": "keyword",
        "Yuki Hashimoto": "author",
        "Max Planck Institute": "institution",
    }
    for typed in kinds:
        reader.add("must-read", typed)
    assert {rule.value: rule.kind for rule in reader.profile().must_read} == kinds


def test_an_answer_that_is_given_twice_is_taken_back_at_once(reader):
    paper = reader.digest(date(0)).ids()[0]
    for answer in (lambda: reader.judge(paper, "selected"), lambda: reader.feedback("1")):
        answer()
        answer()
        reader.undo_answer()
        assert reader.reading_list() == []


def test_undo_says_when_a_paper_stays_selected(reader):
    reader.judge(reader.digest(date(0)).ids()[0], "selected")
    reader.feedback("1 2")
    assert reader.undo() == "“1 2”; 1 paper stays selected, by another answer"
