import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from papertide.core.errors import InputError
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile, Rule
from papertide.recommend.commands.parse import read_reply
from papertide.recommend.commands.tagger import clauses_of
from papertide.recommend.commands.wishes import COMMANDS, OF_PAPERS, Scene
from papertide.recommend.commands.words import words_of
from papertide.recommend.profile.edits import apply_edit

SHOWN = [str(number) for number in range(1, 10)]
PROFILE = Profile(
    directions=(Direction(key="a", name="quantum codes"), Direction(key="b", name="robotics")),
    must_read=(Rule(kind="author", value="Ada Quill"),),
    muted={"chemistry": 1},
)
RECENT = [Paper("1", "Surface Codes at scale", authors=("Bo Reed",))]
TITLES = (
    "Thermal Hall effect in a Kitaev magnet",
    "Flat bands in moiré bilayers",
    "Imaging moiré excitons",
    "A survey of tactile sensors",
    "Glacier melt from orbit",
    "Decoding with belief propagation",
    "Dust around young stars",
    "Auctions with budgets",
    "Protein folding at scale",
)
PAPERS = [Paper(id, title) for id, title in zip(SHOWN, TITLES, strict=True)]
MONDAY = dt.date(2026, 3, 2)


def read(text, profile=PROFILE):
    return read_reply(text, Scene(PAPERS, profile, MONDAY, lambda: RECENT))


def following(*names):
    return Profile(directions=tuple(Direction(key=name, name=name) for name in names))


def weights(profile):
    return {direction.name: direction.weight for direction in profile.directions}


def changed(text, profile=PROFILE):
    feedback, _, unclear = read(text, profile)
    assert not unclear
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
        ("1, 2 and 4 plz", "124", ""),
        ("Hi! 2 and 5 look great, thanks", "25", ""),
        ("nothing except 6", "6", ""),
        ("the Kitaev one", "1", ""),
        ("both moire papers, but not the survey", "23", "4"),
        ("the second to last one", "8", ""),
        ("save 4 for later", "4", ""),
        ("everything from 7 onwards", "789", ""),
        ("all the papers after 7", "89", ""),
        ("glacier melt", "5", ""),
        ("the printer died again, so just 2 today", "2", ""),
    ],
)
def test_verdicts(text, selected, rejected):
    feedback, _, unclear = read(text)
    assert ("".join(feedback.selected), "".join(feedback.rejected), unclear) == (
        selected,
        rejected,
        [],
    )
    assert sorted(feedback.selected + feedback.rejected + feedback.skipped) == SHOWN


def test_a_complaint_rejects_and_mutes():
    feedback = read("not 3, I hate vision papers").feedback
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
        ("Cy D. Nott", "author"),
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
@pytest.mark.parametrize("words", ["stop following", "do not follow"])
def test_stop_following(words, name):
    assert changed(f"{words} {name}").must_read == ()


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
        "all 3",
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
        "the moiré one",
        "the volcano one",
        "is 3 open access?",
        "all but the volcano one",
        "fewer papers",
        "only 0 papers a day",
        "unmute robotics",
        "less robotics this week",
        "Maschinelles Lernen interessiert mich nicht",
        "1 und 3, aber nicht 4",
        "no me gusta el 3",
        "3 hayır",
        "不要 3",
        "Ik wil minder over robots",
        "I'm not sure I want more on magnons",
    ],
)
def test_what_is_not_understood_is_named_and_changes_nothing(text):
    feedback, _, unclear = read(text)
    assert unclear
    assert not (feedback.selected or feedback.rejected or feedback.skipped or feedback.edits)


def test_the_rest_of_a_reply_still_counts():
    feedback, _, unclear = read("1 2, purple monkey")
    assert (feedback.selected, list(map(str, unclear))) == (("1", "2"), ["purple monkey"])


def test_papers_are_not_skipped_while_a_verdict_is_unclear():
    feedback, _, [unclear] = read("1, not the moiré one")
    assert (feedback.selected, feedback.rejected, feedback.skipped) == (("1",), (), ())
    assert (unclear.text, unclear.guess) == ("not the moiré one", "not 2")
    assert unclear.cause == "papers 2, 3 fit “moiré” well"


