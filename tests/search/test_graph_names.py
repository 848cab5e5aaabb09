"""Naming a node of the graph as a person would."""

import datetime as dt
from dataclasses import replace

import pytest
from search.samples import DOCTORS, MOONS, TIDES, books, text

from papertide.app import views
from papertide.core.records.document import Reference
from papertide.graph import Author, Work

ICE = books("ice", 2)


@pytest.fixture
def graph(library):
    library.graph.add(MOONS, text(cites=[]))
    library.graph.add(TIDES, text(cites=[MOONS, *ICE]))
    return library.graph


def test_a_title_names_a_node_and_a_part_of_one_offers_ids(graph, command):
    assert command("graph", "show", MOONS.title.upper(), "--json").json["node"]["id"] == MOONS.id
    assert "Cited by 1 stored paper:" in command("graph", "show", ICE[0]).out
    offered = command("graph", "neighbours", "treatise on ice", status=1).err
    assert all(work.id in offered for work in graph.find(Work, title=ICE))
    assert "Give an id" not in command("graph", "show", "%%%", status=1).err
    late = command("graph", "show", ICE[0], "--as-of", dt.date(1990, 1, 1), status=1).err
    assert "was not known there by 1990-01-01" in " ".join(late.split())


def test_an_author_is_shown_with_their_papers_and_namesakes_are_offered(graph, command):
    [author, *_] = graph.neighbours(TIDES.id).of(Author)
    assert TIDES.id in command("graph", "show", author.id).out.partition("Papers:")[2]
    graph.insert(Author("one", "Una Zed"), Author("other", "Una Zed"))
    assert "More than one" in command("graph", "show", "Una Zed", status=1).err


def test_a_paper_says_where_its_other_references_are(graph, command):
    assert f"neighbours {TIDES.id} --type works" in command("graph", "show", TIDES.id).out


def test_a_work_without_a_paper_cannot_be_read_and_says_why(graph, library, command):
    library.start(papers=[TIDES.id])
    [book] = graph.find(Work, title=ICE[0])
    assert "It needs a PDF" in " ".join(command("read", book.id, status=1).err.split())


def test_a_reference_gains_the_id_that_another_bibliography_gives(library):
    entry = {"title": "On the melting of glaciers", "authors": ("Ada Quill",), "year": 2020}
    for paper, doi in ((TIDES, ""), (DOCTORS, "10.5555/ice")):
        cited = Reference("a", doi=doi, **entry)
        library.graph.add(paper, replace(text(cites=[]), references=(cited,)))
    assert views.neighbours(library, TIDES.id).references[0].doi == "10.5555/ice"
