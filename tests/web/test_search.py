from threading import Event

from bs4 import BeautifulSoup

from papertide import Paper
from papertide.app import search
from papertide.frontends.web import request_context
from papertide.frontends.web.pages.search import PAGE_SIZE


def parsed(response):
    return BeautifulSoup(response.text, "html.parser")


def titles(page):
    return [each.text for each in page.select("article .title")]


def test_the_next_page_goes_on_where_the_first_ended(reader, library, client):
    library.graph.insert(*(Paper(f"2604.{n:05}", f"Walrus {n}") for n in range(PAGE_SIZE + 3)))
    first = parsed(client.page("/search", q="walrus"))
    second = parsed(client.page(first.select_one("a[rel=next]")["href"]))
    whole = [hit["paper"]["title"] for hit in client.read("search", q="walrus", limit=50)]
    assert (titles(first) + titles(second), len(whole)) == (whole, PAGE_SIZE + 3)
    assert [link["rel"] for link in second.select(".pages a")] == [["prev"]]
    later = client.read("search", q="walrus", limit=4, page=2)
    assert [hit["paper"]["title"] for hit in later] == whole[4:8]


def test_first_hits_are_shown_while_the_whole_search_runs(reader, library, client, monkeypatch):
    library.graph.insert(Paper("2604.00001", "A walrus census"))
    library.index()
    may_go_on = Event()
    monkeypatch.setattr(search, "catch_up", lambda *_, **__: may_go_on.wait())
    with monkeypatch.context() as impatient:
        impatient.setattr(request_context, "PATIENCE", 0)
        early = parsed(client.get("/search?q=walrus"))
    may_go_on.set()
    final = parsed(client.page("/search?q=walrus"))
    assert titles(early) == titles(final) == ["A walrus census"]
    assert "words alone" in early.select_one("[data-job]").text
    assert not final.select("[data-job]")


def test_an_id_that_is_not_stored_gets_a_button_that_fetches_it(reader, client):
    form = parsed(client.page("/search", q="arXiv 2601.99999.")).select_one("main [method=post]")
    assert (form["action"], form.select_one("[name=paper]")["value"]) == (
        "/do/report",
        "2601.99999",
    )
