import datetime as dt
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from search.samples import BARNACLES, BRIDGES, DOCTORS, MOONS, SURGES, TIDES, ids, text

from papertide import InputError, Paper
from papertide.graph.search import bm25, vectors


def marked(snippet):
    return [piece for piece, is_match in snippet.pieces() if is_match]


def test_a_title_counts_for_more_than_a_passing_mention(library):
    hits = library.search("coastal tide")
    assert set(ids(hits[:2])) == {TIDES.id, SURGES.id}
    assert ids(hits[2:]) == [MOONS.id]
    assert 1 >= hits[0].score >= hits[1].score > hits[2].score > 0
    assert marked(hits[0].title) == ["coastal", "tides"]
    assert marked(hits[2].snippet) == ["tides"]


@pytest.mark.parametrize(
    ("query", "paper"),
    [
        ("SCHRODINGER bridge", BRIDGES),
        ("Schro\u0308dinger", BRIDGES),
        ("$O(1/n)$", BRIDGES),
        ("gpt-4", DOCTORS),
        ("diagnosing", DOCTORS),
        ("nunez", SURGES),
        ("what is it that keeps an ocean from freezing?", MOONS),
        (f"https://arxiv.org/abs/{MOONS.id}v2", MOONS),
        ('moon" OR title:* NEAR(', MOONS),
        ("moon'; DROP TABLE papers; --", MOONS),
        ("moon\x00\x01 \ud800", MOONS),
    ],
)
def test_what_people_type(library, query, paper):
    assert library.search(query)[0].paper.id == paper.id


def test_a_phrase_in_quotes_must_occur(library):
    assert BRIDGES.id in ids(library.search("water level"))
    assert ids(library.search("“water level” storm")) == [SURGES.id, TIDES.id]
    assert library.search('"level water"') == []


def test_a_slip_is_mended_and_told_unless_it_is_quoted(library, notices):
    [hit] = library.search("esturaies")
    assert (hit.paper.id, marked(hit.title)) == (SURGES.id, ["estuaries"])
    assert notices.said == ["No paper has “esturaies”; searching for “estuaries”."]
    assert library.search('"esturaies"') == library.search("xylophones") == []


def test_no_text_breaks_a_search(library):
    @settings(max_examples=30, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.sampled_from([*'"*^:(){}-+.,_ \\', "AND", "tide"]) | st.text(max_size=3)))
    def check(pieces):
        with suppress(InputError):
            assert all(0 <= hit.score <= 1 for hit in library.search("".join(pieces)))

    check()


@pytest.mark.parametrize(
    ("query", "options", "cause"),
    [
        (" ?! ", {}, "Type some words"),
        ("tide " * 300, {}, "1,000 characters"),
        ("tide", {"limit": 0}, "from 1 to 200"),
        ("tide", {"page": 0}, "The page must be"),
        ("tide", {"categories": ["cs.XX"]}, "cs.XX"),
        ("tide", {"author": "?"}, "not a name"),
        ("tide", {"since": dt.date(2026, 3, 4), "until": dt.date(2026, 3, 3)}, "No day"),
    ],
)
def test_what_cannot_be_searched_is_refused(library, query, options, cause):
    with pytest.raises(InputError, match=cause):
        library.search(query, **options)


@pytest.mark.parametrize(
    ("filters", "papers"),
    [
        ({"since": SURGES.date}, {SURGES, MOONS}),
        ({"until": SURGES.date}, {TIDES, SURGES}),
        ({"categories": ["physics"]}, {TIDES, SURGES}),
        ({"categories": ["physics.geo-ph", "astro-ph.ep"]}, {SURGES, MOONS}),
        ({"author": "fenn"}, {MOONS}),
        ({"author": "Quill", "since": SURGES.date}, {SURGES}),
        ({"categories": ["math"]}, set()),
    ],
)
def test_filters(library, filters, papers):
    assert set(ids(library.search("tides", **filters))) == {paper.id for paper in papers}


def test_an_author_alone_lists_their_papers_newest_first(library):
    assert ids(library.search("", author="Ada Quill")) == [SURGES.id, TIDES.id]
    assert ids(library.search("", author="A. Quill")) == [DOCTORS.id, SURGES.id, TIDES.id]


