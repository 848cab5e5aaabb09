"""The map of a paper, and the page of unread works."""

import datetime as dt
from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from search.samples import DOCTORS, MOONS, SURGES, TIDES, books, text

from papertide import Paper
from papertide.app.paper_map import MapNode, PaperMap
from papertide.frontends.web.map_layout import lay_out

HOSTILE = "<script>alert(1)</script> and the tides of the moon"


@pytest.fixture
def soup(library, client, reader):
    library.graph.add(MOONS, text(cites=books("moons", 3)))
    library.graph.add(TIDES, text(cites=[MOONS, HOSTILE, *books("ice", 48)]))
    library.graph.add(SURGES, text(cites=[TIDES]))
    library.graph.add(DOCTORS, text(cites=books("ice", 5)))
    return lambda path, **query: BeautifulSoup(client.page(path, **query).text, "html.parser")


def test_a_map_is_bounded_lists_its_nodes_and_says_what_it_leaves_out(soup):
    page = soup(f"/graph/{TIDES.id}")
    assert len(page.select(".node")) == 37
    assert (
        f"{len(page.select('.node.reference'))} of 50 works that it cites"
        in page.select_one("figcaption").text
    )
    assert all(page.select_one(node["href"]) for node in page.select(".node"))
    assert "Shares 5 references" in page.select_one("article.related").text
    assert page.select_one(".node.citing")["data-id"] == SURGES.id
    page = soup(page.find("a", string="Show more")["href"])
    assert len(page.select(".node.reference")) == 50 and not page.find("a", string="Show more")
    assert HOSTILE in page.text and not page.select("main script")


def test_a_node_can_be_expanded_or_made_the_centre_even_if_it_is_not_stored(soup, client):
    page = soup(f"/graph/{SURGES.id}", expand=TIDES.id)
    assert len(page.select(".node.further")) == 10
    page = soup(page.select_one("article.further.unstored [data-centres]")["href"])
    assert "treatise on ice" in page.h1.text and "It is not stored" in page.text
    assert TIDES.id in [node["data-id"] for node in page.select(".node.citing")]
    assert page.select_one("#about-0").find("button", string="Save")
    client.page("/graph/nothing", 404)


def test_a_map_is_found_by_a_part_of_the_title_of_a_cited_work(soup):
    most_cited = soup("/graph", title="TREATISE  on ice").select_one("article a")
    assert "Cited by 2 stored papers" in soup(most_cited["href"]).text
    assert "No stored paper or cited work has" in soup("/graph", title="%\x00").text


def test_the_papers_that_a_reader_started_from_lead_to_maps(soup, library):
    library.start(papers=[DOCTORS.id])
    assert soup("/graph").select(f'a[href="/graph/{DOCTORS.id}"]')


@pytest.mark.parametrize("count", [1, 2, 37, 200])
def test_time_runs_to_the_right_and_each_label_has_room(count):
    days = [dt.date(1990 + place * 7 % 30, 1, 1) if place % 9 else None for place in range(count)]
    nodes = [MapNode(str(n), Paper(str(n), "T", date=day), "related") for n, day in enumerate(days)]
    edges = tuple((place, place // 2) for place in range(1, count))
    layout = lay_out(PaperMap(tuple(nodes), edges, {}, 0, ()))
    for (one, day), (other, later) in combinations(zip(layout.spots, days, strict=True), 2):
        assert one.y != other.y or abs(one.x - other.x) * layout.width / 100 > 170
        assert not (day and later) or day == later or (day < later) == (one.x < other.x)
    assert layout.periods[0].name == "No date"


def test_unread_works_can_be_marked_and_saved_on_their_page(soup, reader, client):
    assert "Your library is empty" in soup("/unread").text
    reader.read(MOONS.id)
    first, second, _ = (one["value"] for one in soup("/unread").select("[formaction$=known]"))
    client.do("known", paper=first)
    client.do("save", paper=second)
    assert [work["is_saved"] for work in client.read("unread")["works"]] == [True, False]
    assert "Saved to read" in soup("/unread").text


def test_only_entries_with_references_link_to_their_map(library, soup, reader, shown):
    library.graph.add(reader.stored_paper(shown[1]), text(cites=[MOONS]))
    links = soup("/").find_all("a", string="Map of its references")
    assert [link["href"] for link in links] == [f"/graph/{shown[1]}"]