def test_a_question_judges_nothing():
    feedback, asked, unclear = read("why is 7 here?")
    assert (asked, unclear, feedback.selected, feedback.skipped) == (["7"], [], (), ())


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("block diffusion is great", ["block diffusion"]),
        ("more on nickelats", ["nickelates"]),
        ('more on "nickelats"', ["nickelats"]),
        ("more on harbour dredging", ["harbour dredging"]),
        (
            "more on grasping, tactile sensing, humanoids",
            ["grasping", "tactile sensing", "humanoids"],
        ),
        ("more on 21 cm cosmology", ["21 cm cosmology"]),
        ("more on C++ and C#", ["C++", "C#"]),
        ("more on galaxy surveys", ["galaxy surveys"]),
        ("more on dust and gas in galaxies", ["dust and gas in galaxies"]),
        ("I work on sleep", ["sleep"]),
    ],
)
def test_topics_are_taken_whole(text, added):
    assert changed(text, Profile()).replace(directions=()) == Profile()
    assert list(weights(changed(text, Profile()))) == added


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("less on RAG", "retrieval-augmented generation"),
        ("less on robot manipulation", "dexterous manipulation for humanoid robotics"),
        ("too much moire stuff", "moiré materials"),
        ("less on quantum spin liqiuds", "quantum spin liquids"),
    ],
)
def test_less_finds_the_direction_that_is_meant(text, direction):
    profile = changed(text, following(direction, "glaciers"))
    assert (weights(profile), profile.muted) == ({direction: 0.35, "glaciers": 0.7}, {})


@pytest.mark.parametrize(
    ("topic", "direction"),
    [
        ("vision and language navigation", "vision"),
        ("cuprates", "superconductivity in nickelates and cuprates"),
        ("C#", "C++"),
    ],
)
def test_less_on_a_part_or_a_neighbour_leaves_the_direction(topic, direction):
    profile = changed(f"less on {topic}", following(direction))
    assert (weights(profile), list(profile.muted)) == ({direction: 0.7}, [topic])


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("more papers with code", {"code": 1}),
        ("only with code", {"code": 1}),
        ("too theoretical", {"theory": -0.6}),
        ("fewer surveys, more experimental work", {"survey": -0.6, "experiment": 1}),
    ],
)
def test_types_of_paper_are_no_topics(text, types):
    profile = changed(text)
    assert profile.preferences.paper_types == types
    assert profile.replace(preferences=PROFILE.preferences) == PROFILE


def test_the_code_of_a_category_is_no_direction():
    assert changed("more on cs.CL") == PROFILE.replace(categories=("cs.CL",))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('"If not now, then when" please', "If not now, then when? Timing an auction"),
        ("TideNet is spot on", "TideNet: Forecasting the sea"),
        ("less is more for decoders", "Less Is More for Decoders"),
    ],
)
def test_the_words_of_a_title_are_no_wishes(text, title):
    feedback, _, unclear = read_reply(text, Scene([*PAPERS, Paper("10", title)], PROFILE))
    assert (feedback.selected, feedback.edits, unclear) == (("10",), (), [])


def test_not_wanting_to_miss_someone_follows_them():
    profile = changed("I don't want to miss anything by Cy Marsh")
    assert profile.must_read[-1] == Rule(kind="author", value="Cy Marsh")
    assert profile.muted == PROFILE.muted


@pytest.mark.parametrize(
    ("text", "until"),
    [
        ("this week I'm writing a grant on altermagnets", "2026-03-09"),
        ("more on altermagnets for the next three weeks", "2026-03-23"),
        ("more on altermagnets until Friday", "2026-03-06"),
        ("more on altermagnets until February 31", "2027-02-28"),
        ("temporarily add altermagnets", "2026-03-16"),
    ],
)
def test_a_passing_interest_says_when_it_lapses(text, until):
    [change] = read(text).feedback.changes
    assert change.startswith(f"Added the direction “altermagnets” until {until}")


def test_a_confirmation_claims_no_more_than_was_changed():
    assert read("mute chemistry").feedback.changes[0].startswith("Nothing changed")
    assert read("less optics").feedback.changes == (
        "Showing less “optics”, though no paper of the latest day mentions it",
    )
    assert read("more on nickelats").feedback.changes[0] == "Read “nickelats” as “nickelates”"


@pytest.mark.parametrize("intent", COMMANDS)
def test_each_guess_that_can_be_offered_is_understood(intent):
    subject = {"size": "5", "unmute": "chemistry", "unfollow": "Ada Quill"}.get(intent, "graphene")
    text = COMMANDS[intent].format("2 3" if intent in OF_PAPERS else subject)
    assert [clause.intent for clause in clauses_of(text, words_of(text))] == [intent]
    assert not read(text).unclear


def test_a_wish_alone_skips_nothing():
    assert read("more on graphene")[0].skipped == ()


def test_a_reply_has_a_limit():
    with pytest.raises(InputError, match="at most"):
        read("1 " * 5000)


@given(st.lists(st.sampled_from("1 2 9 12 - , ; not all but and more less on x . none".split())))  # noqa: SIM905
def test_no_paper_gets_two_verdicts(pieces):
    feedback = read(" ".join(pieces)).feedback
    judged = feedback.selected + feedback.rejected + feedback.skipped
    assert len(set(judged)) == len(judged)
