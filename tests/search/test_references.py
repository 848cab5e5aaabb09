"""Who cites what, on both stores."""

from graph.samples import forum, save_forums
from search.samples import BRIDGES, DOCTORS, MOONS, SURGES, TIDES, text

from papertide import Library
from papertide.app.library import home_of
from papertide.graph import Citation, Version, citation_links
from papertide.store import references


def test_a_paper_counts_once_with_its_versions_and_submission(store_url, tmp_path):
    with Library() as library:
        graph = library.graph
        graph.insert(MOONS, DOCTORS)
        for opening in ("First.", "Second."):
            graph.add(TIDES, text(opening, cites=[MOONS, TIDES]))
        graph.import_files(save_forums(tmp_path / "forums.jsonl", forum()))
        graph.insert(Version("sent", submission_id="F1"))
        graph.insert(*(Citation(p.id, "sent", arxiv_id=p.id) for p in (MOONS, DOCTORS)))
        with home_of(library).database.reading() as connection:
            cited = {MOONS.id, DOCTORS.id}
            assert references.lists_of(connection, [TIDES.id, "F1"]) == {TIDES.id: cited}
            assert references.citing_any(connection, cited) == {TIDES.id: cited}
            assert references.times_cited(connection, cited) == dict.fromkeys(cited, 1)
            assert references.with_references(connection, [TIDES.id, MOONS.id]) == {TIDES.id}
            assert references.count_lists(connection) == 1


def test_a_count_among_some_of_a_hubs_citing_papers_is_a_lower_bound(library, monkeypatch):
    monkeypatch.setattr(citation_links, "_MOST_FOLLOWED", 2)
    for paper in (TIDES, SURGES, BRIDGES):
        library.graph.add(paper, text(cites=[MOONS, DOCTORS]))
    [found] = (one for one in library.similar(MOONS.id) if one.paper.id == DOCTORS.id)
    assert found.relations[0].text == "cited together by at least 2 papers"
