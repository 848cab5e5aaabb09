import pytest
from hypothesis import given
from hypothesis import strategies as st

from papertide.core.errors import InputError
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile, Rule
from papertide.recommend.commands.parse import read_reply
from papertide.recommend.profile.edits import apply_edit

SHOWN = [str(number) for number in range(1, 10)]
PROFILE = Profile(
    directions=(Direction(key="a", name="quantum codes"), Direction(key="b", name="robotics")),
    must_read=(Rule(kind="author", value="Ada Quill"),),
    muted={"chemistry": 1},
)
RECENT = [Paper("1", "Surface Codes at scale", authors=("Bo Reed",))]


def changed(text):
    feedback, unclear = read_reply(text, SHOWN, PROFILE, lambda: RECENT)
    assert not unclear
    profile = PROFILE
    for edit in feedback.edits:
        profile = apply_edit(profile, edit)
    return profile


@pytest.mark.parametrize(
    ("text", "selected", "rejected"),
    [
        ("1 3 5-7", "13567", ""),
        ("all but 2", "13456789", "2"),
        ("All except 2, 3 and 4.", "156789", "234"),
        ("None of them", "", ""),
        ("1 4, not 7", "14", "7"),
        ("1,4,not 7", "14", "7"),
        ("1 4 -7", "14", "7"),
        ("not 2, 3, 5", "", "235"),
        ("not 7, 1 4", "14", "7"),
        ("1 and 4 but not 7 or 8", "14", "78"),
        ("I don't like 3", "", "3"),
        ("3 is great, 4 is irrelevant", "3", "4"),
        ("#1, #2 – #4", "1234", ""),
        ("the first and the last one", "19", ""),
        ("top 3 please", "123", ""),
        ("1 2, skip the rest", "12", ""),
        ("nothing caught my eye", "", ""),
        ("1 yes, 2 no, 3 yes", "13", "2"),
        ("3 no 4: yes", "4", "3"),
        ("1-4 but 2", "134", "2"),
        ("top 3, except 2", "13", "2"),
        ("not 2, 1-3", "13", "2"),
        ("not 7, 1", "1", "7"),
        ("+1 -2", "1", "2"),
        ("more papers like 3, remove 4 from my list", "3", "4"),
        ("add 3 and 5 to my reading list", "35", ""),
        ("1; not 1", "", "1"),
    ],
)
def test_verdicts(text, selected, rejected):
    feedback, unclear = read_reply(text, SHOWN, PROFILE)
    assert ("".join(feedback.selected), "".join(feedback.rejected), unclear) == (
        selected,
        rejected,
        [],
    )
    assert sorted(feedback.selected + feedback.rejected + feedback.skipped) == SHOWN


def test_a_complaint_rejects_and_mutes():
    feedback, _ = read_reply("not 3, I hate vision papers", SHOWN, PROFILE)
    assert (feedback.selected, feedback.rejected) == ((), ("3",))
    assert changed("not 3, I hate vision papers").muted["vision"] == 1


def test_more_and_less():
    assert "surface codes" in [each.name for each in changed("more on surface codes").directions]
    assert changed("more robotics").directions[0].name == "robotics"
    assert changed("less robotics").directions[-1].weight == 0.35
    assert 0 < changed("less computer vision").muted["computer vision"] < 1
    assert changed("less vision, less vision").muted["vision"] == 1
    assert changed("Not interested in computer vision").directions == PROFILE.directions
    assert "chemistry" not in changed("more on chemistry").muted
    assert "astrophysics" in changed("no astrophysics").muted
    assert "hate speech" in changed("mute hate speech").muted
    assert "Bo Reed" in changed("don't show papers by Bo Reed").muted
    assert changed("more on spin -1/2 chains").directions[-1].name == "spin -1/2 chains"
    for text in (
        "more optics less lasers",
        "I prefer optics over lasers",
        "more optics instead of lasers",
    ):
        assert (changed(text).directions[-1].name, list(changed(text).muted)[-1]) == (
            "optics",
            "lasers",
        )
    assert list(changed("I want less optics").muted)[-1] == "optics"
    assert changed("no surveys").preferences.paper_types == {"survey": -1}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Cy D. Marsh", "author"),
        ("bo reed", "author"),
        ("the Tide Collaboration", "author"),
        ("Surface Codes", "keyword"),
        ("papers on GUI grounding", "keyword"),
        ("papers from Example University", "institution"),
        ("dataset TideSet", "dataset"),
    ],
)
def test_the_kind_of_a_rule(name, kind):
    assert changed(f"always show {name}").must_read[-1].kind == kind


@pytest.mark.parametrize("name", ["Ada Quill", "ada quill", "Quill"])
def test_stop_following(name):
    assert changed(f"stop following {name}").must_read == ()


def test_report_wishes_leave_the_interests_alone():
    profile = changed("shorter, more on method, more evidence")
    assert tuple(dict(profile.report).values()) == ("short", "method", "more")
    assert profile.replace(report=PROFILE.report) == PROFILE


@pytest.mark.parametrize(
    "text",
    [
        "25",
        "7-5",
        "all but 25",
        "purple monkey",
        "not sure",
        "no problem",
        "never mind",
        "I like the list",
        "follow up on 3",
        "because I need more data",
        "stop following codes",
        "I hate the title",
        "stop following Nobody",
        "less",
    ],
)
def test_what_is_not_understood_is_named_and_changes_nothing(text):
    feedback, unclear = read_reply(text, SHOWN, PROFILE)
    assert unclear
    assert not (feedback.selected or feedback.rejected or feedback.skipped or feedback.edits)


def test_the_rest_of_a_reply_still_counts():
    feedback, unclear = read_reply("1 2, purple monkey", SHOWN, PROFILE)
    assert (feedback.selected, unclear) == (("1", "2"), ["purple monkey"])


def test_a_wish_alone_skips_nothing():
    assert read_reply("more on graphene", SHOWN, PROFILE)[0].skipped == ()


def test_a_reply_has_a_limit():
    with pytest.raises(InputError, match="at most"):
        read_reply("1 " * 5000, SHOWN, PROFILE)


@given(st.lists(st.sampled_from("1 2 9 12 - , ; not all but and more less on x . none".split())))  # noqa: SIM905
def test_no_paper_gets_two_verdicts(pieces):
    feedback, _ = read_reply(" ".join(pieces), SHOWN, PROFILE)
    assert sorted(feedback.selected + feedback.rejected + feedback.skipped) in ([], SHOWN)
