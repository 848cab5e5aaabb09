import datetime as dt
import re

import pytest
from loopback import Loopback, Reply
from openalex_server import OpenAlexServer, short
from web.conftest import Client

from papertide import Library
from papertide.core.errors import InputError, ServiceError
from papertide.core.records.paper import Paper
from papertide.frontends.web import request_context
from papertide.frontends.web.jobs import JobProgress

MELT = "Glacier melt drives sea level rise. Meltwater reaches the bedrock and speeds up the ice."
DRAFT = (
    "Glacier melt is our subject, for meltwater at the bedrock speeds up the ice, as Quoxley "
    "first guessed. Glacier melt was measured before (doi:10.1234/cited), and we add to that."
)


@pytest.fixture
def server(monkeypatch):
    with Loopback() as running:
        for name, value in running.environment().items():
            monkeypatch.setenv(name, value)
        yield running


@pytest.fixture
def catalogue(server):
    made = OpenAlexServer(server)
    add = made.add_work
    made.old = add("An old survey of moraines", "1999-01-05", doi="10.1234/old")
    cited = add(
        "Glacier melt measured", "2020-01-05", abstract=MELT, doi="10.1234/cited", cites=[made.old]
    )
    made.new = add("Glacier melt <b>in Greenland", "2025-06-01", abstract=MELT, doi="10.1234/new")
    add("Glacier Melt <b>in Greenland", "2025-01-01", abstract=MELT, doi="10.5555/its-preprint")
    add("Glacier melt: the data", "2025-06-01", abstract=MELT, type="dataset")
    add("Glacier melt, withdrawn", "2025-06-01", abstract=MELT, is_retracted=True)
    add("Insuring harbours", "2026-01-05", doi="10.1234/citing", cites=[cited])
    return made


@pytest.fixture
def library(catalogue, notices):
    with Library(progress=notices) as opened:
        opened.graph.insert(Paper("10.1234/cited", "Glacier melt measured", MELT))
        yield opened


def stored(library):
    return [paper.id for paper in library.graph.find(Paper)]


def test_a_search_sends_its_query_on_request_and_stores_nothing(library, catalogue):
    assert len(library.search("glacier melt")) == 1
    assert not catalogue.requests
    hits = library.search("glacier melt", beyond=True)
    assert [hit.paper.doi for hit in hits] == ["10.1234/cited", "10.1234/new"]
    assert hits[0].paper.id == "10.1234/cited"
    assert hits[1].title.marks
    assert [request.query["search"] for request in catalogue.requests] == ["glacier melt"]
    assert stored(library) == ["10.1234/cited"]


def test_dates_phrases_pages_and_ids_work_beyond_the_store(library):
    def dois(query, **options):
        return [hit.paper.doi for hit in library.search(query, beyond=True, **options)]

    assert dois("glacier", since=dt.date(2025, 3, 1)) == ["10.1234/new"]
    assert dois('"melt measured"') == ["10.1234/cited"]
    assert dois("glacier", limit=1, page=2) == ["10.1234/new"]
    assert dois("https://doi.org/10.1234/OLD") == ["10.1234/old"]
    with pytest.raises(InputError, match="no other limit"):
        dois("glacier", categories=["cs.CL"])


def test_a_hit_can_be_read_by_the_id_that_is_shown(library, catalogue):
    id = library.search("Greenland", beyond=True)[0].paper.id
    assert id == f"openalex:{short(catalogue.new)}"
    assert library.report(id).paper.abstract == MELT
    assert library.paper("10.1234/new").id == id


def test_an_outage_is_an_error_and_never_an_empty_list(library, catalogue, command, monkeypatch):
    catalogue.budget = 0
    assert "midnight UTC" in command("search", "glacier", "--beyond", status=1).err
    monkeypatch.setenv("PAPERTIDE_OFFLINE", "1")
    assert "offline" in command("similar", "10.1234/cited", "--beyond", status=1).err


