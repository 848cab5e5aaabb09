"""The works that a library cites most and its reader has not read."""

import gzip

import pytest
from graph.samples import source
from loopback import Loopback
from openalex_server import OpenAlexServer
from search.samples import BRIDGES, DOCTORS, MOONS, SURGES, TIDES, Notices, books, text
from sources.replies import oai, record

from papertide import Library, NotFoundError, Paper, ServiceError

ADAM = Paper("1412.6980", "")
ICE, FEVERS = books("ice", 1)[0], books("fevers", 1)[0]


@pytest.fixture
def reader(library):
    """Their three papers cite a book three times, a preprint twice and a stored paper once."""
    library.graph.add(TIDES, text(cites=[ICE, ADAM, MOONS, SURGES]))
    library.graph.add(SURGES, text(cites=[ICE, ADAM]))
    library.graph.add(BRIDGES, text(cites=[ICE]))
    library.graph.add(DOCTORS, text(cites=[FEVERS]))
    started = library.start(papers=[TIDES.id, SURGES.id])
    started.judge(BRIDGES.id, "selected")
    return started


def titles(reader):
    return [work.paper.title for work in reader.unread_works().works]


def test_each_work_names_the_papers_that_cite_it(reader, command):
    found = command("unread", "--json").json
    assert [(work["title"], len(work["cited_by"]), work["stored"]) for work in found["works"]] == [
        (ICE, 3, False),
        (ADAM.id, 2, False),
        (MOONS.title, 1, True),
    ]
    book, preprint, stored = found["works"]
    assert "treatise+on+ice" in book["search_url"] and not book["url"]
    assert preprint["url"] == "https://arxiv.org/abs/1412.6980"
    assert stored["cited_by"] == [{"id": TIDES.id, "title": TIDES.title}]
    assert "The references of 3 of your 3 papers are known." in command("unread").out
    assert reader.unread_works(2).has_more and not reader.unread_works(3).has_more


def test_a_known_or_read_work_leaves_the_list_and_teaches_nothing(reader, command):
    before, book = reader.profile(), reader.unread_works().works[0].paper.id
    assert "as known" in command("unread", "--known", book).err
    assert ICE not in titles(reader) and reader.profile() == before
    assert reader.mark_known(book)[0].startswith("Nothing changed")
    reader.undo()
    reader.read(MOONS.id)
    assert titles(reader) == [ICE, ADAM.id]
    with pytest.raises(NotFoundError, match="cited work"):
        reader.mark_known("2603.99999")


def test_a_saved_work_stays_until_it_is_read(reader):
    for work in reader.unread_works().works:
        reader.save(work.paper.id)
    assert [work.is_saved for work in reader.unread_works().works] == [True] * 3
    for paper in reader.reading_list():
        reader.mark(paper.id, state="read")
    found = reader.unread_works()
    assert not found.works and "You have read or marked every work" in found.note


def test_a_known_work_stays_known_when_its_paper_arrives(library, reader):
    reader.mark_known(ADAM.id)
    library.graph.insert(Paper(ADAM.id, "Adam: a method for stochastic optimization"))
    assert titles(reader) == [ICE, MOONS.title]


def test_an_empty_list_names_its_cause(library):
    reader = library.start("tides")
    assert reader.unread_works().note.startswith("Your library is empty")
    reader.judge(TIDES.id, "selected")
    found = reader.unread_works()
    assert found.can_fetch and found.note == "The references of 0 of your 1 paper are known."
    with pytest.raises(ServiceError, match="offline"):
        reader.unread_works(fetch=True)


def test_openalex_supplies_references_and_an_outage_is_no_empty_list(library, monkeypatch):
    own = [Paper(f"10.1234/own.{number}", f"Gauges of harbour {number}") for number in (1, 2)]
    library.graph.insert(*own)
    library.start(papers=[paper.id for paper in own])
    with Loopback() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        with Library() as online, pytest.raises(ServiceError, match="OpenAlex"):
            online.reader().unread_works(fetch=True)
        catalogue = OpenAlexServer(server)
        classic = catalogue.add_work("The theory of tides", "1990-01-01", doi="10.1234/classic")
        for paper in own:
            catalogue.add_work(paper.title, "2020-01-01", doi=paper.id, cites=[classic])
        with Library() as online:
            found = online.reader().unread_works(fetch=True)
    assert [(work.paper.id, len(work.cited_by)) for work in found.works] == [("10.1234/classic", 2)]
    assert found.with_references == 2 and not found.can_fetch


def test_what_openalex_lacks_comes_from_the_text_on_arxiv(library, monkeypatch):
    library.start(papers=[TIDES.id])
    with Loopback() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        OpenAlexServer(server)
        server.on("/oai", oai("2026-03-02", record(TIDES.id, TIDES.date, "2 Mar 2026 15:00")))
        server.on("/src/*", gzip.compress(source().encode()))
        with Library(progress=(notices := Notices())) as online:
            found = online.reader().unread_works(fetch=True)
    assert "Lunar forces" in [work.paper.title for work in found.works]
    assert "Fetched the references of 1 paper." in notices.said
