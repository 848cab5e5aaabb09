"""What holds for every reader, however erratic."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from world import PER_SUBJECT, SUBJECTS, Life, on, papers_of

from papertide.core.records.events import Feedback, Reading
from papertide.core.records.profile import Profile
from papertide.recommend.commands.parse import read_reply
from papertide.recommend.commands.wishes import Scene
from papertide.recommend.learning.drift import DAILY_BOUND

WISHES = ("less surface codes", "mute decoder", "always show keyword magnetar", "more on ice")

places = st.integers(0, len(SUBJECTS) * PER_SUBJECT - 1)
# A subject that is read into that day, and papers from anywhere that are picked or rejected.
days = st.tuples(
    st.sampled_from(list(SUBJECTS)[:3]), st.integers(0, 3), st.sets(places, max_size=4)
)


def lived(history):
    life = Life("surface codes and auction design")
    life.history.append(life.profile)
    for subject, read, judged in history:
        ids = [papers_of(life.day)[place].id for place in sorted(judged)]
        answer = Feedback(selected=tuple(ids[::2]), rejected=tuple(ids[1::2]))
        life.tell(answer, *(Reading(paper=each.id) for each in on(subject, life.day)[:read]))
    return life


@settings(max_examples=15)
@given(st.lists(days, min_size=4, max_size=12))
def test_learning_keeps_its_bounds(history):
    before, *later = lived(history).history
    for after in later:
        assert Profile.model_validate_json(after.model_dump_json()) == after
        weights = {each.key: each.weight for each in before.subjects}
        for each in after.subjects:
            assert abs(each.weight - weights.get(each.key, 0)) <= DAILY_BOUND + 1e-9
        stated = [{each.key for each in p.directions if each.statement} for p in (before, after)]
        assert stated[0] == stated[1]
        assert (before.drift.state, after.drift.state) != ("stable", "shifting")
        assert after.drift.anchor in {"", *(each.key for each in after.subjects)}
        picks = [pick.paper for pick in after.picks()]
        assert len(set(picks)) == len(picks)
        assert not {each.paper for each in after.rejected}.intersection(picks)
        before = after


@settings(max_examples=15)
@given(st.lists(days, max_size=5), st.sets(st.sampled_from(WISHES)).map(sorted))
def test_the_parts_of_every_score_add_up(history, wishes):
    life = lived(history)
    life.tell(read_reply("; ".join(wishes), Scene([], life.profile)).feedback)
    ranking = life.ranking()
    shown = ranking.entries()
    for entry in (*shown, *map(ranking.explain, range(0, len(papers_of(life.day)), 5))):
        assert set(entry.parts) == {"match", "prior", "dynamic", "must_read"}
        assert sum(entry.parts.values()) == pytest.approx(entry.score, abs=1e-4)
    assert [entry.rank for entry in shown] == list(range(1, len(shown) + 1))
    assert len({entry.paper.id for entry in shown}) == len(shown)
