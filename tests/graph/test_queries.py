import datetime as dt

import pytest
from graph.samples import MOON, TIDES, source

from papertide import InputError, NotFoundError, Paper
from papertide.graph import (
    Author,
    Citation,
    Figure,
    Paragraph,
    Review,
    Section,
    Submission,
    Version,
)
from papertide.parsing import parse_bytes
from papertide.store.graph import queries

CITING = "2403.00001v1/p1"


def test_a_document_comes_back_as_it_was_parsed(filled):
    assert filled.document("2403.00001v1") == parse_bytes(source().encode(), "tides")
    assert "ferries" in filled.document("https://arxiv.org/abs/2403.00001").paragraphs[0].text


def test_neighbourhoods_by_hops_type_relation_and_limit(filled):
    near = filled.neighbours(CITING)
    assert {type(row) for row in near.nodes.values()} >= {Version, Section, Figure, Citation}
    assert [row.title for row in near.of(Section)] == ["Introduction", "Method"]
    assert near.of(Paper) == []

    cited = filled.neighbours(CITING, 2, types=[Citation, "papers"])
    assert cited.of(Paper) == [MOON]
    assert [link.relation for link in cited.links if link.target.id == MOON.id] == [
        "citations.paper_id"
    ]
    assert list(cited.hops.values()) == [0, 1, 2]

    figures = filled.neighbours(CITING, 3, relations=["paragraph_figures"])
    assert [node.id for node in figures.hops] == [CITING, "2403.00001v1/f0"]
    cut = filled.neighbours(CITING, 3, limit=4)
    assert (len(cut.nodes), cut.is_complete) == (4, False)
    assert all({link.source, link.target} <= set(cut.nodes) for link in cut.links)
    with pytest.raises(InputError, match="no relation"):
        filled.neighbours(CITING, relations=["friends"])


def test_a_past_view_has_no_later_version_review_or_decision(filled):
    early = filled.as_of(dt.date(2024, 10, 6))
    assert "ferries" not in early.document("2403.00001").paragraphs[0].text
    assert [note.id for note in early.find(Review)] == ["R1"]
    assert [version.id for version in early.versions("F1")] == ["E1"]
    assert early.diff("F1") == early.diff("2403.00001") == []
    assert early.get(Submission, "F1").decision == ""
    assert list(early.find(Submission, outcome="accepted")) == []
    assert early.get(Author, "~Ada_Quill1").venue == ""  # She is known from arXiv alone.
    assert early.neighbours("F1").of(Author) == []
    ids = {node.id for node in early.neighbours("F1", 4).nodes}
    assert {"R1", CITING} <= ids
    assert not ids & {"A1", "D1", "E2", "2403.00001v2"}
    assert early.as_of(dt.date(2030, 1, 1)).stats() == early.stats()

    assert filled.as_of(dt.date(2024, 10, 15)).get(Submission, "F1").outcome == "accepted"
    assert filled.as_of(dt.date(2030, 1, 1)).stats() == filled.stats()
    assert not any(filled.as_of(dt.date(2019, 1, 1)).stats().values())
    with pytest.raises(NotFoundError, match="as of 2024-10-06"):
        early.node("2403.00001v2")


def test_a_link_to_a_later_paper_is_hidden_until_it_exists(any_graph):
    then = dt.datetime(2019, 6, 1, tzinfo=dt.UTC)
    any_graph.insert(MOON, Version("v", time=then), Citation("c", "v", arxiv_id=MOON.id))
    assert any_graph.get(Citation, "c").paper_id == MOON.id
    assert any_graph.as_of(then).get(Citation, "c").paper_id is None
    assert any_graph.as_of(then).neighbours("v", 2).of(Paper) == []


def test_an_edited_review_shows_its_text_only_from_the_edit(any_graph):
    posted, edited = (dt.datetime(2024, 10, day, tzinfo=dt.UTC) for day in (5, 9))
    any_graph.insert(Review("r", text="Raised.", score=8, time=posted, modified=edited))
    assert any_graph.as_of(posted).get(Review, "r") == Review("r", time=posted)
    assert any_graph.as_of(edited).get(Review, "r").score == 8


def test_what_has_no_time_is_in_no_past_view(graph):
    graph.insert(Paragraph("p", "v"), Version("v"))
    assert graph.as_of(dt.date.max).get(Paragraph, "p") is None


def test_an_overview_joins_both_sources(filled):
    paper = filled.overview("2403.00001")
    assert (paper.cites, [each.id for each in paper.submissions]) == ((MOON,), ["F1"])
    assert [each.title for each in filled.overview(MOON.id).cited_by] == [TIDES]
    thread = filled.overview("https://openreview.net/forum?id=F1").thread
    assert [(depth, note.id) for depth, note in thread] == [(0, "R1"), (1, "A1"), (0, "D1")]


def test_trends_count_whole_words_and_categories(graph, tmp_path):
    graph.insert(
        Paper("a", "Tide-gauges at sea", categories=("cs.CL",), date=dt.date(2024, 1, 5)),
        Paper("b", "A riptide gauge", categories=("cs.LG",), date=dt.date(2024, 1, 20)),
        Paper("c", "Notes", "One tide gauge.", categories=("hep-th",), date=dt.date(2024, 3, 1)),
        Paper("d", "An undated tide gauge"),
    )

    def counts(subject):
        return [(p.start.month, p.papers, p.total) for p in graph.trend(subject, "month").periods]

    assert counts("Tide gauge") == [(1, 1, 2), (3, 1, 1)]
    assert counts("cs") == [(1, 2, 2), (3, 0, 1)]
    assert counts("CS.cl") == [(1, 1, 2), (3, 0, 1)]
    graph.trend(r"$\tide$").plot(tmp_path / "tides.png")
    assert (tmp_path / "tides.png").read_bytes().startswith(b"\x89PNG")


def test_a_trends_unit_fits_the_time_that_most_papers_span(graph):
    graph.insert(*(Paper(f"y{year}", "Tides", date=dt.date(year, 1, 31)) for year in (2000, 2020)))
    assert graph.trend("tides").unit == "year"
    graph.insert(*(Paper(f"d{n}", "Tides", date=dt.date(2024, 1, 1 + n % 20)) for n in range(60)))
    assert graph.trend("tides").unit == "day"


def test_rows_are_found_by_a_part_of_a_field_in_any_case(filled):
    with filled._home.database.reading() as connection:
        assert queries.containing(connection, Paper, "title", MOON.title[2:].upper(), 1)
        assert not queries.containing(connection, Paper, "title", "%", 1)
