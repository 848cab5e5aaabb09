from unittest.mock import ANY

import pytest
from graph.samples import forum, save_forums
from search.samples import BRIDGES, DOCTORS, MOONS, SURGES, TIDES, books, ids, text

from papertide import Paper, PapertideError


def relations(library, paper, **options):
    found = library.similar(paper.id, **options)
    return {each.paper.id: {r.kind: r.text for r in each.relations} for each in found}


@pytest.mark.parametrize("opened", ["library", "with_model"])
def test_subjects_and_authors_relate_papers(request, opened):
    found = relations(request.getfixturevalue(opened), TIDES)
    assert list(found) == [SURGES.id, BRIDGES.id]
    assert "coastal tides" in found[SURGES.id]["same-subject"]
    assert found[BRIDGES.id] == {"shared-authors": "also by Bo Reed"}


def test_citations_relate_papers_in_both_directions(library):
    library.graph.add(DOCTORS, text(cites=[MOONS]))
    assert relations(library, DOCTORS)[MOONS.id] == {"cited-by": "cited by it"}
    assert relations(library, MOONS)[DOCTORS.id] == {"cites": "cites it"}


def test_shared_references_count_unless_they_are_few_among_many(library):
    library.graph.add(MOONS, text(cites=books("ice", 30)))
    library.graph.add(DOCTORS, text(cites=books("ice", 4) + books("fevers", 6)))
    library.graph.add(BRIDGES, text(cites=books("ice", 1) + books("chance", 29)))
    found = relations(library, MOONS)
    assert found[DOCTORS.id] == {"shared-references": ANY}
    assert found[DOCTORS.id]["shared-references"].startswith("shares 4 references, such as “A tre")
    assert {BRIDGES.id, MOONS.id}.isdisjoint(found)


def test_a_work_that_all_cite_relates_no_two_papers(library):
    classics, rare = books("chance", 2), books("ice", 2)
    for number in range(20):
        other = Paper(f"2602.{number:05}", f"Note {number}")
        library.graph.add(other, text(cites=classics + books(f"seas {number}", 8)))
    library.graph.add(MOONS, text(cites=classics + rare + books("orbits", 16)))
    library.graph.add(DOCTORS, text(cites=rare + books("fevers", 8)))
    found = relations(library, MOONS)
    assert [id for id in found if "shared-references" in found[id]] == [DOCTORS.id]


def test_works_that_are_cited_together_are_related_whether_stored_or_not(library):
    adam = Paper("1412.6980", "")
    for paper in (TIDES, SURGES, BRIDGES):
        library.graph.add(paper, text(cites=[MOONS, DOCTORS, adam]))
    together = {"co-cited": "cited together by 3 papers"}
    assert relations(library, MOONS)[DOCTORS.id] == together
    assert adam.id not in relations(library, MOONS)
    assert relations(library, MOONS, works=True)[adam.id] == together
    found = relations(library, adam)
    assert found[MOONS.id] == together and found[TIDES.id] == {"cites": "cites it"}


def test_its_submission_comes_first(library, tmp_path):
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum()))
    first = library.similar(TIDES.id)[0]
    assert first.paper.id == "F1"
    assert first.relations[0].text.endswith("Accept (Poster), mean score 8.0")
    library.graph.update(library.graph.node("F1"), linked_by="abstract")
    assert "(matched by its abstract)" in library.similar(TIDES.id)[0].relations[0].text


def test_within_a_library_and_a_limit(library):
    library.graph.add(DOCTORS, text(cites=[TIDES]))
    reader = library.start("transport", papers=[BRIDGES.id])
    assert list(relations(library, TIDES, reader=reader)) == [BRIDGES.id]
    assert ids(library.similar(TIDES.id, limit=1)) == [SURGES.id]


def test_an_unknown_paper_is_named(library):
    with pytest.raises(PapertideError, match=r"2603\.99999"):
        library.similar("2603.99999")