def test_a_readers_library_is_what_they_brought_or_read(library):
    reader = library.start("storm surges", papers=[SURGES.id])
    reader.open(TIDES.id)
    reader.read(MOONS.id)
    assert set(ids(library.search("tides", reader=reader))) == {SURGES.id, MOONS.id}
    assert library.search(TIDES.id, reader=reader) == []
    assert library.search("tides", reader=library.start("auctions", name="new")) == []


def test_paragraphs_are_found_and_named(library):
    library.graph.add(TIDES, text("Barnacles?", "We use ten ports.", BARNACLES))
    found = library.search("barnacles", paragraphs=True)
    assert [(hit.paragraph, hit.section) for hit in found] == [
        (2, "Calibration"),
        (0, "Calibration"),
    ]
    assert found[0].snippet.text == BARNACLES
    assert [(hit.paper.id, hit.paragraph) for hit in library.search("barnacles")] == [(TIDES.id, 2)]
    assert len(library.search("calibration", paragraphs=True)) == 3
    assert library.search("barnacels", paragraphs=True) == found
    assert ids(library.search("tides", full_text=True)) == [TIDES.id]
    assert library.search("barnacles", paragraphs=True, author="Fenn") == []


def test_a_long_paragraph_is_cut_around_the_match(library):
    filler = "The sea was calm on that day. " * 30
    library.graph.add(TIDES, text(f"{filler}Then a walrus came. {filler}"))
    [hit] = library.search("walrus")
    assert hit.snippet.text.startswith("…Then a walrus came.")
    assert (len(hit.snippet.text) < 250, marked(hit.snippet)) == (True, ["walrus"])


def test_an_old_paper_is_found_among_many_that_share_each_of_its_words(library, monkeypatch):
    monkeypatch.setattr(bm25, "COMMON", 5)
    day = dt.date(2026, 4, 1)
    titles = ["Icy roads", "Moon dust"] * 10
    library.graph.insert(
        *(Paper(f"2604.{n:05}", title, date=day) for n, title in enumerate(titles))
    )
    assert library.search("icy moon")[0].paper.id == MOONS.id
    assert ids(library.search("moon", until=MOONS.date)) == [MOONS.id]


def test_meaning_finds_what_shares_no_word(library, with_model):
    query = "chatbot for medical doctors"
    assert library.search(query) == []
    assert ids(with_model.search(query)) == [DOCTORS.id]
    assert with_model.search(query, categories=["physics"]) == []
    assert with_model.search("chocolate cake recipes") == []


def test_a_large_store_is_reached_by_meaning_once_it_is_embedded(with_model, notices, monkeypatch):
    monkeypatch.setattr(vectors, "FEW", 2)
    assert with_model.search("chatbot for medical doctors") == []
    assert notices.said[-1].startswith("Meaning can find 0 of 5 papers so far")
    assert with_model.index().embedded == 0
    assert with_model.index(embed=True).embedded == 5
    assert ids(with_model.search("chatbot for medical doctors")) == [DOCTORS.id]


def test_pages_neither_overlap_nor_skip(with_model):
    with_model.graph.insert(*(Paper(f"2604.{n:05}", f"The tides of day {n}") for n in range(60)))
    whole = with_model.search("tides", limit=200)
    pages = [hit for page in range(1, 11) for hit in with_model.search("tides", limit=7, page=page)]
    assert (pages, len(set(ids(whole)))) == (whole, 63)
    assert [hit.score for hit in whole] == sorted((hit.score for hit in whole), reverse=True)


def test_like_words_count_even_without_a_model(library):
    library.graph.insert(
        Paper("2604.00001", "A census of physicians"), Paper("2604.00002", "A census of pebbles")
    )
    assert ids(library.search("census of doctors")) == ["2604.00001", "2604.00002"]


def test_a_sentence_beyond_the_embedded_opening_counts(with_model):
    opening = "We describe our survey of the coast, its instruments and its funding. " * 12
    endings = "Bears eat the seals that were counted.", "Seals eat bears' bread, a fungus."
    with_model.graph.insert(
        *(Paper(f"2604.0000{n}", "A survey", opening + end) for n, end in enumerate(endings))
    )
    assert ids(with_model.search("bears prey on seals"))[0] == "2604.00000"
