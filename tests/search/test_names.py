"""Queries that name a paper, by its authors or by an id."""

import datetime as dt

import pytest
from graph.samples import forum, save_forums
from search.samples import MOONS, SURGES, TIDES, ids

from papertide import Paper
from papertide.app.search import unstored


def _paper(id, year, title, *authors, doi=""):
    return Paper(id, title, authors=authors, date=dt.date(year, 6, 1), doi=doi)


OLD = _paper("1706.00001", 2017, "Kelp forests", "Imke Thorvald", "Łucja Bjørnø", doi="10.1234/k.1")
NEW = _paper("2506.00001", 2025, "Seal colonies", "Jörg K. Möllner", "Imke Thorvald")
OTHER = _paper("2606.00001", 2026, "Whale calls", "Ravi Thorvald", "Xiao-Mei O'Dunn Jr.")
BY_A_MOON = _paper("2606.00002", 2026, "Auctions", "Sam Moon", "L. Eddy", "Wil van der Plas")
EDDIES = _paper("2606.00003", 2026, "An eddy that is large, by the Łomnicki inequality")


@pytest.fixture
def library(library):
    library.graph.insert(OLD, NEW, OTHER, BY_A_MOON, EDDIES)
    return library


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Lucja Bjorno", [OLD]),
        ("bjoernoe", [OLD]),
        ("Bjørnø, Ł.", [OLD]),
        ("Moellner JK", [NEW]),
        ("JK Mollner", [NEW]),
        ("Thorvald I", [NEW, OLD, OTHER]),
        ("thorvald, i.", [NEW, OLD, OTHER]),
        ("Thorvald Imke", [NEW, OLD, OTHER]),
        ("Thorvald I et al.", [OLD, NEW, OTHER]),
        ("(Thorvald et al., 2018)", [OLD, OTHER, NEW]),
        ("Thorvald & Möllner", [NEW]),
        ("Möllner and Thorvald", [NEW]),
        ("Thorvald, I., & Möllner, J. K. (2025).", [NEW]),
        ("Thorvald, Bjorno", [OLD]),
        ("Thorvald et al. seals", [NEW]),
        ("Thorvld", [OTHER, NEW, OLD]),
        ("Imke Thorvlad", [NEW, OLD]),
        ("Rvai Thorvald", [OTHER]),
        ("Xiaomei O’Dunn", [OTHER]),
        ("van der Plas W", [BY_A_MOON]),
        ("Moon et al.", [BY_A_MOON]),
        ("Lomnicki", [EDDIES]),
    ],
)
def test_a_name_finds_its_papers_however_it_is_written(library, query, first):
    assert ids(library.search(query))[: len(first)] == [paper.id for paper in first]


@pytest.mark.parametrize(("query", "paper"), [("Moon", MOONS), ("large eddy", EDDIES)])
def test_a_subject_is_not_taken_for_an_author(library, notices, query, paper):
    assert (ids(library.search(query))[0], notices.said) == (paper.id, [])


def test_reading_words_as_a_name_is_told_and_keeps_to_the_filters(library, notices):
    assert ids(library.search("Thorvald I", until=OLD.date)) == [OLD.id]
    assert notices.said == ["Listed first: 1 paper whose authors fit “Thorvald I”."]


def test_a_name_that_was_mended_is_told_and_is_no_filter(library, notices):
    assert ids(library.search("Ada Quil"))[:2] == [TIDES.id, SURGES.id]
    assert notices.said == ["Listed first: 2 papers whose authors fit “Ada Quill”."]
    assert library.search("", author="Ada Quil") == []


@pytest.mark.parametrize("author", ["Thorvald I", "I. Thorvald et al.", "Thorvald, Imke"])
def test_the_filter_reads_names_in_the_same_way(library, author):
    assert ids(library.search("", author=author)) == [NEW.id, OLD.id]


@pytest.mark.parametrize(
    "query",
    [
        "arXiv 1706.00001",
        "1706.00001.",
        "(arXiv:1706.00001v3 [q-bio.PE])",
        "1706.00001v2.pdf",
        "<https://example.org/papers/1706.00001/?from=mail>",
        "DOI: 10.1234/K.1.",
    ],
)
def test_an_id_is_found_whatever_surrounds_it(library, query):
    assert (ids(library.search(query)), unstored(library, query)) == ([OLD.id], {})


def test_ids_come_before_what_the_other_words_find(library):
    assert ids(library.search(f"whales {NEW.id},{OLD.id}")) == [NEW.id, OLD.id, OTHER.id]


def test_a_link_finds_its_forum(library, tmp_path):
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum("F2", title="Puffins")))
    assert ids(library.search("https://openreview.net/forum?id=F2")) == ["F2"]


def test_an_id_that_is_only_filtered_out_is_not_offered(library, command):
    assert "not stored" not in command("search", TIDES.id, "--category", "math").err


def test_an_id_that_is_not_stored_is_offered(library, command):
    found = command("search", "arXiv 2601.99999", "--json")
    assert (found.json, "`papertide read 2601.99999` fetches it" in found.err) == ([], True)
