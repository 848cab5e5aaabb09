from dataclasses import replace
from itertools import groupby, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from world import SUBJECTS, WORDS_ALONE, Life, on, subjects_in

from papertide.core.records.events import Edit, Feedback, Reading
from papertide.recommend.learning.drift import DAILY_BOUND


@pytest.fixture(params=["words", "model"])
def settled(request):
    embeddings = request.getfixturevalue("model") if request.param == "model" else WORDS_ALONE
    life = Life("surface codes", embeddings)
    life.live("codes", days=6)
    return life


def weights(profile):
    return {each.name: each.weight for each in profile.directions}


def verdict_on_anchor(life, action):
    edit = Edit(action=action, part="direction", value=life.profile.drift.anchor)
    life.tell(Feedback(edits=(edit,)))


def test_a_change_of_subject_passes_through_the_four_states(settled):
    settled.live("bursts", brings="bursts", days=3)
    settled.live("bursts", days=8)
    states = [state for state, _ in groupby(each.drift.state for each in settled.history)]
    assert states == ["stable", "observing", "shifting", "recovered", "stable"]
    new, old = settled.profile.directions
    assert (new.name, new.weight, old.weight) == ("fast radio bursts", 1, 0.05)
    assert "astro-ph.HE" in settled.profile.categories
    assert subjects_in(settled.ranking().entries())[:6] == ["bursts"] * 6
    assert "is fading" in settled.profile.drift.evidence[0]


def test_one_stray_pick_moves_nothing(settled):
    before = weights(settled.profile)
    settled.live("codes", brings="glaciers")
    settled.live("codes", days=5)
    assert {each.drift.state for each in settled.history} == {"stable"}
    assert weights(settled.profile) == before


def test_one_day_of_evidence_is_only_observed_and_then_given_up(settled):
    settled.tell(*(Reading(paper=paper.id) for paper in on("bursts", settled.day)[:4]))
    assert settled.profile.drift.state == "observing"
    assert "4 picks on 1 day" in settled.profile.drift.evidence[0]
    assert any(entry.exploring for entry in settled.ranking().entries())
    settled.live("codes", days=6)
    assert (settled.profile.drift.state, list(weights(settled.profile))) == (
        "stable",
        ["surface codes"],
    )


def test_a_second_interest_is_served_beside_the_first(settled):
    settled.live("codes", "bursts", brings="bursts", days=3)
    settled.live("codes", "bursts", days=5)
    assert min(weights(settled.profile).values()) > 0.9
    assert set(subjects_in(settled.ranking().entries())[:4]) == {"codes", "bursts"}


def test_a_faded_interest_comes_back_quickly(settled):
    settled.live("bursts", brings="bursts", days=10)
    settled.live("bursts", "codes", brings="codes", days=5)
    assert weights(settled.profile)["surface codes"] > 0.7


def credited(profile):
    return {pick.paper: each.name for each in profile.subjects for pick in each.picks}


def test_a_direction_without_picks_keeps_its_own_beside_a_busy_neighbour(settled):
    settled.tell(Feedback(edits=(Edit(action="set", part="direction", value="magic states"),)))
    paper = replace(on("codes", settled.day)[0], id="2603.99999", title="Cheaper magic states")
    settled.papers[paper.id] = paper
    usual = on("codes", settled.day)[1]
    settled.tell(Feedback(selected=(paper.id, usual.id)))
    found = credited(settled.profile)
    assert (found[paper.id], found[usual.id]) == ("magic states", "surface codes")


def test_a_paper_that_fits_nothing_counts_for_nothing_until_a_direction_claims_it(settled):
    stray = on("markets", settled.day)[0].id
    settled.tell(Reading(paper=stray))
    assert stray not in credited(settled.profile)
    assert [pick.paper for pick in settled.profile.uncredited] == [stray]
    settled.tell(Feedback(edits=(Edit(action="set", part="direction", value="auction design"),)))
    settled.live("codes")
    assert (credited(settled.profile)[stray], settled.profile.uncredited) == ("auction design", ())


def test_a_direction_with_a_pick_a_week_never_fades():
    life = Life("surface codes and fast radio bursts")
    life.live("codes", "bursts", days=3)
    for _ in range(2):
        life.live("codes", days=4)
        life.live("codes", "bursts")
    history = [weights(profile)["fast radio bursts"] for profile in life.history]
    assert history == sorted(history)


def test_a_paper_in_the_words_of_a_statement_still_fits_after_many_picks():
    life = Life("surface codes")
    life.live("codes", days=6)
    named = replace(on("vision", 6)[0], abstract="We segment images of a surface code.")
    ranking = life.ranking([named, *on("markets", 6)])
    assert ranking.shortlisted[0].fit > 0.5


def test_a_quiet_week_fades_nothing():
    life = Life("surface codes and fast radio bursts")
    before = life.profile
    life.tell()
    assert life.profile == before
    life.live(days=6)
    assert weights(life.profile) == weights(before)


def test_confirming_needs_no_more_evidence(settled):
    settled.live("codes", brings="bursts", days=2)
    verdict_on_anchor(settled, "confirm")
    assert settled.profile.drift.state == "shifting"
    assert len(weights(settled.profile)) == 2


def test_a_dismissed_direction_is_not_proposed_again(settled):
    settled.live("codes", brings="bursts", days=2)
    verdict_on_anchor(settled, "dismiss")
    settled.live("codes", brings="bursts", days=3)
    assert {each.drift.state for each in settled.history[-4:]} == {"stable"}


def test_names_for_one_subject_rise_and_fade_together():
    life = Life("surface code decoders, surface code thresholds, glacier melt")
    life.live("codes", days=10)
    found = weights(life.profile)
    assert min(found["surface code decoders"], found["surface code thresholds"]) >= 0.7
    assert found["glacier melt"] <= 0.7 / 2


@pytest.mark.parametrize(("strong", "kind"), [(True, "strong"), (False, "weak")])
def test_a_signal_needs_two_papers_and_lasts_21_days(strong, kind):
    life = Life("surface codes")
    life.tell(Reading(paper=on("glaciers", 0)[0].id, strong=strong))
    assert life.profile.signals == ()
    life.tell(Reading(paper=on("glaciers", 1)[0].id, strong=strong))
    assert [(each.topic, each.kind) for each in life.profile.signals] == [("glacier melt", kind)]
    life.day = 16
    life.live()
    assert life.profile.signals == ()


def test_a_later_verdict_corrects_an_earlier_one():
    life, paper = Life("surface codes"), on("codes", 0)[0].id
    life.tell(Feedback(selected=(paper,)), Feedback(skipped=(paper,)))
    assert [pick.paper for pick in life.profile.picks()] == [paper]
    life.tell(Feedback(rejected=(paper,)))
    assert (list(life.profile.picks()), life.profile.rejected[0].paper) == ([], paper)


@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(st.sampled_from([*SUBJECTS]), st.sampled_from([*SUBJECTS, None])), max_size=6
    )
)
def test_no_weight_moves_by_more_than_the_daily_bound(days):
    life = Life("surface codes and protein folding")
    life.tell()
    for like, brings in days:
        life.live(like, brings=brings, days=2)
    for before, after in pairwise(life.history):
        old = {each.key: each.weight for each in before.subjects}
        for each in after.subjects:
            assert abs(each.weight - old.get(each.key, 0)) <= DAILY_BOUND + 1e-9
