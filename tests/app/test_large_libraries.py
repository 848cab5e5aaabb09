"""A library with more papers than a profile starts from."""

import pytest
from world import date, on, papers_of, subject_of

from papertide import NotFoundError
from papertide.app import holdings, onboarding
from papertide.app.bibtex import to_bibtex
from papertide.app.reader import log_of
from papertide.recommend.profile.sampling import representatives, spread

OWN = [paper for day in (0, 1, *range(5, 13)) for paper in (*on("codes", day), *on("bursts", day))]


@pytest.fixture
def export(tmp_path, monkeypatch):
    """120 papers, of which 20 start a profile, 20 more are taken in a step, and 60 fit."""
    monkeypatch.setattr(onboarding, "FIRST_SEEDS", 20)
    monkeypatch.setattr(holdings, "_SEEDS_A_STEP", 20)
    monkeypatch.setattr(holdings, "MOST_SEEDS", 60)
    (path := tmp_path / "own.bib").write_text(to_bibtex(OWN), encoding="utf-8")
    return path


def seeds(reader):
    return {pick.paper for pick in reader.profile().picks()}


def test_every_paper_is_known_at_once_and_learned_from_afterwards(library, export):
    reader = library.start(libraries=[export])
    own = {paper.id for paper in OWN}
    digest = reader.digest(date(0))
    assert len(seeds(reader)) == 20
    assert not own.intersection(digest.ids())
    unseen = next(paper for paper in on("codes", 0) if paper.id not in seeds(reader))
    assert library.search(unseen.title, reader=reader)[0].paper.id == unseen.id
    with pytest.raises(NotFoundError, match="in your library already"):
        reader.why(unseen.id)

    reader.digest(date(1))
    assert 35 <= len(seeds(reader)) <= 40
    library.delivery.daily()
    assert 55 <= len(seeds(reader)) <= 60
    for direction in reader.profile().directions:
        assert len({subject_of(library.paper(pick.paper)) for pick in direction.picks}) == 1
    events = len(log_of(reader).events())
    library.delivery.daily()
    assert len(log_of(reader).events()) == events


def test_undo_takes_back_the_file_with_all_that_was_learned_from_it(library, reader, export):
    library.start(libraries=[export])
    holdings.learn_rest(log_of(reader))
    assert len(seeds(reader)) > 20
    assert "that you gave last" in reader.undo()
    assert seeds(reader) == holdings.held_ids(log_of(reader)) == set()


def test_starting_over_forgets_the_file(library, export):
    library.start(libraries=[export])
    reader = library.start("glacier melt", replace=True)
    assert holdings.held_ids(log_of(reader)) == set()


def test_the_first_papers_come_from_all_over_and_more_from_the_newest():
    chosen = spread(range(10_000), 150)
    assert len(set(chosen)) == 150
    assert chosen[-1] > 9_800
    assert sum(place < 2_500 for place in chosen) > 70


def test_a_small_subject_is_represented():
    papers = [*(paper for day in range(8) for paper in on("codes", day)), *papers_of(9)]
    assert len(set(map(subject_of, representatives(papers, 8)))) == 6