def test_similar_papers_come_by_citations_and_by_subject(library, catalogue, command):
    found = command("similar", "10.1234/cited", "--beyond", "--json").json
    kinds = {
        one["url"].removeprefix("https://doi.org/"): [
            relation["kind"] for relation in one["relations"]
        ]
        for one in found
    }
    assert kinds == {
        "10.1234/citing": ["cites"],
        "10.1234/old": ["cited-by"],
        "10.1234/new": ["same-subject"],
    }
    assert catalogue.spent <= 23


def test_nothing_of_a_private_manuscript_is_sent(library, catalogue, tmp_path):
    file = tmp_path / "main.tex"
    file.write_text(
        rf"\documentclass{{article}}\title{{Our unpublished melt}}\begin{{document}}\maketitle"
        rf"\begin{{abstract}}{MELT}\end{{abstract}}\section{{Introduction}}{MELT}\end{{document}}"
    )
    paper = library.start("glaciers", categories=["physics.geo-ph"]).read(file)
    with pytest.raises(InputError, match="private manuscript"):
        library.similar(paper.id, beyond=True)
    assert not catalogue.requests


def test_a_draft_sends_only_the_queries_that_were_shown(library, catalogue, command, home):
    refused = command("related", DRAFT, "--beyond", status=1)
    shown = re.findall("• (.*)", refused.err)
    assert shown == library.draft_queries(DRAFT)
    assert "--yes" in refused.err
    assert not catalogue.requests

    found = command("related", DRAFT, "--beyond", "--yes", "--json").json
    assert [one.query["search"] for one in catalogue.requests] == shown
    assert all(len(query.split()) <= 5 for query in shown)
    assert [one["paper"]["doi"] for one in found["passages"][0]["papers"]] == ["10.1234/new"]
    assert [one["doi"] for one in found["cited"]] == ["10.1234/cited"]
    files = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert not any(b"Quoxley" in data or b"Greenland" in data for data in files)


@pytest.mark.parametrize(("answer", "status"), [(True, 0), (False, 1)])
def test_a_terminal_asks_first(library, catalogue, command, monkeypatch, answer, status):
    monkeypatch.setattr("papertide.frontends.cli.common.is_interactive", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: answer)
    command("related", DRAFT, "--beyond", status=status)
    assert bool(catalogue.requests) == answer


def test_a_budget_that_runs_out_keeps_what_was_found(library, catalogue, server, notices):
    catalogue.budget = 10
    assert library.related(DRAFT, beyond=["glacier melt", "meltwater"]).passages
    assert any("only 1 of 2 queries" in said for said in notices.said)
    server.on("/openalex/*", Reply(status=503))
    with pytest.raises(ServiceError):
        library.related(DRAFT, beyond=["glacier melt"])


def test_the_pages_look_beyond_the_store_on_a_click(library, catalogue, monkeypatch):
    monkeypatch.setattr(request_context, "PATIENCE", 60)
    library.start("glaciers", categories=["physics.geo-ph"])
    with Library(progress=JobProgress()) as served:
        client = Client(served)
        assert "beyond=true" in client.page("/search", q="glacier").text
        assert "/beyond/10.1234" in client.page("/graph/10.1234/cited").text
        draft = client.post("/related", data={"text": DRAFT})
        assert library.draft_queries(DRAFT)[0] in draft.text
        assert not catalogue.requests

        assert "Greenland" in client.post(draft.url, data={"queries": "meltwater\r\n"}).text
        assert [one.query["search"] for one in catalogue.requests] == ["meltwater"]
        page = client.page("/search", q="melt", beyond=1).text
        assert "https://doi.org/10.1234/new" in page
        assert "&lt;b&gt;in Greenland" in page
        assert "Insuring harbours" in client.page("/beyond/10.1234/cited").text
        [hit] = client.read("search", q="Greenland", beyond=True)
        client.do("report", paper=hit["paper"]["id"])
    assert hit["paper"]["id"] in stored(library)
