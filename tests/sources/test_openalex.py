import gzip
import json

import pytest
from openalex_server import OpenAlexServer, short

from papertide.core.http.client import Http
from papertide.core.http.service import DeniedError, RefusedError
from papertide.sources.openalex.client import OpenAlex
from papertide.sources.openalex.records import OpenAlexEntity, OpenAlexWork


@pytest.fixture
def catalogue(server):
    return OpenAlexServer(server, key="right")


def test_works_are_paged_with_no_request_to_spare(http, catalogue):
    topic = catalogue.add("topics", "Tides")
    for number in range(230):
        catalogue.add_work(f"Tide {number}", "2026-03-02", topics=[topic])
    catalogue.add_work("Another subject", "2026-03-02")
    pages = list(OpenAlex(http).works({"topics.id": short(topic)}, most=1000))
    assert [len(page.papers) for page in pages] == [100, 100, 30]
    assert (pages[0].total, catalogue.spent) == (230, 3)
    assert [len(page.papers) for page in OpenAlex(http).works(most=120)] == [100, 20]


def test_a_work_becomes_a_paper_and_a_bad_one_a_problem(http, catalogue):
    place = catalogue.add("institutions", "Harbour Institute")
    ada = catalogue.add("authors", "Ada Byron", last_known_institutions=[place])
    text, copies = "Abstract The tide and the moon.", ["https://arxiv.org/abs/2601.00001"]
    catalogue.add_work(None, "2026-03-02")
    catalogue.add_work(
        "<i>Tides</i>", "2026-03-02", abstract=text, doi="10.1234/A", authors=[ada], copies=copies
    )
    [page] = OpenAlex(http).works()
    [paper] = page.papers
    assert (paper.id, paper.doi, paper.title) == ("2601.00001", "10.1234/a", "Tides")
    assert (paper.abstract, paper.authors) == ("The tide and the moon.", ("Ada Byron",))
    assert paper.institutions == ("Harbour Institute",)
    assert page.problems == ("OpenAlex, entry 1: it has no title.",)


def test_entities_are_found_by_name_and_by_id(http, catalogue):
    ada = catalogue.add("authors", "Ada Byron", orcid="https://orcid.org/0000-0002-1825-0097")
    client = OpenAlex(http)
    assert [one.id for one in client.find("authors", "byron")] == [short(ada)]
    assert client.entity("authors", "orcid:0000-0002-1825-0097").name == "Ada Byron"
    assert client.entity("topics", "T1") is client.work("doi:10.1234/none") is None


def test_a_wrong_key_and_a_spent_budget_are_explained(server, http, catalogue):
    wrong = server.settings(openalex_key="wrong")
    with Http(wrong) as other, pytest.raises(DeniedError, match=r"401.*sources\.openalex_key"):
        list(OpenAlex(other).works())
    catalogue.budget = 0
    for _ in range(2):
        with pytest.raises(RefusedError, match=r"midnight UTC.*free key"):
            list(OpenAlex(http).works())
    assert len(catalogue.requests) == 2


def test_recorded_replies_are_read(wire):
    with gzip.open(wire / "more" / "openalex.jsonl.gz", "rt") as lines:
        author, *replies = (json.loads(json.loads(line)["body"]) for line in lines)
    assert OpenAlexEntity.of(author).topics[0].name
    works = [OpenAlexWork.of(row) for reply in replies for row in reply.get("results", [reply])]
    papers = [work.paper() for work in works if work.title]
    assert len(papers) > 30
    assert all(paper.date and paper.link for paper in papers)
    assert sum(bool(paper.abstract) for paper in papers) > 15
    kinds = {(work.type, bool(work.paper().venue)) for work in works if work.title}
    assert kinds.isdisjoint({("conference-paper", False), ("book-chapter", False)})
    assert kinds.isdisjoint({("preprint", True), ("other", True)})
    assert not any(work.is_paper for work in works if work.doi.endswith(".g001"))  # A figure.
