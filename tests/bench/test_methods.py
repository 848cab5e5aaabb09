"""The contract that every method keeps."""

import pytest
from world import date, on, papers_of

from papertide.bench.methods import METHODS
from papertide.bench.methods.base import Brief, Reaction
from papertide.recommend.ranking.features import CandidateFeatures

BRIEFS = {
    "papers": Brief(seeds=on("bursts", 0)[:5]),
    "words": Brief(about="fast radio bursts"),
    "weights": Brief(directions={"fast radio burst": 1.0}, keywords=["magnetar"]),
}
NEVER_LEARN = {"fixed-profile", "upr", "static", "listing"}


def pool(day):
    return CandidateFeatures(papers_of(day), papers_of(day - 1))


@pytest.fixture(params=METHODS)
def name(request):
    return request.param


@pytest.mark.parametrize("brief", BRIEFS)
def test_it_lists_the_readers_subject_first_and_ranking_changes_nothing(name, brief, model):
    method = METHODS[name](BRIEFS[brief], model)
    shown = method.rank(pool(1))
    ids = [each.id for each in shown]
    assert 0 < len(set(ids)) == len(ids) <= 20
    assert set(ids) <= {paper.id for paper in papers_of(1)}
    assert method.rank(pool(1)) == shown == METHODS[name](BRIEFS[brief], model).rank(pool(1))
    if name != "listing" or brief == "papers":
        assert ids[0] in [paper.id for paper in on("bursts", 1)]


def test_it_learns_unless_it_is_a_fixed_method(name, model):
    method = METHODS[name](BRIEFS["papers"], model)
    before = method.rank(pool(4))
    for day in (1, 2, 3):
        method.learn(
            date(day), Reaction(on("codes", day)[:3], on("bursts", day), on("codes", day)[3:4])
        )
    assert (method.rank(pool(4)) == before) is (name in NEVER_LEARN)


def test_it_takes_an_empty_day_and_a_silent_reader(name, model):
    method = METHODS[name](Brief(), model)
    method.learn(date(0), Reaction())
    assert method.rank(CandidateFeatures([])) == []
    assert len(method.rank(CandidateFeatures(papers_of(0)[:1]))) <= 1
