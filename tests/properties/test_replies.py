"""Whatever a reader means by number, they can say it in any of the usual ways."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from world import Life

from papertide.core.records.events import Feedback
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.recommend.commands.parse import read_reply
from papertide.recommend.commands.wishes import Scene
from papertide.recommend.profile.edits import apply_edit

SHOWN = [f"2603.{number:05}" for number in range(1, 21)]
WORDS = """1 2 21 0 - , ; . not all but and more less on mute unmute always show stop following by
    last first top three surface codes Quill reports shorter because ² ٣ İ"""

numbers = st.sets(st.integers(1, len(SHOWN)), min_size=1).map(sorted)
separators = st.sampled_from([" ", ",", ", ", " and ", "  ", "，"])
chatter = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12).map(" ".join)


@pytest.fixture(scope="module")
def scene():
    profile = Life("surface codes and fast radio bursts").profile
    return Scene([Paper(id, "Tides") for id in SHOWN], profile)


def papers(chosen):
    return tuple(SHOWN[number - 1] for number in chosen)


@given(numbers, separators, st.sampled_from(["{}", "#{}", "paper {}", "2603.{:05}v2"]))
def test_a_list_selects_just_its_papers(scene, chosen, separator, spelling):
    event, _, unclear = read_reply(separator.join(map(spelling.format, chosen)), scene)
    assert (event.selected, event.rejected, unclear) == (papers(chosen), (), [])


@given(numbers, st.sampled_from(["-", "–", " - ", " to ", ".."]))
def test_a_range_holds_both_its_ends(scene, chosen, dash):
    event = read_reply(f"{chosen[0]}{dash}{chosen[-1]}", scene).feedback
    assert event.selected == papers(range(chosen[0], chosen[-1] + 1))


@given(numbers, numbers, st.booleans())
def test_a_rejection_stands_wherever_it_is_said(scene, liked, disliked, is_first):
    clauses = [" ".join(map(str, liked)), "not " + " ".join(map(str, disliked))]
    event = read_reply("; ".join(clauses[:: -1 if is_first else 1]), scene).feedback
    assert event.rejected == papers(disliked)
    assert event.selected == papers(each for each in liked if each not in disliked)


@given(numbers, separators)
def test_all_but_leaves_out_just_those(scene, chosen, separator):
    event = read_reply("all but " + separator.join(map(str, chosen)), scene).feedback
    assert set(SHOWN) - set(event.selected) == set(papers(chosen))


@given(st.integers(len(SHOWN) + 1, 10**30))
def test_a_number_past_the_digest_judges_nothing(scene, number):
    for text in (f"{number}", f"1-{number}", f"all but {number}", f"not {number}"):
        event, _, unclear = read_reply(text, scene)
        assert unclear and not (event.selected or event.rejected or event.skipped)


@given(chatter)
def test_any_reply_can_be_stored_and_leaves_a_valid_profile(scene, text):
    event = read_reply(text, scene).feedback
    assert Feedback.model_validate_json(event.model_dump_json()) == event
    profile = scene.profile
    for edit in event.edits:
        profile = apply_edit(profile, edit)
    assert Profile.model_validate_json(profile.model_dump_json()) == profile
